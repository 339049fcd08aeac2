"""What an extractor gives back."""

import json
from typing import Any, Literal

import msgspec
from msgspec import Struct

from .errors import LimitError, WebbenchError
from .inputs import limits
from .inputs.quoting import quote

Format = Literal["markdown", "html", "text"]
SUFFIXES: dict[Format, str] = {"markdown": ".md", "html": ".html", "text": ".txt"}
FORMATS: dict[str, Format] = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".txt": "text",
}


class Element(Struct):
    """A region of a page. `bbox` is x, y, width and height as fractions of the page, from its top left corner."""

    label: str
    bbox: tuple[float, float, float, float]
    text: str = ""
    page: int = 1


class Hit(Struct, omit_defaults=True):
    """One result of a search or a retrieval."""

    id: str | None = None
    url: str | None = None
    title: str | None = None
    snippet: str | None = None
    score: float | None = None


class Healing(Struct):
    """A field that was found only by repairing its selector."""

    name: str
    original: str
    healed: str


class Margins(Struct):
    """The running header and footer of a page, from a parser that reports them apart from the content."""

    page: int = 1
    header: str = ""
    footer: str = ""


class Extraction(Struct, omit_defaults=True):
    content: str = ""
    format: Format = "markdown"
    fields: dict[str, Any] = {}
    elements: list[Element] = []
    hits: list[Hit] = []
    cost: float | None = None
    healed: list[Healing] = []
    margins: list[Margins] = []
    latency_ms: float | None = None  # of the run that made a saved output
    repeats: list[str] = []  # further outputs for the same page; olmOCR rules go by the majority


def as_extraction(value: object, format: Format = "markdown") -> Extraction:
    """Check and clean whatever an extractor returned."""
    match value:
        case None:
            return Extraction(format=format)
        case str():
            return Extraction(_clean_content(value), format)
        case list():
            return from_data({"hits": value})
        case Extraction():
            return from_data({key: item for key, item in msgspec.structs.asdict(value).items() if item is not None})
    raise WebbenchError(f"returned {type(value).__name__}; expected str, None, a list of hits or an Extraction")


def from_data(data: object) -> Extraction:
    """An extraction from plain data with the same keys."""
    if not isinstance(data, dict):
        raise WebbenchError(f"expected an object with the keys of an Extraction, got {type(data).__name__}")
    if stray := set(data) - set(Extraction.__struct_fields__):
        raise WebbenchError(f"an Extraction has no key {min(stray)!r}")
    try:
        rest = {key: item for key, item in data.items() if key != "content" and item is not None}
        # The round trip leaves only JSON's types, as they will come back from a snapshot.
        rest = json.loads(_without_surrogates(json.dumps(rest, default=_plain, ensure_ascii=False, allow_nan=False)))
        rest["hits"] = [_hit(hit) for hit in rest.get("hits", ())]
        content = data.get("content")
        extraction = msgspec.convert({**rest, "content": "" if content is None else content}, Extraction)
    except (msgspec.ValidationError, TypeError, ValueError, RecursionError) as error:
        raise WebbenchError(f"returned an invalid Extraction: {error}") from None
    extraction.content = _clean_content(extraction.content)
    return extraction


def _plain(value: Any) -> object:
    if isinstance(value, Struct):
        return msgspec.structs.asdict(value)
    return value.tolist() if hasattr(value, "tolist") else msgspec.to_builtins(value)


def _hit(hit: object) -> object:
    if isinstance(hit, str | int):
        return {"id": str(hit), "url": hit if "://" in str(hit) else None}
    if isinstance(hit, dict):
        identity = next((hit[key] for key in ("id", "sourceId", "source_id") if hit.get(key) is not None), None)
        return {**hit, "id": None if identity is None else str(identity)}
    return hit


def _without_surrogates(text: str) -> str:
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _clean_content(text: str) -> str:
    if len(text) > limits.OUTPUT_CHARS:
        raise LimitError(f"the output has {len(text):,} characters; the limit is {limits.OUTPUT_CHARS:,}")
    return _without_surrogates(str(text)).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_json(output: str | dict[str, Any]) -> Extraction:
    try:
        data = json.loads(output) if isinstance(output, str) else output
    except ValueError as error:
        raise WebbenchError(f"its output is not JSON ({error}): {quote(output)}") from None
    return as_extraction(data) if data is None or isinstance(data, list) else from_data(data)
