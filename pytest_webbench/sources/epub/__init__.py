"""Reading an EPUB: its chapters in the order of its spine, each as HTML."""

from .package import read

__all__ = ["read"]
