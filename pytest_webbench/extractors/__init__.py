"""Loading an extractor from its spec, and running it safely."""
