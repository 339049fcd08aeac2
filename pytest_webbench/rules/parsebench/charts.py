"""The `chart_data_point` rule: a table holds a value under the right labels."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import accumulate, islice

from rapidfuzz.distance import Indel

from ...document import parsebench_text
from ...document.headers import holds_data, is_marked
from ...document.model import Block, Cell, Table
from ...inputs.quoting import quote, quote_some
from .. import search
from ..base import EPSILON, PASS, Outcome, Output, Rule, fail
from . import numbers
from .grids import NormalizedTable, is_close, least_similarity, wanted_text
from .styles import style_ranges

_CONTEXT_BLOCKS = 2  # so many blocks before a table may always label it
_CONTEXT_CHARS = 300  # an earlier block may too, unless more text than this lies between
_SHORTEST_PART = 3  # letters; a shorter label matches only a whole word, and a shorter cell only a whole label
_YEAR_DIGITS = 2  # a number of at most so many digits must be the whole text, or the end of a year
_LIKE_EMPHASIS = 0.6  # bold text or a heading that is less like a label does not stand for it
_HINTED_CELLS = 2000  # in each table; a message does not look further for the cell that has the labels
_DECIMALS = 12  # a value that is a float is rounded to so many places


@lru_cache(maxsize=65_536)
def _letters(text: str) -> tuple[str, frozenset[int]]:
    """Return the letters and digits of a text, and the offsets in them where its words and numbers start or end."""
    units: list[str] = []
    for piece in parsebench_text.pieces(text):
        for part in re.findall(r"\d+|\D+", piece):
            units += parsebench_text.units(part)
    return "".join(units), frozenset([0, *accumulate(map(len, units))])


def _occurs_in(inner: str, outer: str) -> bool:
    """Whether `inner` occurs in `outer` from the start of a word. It may end inside a word, but not inside a number."""
    needle, _ = _letters(inner)
    letters, edges = _letters(outer)
    may_end_inside = len(needle) >= _SHORTEST_PART and not needle[-1].isdigit()
    start = letters.find(needle)
    while start >= 0:
        if start in edges and (may_end_inside or start + len(needle) in edges):
            return True
        start = letters.find(needle, start + 1)
    return False


def _label_matches(label: str, text: str, max_diffs: int, *, in_table: bool) -> bool:
    """Whether a label and a text have the same letters and digits, or one occurs in the other."""
    label_letters, _ = _letters(label)
    text_letters, _ = _letters(text)
    if not label_letters or not text_letters:
        return label == text
    if label_letters == text_letters:
        return True
    if len(label_letters) <= _YEAR_DIGITS and label_letters.isdigit():
        return in_table and _is_short_year(label_letters, text)
    if _occurs_in(label, text):
        return True
    if len(text_letters) >= _SHORTEST_PART and _occurs_in(text, label):
        return True
    return max_diffs > 0 and search.partial_similarity(label, text) >= least_similarity(label, max_diffs)


def _is_short_year(digits: str, text: str) -> bool:
    """Whether two digits abbreviate a year in the text, as `09` does 2009 or 1909."""
    return len(digits) == _YEAR_DIGITS and bool(re.search(rf"(?<!\d)(?:19|20){digits}(?!\d)", text))


def _context_blocks(before: list[Block]) -> list[Block]:
    """Return the blocks that are near enough to label a table, nearest first, of those since the last table."""
    context: list[Block] = []
    distance = 0
    for block in reversed(before):
        if len(context) >= _CONTEXT_BLOCKS and distance > _CONTEXT_CHARS:
            break
        context.append(block)
        distance += len(block.text)
    return context


class _Chart(NormalizedTable):
    """A table with the text around it that may label its values."""

    def __init__(self, table: Table, context: list[Block]) -> None:
        super().__init__(table)
        self.has_headers = any(map(is_marked, self.text))
        self.titles: list[str] = []  # the caption and headings
        self.emphasised: list[str] = []  # headings and bold text
        if table.caption:
            self.titles.append(parsebench_text.normalize(parsebench_text.visible(table.caption)))
        for block in context:
            if block.kind == "heading":
                heading = parsebench_text.normalize(parsebench_text.visible(block))
                self.titles.append(heading)
                self.emphasised.append(heading)
            for start, end in style_ranges(block, "bold"):
                self.emphasised.append(parsebench_text.normalize(block.text[start:end]))

    @cached_property
    def header_rows(self) -> list[int]:
        """The rows that label what is below them: the header, rows with `scope="col"`, and repeats of either."""
        indexes = self._leading_header()
        for index, row in enumerate(self.rows):
            if any(cell.scope == "col" for cell in row):
                indexes.append(index)
            elif index and self._names_section(self.rows[index - 1]) and self._repeats_header(row, indexes):
                indexes += [index - 1, index]
        return indexes

    def _leading_header(self) -> list[int]:
        """Return the indexes of the header rows at the top of the table.

        Those are all of `<thead>`. Without one, the marked header goes on through titles and rows that hold no data.
        """
        in_head = [index for index, row in enumerate(self.rows) if any(cell.in_head for cell in row)]
        if in_head:
            return in_head
        depth = self.marked_header_rows
        for row in self.rows[depth:]:
            is_title = len(row) > 1 and len(set(row)) == 1
            if holds_data(row) and not is_title:
                break
            depth += 1
        return list(range(depth))

    def _names_section(self, row: list[Cell]) -> bool:
        """Whether a row of several columns has text in just one cell."""
        return len(row) > 1 and len(self.filled(set(row))) == 1

    def _repeats_header(self, row: list[Cell], header_rows: list[int]) -> bool:
        """Whether a row has a blank corner and otherwise the texts of one of the header rows."""
        corner, *rest = self.texts_of(row)
        return not corner and any(rest == self.texts_of(self.rows[index][1:]) for index in header_rows)

    def labels_of(self, cell: Cell, *, whole_column: bool) -> list[str]:
        """Return the texts in a cell's row and in the headers above it, or with `whole_column` in all its column."""
        if whole_column:
            labelling_rows = self.rows
        else:
            labelling_rows = [self.rows[index] for index in self.header_rows if index < cell.row]
        labelling_cells = []
        for index in self.rows_of(cell):
            labelling_cells += self.rows[index]
        for row in labelling_rows:
            labelling_cells += row[cell.column : cell.column + cell.colspan]
        return [self.text[other] for other in labelling_cells if other is not cell]


def _charts(output: Output) -> list[_Chart]:
    """Return every table of the output as a chart, with its context from the blocks since the last table."""
    charts = []
    before: list[Block] = []
    for block in output.document.blocks:
        if block.table:
            charts.append(_Chart(block.table, _context_blocks(before)))
            before = []
        else:
            before.append(block)
    return charts


def _magnitudes(text: str) -> tuple[numbers.Readings, ...]:
    """Return the numbers in a text, where parentheses do not make one negative."""
    return numbers.numbers_in(text.replace("(", " ").replace(")", " "))


class ChartDataPoint(Rule):
    """A cell holds the value, and each label is in its row, its column's headers, or the text just before the table."""

    required = ("labels",)
    value: str | int | float
    labels: list[str | int | float]
    normalize_numbers: bool = True
    relative_tolerance: float = 0.01
    max_diffs: int = 0

    def __post_init__(self) -> None:
        if not all(str(text).strip() for text in (self.value, *self.labels)):
            raise ValueError("the value and the labels may not be empty")

    def judge(self, output: Output) -> Outcome:
        value = self._spelled_value()
        wanted = wanted_text(value)
        charts = output.view(_charts)
        missing_by_cell = []
        for chart in charts:
            cells = self._cells_with_value(wanted, chart)
            if not chart.has_headers and self._only_one_is_labelled(chart, cells):
                return PASS
            for cell in cells:
                missing = self._missing_labels(chart, cell, whole_column=False)
                if not missing:
                    return PASS
                missing_by_cell.append(missing)
        if missing_by_cell:
            return fail(f"{value} is in a table, but is not labelled {quote_some(min(missing_by_cell, key=len))}")
        labels = quote_some(list(map(str, self.labels)))
        return fail(f"no table cell holds {value} for {labels}{self._labelled_cell_hint(charts)}")

    def _spelled_value(self) -> str:
        """Return the value as a table would write it, so a float has no exponent."""
        if isinstance(self.value, float):
            return f"{self.value:.{_DECIMALS}f}".rstrip("0").rstrip(".")
        return str(self.value)

    def _labelled_cell_hint(self, charts: list[_Chart]) -> str:
        """Return a clause for a message that quotes the number which has the labels, if there is one."""
        if not charts:
            return ": the output has no table"
        for chart in charts:
            for cell, text in islice(chart.text.items(), _HINTED_CELLS):
                if (
                    numbers.numbers_in(text)
                    and not cell.header
                    and not self._missing_labels(chart, cell, whole_column=False)
                ):
                    return f"; the cell there has {quote(cell.plain)}"
        return ""

    def _cells_with_value(self, wanted: str, chart: _Chart) -> list[Cell]:
        """Return the cells that hold the value, or else the first of several that hold it together."""
        cells = [cell for cell, text in chart.text.items() if self._holds(wanted, text)]
        return cells or self._starts_of_split_value(wanted, chart)

    def _holds(self, wanted: str, text: str) -> bool:
        """Whether a cell's text is the value: as a number within the tolerance, or else as text."""
        if not self.normalize_numbers or not any(map(str.isdigit, wanted)):
            return is_close(wanted, text, self.max_diffs)
        if wanted == text:
            return True
        readings = numbers.readings(text)
        inner = numbers.numbers_in(text)
        if len(inner) == 1:  # as in "41.5 hours"
            readings += inner[0]
        return numbers.agree(numbers.readings(wanted), readings, self.relative_tolerance)

    def _starts_of_split_value(self, wanted: str, chart: _Chart) -> list[Cell]:
        """Return the cells where a value such as `80 (16%)` starts, written over consecutive cells."""
        parts = _magnitudes(wanted)
        if len(parts) < 2 or not self.normalize_numbers:
            return []
        starts = []
        for row in chart.rows:
            texts = chart.texts_of(row)
            for start in range(len(row) - len(parts) + 1):
                if all(map(self._holds_alone, parts, texts[start : start + len(parts)])):
                    starts.append(row[start])
        return starts

    def _holds_alone(self, part: numbers.Readings, text: str) -> bool:
        written = _magnitudes(text)
        return len(written) == 1 and numbers.agree(part, written[0], self.relative_tolerance)

    def _only_one_is_labelled(self, chart: _Chart, cells: list[Cell]) -> bool:
        """Whether exactly one of the cells has all the labels in its row or column.

        Without headers a label may be anywhere in the column, so the labels must single out one cell.
        """
        labelled = [cell for cell in cells if not self._missing_labels(chart, cell, whole_column=True)]
        return len(labelled) == 1

    def _missing_labels(self, chart: _Chart, cell: Cell, *, whole_column: bool) -> list[str]:
        """Return the rule's labels that the cell lacks."""
        texts = chart.labels_of(cell, whole_column=whole_column)
        return [label for label in map(str, self.labels) if not self._has_label(wanted_text(label), texts, chart)]

    def _has_label(self, label: str, texts: list[str], chart: _Chart) -> bool:
        """Whether a label is among a cell's labelling `texts`, or in the titles or emphasis before the table."""
        if self._matches_any(label, texts, in_table=True) or self._matches_any(label, chart.titles, in_table=False):
            return True
        # Emphasis before the table is a weaker sign, so it does not stand for a label that the table has elsewhere.
        for text in chart.emphasised:
            if Indel.normalized_similarity(label, text) >= _LIKE_EMPHASIS - EPSILON:
                return not self._matches_any(label, chart.text.values(), in_table=True)
        return False

    def _matches_any(self, label: str, texts: Iterable[str], *, in_table: bool) -> bool:
        return any(_label_matches(label, text, self.max_diffs, in_table=in_table) for text in texts)


RULES: dict[str, type[Rule]] = {"chart_data_point": ChartDataPoint}
