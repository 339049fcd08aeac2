"""Which lines of a diff fit its budget."""

from collections import deque
from collections.abc import Callable, Collection, Iterator
from itertools import pairwise

from msgspec import Struct

from ..excerpt_records import Gap, Row, Rows
from .budgets import RUN_CHARS, Budget


class Candidate(Struct):
    """A line of a diff. It is painted only if it is chosen."""

    paint: Callable[[], Row]
    differs: bool = False
    findings: Collection[int] = ()
    header: int | None = None  # the index of the line that heads its table


def chosen_rows(candidates: list[Candidate], budget: Budget) -> Rows:
    """First a line for each finding, then the other lines that differ, then the nearest of the rest."""
    rows: dict[int, Row] = {}
    _fill(rows, candidates, _telling(candidates), budget.differing)
    _fill(rows, candidates, _context(candidates, sorted(rows)), budget.context)
    shown: Rows = []
    for previous, index in pairwise([-1, *sorted(rows), len(candidates)]):
        if left_out := candidates[previous + 1 : index]:
            shown.append(Gap(len(left_out), sum(candidate.differs for candidate in left_out)))
        if index in rows:
            shown.append(rows[index])
    return shown


def _fill(rows: dict[int, Row], candidates: list[Candidate], indexes: Iterator[int], room: int) -> None:
    for index in indexes:
        if room <= 0:
            return
        if index not in rows:
            rows[index] = candidates[index].paint()
            for cell in rows[index].cells:
                room -= RUN_CHARS + sum(len(run.text) + RUN_CHARS for run in cell.runs)


def _telling(candidates: list[Candidate]) -> Iterator[int]:
    """Findings are numbered in order of harm."""
    by_finding: dict[int, list[int]] = {}
    for index, candidate in enumerate(candidates):
        for finding in candidate.findings:
            by_finding.setdefault(finding, []).append(index)
    waiting = deque(deque(by_finding[finding]) for finding in sorted(by_finding))
    yield from (indexes[0] for indexes in waiting)
    yield from (indexes[-1] for indexes in waiting)
    while waiting:  # in turns, so that one long passage leaves room for the others
        indexes = waiting.popleft()
        index = indexes.popleft()
        if candidates[index].differs:
            yield index
        if indexes:
            waiting.append(indexes)
    yield from (index for index, candidate in enumerate(candidates) if candidate.differs)


def _context(candidates: list[Candidate], shown: list[int]) -> Iterator[int]:
    """The headers of tables, then ever further from the lines that are shown, or from the start."""
    for index in shown:
        if (header := candidates[index].header) is not None:
            yield header
    seen = set(shown)
    edge = shown or [-1]
    while edge:
        neighbours = {index + step for index in edge for step in (-1, 1)}
        edge = sorted(index for index in neighbours - seen if 0 <= index < len(candidates))
        seen.update(edge)
        yield from edge
