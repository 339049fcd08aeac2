"""Retrieval tests and search benchmarks: a query, and the hits that it should bring."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from ...errors import InputError, nearest, unknown
from ...inputs import datafiles
from ...inputs.records import Keys, stray_keys
from ..model import Case, Reader, RuleSpec
from .formats import keys_in

_IDENTIFYING_KEYS = ("expectedSourceIds", "expectedUrls", "expectedFragments")
_MISSPELT_KEY = 0.9  # a key that is less like one of ours than this, from 0 to 1, is the benchmark's own
# Without `maxResults`, a hit past this rank does not count.
_RETRIEVAL_RESULTS = 10
_SEARCH_RESULTS = 5


class _Query(Struct, rename="camel"):
    """One query as a benchmark's file has it."""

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
    """Whether this is a YAML, JSON or JSON Lines file with one of the keys that only queries have."""
    if path.suffix.lower() in datafiles.YAML_SUFFIXES:
        data = path.read_bytes()
        return any(f"{key}:".encode() in data for key in _IDENTIFYING_KEYS)
    return not keys_in(path, ".json", ".jsonl").isdisjoint(_IDENTIFYING_KEYS)


def _convert_query(given: object, file: datafiles.DataFile, *keys: str | int) -> _Query:
    """Check plain data as a query. Benchmarks have keys of their own, so only a misspelt key is refused."""
    for key, known in stray_keys(given, _Query):
        if nearest(key, known, _MISSPELT_KEY):
            raise file.error(unknown("key", key, known), *keys, key)
    return file.convert(given, _Query, *keys)


def _read_queries(path: Path) -> Iterator[tuple[int | None, _Query]]:
    """Yield each query with its line, if known. A file has one query or a list, perhaps under `queries`."""
    if path.suffix.lower() == ".jsonl":
        for number, _, row in datafiles.jsonl_rows(path, dict[str, object]):
            row_as_file = datafiles.DataFile(path, "", row, lines={(): number})
            yield number, _convert_query(row, row_as_file)
        return
    file = datafiles.load(path)
    given = file.value
    keys: Keys = ()
    if isinstance(given, dict) and "queries" in given:
        given = given["queries"]
        keys = ("queries",)
    if not isinstance(given, list):
        given = [given]
    for index, query in enumerate(given):
        yield file.lines.get((*keys, index)), _convert_query(query, file, *keys, index)


def read(path: Path) -> Iterator[Case]:
    """Yield a case for each query, named by its id or else by its text."""
    for line, query in _read_queries(path):
        # An empty list of URLs is allowed: it asks only that there are hits.
        has_expectations = query.expected_source_ids or query.expected_urls is not None or query.expected_fragments
        if not query.query.strip() or not has_expectations:
            cause = f"the query {query.query!r} is empty, or expects no source id, URL or fragment"
            raise InputError(path, cause, line)
        name = query.query if query.id is None else str(query.id)
        tags = [tag for tag in (query.category, query.corpus_id, *query.tags) if tag]
        yield Case(name=name, query=query.query, rules=_rules(query, path, line), tags=tags, line=line)


def _rules(query: _Query, path: Path, line: int | None) -> list[RuleSpec]:
    """Return one rule that there are hits, and one for each distinct thing that is expected among them."""
    usual_results = _RETRIEVAL_RESULTS if query.expected_source_ids else _SEARCH_RESULTS
    max_results = query.max_results or usual_results
    rules = [RuleSpec("has_hits", {}, path=path, line=line)]
    for rule_type, key, values in (
        ("expected_source", "source_id", query.expected_source_ids),
        ("expected_url", "url", query.expected_urls),
        ("expected_fragment", "fragment", query.expected_fragments),
    ):
        for value in dict.fromkeys(map(str, values or ())):
            rules.append(RuleSpec(rule_type, {key: value, "max_results": max_results}, path=path, line=line))
    return rules


READER = Reader(claims, read)
