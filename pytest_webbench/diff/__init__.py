"""What differs between two documents: alignment, typed differences, and their messages."""

from .causes import CAUSES, KINDS, Kind
from .comparison import Comparison
from .messages import Finding

__all__ = ["CAUSES", "KINDS", "Comparison", "Finding", "Kind"]
