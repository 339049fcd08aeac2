"""A case's input as a judge of outputs: what it shows, where, and what it is sure of."""

from .loading import CaseSource

__all__ = ["CaseSource"]
