"""One model for Markdown, HTML and plain text."""

from .document import Document

__all__ = ["Document"]
