"""Reading users' files within limits, and making their text safe to show."""
