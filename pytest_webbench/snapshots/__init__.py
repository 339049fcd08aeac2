"""Snapshots: their files, where each case has them, what an output is judged against, and updating them."""
