"""The JSON summary, and the reports that are rendered from it alone."""
