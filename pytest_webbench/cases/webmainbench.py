"""WebMainBench rows, of every generation. They are indexed at collection and loaded one at a time."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct

from ..inputs import datafiles
from ..inputs.charsets import labelled_utf8
from .annotations import marked_content, without_marks
from .content_lists import blocks_as_markdown
from .model import Case, Reader, Reference, Source
from .shapes import keys_in

Row = Callable[[], dict[str, Any]]

_MARKDOWN = ("groundtruth_content", "groundtruth_llm_webkit_md", "convert_main_content", "content")
_EMPTY = (b"", b"null", b'""', b"[]")


class _Index(Struct):
    """The large fields stay undecoded."""

    track_id: str | int | None = None
    id: str | int | None = None
    url: str | None = None
    marked_type: str | None = None
    unwanted_reason: Any = None
    meta: dict[str, Any] | None = None
    tags: Any = None
    language: Any = None
    content_type: Any = None
    difficulty: Any = None
    html: Raw = Raw()
    groundtruth_content: Raw = Raw()
    groundtruth_llm_webkit_md: Raw = Raw()
    convert_main_content: Raw = Raw()
    content: Raw = Raw()
    groundtruth_content_list: Raw = Raw()
    content_list: Raw = Raw()
    main_html: Raw = Raw()

    def has(self, name: str) -> bool:
        raw: Raw = getattr(self, name)
        return len(raw) > 4 or bytes(raw) not in _EMPTY


def claims(path: Path) -> bool:
    keys = keys_in(path, ".jsonl", ".json")
    signs = {*_MARKDOWN[:3], "groundtruth_content_list", "track_id", "main_html", "llm_webkit_md", "marked_type"}
    return "html" in keys and bool(
        keys & (signs | {"id", "content", "content_list"} if path.suffix != ".json" else signs)
    )


@lru_cache(maxsize=1)
def _load(path: Path, number: int, offset: int, version: int) -> dict[str, Any]:
    return datafiles.jsonl_row(path, number, offset)


def read(path: Path) -> Iterator[Case]:
    if path.suffix.lower() == ".jsonl":
        version = path.stat().st_mtime_ns
        for number, offset, index in datafiles.jsonl_rows(path, _Index):
            yield _case(index, partial(_load, path, number, offset, version), number, number)
        return
    file = datafiles.load_json(path)
    rows = file.value.get("samples", [file.value]) if isinstance(file.value, dict) else file.value
    for number, row in enumerate(file.convert(rows, list[dict[str, Any]]), 1):
        raw = {
            key: Raw(msgspec.json.encode(value))
            for key, value in row.items()
            if isinstance(getattr(_Index(), key, None), Raw)
        }
        yield _case(file.convert(row | raw, _Index), partial(dict, row), number, None)


def _case(index: _Index, row: Row, number: int, line: int | None) -> Case:
    name = next((str(name) for name in (index.track_id, index.id) if name not in (None, "")), f"row-{number}")
    case = Case(name=name, url=index.url, row=row, line=line, tags=_tags(index), reference=_reference(index, row))
    case.saved_as = (str(index.id),) if index.id else ()
    case.source = _source(row)
    if bytes(memoryview(index.html)[:1]) != b'"':
        case.problem = "the row has no `html` text"
    if (verdict := (index.marked_type or "").lower()) in ("unable", "unwanted"):
        case.skip = f"the row is marked {verdict}" + (f" ({index.unwanted_reason})" if index.unwanted_reason else "")
    return case


def _source(row: Row) -> Source:
    """A row holds text, which often still declares the encoding that the page was served in."""

    def page() -> str:
        return without_marks(row()["html"])

    return Source(".html", lambda: labelled_utf8(page()).encode(), original=lambda: page().encode())


def _reference(index: _Index, row: Row) -> Reference | None:
    if key := next(filter(index.has, _MARKDOWN), None):
        return Reference("markdown", lambda: row()[key], "all but links")
    if index.has("groundtruth_content_list"):
        return Reference("markdown", lambda: blocks_as_markdown(row()["groundtruth_content_list"]), "all but links")
    if b"cc-select" in bytes(index.html):
        return Reference("html", lambda: marked_content(row()["html"]), "all but links")
    if index.has("main_html"):
        return Reference("html", lambda: row()["main_html"], "all but links")
    if index.has("content_list"):
        return Reference("markdown", lambda: blocks_as_markdown(row()["content_list"]), "all but links")
    is_blank = any(bytes(getattr(index, key)) == b'""' for key in _MARKDOWN)
    return Reference("markdown", str, "all but links") if is_blank else None


def _tags(index: _Index) -> list[str]:
    tags = [index.language, index.content_type, index.difficulty, *(index.tags if isinstance(index.tags, list) else ())]
    for key, value in (index.meta or {}).items():
        if isinstance(value, list):
            tags += [key, *(f"{key}_{each}" for each in value)] if value else []
        else:
            tags.append(value.get("category") if isinstance(value, dict) else value)
    return list(dict.fromkeys(tag for tag in tags if tag and isinstance(tag, str)))


READER = Reader(claims, read)
