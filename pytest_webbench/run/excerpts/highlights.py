"""Where each finding stands in the two documents of a diff, and their text cut into runs that show it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from ...diff import Comparison
from ...diff.causes import INTRUSIONS
from ...diff.flat import Flat, Marks
from ...diff.model import SPACING, Difference, MarkupChange
from ...diff.places import Places
from ...diff.ranges import Match, extent
from ...inputs.quoting import count, printable
from ...verdict.notes import EMPTIED, Note, TracedNote, Weight
from ..results import Run, Side
from . import budgets

_LONGEST_WORD = 20  # characters that are marked on each side of a gap
CUT = "cut"  # the style of a run that stands for text which is left out
# Findings with these causes are about whole rows, though only a few of their characters may differ.
_COLLAPSED = "text collapsed into a table row"
_CAUSES_OF_ROWS = ("table row split", "table rows merged", "table cells out of place")


class Highlight(NamedTuple):
    """A stretch of one document that is marked, and the index of its finding if it has one."""

    stretch: range  # empty where something is missing
    finding: int | None
    is_own: bool  # whether the other document lacks this text here, and not only its markup


@dataclass
class DocumentHighlights:
    """What is marked in one document of a diff."""

    text: list[Highlight] = field(default_factory=list)
    images: dict[int, list[int]] = field(default_factory=dict)  # the findings, by the index of the image
    intruders: list[range] = field(
        default_factory=list
    )  # text inside another's sentence, which may be amid a long change

    def add(self, stretches: Iterable[range], finding: int, *, is_own: bool) -> None:
        self.text += (Highlight(stretch, finding, is_own) for stretch in stretches)

    def add_image(self, index: int | None, finding: int) -> None:
        if index is not None:
            self.images.setdefault(index, []).append(finding)


class Highlights(NamedTuple):
    """What is marked in the two documents of a diff."""

    old: DocumentHighlights
    new: DocumentHighlights


def highlights_of(notes: list[Note], shown: Comparison, blamed: Mapping[Difference, list[Difference]]) -> Highlights:
    """Return where each note's finding stands in the two documents of `shown`.

    `blamed` leads from a difference of another comparison to those of `shown` that caused it.
    """
    highlights = Highlights(DocumentHighlights(), DocumentHighlights())
    for finding, note in enumerate(notes):
        if note.cause == EMPTIED:
            highlights.old.add([shown.old.whole], finding, is_own=False)
        if not isinstance(note, TracedNote):
            continue
        if note.comparison is shown:
            _mark_both(highlights, shown, note.difference, finding)
            if note.cause in INTRUSIONS and note.status == Weight.DAMAGE:
                highlights.new.add([note.difference.new], finding, is_own=False)
                highlights.new.intruders.append(note.difference.new)
        elif changes := blamed.get(note.difference):
            for change in changes:
                _mark_both(highlights, shown, change, finding)
        else:
            _mark_the_output(highlights.new, note.difference, finding)
    return highlights


def faults_in_output(notes: list[Note], comparison: Comparison) -> DocumentHighlights:
    """Return where each note's fault stands in an output that is shown alone. Lost text is a point where it would be."""
    highlights = highlights_of(notes, comparison, {}).new
    marked = {highlight.finding for highlight in highlights.text}
    for finding, note in enumerate(notes):
        if finding not in marked and isinstance(note, TracedNote) and note.difference.lost:
            highlights.add([note.difference.new[:0]], finding, is_own=False)
    return highlights


class Highlighter:
    """Cuts one document of a diff into runs by its highlights and styles.

    `side` is given to the text that only this document has.
    """

    def __init__(
        self, text_of: Callable[[range], str], highlights: list[Highlight], side: Side, styles: Mapping[str, Marks]
    ) -> None:
        self._text_of, self._side, self._styles = text_of, side, styles
        self._overlays = Marks(list(_overlays(highlights)))
        self._points: dict[int, list[int]] = {}
        for stretch, finding, _ in highlights:
            if not stretch and finding is not None:
                self._points.setdefault(stretch.start, []).append(finding)
        self._positions = sorted(self._points)
        self._shown_points: set[int] = set()

    def findings_in(self, stretch: range) -> set[int]:
        """Return the indexes of the findings that are marked in a stretch."""
        findings: set[int] = set()
        for _, _, overlay in self._overlays.within(stretch):
            findings.update(overlay.findings)
        for position in self._points_in(stretch):
            findings.update(self._points[position])
        return findings

    def shared_parts(self, stretch: range) -> Iterator[range]:
        """Yield the parts of a stretch that the other document has too."""
        start = 0
        for own_start, own_stop, overlay in self._overlays.within(stretch):
            if overlay.is_own:
                yield stretch[start:own_start]
                start = own_stop
        yield stretch[start:]

    def _points_in(self, stretch: range) -> list[int]:
        """Return the positions in a stretch, its ends included, where something is missing."""
        positions = self._positions
        return positions[bisect_left(positions, stretch.start) : bisect_right(positions, stretch.stop)]

    def runs(self, stretch: range) -> list[Run]:
        """Return the runs of a stretch. A place where something is missing is an empty run, the first time only."""
        edges = {stretch.start, stretch.stop, *self._points_in(stretch)}
        for marks in (self._overlays, *self._styles.values()):
            for start, stop, _ in marks.within(stretch):
                edges.update((stretch.start + start, stretch.start + stop))
        runs = []
        for start, stop in pairwise([*sorted(edges), stretch.stop]):
            if start in self._points and start not in self._shown_points:
                self._shown_points.add(start)
                runs.append(Run("", findings=self._points[start]))
            if start < stop:
                runs.append(self._run(range(start, stop)))
        return runs

    def _run(self, stretch: range) -> Run:
        overlay = self._overlays.at(stretch.start) or _Overlay()
        styles = [style for style, marks in self._styles.items() if marks.at(stretch.start)]
        run = Run(printable(self._text_of(stretch)), " ".join(styles), findings=list(overlay.findings))
        if overlay.is_own:
            run.side = self._side
        return run


def shortened(runs: list[Run]) -> list[Run]:
    """Return a line's runs without the middle of each long stretch, and without the end if there are too many."""
    kept: list[Run] = []
    done = 0
    for (side, findings), alike in groupby(runs, lambda run: (run.side, run.findings)):
        if len(kept) >= budgets.MOST_RUNS:
            return [*kept, Run(count(_size(runs[done:]), "character"), CUT)]
        group = list(alike)
        done += len(group)
        kept += _ends_of(group, budgets.MARKED_END if side or findings else budgets.UNMARKED_END)
    return kept


def _mark_both(highlights: Highlights, shown: Comparison, difference: Difference, finding: int) -> None:
    """Mark a difference of `shown` in both of its documents."""
    old, new = highlights
    for part in difference.parts:
        _mark_both(highlights, shown, part, finding)
    if difference.cause == _COLLAPSED:
        new.add(_rows_around(shown.new, difference.added), finding, is_own=False)
    if difference.cause in _CAUSES_OF_ROWS:
        _mark_rows(highlights, shown, difference, finding)
    if difference.images:
        old.add_image(difference.images[0], finding)
        new.add_image(difference.images[1], finding)
    old.add(difference.lost, finding, is_own=True)
    new.add(difference.added, finding, is_own=True)
    if difference.markup_changes and all(fact.name == SPACING for fact in difference.markup_changes):
        for fact in difference.markup_changes:
            words = _words_at_a_gap(shown, fact)
            old.add([words.old], finding, is_own=True)
            new.add([words.new], finding, is_own=True)
    elif difference.detail:  # both have the text, on another page or cut otherwise
        old.add([difference.old], finding, is_own=False)
        new.add([difference.new], finding, is_own=False)
    elif difference.moved or difference.markup_changes or not (difference.images or difference.holes):
        is_own = bool(difference.moved) or not difference.markup_changes
        place = Match(difference.old, difference.new)
        if not is_own and all(len(change.new) <= 1 for change in difference.markup_changes):
            # A break or the start of a block stands on one character, which is too little to see.
            place = Match(Places(shown.old).around(place.old, 0, 0), Places(shown.new).around(place.new, 0, 0))
        old.add(filter(None, difference.moved or [place.old]), finding, is_own=is_own)
        if place.new or not place.old:
            new.add([place.new], finding, is_own=is_own)


def _mark_rows(highlights: Highlights, shown: Comparison, difference: Difference, finding: int) -> None:
    """Mark the whole rows that a difference touches, and their text wherever the other document has it."""
    old_rows = _rows_around(shown.old, difference.lost or [difference.old])
    new_rows = _rows_around(shown.new, difference.added or [difference.new])
    in_new = [match.new for row in old_rows for match in shown.alignment.forward.within(row)]
    in_old = [match.new for row in new_rows for match in shown.alignment.backward.within(row)]
    highlights.old.add(old_rows + in_old, finding, is_own=False)
    highlights.new.add(new_rows + in_new, finding, is_own=False)


def _rows_around(flat: Flat, stretches: list[range]) -> list[range]:
    """Return each stretch that has text, widened to whole rows."""
    with_text = filter(None, map(flat.trimmed, stretches))
    return [extent([_row_at(flat, part.start), _row_at(flat, part.stop - 1)]) for part in with_text]


def _row_at(flat: Flat, position: int) -> range:
    """Return the table row that holds a position, whose cells may have several lines, or else the line."""
    if not (table_and_cell := flat.cell_at(position)):
        return flat.line_at(position)
    table, cell = table_and_cell
    return extent(table.cells[other] for _, other in table.filled if other.row == cell.row)


def _words_at_a_gap(shown: Comparison, fact: MarkupChange) -> Match:
    """Return the words around a changed space, on both sides, such as `six- year` and `six-year`.

    The change's own position is just after the gap.
    """
    sides = (shown.old, fact.old.start), (shown.new, fact.new.start)
    before = after = _LONGEST_WORD
    for flat, position in sides:
        gap_start = position - len(flat.gap_before(position))
        before = _word_size(flat.text[max(0, gap_start - before) : gap_start][::-1])
        after = _word_size(flat.text[position : position + after])
    old, new = (range(position - len(flat.gap_before(position)) - before, position + after) for flat, position in sides)
    return Match(old, new)


def _word_size(text: str) -> int:
    """Return the length of a text's first word."""
    return next((index for index, character in enumerate(text) if character.isspace()), len(text))


def _mark_the_output(output: DocumentHighlights, difference: Difference, finding: int) -> None:
    """Mark a difference of another comparison in the output only, which is the new side of every comparison."""
    for part in difference.parts:
        _mark_the_output(output, part, finding)
    if difference.images and difference.images[1] is not None:
        output.add_image(difference.images[1], finding)
    else:
        output.add(difference.added or [difference.new], finding, is_own=False)


class _Overlay(NamedTuple):
    """What all the highlights on a character add up to."""

    findings: tuple[int, ...] = ()
    is_own: bool = False


def _overlays(highlights: list[Highlight]) -> Iterator[tuple[int, int, _Overlay]]:
    """Yield disjoint stretches, each with the sum of the overlapping highlights on it."""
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
            yield start, stop, _Overlay(tuple(sorted(findings)), any(highlight.is_own for highlight in active))


def _size(runs: list[Run]) -> int:
    return sum(len(run.text) for run in runs)


def _ends_of(runs: list[Run], end_size: int) -> list[Run]:
    """Return the runs with all but `end_size` characters at each end replaced by their count, if that saves enough."""
    size = _size(runs)
    if size - 2 * end_size <= end_size:  # a cut must save more than it keeps at one end
        return runs
    cut = replace(runs[0], text=count(size - 2 * end_size, "character"), styles=CUT)
    return [*_slice(runs, 0, end_size), cut, *_slice(runs, size - end_size, size)]


def _slice(runs: list[Run], start: int, stop: int) -> Iterator[Run]:
    position = 0
    for run in runs:
        if text := run.text[max(0, start - position) : max(0, stop - position)]:
            yield replace(run, text=text)
        position += len(run.text)
