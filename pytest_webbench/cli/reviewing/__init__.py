"""What `review`, `show` and `accept` share."""
