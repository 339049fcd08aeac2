"""A case's input, as far as it can testify on an output."""

from .page import Page

__all__ = ["Page"]
