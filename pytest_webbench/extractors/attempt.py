"""What comes of asking an extractor for a case."""

from msgspec import Struct

from ..extraction import Extraction
from ..inputs.secrets import Secret


class Attempt(Struct, omit_defaults=True):
    """One run of an extractor on one case."""

    extraction: Extraction | None = None
    error: str | None = None
    latency_ms: float | None = None
    printed: str = ""  # the end of what an isolated extractor printed
    reused: bool | None = None  # whether a recording stood in for the extractor, in a run that allows it
    secrets: list[Secret] = []  # in its worker's environment after the call; gone once the attempt is masked
    masked: list[str] = []  # the names of the secrets that were taken out of its output
