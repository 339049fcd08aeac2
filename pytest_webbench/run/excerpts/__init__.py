"""The parts of a case's documents that a report shows: the findings, with a little around them.

The constants here bound the size of a report. A `gap` line or a […] stands for what they leave out.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ...diff.differences import Difference
from ...diff.flat import Flat, Marks
from ...diff.flattening import flatten
from ...document.model import Block, Cell
from ...inputs.quoting import printable
from ...rules.parsebench.layout import Layout
from ..assessing import Assessment, Assessor
from ..excerpt_records import Box, Excerpts, Line, Part, Piece

Highlight = tuple[range, str]  # a stretch, and the kind of its finding

_BUDGET = 3000  # characters a side
_CONTEXT = 160  # characters at each end of a long piece
_MOST_FINDINGS = 30
_MOST_LINES = 100
_LINES_OF_A_FINDING = 4  # and its last one
_MOST_CELLS = 30
_MOST_STYLES = 100  # in one block or cell
_MOST_BOXES = 300
_ADDRESS_CHARS = 60
_STYLES = {name: name for name in ("bold", "italic", "strikeout", "underline", "mark", "sup", "sub", "link", "formula")}
_STYLES["inline code"] = "code"


class _Row(NamedTuple):
    """A block, or a row of a table."""

    tag: str
    start: int
    parts: list[tuple[range, Cell | None]]


def excerpts(assessor: Assessor, assessment: Assessment) -> Excerpts:
    shown = Excerpts(boxes=list(_boxes(assessor, assessment)))
    comparison, ruling = assessment.comparison, assessment.ruling
    output = assessment.output.document
    in_output: list[Difference] = []
    if ruling:
        in_output += list(ruling.answers)[:_MOST_FINDINGS]
        shown.snapshot = _lines(ruling.change.old, list(_in_old(in_output)))
        output = ruling.change.new.document
    if comparison:
        faults = assessor.standard.faults(comparison)
        if ruling:
            faults.sort(key=lambda fault: fault not in ruling.new_faults)
        in_output += faults[:_MOST_FINDINGS]
        shown.reference = _lines(comparison.old, list(_in_old(faults[:_MOST_FINDINGS])))
        output = comparison.new.document
    shown.output = _lines(output.view(flatten), list(_in_new(in_output)))
    return shown


def _boxes(assessor: Assessor, assessment: Assessment) -> Iterator[Box]:
    for element in assessment.output.extraction.elements[:_MOST_BOXES]:
        yield Box(element.label, element.bbox, element.page, "output")
    rules = zip(assessor.scorer.rules, assessment.scores.outcomes, strict=True)
    layout = [(rule, outcome) for rule, outcome in rules if isinstance(rule, Layout) and outcome]
    for rule, outcome in layout[:_MOST_BOXES]:
        yield Box(rule.canonical_class, rule.bbox, rule.page, "passed" if outcome.passed else "failed")


def _in_old(differences: list[Difference]) -> Iterator[Highlight]:
    for difference in differences:
        for stretch in difference.lost or difference.moved or [difference.old]:
            yield stretch, difference.kind


def _in_new(differences: list[Difference]) -> Iterator[Highlight]:
    for difference in differences:
        for stretch in difference.added or [difference.new]:
            yield stretch, difference.kind


def _tag(block: Block) -> str:
    if block.level:
        return f"h{block.level}"
    if block.kind == "code":
        return "pre"
    if block.item:
        return "li"
    return "quote" if block.quote else "p"


def _rows(flat: Flat) -> Iterator[_Row]:
    for block, stretch in flat.blocks:
        table = flat.table_at(stretch.start) if block.table and stretch else None
        if not table:
            yield _Row(_tag(block), stretch.start, [(stretch, None)])
            continue
        for cells in filter(None, table.table.rows):
            start = max(table.cells[cells[0]].start, stretch.start)
            yield _Row("tr", start, [(table.cells[cell], cell) for cell in cells[:_MOST_CELLS]])


def _wanted(rows: list[_Row], highlights: list[Highlight], size: int) -> Iterator[int]:
    """The indexes of the rows to show, the most telling first."""
    starts = [row.start for row in rows]
    marked = []
    for stretch, _ in highlights if rows else ():
        top = max(0, bisect_right(starts, stretch.start) - 1)
        bottom = max(top, bisect_left(starts, stretch.stop) - 1)
        marked += [*range(top, bottom + 1)[:_LINES_OF_A_FINDING], bottom]
    yield from marked
    for index in marked:
        yield from range(max(0, index - 1), min(len(rows), index + 2))
    if size <= 2 * _BUDGET or not marked:
        yield from range(min(len(rows), _MOST_LINES))


def _lines(flat: Flat, highlights: list[Highlight]) -> list[Line]:
    rows, painter = list(_rows(flat)), _Painter(flat, highlights)
    shown: dict[int, Line] = {}
    room = _BUDGET if highlights else _BUDGET // 2
    for index in dict.fromkeys(_wanted(rows, highlights, len(flat.text))):
        parts = [painter.part(stretch, cell) for stretch, cell in rows[index].parts]
        shown[index] = Line(rows[index].tag, parts)
        room -= sum(len(piece.text) + 5 for part in parts for piece in part.pieces)
        if room < 0:
            break
    lines = []
    for previous, index in pairwise([-1, *sorted(shown), len(rows)]):
        if index > previous + 1:
            lines.append(Line("gap"))
        if index in shown:
            lines.append(shown[index])
    return lines


class _Painter:
    """Cuts a stretch into pieces of one style and one finding."""

    def __init__(self, flat: Flat, highlights: list[Highlight]) -> None:
        self._flat = flat
        self._kinds = Marks.of([(stretch.start, stretch.stop, kind) for stretch, kind in highlights if stretch])
        self._styles = {style: flat.marks[name] for name, style in _STYLES.items() if name in flat.marks}
        # What has a place but no characters: images, and where something is missing. Each is shown once.
        self._points: dict[int, list[Piece]] = {}
        for image in flat.images:
            piece = Piece(printable(f"[{image.noun}: {image.alt or image.address[:_ADDRESS_CHARS]}]"), "image")
            self._points.setdefault(image.position, []).append(piece)
        for position, kind in {stretch.start: kind for stretch, kind in highlights if not stretch}.items():
            self._points.setdefault(position, []).append(Piece("", "", kind))
        self._positions = sorted(self._points)

    def part(self, stretch: range, cell: Cell | None) -> Part:
        pieces: list[Piece] = []
        for start, stop in pairwise([*self._edges(stretch), stretch.stop]):
            pieces += self._points.pop(start, ())
            if start < stop:
                pieces.append(self._piece(range(start, stop)))
        if cell:
            return Part(pieces, cell.rowspan, cell.colspan)
        return Part(pieces)

    def _edges(self, stretch: range) -> list[int]:
        edges = {stretch.start, stretch.stop}
        edges.update(
            self._positions[bisect_left(self._positions, stretch.start) : bisect_left(self._positions, stretch.stop)][
                :_MOST_STYLES
            ]
        )
        for marks in (self._kinds, *self._styles.values()):
            for start, stop, _ in marks.within(stretch)[:_MOST_STYLES]:
                edges.update((stretch.start + start, stretch.start + stop))
        return sorted(edges)

    def _piece(self, stretch: range) -> Piece:
        if len(stretch) > 3 * _CONTEXT:
            text = f"{self._flat.shown(stretch[:_CONTEXT])} […] {self._flat.shown(stretch[-_CONTEXT:])}"
        else:
            text = self._flat.shown(stretch)
        styles = [style for style, marks in self._styles.items() if marks.at(stretch.start)]
        return Piece(printable(text.replace("\r", "")), " ".join(styles), self._kinds.at(stretch.start) or "")
