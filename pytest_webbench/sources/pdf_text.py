"""A PDF as a judge: what its pages make sure of, and where each of its lines is."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from ..diff.align.free import FreeAlignment
from ..diff.align.text import Alignment
from ..diff.characters import DISTINCTIVE_WORDS, IS_WIDE, has_words, words_in
from ..diff.flat import UNKNOWN_STYLE, Flat, Marks, PlacedTable
from ..diff.model import BREAKS, SPACING, MarkupChange
from ..diff.ranges import at
from ..document.model import Cell
from .converted import Blank, ConvertedText
from .place import Place
from .records import DECORATIONS, BoxedLine, Paragraph, Reading, SourceCell
from .searching import Haystack, letters_of

_WORD_LETTERS = 3
_LEAD_IN_WORDS = 20
_COMMON_WORD = 3  # copies in the document
_LONGEST_WORD = 24  # characters; a longer one may be several
_NEAR_CHARS = 40  # two doubtful texts that are nearer may be parts of one formula
_LOWER_WORD = re.compile(r"[^\W\d][\w ]")  # and not the letter of a list item
_JOINT_OF_TWO_WORDS = re.compile(r"[a-z]\d|\d[A-Z][a-z]")
_TWO_WORDS = re.compile(f"[a-zA-Z]{{{_WORD_LETTERS}}} [a-z]{{{_WORD_LETTERS}}}")
_LOWER_CASE_WORD = re.compile(r"\b[a-zà-ÿа-я]{2,}\b")
_PLAIN_WORD = re.compile(r"[^\W\d_]{4}")
_ADDRESS = re.compile(r"\w[.@:/]+\w|\d{3}")  # of a site, a mailbox or a telephone, which a parser may link
_NEVER_IN_PLAIN_TEXT = ("bold", "italic", "inline code", "sup", "sub")

_Edges = tuple[float, float, float, float]  # left, top, right and bottom


class CellPair(NamedTuple):
    """Two neighbouring cells of a table, the second to the right of the first or below it."""

    table: PlacedTable
    first: Cell
    second: Cell
    is_in_a_row: bool
    may_be_one: bool  # a parser may rightly write both in one cell


class PdfText(ConvertedText):
    """A PDF's text, with the paragraphs of each flow in their order."""

    has_boxes = True

    def __init__(self, reading: Reading, blank: Blank | None = None) -> None:
        super().__init__(reading, blank)
        self._other_text, self._pictures = reading.other_text, reading.pictures

    def align(self, old: Flat, new: Flat) -> Alignment:
        lines = [range(start, stop) for start, stop, _ in self._lines.stretches]
        raised = [edge for start, stop, _ in old.marked("sup", old.whole) for edge in (start, stop)]
        return FreeAlignment(old, new, lines, raised)

    def _line(self, position: int) -> BoxedLine | None:
        return self._line_records.get(self._lines.at(position))

    def _lines_of(self, stretch: range) -> list[BoxedLine]:
        return [self._line_records[number] for _, _, number in self._lines.within(stretch)]

    def _record(self, position: int) -> Paragraph:
        return self._paragraph_at(position).paragraph

    # Text.

    @cached_property
    def unseen(self) -> Haystack:
        return Haystack(f"{self.flat.key}\n{self._other_text}")

    @cached_property
    def _hidden_words(self) -> str:
        return _spaced_words(self._hidden_text)

    def hides(self, text: str) -> bool:
        if not words_in(text) or _spaced_words(text) not in self._hidden_words:
            return False
        return self.shown.has(text) is False

    def may_picture(self, text: str, between: range) -> bool:
        """Whether the pages from one position to another, or those without text beside them, have room for a text."""
        first, last = sorted((between.start - 1, between.stop))
        pages = [line.page for line in map(self._line, (first, last)) if line]
        if first < 0:
            pages.append(0)
        if last >= len(self.flat.text):
            pages.append(max(self._pictures, default=0))
        wanted = range(min(pages, default=0), max(pages, default=0) + 1)
        room = sum(picture.letters for page in wanted for picture in self._pictures.get(page, ()))
        return room >= len(letters_of(text))

    def may_picture_beside(self, text: str, position: int, *, is_after: bool) -> bool:
        """Whether pictures have room for a text next to a line, before the next line of text above or below it."""
        if not (line := self._line(position)) or not (pictures := self._pictures.get(line.page)):
            return False
        left, top, right, bottom = line.box
        boxes = [other.box for other in self._lines_by_page[line.page]]
        in_column = [box for box in boxes if box[0] < right and left < box[2]]
        middle = (top + bottom) / 2
        if is_after:
            zone = 0, top, 1, min((box[1] for box in in_column if box[1] > middle), default=1)
        else:
            zone = 0, max((box[3] for box in in_column if box[3] < middle), default=0), 1, bottom
        letter_area = _area(line.box) / max(1, sum(len(run.text) for run in line.runs))
        room = 0.0
        for picture in pictures:
            if _area(part := _overlap(picture.box, zone)):
                free = _area(part) - sum(_area(_overlap(box, part)) for box in boxes)
                room += min(picture.letters, free / (letter_area or 1))
        return room >= len(text)

    @cached_property
    def _lines_by_page(self) -> dict[int, list[BoxedLine]]:
        pages = defaultdict(list)
        for line in self._line_records.values():
            pages[line.page].append(line)
        return pages

    def breaks_a_word_at(self, position: int) -> bool:
        line = self._line(position - 1)
        return bool(line and line.breaks_a_word) and self._lines.around(position - 1).stop == position

    def touches_a_raised_mark(self, position: int) -> bool:
        flat = self.flat
        if flat.gap_before(position) or not self.knows_digits(position):
            return False
        return bool(
            flat.mark("sup", position) or (flat.mark("sup", position - 1) and not flat.text[position].isalnum())
        )

    # Markup and gaps.

    def is_sure_of(self, change: MarkupChange) -> bool:
        """Return whether the page shows other markup or another gap. Its cells and the levels of headings are tested apart."""
        name, position = change.name, change.old.start
        if name == SPACING:
            return self._knows_the_spacing(self._previous_character(position), position)
        if self.roles.at(position):
            return name == "heading" and self._record(position).kind == "prose"
        if name == BREAKS:
            return self._knows_the_break(self._previous_character(position), position)
        if name in ("list", "item"):
            return self._knows_the_list(change)
        if name == "heading start":
            return self._knows_the_break(self._previous_character(position), position)
        if change.old_value:
            return self._surely_has(change)
        return self._surely_lacks(change)

    def _surely_has(self, change: MarkupChange) -> bool:
        name, text = change.name, self.flat.text_of(change.old)
        if name == "heading":
            return not change.new_value
        if name == "sup":
            return self.knows_digits(change.old.start)
        if name == "link":  # an address that is spelt out is not lost
            return has_words(text) and (bool(change.new_value) or not self._spells_out_its_link(change))
        is_in_a_heading = self._record(change.old.start).kind == "heading"
        return name in ("bold", "italic") and not is_in_a_heading and self._has_a_sure_word(change.old)

    def _spells_out_its_link(self, change: MarkupChange) -> bool:
        address = letters_of(change.old_value.partition(":")[2]).removeprefix("www")
        return address in letters_of(self.flat.text_of(self.flat.line_at(change.old.start)))

    def _has_a_sure_word(self, stretch: range) -> bool:
        """Whether a stretch has a word that is no symbol of a formula."""
        words = self.flat.words_in(stretch)
        return any(
            not self.is_doubtful(word) and (len(word) > 1 or IS_WIDE.match(self.flat.text[word.start]))
            for word in words
        )

    def _surely_lacks(self, change: MarkupChange) -> bool:
        """Return whether an output has made up markup on text that the page sets as plain prose or as an item."""
        name, stretch, flat = change.name, change.old, self.flat
        kind = self._record(stretch.start).kind
        if name == "table":
            return kind is not None and self.flow_at(stretch.start) == 0
        if name == "heading":
            is_long = len(flat.words_in(flat.line_at(stretch.start))) > 2 * _LEAD_IN_WORDS and not flat.table_at(
                stretch.start
            )
            return (kind in ("prose", "item") or is_long) and not self._may_be_a_lead_in(stretch)
        if name == "code block":
            return kind in ("prose", "item") and not any(line.may_be_code for line in self._lines_of(stretch))
        if name in DECORATIONS:
            return self.knows_digits(stretch.start) and not any(
                name in line.decorations for line in self._lines_of(stretch)
            )
        if kind not in ("prose", "item") or not self._has_a_sure_word(stretch):
            return False
        styled = sum(stop - start for start, stop, _ in flat.marked(UNKNOWN_STYLE, stretch))
        if name == "link":
            return (
                not styled and not str(change.new_value).startswith("#") and not _ADDRESS.search(flat.text_of(stretch))
            )
        return name in _NEVER_IN_PLAIN_TEXT and not styled and bool(_PLAIN_WORD.search(flat.text_of(stretch)))

    def _may_be_a_lead_in(self, stretch: range) -> bool:
        """Whether a stretch is a few words in another type that open a paragraph, which may rightly be made a heading."""
        flat = self.flat
        styled = sum(stop - start for start, stop, _ in flat.marked(UNKNOWN_STYLE, stretch))
        is_short = len(flat.words_in(stretch)) <= _LEAD_IN_WORDS
        return 2 * styled >= len(stretch) and is_short and flat.opens_line(stretch.start)

    def _knows_the_list(self, change: MarkupChange) -> bool:
        record = self._record(change.old.start)
        old, new = change.old_value, change.new_value
        if not old:
            return (
                record.kind == "prose" and record.knows_lists
                if change.name == "list"
                else self._goes_on_at(change.old.start)
            )
        if change.name == "list" and new:
            return old[-1] != new[-1] or (record.knows_lists and len(old) != len(new))
        return self.flat.opens_line(change.old.start) or self._goes_on_at(
            change.old.start
        )  # a formula may be set apart

    def _knows_the_break(self, previous: int, position: int) -> bool:
        """Return whether the page makes sure that a paragraph ends at a gap, or that it goes on."""
        if self.flat.table_at(previous) or self.flat.table_at(position):
            return self._knows_the_row_end(previous, position)
        if self.flow_at(previous) != self.flow_at(position):
            return self._are_apart(previous, position)
        if not self.flat.opens_line(position):
            return self._goes_on_at(position)
        line = self._line(position)
        return bool(line and line.is_gap_sure)

    def _knows_the_row_end(self, previous: int, position: int) -> bool:
        """Return whether a table, or a row that surely is one, starts or ends at a gap."""
        if not self.flat.opens_line(position):
            return False
        cell = self.flat.cell_at(position)
        return not cell or not self._cell_record(cell[1]).may_continue

    def _are_apart(self, previous: int, position: int) -> bool:
        """Return whether two neighbours of different flows are surely no parts of one paragraph."""
        kinds = self._record(previous).kind, self._record(position).kind
        line = self._line(position)
        return (
            bool(line and line.is_gap_sure)
            or "heading" in kinds
            or (all(kinds) and not self.flat.text[position].islower())
        )

    def _goes_on_at(self, position: int) -> bool:
        """Return whether a paragraph surely goes on at a position inside it."""
        previous, line, text = self._previous_character(position), self._line(position), self.flat.text
        if not line:
            return False
        if self._line(previous) is not line:
            return line.is_gap_sure
        if self.is_doubtful(range(previous, position + 1)) and self.knows_digits(position):
            return False
        is_in_a_sentence = (text[previous].isalpha() or text[previous] == ",") and text[position].islower()
        if is_in_a_sentence and _LOWER_WORD.match(text, position):
            return True
        follows_a_lead_in = bool(self.flat.mark(UNKNOWN_STYLE, previous))
        return self._record(position).kind in ("prose", "item") and not follows_a_lead_in and text[position].isalnum()

    def _knows_the_spacing(self, previous: int, position: int) -> bool:
        """Return whether a gap, or its absence, is sure. Beside a sign it is not; between two long words it always is."""
        text = self.flat.text
        if self.breaks_a_word_at(position) or self.touches_a_raised_mark(position):
            return True
        if _TWO_WORDS.match(text, max(0, previous - _WORD_LETTERS + 1)) and text[previous + 1] == " ":
            return True
        if self.is_doubtful(range(previous, position + 1)):
            return False
        if position == previous + 1 and self._may_be_two_words(position):
            return False
        return text[position].isalnum() and (text[previous].isalnum() or text[previous] in ".,;:")

    def _may_be_two_words(self, position: int) -> bool:
        """Return whether the text layer may lack a space before a position, as it does between close words or columns."""
        text = self.flat.text
        if self._line(position - 1) is not self._line(position) or not text[position - 1].isalnum():
            return not text[position].isdigit()
        if _JOINT_OF_TWO_WORDS.match(text, position - 1) or (text[position - 1].islower() and text[position].isupper()):
            return True
        word = self._places.around(at(position), 0, 0)
        halves = words_in(text[word.start : position])[-1:] + words_in(text[position : word.stop])[:1]
        if len(halves) < 2 or self._words["".join(halves).lower()] > 1:
            return False
        shorter, longer = sorted(halves, key=len)
        counts = {half: self._words[half.lower()] for half in halves}
        if len(longer) <= _WORD_LETTERS:
            return len(shorter) > 1 and all(counts.values())
        has_a_known_half = counts[longer] > 0 or counts[shorter] >= _COMMON_WORD
        return (len(shorter) > 1 and has_a_known_half) or len(word) > _LONGEST_WORD

    @cached_property
    def _words(self) -> Counter[str]:
        return Counter(words_in(self.flat.text.lower()))

    # Order.

    @cached_property
    def _flows(self) -> Marks:
        numbers = {id(None): 0}
        stretches = []
        for key, group in groupby(self._paragraphs.stretches, lambda stretch: id(stretch[2].setting.floating)):
            paragraphs = list(group)
            stretches.append((paragraphs[0][0], paragraphs[-1][1], numbers.setdefault(key, len(numbers))))
        return Marks(stretches)

    def flow_at(self, position: int) -> int:
        return self._flows.at(position) or 0

    def parts_by_flow(self, stretch: range) -> list[range]:
        return list(
            filter(None, (self.flat.trimmed(stretch[start:stop]) for start, stop, _ in self._flows.within(stretch)))
        )

    def is_sure_of_order(self, first: int, second: int) -> bool:
        """Return whether two positions are in one flow or cell, and in no formula."""
        if self.flow_at(first) != self.flow_at(second) or self.roles.at(first):
            return False
        between = range(min(first, second), max(first, second) + 1)
        if self.flat.table_at(first) and self._line(first) is not self._line(second):
            return False
        return len(between) > _NEAR_CHARS or not self.is_doubtful(between)

    @cached_property
    def title(self) -> range:
        titles = (range(start, stop) for start, stop, (record, _) in self._paragraphs.stretches if record.is_title)
        return self.flat.trimmed(next(titles, range(0)))

    def is_inside_a_sentence(self, position: int) -> bool:
        """Whether a sentence of a paragraph goes on at a position, after a gap or none."""
        flat, previous = self.flat, self._previous_character(position)
        if flat.opens_line(position) or flat.table_at(position) or self.roles.at(position):
            return False
        sentence = next(flat.sentences_in(range(previous, position + 1)))
        is_prose = (
            self._record(position).kind
            or len(_LOWER_CASE_WORD.findall(flat.text_of(flat.line_at(position)))) > DISTINCTIVE_WORDS
        )
        return bool(is_prose) and sentence.stop > position and flat.text[previous] not in ':"”’)'

    def stands_between(self, stretch: range, position: int) -> bool:
        """Whether the page itself has a stretch within the lines on either side of a position, or where a column turns there."""
        above, below, line = (
            self._line(self._previous_character(position)),
            self._line(position),
            self._line(stretch.start),
        )
        if not (above and below and line):
            return True
        if self.regions.at(stretch.start):
            return False
        if above.page != below.page or above.box[1] > below.box[3]:
            return line.page in (above.page, below.page)
        left, top, right, bottom = line.box
        is_level = top < below.box[3] and above.box[1] < bottom
        return (
            line.page == above.page
            and is_level
            and left < max(above.box[2], below.box[2])
            and min(above.box[0], below.box[0]) < right
        )

    # Tables.

    @cached_property
    def cell_pairs(self) -> list[CellPair]:
        """Each cell with its nearest neighbours to the right and below, where the page makes sure that they are so."""
        return [pair for table in self.flat.tables for pair in self._pairs_in(table)]

    def _pairs_in(self, table: PlacedTable) -> Iterator[CellPair]:
        grid = table.table.grid
        pairs: dict[tuple[Cell, Cell], bool] = {}
        for lines, is_in_a_row in ((grid, True), (zip(*grid, strict=True), False)):
            for line in lines:
                filled = dict.fromkeys(cell for cell in line if table.cells.get(cell))
                pairs |= dict.fromkeys(pairwise(filled), is_in_a_row)
        for (first, second), is_in_a_row in pairs.items():
            one, other = self._cell_record(first), self._cell_record(second)
            if not is_in_a_row:
                yield CellPair(table, first, second, is_in_a_row, other.may_continue)
            elif not one.may_continue and not other.may_continue:
                yield CellPair(table, first, second, is_in_a_row, other.may_join_left)

    def may_span_cells(self, position: int) -> bool:
        """Whether it is in a cell that spans others, or has an empty one beside or below it. Outside a table it is unsure."""
        if not (found := self.flat.cell_at(position)):
            return self._record(position).kind is None
        table, cell = found
        grid = table.table.grid
        around = [
            *grid[cell.row][max(0, cell.column - 1) : cell.column + 2],
            *(row[cell.column] for row in grid[max(0, cell.row - 1) : cell.row + 2]),
        ]
        return cell.rowspan * cell.colspan > 1 or not all(map(table.cells.get, around))

    def _cell_record(self, cell: Cell) -> SourceCell:
        return self._cell_records[cell]

    # Places.

    def place(self, stretch: range) -> Place:
        """Return the box around a stretch's lines on its first page. An empty stretch is near the line before it."""
        lines = self._lines_of(stretch or range(stretch.start, stretch.start + 1))
        places = [Place.of_line(line.page, line.box, is_near=not stretch) for line in lines]
        return places[0].with_others(places[1:]) if places else Place()


def _area(box: _Edges) -> float:
    left, top, right, bottom = box
    return max(0, right - left) * max(0, bottom - top)


def _overlap(first: _Edges, second: _Edges) -> _Edges:
    return max(first[0], second[0]), max(first[1], second[1]), min(first[2], second[2]), min(first[3], second[3])


def _spaced_words(text: str) -> str:
    """Return the words of a text with a space on either side of each, so that a search finds only whole words."""
    return f" {' '.join(words_in(text))} "
