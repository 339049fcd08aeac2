"""The dataset formats that are built in, and what holds for the cases of any reader."""

from pathlib import Path

from ...errors import InputError
from ...inputs.git_leftovers import refuse_pointer
from ...inputs.quoting import printable
from ..model import Case, Reader
from . import articles, olmocr, parsebench, parsebench_sidecars, queries, webmainbench


def built_in_readers() -> dict[str, Reader]:
    """New ones for each run, since some remember what they have read."""
    return {
        "parsebench-sidecar": parsebench_sidecars.READER,
        "webmainbench": webmainbench.READER,
        "parsebench": parsebench.reader(),
        "olmocr": olmocr.reader(),
        "zyte": articles.ZYTE,
        "trafilatura": articles.TRAFILATURA,
        "queries": queries.READER,
    }


def read_cases(reader: Reader, path: Path) -> list[Case]:
    """A file's cases, of which there must be some, each with a name of its own and with its tags fit to print."""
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
    return cases


def _check_names(cases: list[Case], path: Path) -> None:
    lines: dict[str, int | None] = {}
    for case in cases:
        if not case.name or case.name in lines:
            cause = f"the case id {case.name!r} is empty or given twice"
            if first_line := lines.get(case.name):
                cause += f" (first on line {first_line})"
            raise InputError(path, cause, case.line)
        lines[case.name] = case.line
