"""Judging the fields of an output by their paths: against a snapshot, and alone."""
