"""What differs between two documents, and whether a change is for the better."""

from .comparison import Comparison
from .model import KINDS, Finding, Kind

__all__ = ["KINDS", "Comparison", "Finding", "Kind"]
