"""Judging the fields of an output by their paths: against a snapshot, over several tries, and alone."""
