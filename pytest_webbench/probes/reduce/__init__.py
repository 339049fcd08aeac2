"""Shrinking a page for as long as an extractor shows one symptom on it."""
