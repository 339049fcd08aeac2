"""Readers: fixture folders, and one module for each dataset format."""
