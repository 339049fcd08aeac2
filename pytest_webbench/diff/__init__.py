"""What differs between two documents: alignment, typed differences, and their messages."""

from typing import TYPE_CHECKING

from .causes import CAUSES, KINDS, Kind

__all__ = ["CAUSES", "KINDS", "Comparison", "Finding", "Kind"]

if TYPE_CHECKING:
    from .comparison import Comparison
    from .messages import Finding
else:

    def __getattr__(name: str) -> object:
        """Import a class when it is first used. The process that reads sources needs only the small modules here."""
        if name == "Comparison":
            from .comparison import Comparison

            return Comparison
        if name == "Finding":
            from .messages import Finding

            return Finding
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
