"""`webbench diff`: list the findings between two outputs, or between two folders of them."""

import argparse
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ...document import Document
from ...errors import InputError, LimitError, WebbenchError, place
from ...inputs.quoting import printable
from .changes import OutputFile, changes_between, compare_pair, read_output
from .pairing import list_folder, pairs_of
from .summary import summary_lines


def run(arguments: argparse.Namespace) -> int:
    """Print the findings. As with diff(1), the exit code is 1 if anything differs, and 2 if anything is unreadable."""
    old, new = arguments.expected, arguments.actual
    for path in (old, new):
        if not path.exists():
            raise InputError(path, "does not exist")
    if old.is_dir() != new.is_dir():
        raise WebbenchError(f"give two files or two folders; {place(old)} and {place(new)} are one of each")
    if old.is_dir():
        return _diff_folders(old, new, shows_all=arguments.all)
    return _diff_files(old, new)


def _diff_files(old: Path, new: Path) -> int:
    """Print how two files differ, and return the exit code: 1 if they do, or else 0."""
    outputs = read_output(old), read_output(new)
    try:
        notes = changes_between(*outputs)
    except LimitError:
        for path, output in zip((old, new), outputs, strict=True):
            _refuse_past_a_limit(path, output)
        raise
    _print(f"{note.kind}: {note.message}" for note in notes)
    return 1 if notes else 0


def _refuse_past_a_limit(path: Path, output: OutputFile) -> None:
    try:
        Document.of(output.extraction).parse()
    except LimitError as error:
        raise InputError(path, str(error)) from None


def _diff_folders(old: Path, new: Path, *, shows_all: bool) -> int:
    """Print how two folders differ, and return the exit code: 0 if alike, 2 if a file is unreadable, or else 1."""
    old_listing, new_listing = list_folder(old), list_folder(new)
    results = list(map(compare_pair, pairs_of(old_listing, new_listing)))
    results.sort(key=lambda result: result.name)
    _print(summary_lines(results, old_listing, new_listing, shows_all=shows_all))
    states = {result.state for result in results}
    if "unreadable" in states:
        return 2
    return 0 if states == {"same"} else 1


def _print(lines: Iterable[str]) -> None:
    with suppress(BrokenPipeError):  # `head` or a pager has seen enough
        for line in lines:
            print(printable(line), flush=True)
