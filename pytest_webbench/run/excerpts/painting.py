"""Cutting a stretch of text into runs of one style and one set of findings."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from ...diff.flat import Marks
from ...inputs.quoting import count, printable
from ..excerpt_records import Run, Side
from . import budgets
from .highlights import Highlight

CUT = "cut"  # the style of a run that stands for text which is left out


class _Coat(NamedTuple):
    """What all the highlights on a character add up to."""

    findings: tuple[int, ...] = ()
    is_own: bool = False


class Painter:
    """For one document of a diff. `side` is that of the text which only this one has."""

    def __init__(
        self, text_of: Callable[[range], str], highlights: list[Highlight], side: Side, styles: Mapping[str, Marks]
    ) -> None:
        self._text_of, self._side, self._styles = text_of, side, styles
        self._coats = Marks(list(_coats(highlights)))
        self._points: dict[int, list[int]] = {}
        for stretch, finding, _ in highlights:
            if not stretch and finding is not None:
                self._points.setdefault(stretch.start, []).append(finding)
        self._positions = sorted(self._points)
        self._painted_points: set[int] = set()

    def findings_in(self, stretch: range) -> set[int]:
        findings: set[int] = set()
        for _, _, coat in self._coats.within(stretch):
            findings.update(coat.findings)
        for position in self._points_in(stretch):
            findings.update(self._points[position])
        return findings

    def shared_parts(self, stretch: range) -> Iterator[range]:
        """The stretch without what only this document has."""
        start = 0
        for own_start, own_stop, coat in self._coats.within(stretch):
            if coat.is_own:
                yield stretch[start:own_start]
                start = own_stop
        yield stretch[start:]

    def _points_in(self, stretch: range) -> list[int]:
        """With those at its ends."""
        positions = self._positions
        return positions[bisect_left(positions, stretch.start) : bisect_right(positions, stretch.stop)]

    def runs(self, stretch: range) -> list[Run]:
        """A place where something is missing becomes a run without text, the first time that it is met."""
        edges = {stretch.start, stretch.stop, *self._points_in(stretch)}
        for marks in (self._coats, *self._styles.values()):
            for start, stop, _ in marks.within(stretch):
                edges.update((stretch.start + start, stretch.start + stop))
        runs = []
        for start, stop in pairwise([*sorted(edges), stretch.stop]):
            if start in self._points and start not in self._painted_points:
                self._painted_points.add(start)
                runs.append(Run("", findings=self._points[start]))
            if start < stop:
                runs.append(self._run(range(start, stop)))
        return runs

    def _run(self, stretch: range) -> Run:
        coat = self._coats.at(stretch.start) or _Coat()
        styles = [style for style, marks in self._styles.items() if marks.at(stretch.start)]
        run = Run(printable(self._text_of(stretch)), " ".join(styles), findings=list(coat.findings))
        if coat.is_own:
            run.side = self._side
        return run


def _coats(highlights: list[Highlight]) -> Iterator[tuple[int, int, _Coat]]:
    """Highlights may overlap; the stretches that this gives do not."""
    starting, stopping = defaultdict(set), defaultdict(set)
    for highlight in highlights:
        if highlight.stretch:
            starting[highlight.stretch.start].add(highlight)
            stopping[highlight.stretch.stop].add(highlight)
    active: set[Highlight] = set()
    for start, stop in pairwise(sorted({*starting, *stopping})):
        active -= stopping[start]
        active |= starting[start]
        if active:
            findings = {highlight.finding for highlight in active if highlight.finding is not None}
            yield start, stop, _Coat(tuple(sorted(findings)), any(highlight.is_own for highlight in active))


def shortened(runs: list[Run]) -> list[Run]:
    """The runs of a line, with the middle of each long stretch left out, and the end if there are too many."""
    kept: list[Run] = []
    done = 0
    for (side, findings), alike in groupby(runs, lambda run: (run.side, run.findings)):
        if len(kept) >= budgets.MOST_RUNS:
            return [*kept, Run(count(_size(runs[done:]), "character"), CUT)]
        group = list(alike)
        done += len(group)
        kept += _ends_of(group, budgets.MARKED_END if side or findings else budgets.UNMARKED_END)
    return kept


def _size(runs: list[Run]) -> int:
    return sum(len(run.text) for run in runs)


def _ends_of(runs: list[Run], end_size: int) -> list[Run]:
    size = _size(runs)
    if size <= 3 * end_size:  # a cut must save as much as it keeps at one end
        return runs
    cut = replace(runs[0], text=count(size - 2 * end_size, "character"), styles=CUT)
    return [*_slice(runs, 0, end_size), cut, *_slice(runs, size - end_size, size)]


def _slice(runs: list[Run], start: int, stop: int) -> Iterator[Run]:
    position = 0
    for run in runs:
        if text := run.text[max(0, start - position) : max(0, stop - position)]:
            yield replace(run, text=text)
        position += len(run.text)
