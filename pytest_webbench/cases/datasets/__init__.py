"""The built-in dataset formats, and the checks on the cases of any reader."""

from dataclasses import replace
from pathlib import Path

from ...errors import InputError
from ...inputs.git_leftovers import refuse_pointer
from ...inputs.quoting import printable
from ..model import Case, Reader
from . import articles, olmocr, parsebench, parsebench_sidecars, queries, webmainbench


def built_in_readers() -> dict[str, Reader]:
    """Return the built-in readers by name. Each run needs new ones, since some remember what they have read."""
    readers = {
        "parsebench-sidecar": parsebench_sidecars.READER,
        "webmainbench": webmainbench.READER,
        "parsebench": parsebench.reader(),
        "olmocr": olmocr.reader(),
        "zyte": articles.ZYTE,
        "trafilatura": articles.TRAFILATURA,
        "queries": queries.READER,
    }
    return {name: replace(reader, is_benchmark=True) for name, reader in readers.items()}


def read_cases(reader: Reader, path: Path) -> list[Case]:
    """Return a file's cases, with distinct and printable tags. Refuse an empty dataset and clashing names."""
    try:
        if not reader.single:
            refuse_pointer(path)
        cases = list(reader.read(path))
    except OSError as error:
        raise InputError(path, f"cannot be read: {error}") from None
    if not cases:
        raise InputError(path, "the dataset is empty")
    _check_names(cases, path)
    for case in cases:
        case.tags = [printable(tag) for tag in dict.fromkeys(case.tags)]
        case.is_from_benchmark = reader.is_benchmark
    return cases


def _check_names(cases: list[Case], path: Path) -> None:
    """Refuse a case whose name is empty or that of an earlier case."""
    lines: dict[str, int | None] = {}
    for case in cases:
        if not case.name or case.name in lines:
            cause = f"the case id {case.name!r} is empty or given twice"
            if first_line := lines.get(case.name):
                cause += f" (first on line {first_line})"
            raise InputError(path, cause, case.line)
        lines[case.name] = case.line
