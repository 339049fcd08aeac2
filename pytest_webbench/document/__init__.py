"""One model for Markdown, HTML and plain text."""

from .reading import Document

__all__ = ["Document"]
