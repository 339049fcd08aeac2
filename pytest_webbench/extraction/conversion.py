"""Turning whatever an extractor returned into a checked `Extraction`."""

import dataclasses
import json
import re
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct

from ..errors import LimitError, WebbenchError
from ..inputs import limits
from ..inputs.quoting import quote
from .chunks import chunk_of
from .joining import ChunkedText, squeezed
from .model import PAGE_BREAK, Chunk, Element, Extraction, Format, Hit
from .source_pages import SourcePages

_PAGE_BREAK = re.compile(f"\n?{PAGE_BREAK}\n?")
_TEXTS = ("content", "pages", "chunks")
_NO_PAGES = SourcePages()


def as_extraction(
    value: object, format: Format = "markdown", *, is_query: bool = False, source: SourcePages = _NO_PAGES
) -> Extraction:
    """Return whatever an extractor returned as a checked and cleaned `Extraction`.

    A list is hits if it answers a query, and else pages or chunks of the `source`.
    """
    match value:
        case None:
            return Extraction(format=format)
        case str():
            return with_content(Extraction(format=format), value)
        case Extraction():
            return from_data(msgspec.structs.asdict(value), source)
        case list() if is_query:
            return from_data({"hits": value})
        case list():
            return _from_list(value, format, source)
        case Chunk() | Element() | Hit():
            pass  # these are no records of the user's
        case _ if not is_query and (fields := _fields_of(value)) is not None:
            return from_data({"fields": fields, "format": format})
    expected = "str, a list of pages or chunks, a dict, a dataclass, a pydantic model"
    if is_query:
        expected = "a list of hits, str"
    raise WebbenchError(f"returned {type(value).__name__}; expected {expected}, None or an Extraction")


def with_content(extraction: Extraction, content: str) -> Extraction:
    """Return a copy whose text is this string, cleaned. It has pages if the string has form feeds."""
    content = _clean_content(content)
    pages = _PAGE_BREAK.split(content) if PAGE_BREAK in content else []
    return msgspec.structs.replace(extraction, content=content, pages=pages, chunks=[])


def _with_chunks(extraction: Extraction, chunks: list[Chunk]) -> Extraction:
    """Return a copy whose text is these chunks, cleaned."""
    _refuse_past_the_limit(sum(len(chunk.text) for chunk in chunks))
    chunks = [msgspec.structs.replace(chunk, text=_clean_content(chunk.text)) for chunk in chunks]
    return msgspec.structs.replace(extraction, content=ChunkedText(chunks).text, pages=[], chunks=chunks)


def _from_list(items: list[object], format: Format, source: SourcePages) -> Extraction:
    """Return a list as pages if it has a string for each page of the source, and else as chunks.

    A splitter may give as many by chance, which shows if they overlap.
    """
    chunks = [chunk_of(item, index, source) for index, item in enumerate(items)]
    chunked = from_data({"chunks": chunks, "format": format})
    are_strings = bool(items) and all(isinstance(item, str) for item in items)
    if not are_strings or len(items) != source.count or ChunkedText(chunked.chunks).has_long_overlaps:
        return chunked
    return from_data({"pages": items, "format": format})


def _fields_of(record: Any) -> object:
    """Return the fields of a mapping, a dataclass, a pydantic model or a msgspec struct. None if it is none of those."""
    if isinstance(record, type):
        return None
    if isinstance(record, Mapping):
        return record
    if isinstance(record, Struct):
        return msgspec.structs.asdict(record)
    if dataclasses.is_dataclass(record):
        return {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
    if hasattr(type(record), "model_dump"):
        return record.model_dump(mode="json")
    if hasattr(type(record), "__fields__"):  # pydantic 1
        return record.dict()
    return None


def from_data(data: object, source: SourcePages = _NO_PAGES) -> Extraction:
    """Build a checked `Extraction` from plain data with the same keys. A key whose value is None counts as absent."""
    if not isinstance(data, dict):
        raise WebbenchError(f"expected an object with the keys of an Extraction, got {type(data).__name__}")
    if unknown_keys := set(data) - set(Extraction.__struct_fields__):
        raise WebbenchError(f"an Extraction has no key {min(unknown_keys)!r}; a record's own keys go under `fields`")
    given = {key: value for key, value in data.items() if value is not None}
    texts = {key: given.pop(key) for key in _TEXTS if key in given}  # they may be large, and are cleaned on their own
    try:
        others = _through_json(given)
        if isinstance(others.get("hits"), list):
            others["hits"] = list(map(_hit_fields, others["hits"]))
        if isinstance(texts.get("chunks"), list):
            items = enumerate(texts["chunks"])
            chunks = [item if _is_a_chunks_data(item) else chunk_of(item, index, source) for index, item in items]
            texts["chunks"] = _through_json({"chunks": chunks})["chunks"]
        extraction = msgspec.convert(others | texts, Extraction)
    except (msgspec.ValidationError, TypeError, ValueError, RecursionError) as error:
        raise WebbenchError(f"returned an invalid Extraction: {error}") from None
    return _with_its_whole_text(extraction)


def _is_a_chunks_data(item: object) -> bool:
    return isinstance(item, dict) and item.keys() <= set(Chunk.__struct_fields__)


def _with_its_whole_text(given: Extraction) -> Extraction:
    """Return a copy with `content` made from its pages or chunks. Texts that differ are refused."""
    whole = with_content(given, given.content)
    texts = [whole.content] if whole.content else []
    if given.pages and given.pages != whole.pages:
        pages = (page.strip(PAGE_BREAK).replace(PAGE_BREAK, "\n") for page in given.pages)
        whole = with_content(given, f"\n{PAGE_BREAK}\n".join(pages))
        texts.append(whole.content)
    if given.chunks:
        whole = _with_chunks(given, given.chunks)
        texts.append(whole.content)
    if len(texts) > 1 and len(set(map(squeezed, texts))) > 1:
        raise WebbenchError(
            "returned an Extraction whose `content`, `pages` and `chunks` differ; give only one of them"
        )
    return whole


def read_json(output: object, *, is_query: bool = False, source: SourcePages = _NO_PAGES) -> Extraction:
    """Read the output of an extractor whose format is `json`, parsed or not.

    An object is an `Extraction` if it has only the keys of one, or has `content` or `fields`. Any other is a record.
    """
    data = output
    if isinstance(output, str):
        try:
            data = parse_json(output)
        except ValueError as error:
            raise WebbenchError(f"its output is not JSON ({error}): {quote(output)}") from None
    if data is None or isinstance(data, list) or (isinstance(data, dict) and not is_query and is_a_record(data)):
        return as_extraction(data, is_query=is_query, source=source)
    return from_data(data, source)


def is_a_record(data: dict[str, Any]) -> bool:
    """Whether a JSON object is a user's record, and no `Extraction`."""
    return not data.keys() <= set(Extraction.__struct_fields__) and data.keys().isdisjoint(("content", "fields"))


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
    if not isinstance(value, Mapping) and (fields := _fields_of(value)) is not None:
        return fields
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


def _refuse_past_the_limit(characters: int) -> None:
    if characters > limits.OUTPUT_CHARS:
        raise LimitError(f"the output has {characters:,} characters; the limit is {limits.OUTPUT_CHARS:,}")


def _clean_content(text: str) -> str:
    """Return the content with LF line ends and no byte order mark or surrogates. Refuse it past the limit."""
    _refuse_past_the_limit(len(text))
    text = _without_surrogates(str(text))  # `str` makes a plain string of a subclass, such as lxml's
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")
