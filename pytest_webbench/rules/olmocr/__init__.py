"""olmOCR-bench's rules."""
