"""What users give us: bytes, data files and their limits, and their text made safe to show."""
