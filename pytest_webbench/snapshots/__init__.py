"""Stored outputs: their files, the folders that hold them, and what an output is judged against."""
