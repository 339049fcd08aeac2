"""Article benchmarks that list saved pages in one JSON object: Zyte's and trafilatura's."""

import unicodedata
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec import Struct, field

from ..inputs import datafiles
from .model import Case, Reader, Reference, RuleSpec
from .shapes import keys_in


class Article(Struct):
    body: str | None = field(default=None, name="articleBody")
    url: str | None = None


def _claims_zyte(path: Path) -> bool:
    # The recorded outputs have the same shape, but no pages beside them.
    has_pages = path.suffix == ".json" and (path.parent / "html").is_dir()
    if path.name.lower() == "ground-truth.json":
        return has_pages or "articleBody" in keys_in(path, ".json")
    return has_pages and not (path.parent / "ground-truth.json").exists() and "articleBody" in keys_in(path, ".json")


def _read_zyte(path: Path) -> Iterator[Case]:
    file = datafiles.load_json(path)
    for name, given in file.convert(file.value, dict[str, object]).items():
        article = file.convert(given, Article, name)
        case = Case(name=name, url=article.url, reference=Reference("text", partial(str, article.body or "")))
        yield case.with_source(path.parent, f"html/{name}.html.gz", f"html/{name}.html")


class _Snippets(Struct):
    file: str
    wanted: list[str] = field(name="with")
    without: list[str] = []


def _read_snippets(path: Path) -> Iterator[Case]:
    file = datafiles.load_json(path)
    for key, given in file.convert(file.value, dict[str, object]).items():
        entry = file.convert(given, _Snippets, key)
        case = Case(name=key, url=key if key.startswith("http") else None, saved_as=(entry.file, Path(entry.file).stem))
        case.rules = [RuleSpec("snippet_with", {"text": text}, path=path) for text in entry.wanted]
        case.rules += [RuleSpec("snippet_without", {"text": text}, path=path) for text in entry.without]
        names = (entry.file, unicodedata.normalize("NFC", entry.file), unicodedata.normalize("NFD", entry.file))
        yield case.with_source(
            path.parent, *(f"{folder}/{name}" for name in names for folder in ("cache", "eval")), suffix=".html"
        )


ZYTE = Reader(_claims_zyte, _read_zyte)
TRAFILATURA = Reader(lambda path: {"file", "with", "without"} <= keys_in(path, ".json"), _read_snippets)
