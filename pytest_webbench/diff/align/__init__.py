"""The first step of a comparison: which text of one document is which text of the other."""
