"""A case's input as a judge of outputs: what it shows, where, and what it is sure of."""

from typing import TYPE_CHECKING

__all__ = ["CaseSource"]

if TYPE_CHECKING:
    from .loading import CaseSource
else:

    def __getattr__(name: str) -> object:
        """Import `CaseSource` when it is first used. The process that reads sources has no need of it."""
        if name == "CaseSource":
            from .loading import CaseSource

            return CaseSource
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
