"""Tests of the suite and of the extractor, on damaged outputs and changed pages."""
