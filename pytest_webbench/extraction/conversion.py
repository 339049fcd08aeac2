"""Turning whatever an extractor returned into a checked `Extraction`."""

import json
from typing import Any

import msgspec
from msgspec import Struct

from ..errors import LimitError, WebbenchError
from ..inputs import limits
from ..inputs.quoting import quote
from .model import Extraction, Format


def as_extraction(value: object, format: Format = "markdown", *, is_query: bool = False) -> Extraction:
    """Return whatever an extractor returned as a checked and cleaned `Extraction`.

    A list is taken for hits, and is refused unless it answers a query.
    """
    match value:
        case None:
            return Extraction(format=format)
        case str():
            return Extraction(_clean_content(value), format)
        case Extraction():
            return from_data(msgspec.structs.asdict(value))
        case list() if is_query:
            return from_data({"hits": value})
        case list():
            raise WebbenchError("returned a list, which only a query may; join pages or chunks into one string")
    expected = "a list of hits, str" if is_query else "str"
    raise WebbenchError(f"returned {type(value).__name__}; expected {expected}, None or an Extraction")


def from_data(data: object) -> Extraction:
    """Build a checked `Extraction` from plain data with the same keys. A key whose value is None counts as absent."""
    if not isinstance(data, dict):
        raise WebbenchError(f"expected an object with the keys of an Extraction, got {type(data).__name__}")
    if unknown_keys := set(data) - set(Extraction.__struct_fields__):
        raise WebbenchError(f"an Extraction has no key {min(unknown_keys)!r}")
    given = {key: value for key, value in data.items() if value is not None}
    content = given.pop("content", "")  # it may be large, and is cleaned on its own
    try:
        others = _through_json(given)
        if isinstance(others.get("hits"), list):
            others["hits"] = list(map(_hit_fields, others["hits"]))
        extraction = msgspec.convert({**others, "content": content}, Extraction)
    except (msgspec.ValidationError, TypeError, ValueError, RecursionError) as error:
        raise WebbenchError(f"returned an invalid Extraction: {error}") from None
    extraction.content = _clean_content(extraction.content)
    return extraction


def read_json(output: str | dict[str, Any], *, is_query: bool) -> Extraction:
    """Read the output of an extractor whose format is `json`: an object, a list of hits or null, parsed or not."""
    data: object = output
    if isinstance(output, str):
        try:
            data = parse_json(output)
        except ValueError as error:
            raise WebbenchError(f"its output is not JSON ({error}): {quote(output)}") from None
    if data is None or isinstance(data, list):
        return as_extraction(data, is_query=is_query)
    return from_data(data)


def parse_json(text: str) -> Any:
    """Parse an extractor's JSON. A key that an object has twice is an error, since one of its values would be lost."""
    return json.loads(text, object_pairs_hook=_object_with_unique_keys)


def _object_with_unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build a dict from pairs, refusing a key that comes twice."""
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise WebbenchError(f"returned an object that has the key {quote(key)} twice")
        values[key] = value
    return values


def _through_json(data: dict[str, Any]) -> Any:
    """Return the data with only JSON's types in it, as it will come back from a snapshot."""
    text = json.dumps(data, default=_as_json_value, ensure_ascii=False, allow_nan=False)
    return parse_json(_without_surrogates(text))


def _as_json_value(value: Any) -> object:
    """Convert a value that the json module cannot write into one that it can."""
    if isinstance(value, Struct):
        return msgspec.structs.asdict(value)
    if callable(getattr(value, "items", None)):  # any mapping, and a pandas series, whose `tolist` drops its labels
        return _object_with_unique_keys([(str(key), item) for key, item in value.items()])
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        return value.tolist()
    return msgspec.to_builtins(value, order="deterministic")  # a set has another order in each process


def _hit_fields(hit: object) -> object:
    """Return the fields of a `Hit`, from a bare id or address, or from a mapping with any keys."""
    if isinstance(hit, str) and "://" in hit:
        return {"id": hit, "url": hit}
    if isinstance(hit, str | int):
        return {"id": str(hit)}
    if not isinstance(hit, dict):
        return hit
    others = dict(hit)
    fields = {key: others.pop(key, None) for key in ("url", "title", "snippet", "score")}
    for key in ("id", "sourceId", "source_id"):
        if others.get(key) is not None:
            fields["id"] = str(others.pop(key))
            break
    others.pop("id", None)
    if others.keys() == {"extra"} and isinstance(others["extra"], dict):  # as a `Hit` itself is written
        others = others["extra"]
    return {**fields, "extra": others}


def _without_surrogates(text: str) -> str:
    """Return the text with surrogate pairs joined and lone ones replaced, so that UTF-8 can carry it."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _clean_content(text: str) -> str:
    """Return the content with LF line ends and no byte order mark or surrogates. Refuse it past the limit."""
    if len(text) > limits.OUTPUT_CHARS:
        raise LimitError(f"the output has {len(text):,} characters; the limit is {limits.OUTPUT_CHARS:,}")
    text = _without_surrogates(str(text))  # `str` makes a plain string of a subclass, such as lxml's
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")
