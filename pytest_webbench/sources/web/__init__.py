"""A web page as a judge of outputs: which of its blocks are content or furniture, and what it is sure of."""

from .page import WebPage

__all__ = ["WebPage"]
