"""The exact expectations of Groundlane, trafilatura and query files."""
