"""One case with one extractor: its checks, scores and snapshot. Nothing here knows of pytest."""
