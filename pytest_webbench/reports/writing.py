"""Writing reports to files."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

import msgspec

from ..errors import WebbenchError
from ..files import write_file
from .summary import Summary

_RENDERERS = {"html": "html", "markdown": "markdown", "csv": "leaderboard"}


def write_reports(summary: Summary, paths: Mapping[str, Path]) -> None:
    """One that cannot be written fails the run, so the JSON comes last and can say so."""
    for kind in sorted(paths, key=lambda kind: kind == "json"):
        try:
            if kind == "json":
                write_file(paths[kind], msgspec.json.encode(summary))
            else:
                write_file(paths[kind], import_module(f".{_RENDERERS[kind]}", __package__).render(summary).encode())
        except WebbenchError as error:
            summary.ok = False
            summary.problems.append(f"the report {error}")
