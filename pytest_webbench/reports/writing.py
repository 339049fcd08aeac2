"""Writing reports to files."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path

import msgspec

from ..errors import WebbenchError
from ..files import write_file
from .summary import Summary

_RENDERERS = {"html": "html", "markdown": "markdown", "csv": "leaderboard"}


def clear_reports(paths: Mapping[str, Path]) -> None:
    """If this run never gets to its summary, the last run's must not be taken for it."""
    if len(set(paths.values())) < len(paths):
        raise WebbenchError("two reports have the same path")
    if "json" in paths and paths["json"].is_file():
        write_file(paths["json"], _json_chunks(Summary(ok=False, problems=["the run did not finish"])))


def _json_chunks(summary: Summary) -> Iterator[bytes]:
    """A case at a time, so that a large summary is never in memory twice. `cases` is its last key."""
    yield msgspec.json.encode(msgspec.structs.replace(summary, cases=[])).removesuffix(b"]}")
    for index, case in enumerate(summary.cases):
        yield (b",\n" if index else b"\n") + msgspec.json.encode(case)
    yield b"\n]}\n"


def write_reports(summary: Summary, paths: Mapping[str, Path]) -> None:
    """One that cannot be written fails the run, so the JSON comes last and can say so."""
    for kind in sorted(paths, key=lambda kind: kind == "json"):
        try:
            if kind == "json":
                write_file(paths[kind], _json_chunks(summary))
            else:
                write_file(paths[kind], import_module(f".{_RENDERERS[kind]}", __package__).render(summary).encode())
        except WebbenchError as error:
            summary.ok = False
            summary.problems.append(f"the report {error}")
