"""The dataset formats that are built in, and what holds for the cases of any reader."""

from pathlib import Path

from ..errors import InputError
from ..inputs.quoting import printable
from ..inputs.stand_ins import refuse_pointer
from . import articles, olmocr, parsebench, parsebench_sidecars, queries, webmainbench
from .model import Case, Reader


def built_in_readers() -> dict[str, Reader]:
    """New ones for each run, since some remember what they have read."""
    return {
        "parsebench-sidecar": parsebench_sidecars.SIDECARS,
        "webmainbench": webmainbench.READER,
        "parsebench": parsebench.rows_reader(),
        "olmocr": olmocr.reader(),
        "zyte": articles.ZYTE,
        "trafilatura": articles.TRAFILATURA,
        "queries": queries.READER,
    }


def read_cases(reader: Reader, path: Path) -> list[Case]:
    try:
        if not reader.single:
            refuse_pointer(path)
        cases = list(reader.read(path))
    except OSError as error:
        raise InputError(path, f"cannot be read: {error}") from None
    if not cases:
        raise InputError(path, "the dataset is empty")
    lines: dict[str, int | None] = {}
    for case in cases:
        if not case.name or case.name in lines:
            first = f" (first on line {lines[case.name]})" if lines.get(case.name) else ""
            raise InputError(path, f"the case id {case.name!r} is empty or given twice{first}", case.line)
        lines[case.name] = case.line
        case.tags = list(map(printable, dict.fromkeys(case.tags)))
    return cases
