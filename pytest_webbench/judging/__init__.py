"""From a case and an extraction to checks, scores and a verdict. Nothing here knows of pytest."""
