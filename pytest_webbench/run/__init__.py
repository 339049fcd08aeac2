"""Running one case with one extractor, and keeping its output for review. Nothing here knows of pytest."""
