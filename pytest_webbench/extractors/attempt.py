"""What comes of asking an extractor for a case."""

from msgspec import Struct

from ..extraction import Extraction


class Attempt(Struct, omit_defaults=True):
    """One run of an extractor on one case."""

    extraction: Extraction | None = None
    error: str | None = None
    latency_ms: float | None = None
    printed: str = ""  # the end of what an isolated extractor printed
    reused: bool | None = None  # whether a recording stood in for the extractor, in a run that allows it
