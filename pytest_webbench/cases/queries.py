"""Retrieval tests and search benchmarks: a query, and the hits that it should bring."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from ..errors import InputError, nearest, unknown
from ..inputs import datafiles
from ..inputs.records import stray_keys
from .model import Case, Reader, RuleSpec
from .shapes import keys_in


class _Query(Struct, rename="camel"):
    query: str
    id: str | int | None = None
    category: str | None = None
    corpus_id: str | None = None
    tags: list[str] = []
    expected_source_ids: list[str | int] | None = None
    expected_urls: list[str] | None = None
    expected_fragments: list[str] | None = None
    max_results: int | None = None


def claims(path: Path) -> bool:
    signs = ("expectedSourceIds", "expectedUrls", "expectedFragments")
    if path.suffix.lower() in (".yaml", ".yml"):
        data = path.read_bytes()
        return any(f"{sign}:".encode() in data for sign in signs)
    return not keys_in(path, ".json", ".jsonl").isdisjoint(signs)


def _query(given: object, file: datafiles.DataFile, *keys: str | int) -> _Query:
    """Benchmarks carry keys of their own, so only one that looks like a slip of the pen is refused."""
    for key, known in stray_keys(given, _Query):
        if nearest(key, known, cutoff=0.9):
            raise file.error(unknown("key", key, known), *keys, key)
    return file.convert(given, _Query, *keys)


def _queries(path: Path) -> Iterator[tuple[int | None, _Query]]:
    if path.suffix.lower() == ".jsonl":
        for number, _, row in datafiles.jsonl_rows(path, dict[str, object]):
            yield number, _query(row, datafiles.DataFile(path, "", row, lines={(): number}))
        return
    file = datafiles.load(path)
    keys = ("queries",) if isinstance(file.value, dict) and "queries" in file.value else ()
    given = file.value["queries"] if keys else file.value
    for index, query in enumerate(given if isinstance(given, list) else [given]):
        yield file.lines.get((*keys, index)), _query(query, file, *keys, index)


def read(path: Path) -> Iterator[Case]:
    for line, query in _queries(path):
        expected = {
            ("expected_source", "source_id"): query.expected_source_ids,
            ("expected_url", "url"): query.expected_urls,
            ("expected_fragment", "fragment"): query.expected_fragments,
        }
        if not query.query.strip() or not (
            query.expected_source_ids or query.expected_urls is not None or query.expected_fragments
        ):
            raise InputError(
                path, f"the query {query.query!r} is empty, or expects no source id, URL or fragment", line
            )
        most = query.max_results or (10 if query.expected_source_ids else 5)
        rules = [RuleSpec("has_hits", {}, path=path, line=line)]
        for (kind, key), values in expected.items():
            rules += [
                RuleSpec(kind, {key: it, "max_results": most}, path=path, line=line)
                for it in dict.fromkeys(map(str, values or ()))
            ]
        tags = [tag for tag in (query.category, query.corpus_id, *query.tags) if tag]
        name = query.query if query.id is None else str(query.id)
        yield Case(name=name, query=query.query, rules=rules, tags=tags, line=line)


READER = Reader(claims, read)
