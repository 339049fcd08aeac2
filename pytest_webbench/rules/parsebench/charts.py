"""`chart_data_point`: a value in a table, tied to its labels."""

import re
from functools import cached_property, lru_cache
from itertools import accumulate

from rapidfuzz.distance import Indel

from ...document import loose
from ...document.headers import holds_data, is_marked
from ...document.model import Block, Cell, Table
from ...inputs.quoting import quote, quote_some
from .. import search
from ..base import EPSILON, PASS, Outcome, Output, Rule, fail
from . import numbers
from .grids import Grid, is_close, threshold, wanted_text
from .styles import runs

_CONTEXT_CHARS = 300


@lru_cache(maxsize=65_536)
def _letters(text: str) -> tuple[str, frozenset[int]]:
    """The letters and digits of a text, and where in them its words and numbers start or end."""
    parts = [part for piece in loose.pieces(text) for part in re.findall(r"\d+|\D+", piece)]
    parts = [unit for part in parts for unit in (part if loose.is_cjk(part) else [part])]
    return "".join(parts), frozenset([0, *accumulate(map(len, parts))])


def _occurs_in(inner: str, outer: str) -> bool:
    needle, (letters, edges) = _letters(inner)[0], _letters(outer)
    start = letters.find(needle)
    while start >= 0:
        end = start + len(needle)
        if start in edges and (end in edges or (len(needle) >= 3 and not needle[-1].isdigit())):
            return True
        start = letters.find(needle, start + 1)
    return False


def _label_matches(label: str, text: str, max_diffs: int, *, in_table: bool) -> bool:
    wanted, found = _letters(label)[0], _letters(text)[0]
    if not wanted or not found:
        return label == text
    if wanted == found:
        return True
    if len(wanted) <= 2 and wanted.isdigit():
        return in_table and len(wanted) == 2 and bool(re.search(rf"(?<!\d)(?:19|20){wanted}(?!\d)", text))
    if _occurs_in(label, text) or (len(found) >= 3 and _occurs_in(text, label)):
        return True
    return max_diffs > 0 and search.partial(label, text) >= threshold(label, max_diffs)


class _Chart(Grid):
    def __init__(self, table: Table, before: list[Block]) -> None:
        super().__init__(table)
        self.titles = [loose.normalize(loose.visible(table.caption))] if table.caption else []
        self.emphasised: list[str] = []
        distance = 0
        for nearness, block in enumerate(reversed(before)):
            if nearness >= 2 and distance > _CONTEXT_CHARS:
                break
            distance += len(block.text)
            if block.kind == "heading":
                self.titles.append(loose.normalize(loose.visible(block)))
                self.emphasised.append(self.titles[-1])
            self.emphasised += [loose.normalize(block.text[start:end]) for start, end in runs(block, "bold")]
        self.has_headers = any(map(is_marked, self.text))

    @cached_property
    def header_rows(self) -> list[int]:
        found = [index for index, row in enumerate(self.rows) if any(cell.in_head for cell in row)]
        if not found:
            depth = self.marked_header_rows
            while depth < len(self.rows) and (not holds_data(self.rows[depth]) or self._is_section(depth)):
                depth += 1
            found = list(range(depth))
        for index, row in enumerate(self.rows):
            if any(cell.scope == "col" for cell in row):
                found.append(index)
            elif index and self._is_section(index - 1, full_width=False) and self._repeats_header(index, found):
                found += [index - 1, index]
        return found

    def _is_section(self, index: int, *, full_width: bool = True) -> bool:
        row = self.rows[index]
        return len({cell for cell in row if self.text[cell] or full_width}) == 1 < len(row)

    def _repeats_header(self, index: int, header_rows: list[int]) -> bool:
        corner, *rest = (self.text[cell] for cell in self.rows[index])
        return not corner and any(rest == [self.text[cell] for cell in self.rows[row][1:]] for row in header_rows)

    def labels_of(self, cell: Cell, *, whole_column: bool) -> list[str]:
        above = range(len(self.rows)) if whole_column else [row for row in self.header_rows if row < cell.row]
        tied = [other for row in self.rows_of(cell) for other in self.rows[row]]
        tied += [self.rows[row][column] for row in above for column in self.columns_of(cell)]
        return [self.text[other] for other in tied if other is not cell]


def _charts(output: Output) -> list[_Chart]:
    charts, before = [], list[Block]()
    for block in output.document.blocks:
        if block.table:
            charts.append(_Chart(block.table, before))
            before = []
        else:
            before.append(block)
    return charts


class ChartDataPoint(Rule):
    required = ("labels",)
    value: str | int | float
    labels: list[str | int | float]
    normalize_numbers: bool = True
    relative_tolerance: float = 0.01
    max_diffs: int = 0

    def __post_init__(self) -> None:
        if not str(self.value).strip() or not all(str(label).strip() for label in self.labels):
            raise ValueError("the value and the labels may not be empty")

    def judge(self, output: Output) -> Outcome:
        value = f"{self.value:.12f}".rstrip("0").rstrip(".") if isinstance(self.value, float) else str(self.value)
        wanted = wanted_text(value)
        faults: list[list[str]] = []
        for chart in output.view(_charts):
            holders = [cell for cell, text in chart.text.items() if self._holds(wanted, text)]
            holders = holders or self._spread(wanted, chart)
            faults += [self._untied(chart, cell, whole_column=False) for cell in holders]
            if not chart.has_headers and sum(not self._untied(chart, cell, whole_column=True) for cell in holders) == 1:
                return PASS
        if not all(faults):
            return PASS
        if faults:
            return fail(f"{value} is in a table, but is not labelled {quote_some(min(faults, key=len))}")
        return fail(f"no table cell holds {value} for {quote_some(list(map(str, self.labels)))}{self._instead(output)}")

    def _instead(self, output: Output) -> str:
        charts = output.view(_charts)
        for chart in charts:
            for cell, text in list(chart.text.items())[:2000]:
                if numbers.numbers_in(text) and not cell.header and not self._untied(chart, cell, whole_column=False):
                    return f"; the cell there has {quote(cell.plain)}"
        return "" if charts else ": the output has no table"

    def _holds(self, wanted: str, found: str) -> bool:
        if not self.normalize_numbers or not any(map(str.isdigit, wanted)):
            return is_close(wanted, found, self.max_diffs)
        inner = numbers.numbers_in(found)
        readings = numbers.readings(found) + (inner[0] if len(inner) == 1 else ())
        return wanted == found or numbers.agree(numbers.readings(wanted), readings, self.relative_tolerance)

    def _spread(self, wanted: str, chart: _Chart) -> list[Cell]:
        """Where a value such as `80 (16%)` starts, written over consecutive cells."""

        def magnitudes(text: str) -> tuple[tuple[float, ...], ...]:
            return numbers.numbers_in(text.replace("(", " ").replace(")", " "))

        parts = magnitudes(wanted)
        if len(parts) < 2 or not self.normalize_numbers:
            return []
        return [
            row[start]
            for row in chart.rows
            for start in range(len(row) - len(parts) + 1)
            if all(
                len(found := magnitudes(chart.text[cell])) == 1
                and numbers.agree(part, found[0], self.relative_tolerance)
                for part, cell in zip(parts, row[start:], strict=False)
            )
        ]

    def _untied(self, chart: _Chart, cell: Cell, *, whole_column: bool) -> list[str]:
        texts = chart.labels_of(cell, whole_column=whole_column)
        return [str(label) for label in self.labels if not self._is_tied(wanted_text(str(label)), texts, chart)]

    def _is_tied(self, label: str, texts: list[str], chart: _Chart) -> bool:
        if any(_label_matches(label, text, self.max_diffs, in_table=True) for text in texts):
            return True
        if any(_label_matches(label, title, self.max_diffs, in_table=False) for title in chart.titles):
            return True
        return any(Indel.normalized_similarity(label, text) >= 0.6 - EPSILON for text in chart.emphasised) and not any(
            _label_matches(label, text, self.max_diffs, in_table=True) for text in chart.text.values()
        )


RULES: dict[str, type[Rule]] = {"chart_data_point": ChartDataPoint}
