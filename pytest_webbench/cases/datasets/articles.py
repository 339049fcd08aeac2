"""Article benchmarks that list saved pages in one JSON object: Zyte's and trafilatura's."""

import unicodedata
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec import Struct, field

from ...inputs import datafiles
from ..model import Case, Reader, Reference, RuleSpec
from .formats import keys_in


class Article(Struct):
    """An entry of Zyte's ground truth, or of a tool's saved outputs."""

    body: str | None = field(default=None, name="articleBody")
    url: str | None = None


def _claims_zyte(path: Path) -> bool:
    """Whether this is Zyte's ground truth.

    Saved outputs have the same shape, so the file's name and the pages beside it decide.
    """
    has_pages = path.suffix == ".json" and (path.parent / "html").is_dir()
    if path.name.lower() == "ground-truth.json":
        return has_pages or "articleBody" in keys_in(path, ".json")
    if not has_pages or (path.parent / "ground-truth.json").exists():
        return False
    return "articleBody" in keys_in(path, ".json")


def _read_zyte(path: Path) -> Iterator[Case]:
    """Yield a case for each article, with its body as the reference."""
    file = datafiles.load_json(path)
    for name, given in file.convert(file.value, dict[str, object]).items():
        article = file.convert(given, Article, name)
        reference = Reference("text", partial(str, article.body or ""))
        case = Case(name=name, url=article.url, reference=reference)
        yield case.with_source(path.parent, f"html/{name}.html.gz", f"html/{name}.html")


class _SnippetEntry(Struct):
    """An entry of trafilatura's benchmark: passages that the output must have, and that it must not."""

    file: str
    wanted: list[str] = field(name="with")
    without: list[str] = []


def _claims_snippets(path: Path) -> bool:
    return {"file", "with", "without"} <= keys_in(path, ".json")


def _read_snippets(path: Path) -> Iterator[Case]:
    """Yield a case for each of trafilatura's pages, with a rule for each snippet."""
    file = datafiles.load_json(path)
    for key, given in file.convert(file.value, dict[str, object]).items():
        entry = file.convert(given, _SnippetEntry, key)
        case = Case(name=key, saved_as=(entry.file, Path(entry.file).stem))
        if key.startswith("http"):
            case.url = key
        for text in entry.wanted:
            case.rules.append(RuleSpec("snippet_with", {"text": text}, path=path))
        for text in entry.without:
            case.rules.append(RuleSpec("snippet_without", {"text": text}, path=path))
        yield case.with_source(path.parent, *_page_paths(entry.file), suffix=".html")


def _page_paths(name: str) -> Iterator[str]:
    """Yield the paths where a saved page may be. File systems differ in how they store the accents of a name."""
    for spelling in (name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)):
        yield f"cache/{spelling}"
        yield f"eval/{spelling}"


ZYTE = Reader(_claims_zyte, _read_zyte)
TRAFILATURA = Reader(_claims_snippets, _read_snippets)
