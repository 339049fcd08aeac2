"""The second step of a comparison: giving each difference its cause."""
