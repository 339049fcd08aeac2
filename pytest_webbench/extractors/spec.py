"""How an extractor is named in settings and flags."""

import re
from typing import Any, Literal

from msgspec import Struct

from ..extraction import Extraction

DEFAULT = "default"
NAME = re.compile(r"[A-Za-z0-9][\w-]{0,60}", re.ASCII)


class Spec(Struct, forbid_unknown_fields=True):
    spec: str
    options: dict[str, Any] = {}
    format: Literal["markdown", "html", "text", "json"] = "markdown"


class Attempt(Struct, omit_defaults=True):
    """One run of an extractor on one case."""

    extraction: Extraction | None = None
    error: str | None = None
    latency_ms: float | None = None
    printed: str = ""  # the end of what an isolated extractor printed
