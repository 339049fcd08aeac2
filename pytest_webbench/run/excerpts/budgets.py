"""How much of a case goes into the summary, and which lines of a diff fit. docs/report.md lists the limits."""

from collections import deque
from collections.abc import Callable, Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from ..results import Gap, Row, Rows


class Budget(NamedTuple):
    """How many characters one view of a diff may have. The lines past them become gaps."""

    differing: int
    context: int


TO_REVIEW = Budget(differing=40_000, context=4_000)  # an output that differs from its snapshot
TO_READ = Budget(differing=2_500, context=1_000)  # one without a snapshot, against its reference
TO_GLANCE_AT = Budget(differing=1_000, context=500)  # what nobody has to decide on

RUN_CHARS = 8  # what a run costs beside its text

# Inside a line, a long stretch keeps so many characters at each end.
UNMARKED_END = 200
MARKED_END = 600
MOST_RUNS = 400  # of a line or a cell
MOST_CELLS = 40  # of a row
ADDRESS_CHARS = 80

MOST_RAW_LINES = 20_000  # of each side; comparing them takes memory by the product
MOST_RAW_WORDS = 20_000  # of each side of a change; past this it is not compared word by word

MOST_QUOTATIONS = 40
MOST_PICTURES = 3
MOST_BOXES = 300


class Candidate(Struct):
    """A line that a diff may show. Its row is built only if it is chosen."""

    build_row: Callable[[], Row]
    differs: bool = False
    findings: Collection[int] = ()
    header: int | None = None  # the index of the line that heads its table


def chosen_rows(candidates: list[Candidate], budget: Budget) -> Rows:
    """Return the rows that fit the budget, with gaps for the others.

    A line for each finding is chosen first, then the other lines that differ, then the nearest of the rest.
    """
    rows: dict[int, Row] = {}
    _fill(rows, candidates, _lines_by_importance(candidates), budget.differing)
    _fill(rows, candidates, _context_lines(candidates, sorted(rows)), budget.context)
    shown: Rows = []
    for previous, index in pairwise([-1, *sorted(rows), len(candidates)]):
        if left_out := candidates[previous + 1 : index]:
            shown.append(Gap(len(left_out), sum(candidate.differs for candidate in left_out)))
        if index in rows:
            shown.append(rows[index])
    return shown


def _fill(rows: dict[int, Row], candidates: list[Candidate], indexes: Iterator[int], room: int) -> None:
    """Add the rows of the candidates at these indexes to `rows`, until `room` characters are used."""
    for index in indexes:
        if room <= 0:
            return
        if index not in rows:
            rows[index] = candidates[index].build_row()
            for cell in rows[index].cells:
                room -= RUN_CHARS + sum(len(run.text) + RUN_CHARS for run in cell.runs)


def _lines_by_importance(candidates: list[Candidate]) -> Iterator[int]:
    """Yield the indexes of the lines that have a finding or differ, the most important first.

    Findings are numbered in order of harm.
    """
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


def _context_lines(candidates: list[Candidate], shown: list[int]) -> Iterator[int]:
    """Yield the indexes of context lines: table headers, then ever further from the lines shown or from the start."""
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
