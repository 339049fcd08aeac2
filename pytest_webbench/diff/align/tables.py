"""The differences between two tables, by row and column, and text that has moved into or out of one.

Such a pair is aligned as running text, since by row and column that text would be called lost here and added there.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise

from ...document.model import Cell
from .. import characters
from ..budgets import BudgetStatus
from ..characters import TOKEN, words_in
from ..flat import Flat
from ..model import EMPTY_LINE, HEADER, SHAPE, SPANS, CellPlace, Difference, MarkupChange
from ..ranges import Match, at, extent, gaps_between, uncovered_parts
from ..repeats import has_extra_copies
from .grids import Grid, GridRow, Pairs, in_order, pair_columns, pair_rows
from .matching import match_words
from .respellings import is_respelling, match_ignoring_spaces
from .tokens import Pairing, Tokens

_CAUSES = {
    "table row lost": "table rows merged",
    "table row added": "table row split",
    "table column lost": "table columns merged",
    "table column added": "table column split",
}
TokenCounts = frozenset[tuple[str, int]]
_NO_CELL = -1
_TELLING_PAIRS = 3  # of neighbouring words; fewer tell only if they are whole rows

WordPairs = Counter[tuple[str, str]]


def _with_misplacements(old: Flat, new: Flat, differences: list[Difference]) -> list[Difference]:
    """A lost or added line of a table takes in the other differences that have its text."""
    lines = [difference for difference in differences if difference.cause in _CAUSES and difference.holes]
    if not lines:
        return differences
    cells = [difference for difference in differences if difference.cause.startswith("table cell")]
    one_sided = [cell for cell in cells if not cell.lost or not cell.added]
    taken: set[Difference] = set()
    if _lost(old, lines + one_sided) == _added(new, lines + one_sided):  # as with columns, whose text is in every row
        largest = max(lines, key=lambda line: len(line.holes))
        taken.update(lines, one_sided)
        taken.remove(largest)
        _merge(largest, [difference for difference in differences if difference in taken])
    else:  # a row's text may be in one other row
        by_change = {(_lost(old, [cell]), _added(new, [cell])): cell for cell in one_sided}
        for line in lines:
            if cell := by_change.pop((_added(new, [line]), _lost(old, [line])), None):
                taken.add(cell)
                _merge(line, [cell])
    return [difference for difference in differences if difference not in taken]


def _merge(line: Difference, others: list[Difference]) -> None:
    line.cause = _CAUSES[line.cause]
    line.holes += [hole for other in others for hole in other.holes]
    line.old, line.new = extent(line.lost), extent(line.added)


def _lost(old: Flat, differences: list[Difference]) -> TokenCounts:
    return _tokens(old, [stretch for difference in differences for stretch in difference.lost])


def _added(new: Flat, differences: list[Difference]) -> TokenCounts:
    return _tokens(new, [stretch for difference in differences for stretch in difference.added])


def _tokens(flat: Flat, stretches: list[range]) -> TokenCounts:
    return frozenset(Counter(TOKEN.findall(" ".join(map(flat.key_of, stretches)))).items())


class TableComparison:
    """`matches` has the text that is the same in both tables, and `differences` all else but its markup."""

    def __init__(self, old: Grid, new: Grid, budget: BudgetStatus) -> None:
        self.old, self.new, self._budget = old, new, budget
        self.matches: list[Match] = []
        self.respellings: list[Match] = []
        self._copies: set[tuple[int, int]] = set()  # positions of the new grid that only repeat a merged cell
        self.differences = _with_misplacements(old.flat, new.flat, list(self._differences()))

    @property
    def segments(self) -> list[Match]:
        """The tables as wholes. A later part of a split one stands opposite the end of its partner."""
        first = Match(self.old.parts[0].extent, self.new.parts[0].extent)
        segments = [first]
        segments += [Match(part.extent, at(first.new.stop)) for part in self.old.parts[1:]]
        segments += [Match(at(first.old.stop), part.extent) for part in self.new.parts[1:]]
        return segments

    def _differences(self) -> Iterator[Difference]:
        old, new = self.old, self.new
        is_whole = len(old.parts) == len(new.parts) == 1
        if is_whole and old.keys != new.keys and old.keys == list(map(list, zip(*new.keys, strict=True))):
            yield self._transposed()
            return
        columns = pair_columns(old, new)
        rows = pair_rows(old, new, columns, self._budget)
        old_strays = _stray_columns(old, {pair[0] for pair in columns})
        new_strays = _stray_columns(new, {pair[1] for pair in columns})
        yield from self._splits(rows)
        yield from self._spans(rows, columns)
        yield from self._columns(columns, old_strays, new_strays)
        yield from self._rows(rows)
        columns += [(index, _NO_CELL) for index in old_strays] + [(_NO_CELL, index) for index in new_strays]
        for old_index, new_index in rows:
            yield from self._cells(old_index, new_index, columns)
        yield from self._header(rows)

    def _difference(self, cause: str, values: tuple[str, str], place: CellPlace, **evidence: object) -> Difference:
        difference = Difference(cause=cause, old=range(0), new=range(0), values=values, cell=place, **evidence)  # type: ignore[arg-type]
        old_stretches = [*difference.lost, *difference.moved, *(fact.old for fact in difference.markup_changes)]
        new_stretches = [*difference.added, *(fact.new for fact in difference.markup_changes)]
        difference.old = extent(old_stretches or [at(self.old.parts[0].extent.start)])
        difference.new = extent(new_stretches or [at(self.new.parts[0].extent.start)])
        return difference

    def _whole(self, name: str) -> list[MarkupChange]:
        old, new = (extent(part.extent for part in grid.parts) for grid in (self.old, self.new))
        return [MarkupChange(name, old, new, True, None)]

    def _splits(self, rows: Pairs) -> Iterator[Difference]:
        """One difference, with a fact on each row that opens a part on one side only."""
        if len(self.old.parts) == len(self.new.parts) == 1:
            return
        facts: dict[str, list[MarkupChange]] = {}
        paired = [(self.old.rows[old_index], self.new.rows[new_index]) for old_index, new_index in rows]
        first_rows: dict[str, GridRow] = {}
        for (old_above, new_above), (old_row, new_row) in pairwise(paired):
            was_joined, is_joined = old_above.table is old_row.table, new_above.table is new_row.table
            if was_joined != is_joined:
                cause = "table split" if was_joined else "tables merged"
                first_rows.setdefault(cause, old_row)
                facts.setdefault(cause, []).append(
                    MarkupChange(SHAPE, old_row.extent, new_row.extent, was_joined, is_joined)
                )
        for cause, row in first_rows.items():
            yield self._difference(
                cause, (self.old.show(row.stretches), ""), CellPlace(row.table), markup_changes=facts[cause]
            )

    def _transposed(self) -> Difference:
        old, new = self.old, self.new
        for top, row in enumerate(old.rows):
            for left, stretch in enumerate(row.stretches):
                self._holes(Match(stretch, new.rows[left].stretches[top]))
        values = old.show(old.rows[0].stretches), new.show(new.rows[0].stretches)
        return self._difference("table transposed", values, CellPlace(old.parts[0]), moved=[old.parts[0].extent])

    def _rows(self, pairs: Pairs) -> Iterator[Difference]:
        old_counts, new_counts = (Counter(row.filled for row in grid.rows) for grid in (self.old, self.new))
        for verb, grid, indexes in self._unpaired(pairs, len(self.old.rows), len(self.new.rows)):
            rows = [grid.rows[index] for index in indexes]
            cause = f"table row {verb}"
            if verb == "added" and all(row.filled and new_counts[row.filled] > 1 for row in rows):
                cause = "table row repeated"
            elif verb == "lost" and all(
                row.filled and has_extra_copies(old_counts[row.filled], new_counts[row.filled]) for row in rows
            ):
                cause = "repeated table row removed"
            yield self._lines(cause, grid, [row.stretches for row in rows], CellPlace(rows[0].table, rows[0].number))

    def _columns(self, pairs: Pairs, old_strays: list[int], new_strays: list[int]) -> Iterator[Difference]:
        for verb, grid, indexes in self._unpaired(pairs, self.old.width, self.new.width, old_strays, new_strays):
            place = CellPlace(grid.parts[0], None, indexes[:1])
            yield self._lines(f"table column {verb}", grid, list(map(grid.column, indexes)), place)

    def _unpaired(
        self, pairs: Pairs, old_size: int, new_size: int, old_strays: Sequence[int] = (), new_strays: Sequence[int] = ()
    ) -> Iterator[tuple[str, Grid, list[int]]]:
        """The rows or columns that were lost, added or moved. Neighbours are one difference."""
        old_paired, new_paired = {pair[0] for pair in pairs}, {pair[1] for pair in pairs}
        groups = (
            ("lost", self.old, set(range(old_size)).difference(old_paired, old_strays)),
            ("added", self.new, set(range(new_size)).difference(new_paired, new_strays)),
            ("moved", self.old, old_paired.difference(match.old.start for match in in_order(pairs))),
        )
        for verb, grid, indexes in groups:
            for _, neighbours in groupby(enumerate(sorted(indexes)), lambda ranked: ranked[1] - ranked[0]):
                yield verb, grid, [index for _, index in neighbours]

    def _lines(self, cause: str, grid: Grid, lines: list[list[range]], place: CellPlace) -> Difference:
        stretches = [stretch for line in lines for stretch in line if stretch]
        values = grid.show(lines[0]), str(len(lines) - 1 or "")
        if not stretches:
            return self._difference(cause, values, place, markup_changes=self._whole(EMPTY_LINE))
        if cause.endswith(" moved"):
            return self._difference(cause, values, place, moved=stretches)
        old_start, new_start = at(self.old.parts[0].extent.start), at(self.new.parts[0].extent.start)
        if grid is self.old:
            return self._difference(cause, values, place, holes=[Match(stretch, new_start) for stretch in stretches])
        return self._difference(cause, values, place, holes=[Match(old_start, stretch) for stretch in stretches])

    def _header(self, rows: Pairs) -> Iterator[Difference]:
        """A first header row that was added is none, since a pipe table cannot do without."""
        old_depth, new_depth = self.old.header_rows, self.new.header_rows
        for old_index, new_index in rows:
            old_row, new_row = self.old.rows[old_index], self.new.rows[new_index]
            was_header, is_header = old_index < old_depth, new_index < new_depth
            if was_header != is_header and old_row.filled and old_index == new_index and (was_header or new_index):
                fact = MarkupChange(HEADER, old_row.extent, new_row.extent, was_header, is_header)
                cause = "header row lost" if was_header else "header row added"
                place = CellPlace(old_row.table, old_row.number)
                yield self._difference(cause, (self.old.show(old_row.stretches), ""), place, markup_changes=[fact])
                return

    def _spans(self, rows: Pairs, columns: Pairs) -> Iterator[Difference]:
        """Spans are measured in paired rows and columns, so that a lost row is not also a smaller span."""
        if not _has_spans(self.old) and not _has_spans(self.new):
            return
        old_sizes = _sizes(self.old, [pair[0] for pair in rows], [pair[0] for pair in columns])
        new_sizes = _sizes(self.new, [pair[1] for pair in rows], [pair[1] for pair in columns])
        reported: set[Cell] = set()
        for old_index, new_index in rows:
            old_row, new_row = self.old.rows[old_index], self.new.rows[new_index]
            for old_column, new_column in columns:
                old_cell, new_cell = old_row.cells[old_column], new_row.cells[new_column]
                if old_sizes[old_cell] == new_sizes[new_cell]:
                    continue
                if reported.isdisjoint((old_cell, new_cell)):
                    reported.update((old_cell, new_cell))
                    old_stretch = old_row.stretches[old_column] or old_row.extent
                    fact = MarkupChange(
                        SPANS,
                        old_stretch,
                        new_row.stretches[new_column] or new_row.extent,
                        old_sizes[old_cell],
                        new_sizes[new_cell],
                    )
                    cause = "merged cell split" if fact.old_value > fact.new_value else "cells merged"
                    place = CellPlace(old_row.table, old_row.number, [old_column])
                    yield self._difference(cause, (old_cell.plain, ""), place, markup_changes=[fact])
                elif not old_row.keys[old_column] and new_cell.plain == old_cell.plain:
                    self._copies.add((new_index, new_column))

    def _cells(self, old_index: int, new_index: int, columns: Pairs) -> Iterator[Difference]:
        """What changed in the cells of one pair of rows."""
        old_row, new_row = self.old.rows[old_index], self.new.rows[new_index]
        changed: list[tuple[int, Match]] = []
        holes: list[Match] = []
        for old_column, new_column in columns:
            cell = Match(_stretch(old_row, old_column), _stretch(new_row, new_column))
            if (new_index, new_column) not in self._copies and (own_holes := self._holes(cell)):
                changed.append((old_column, cell))
                holes += own_holes
        if changed:
            values = self.old.show([cell.old for _, cell in changed]), self.new.show([cell.new for _, cell in changed])
            place = CellPlace(old_row.table, old_row.number, [column for column, _ in changed])
            yield self._difference(
                _cells_cause(changed[0][1], len(changed), old_row, new_row), values, place, holes=holes
            )

    def _holes(self, cell: Match) -> list[Match]:
        """Match the text of two cells, and give what is left."""
        old, new = self.old.flat, self.new.flat
        if old.key_of(cell.old) == new.key_of(cell.new):
            if cell.old:
                self.matches.append(cell)
            return []
        matches = self._shared_words(cell)
        self.matches += matches
        holes = []
        for gap in gaps_between(matches, cell):
            hole = Match(old.trimmed(gap.old), new.trimmed(gap.new))
            if pieces := match_ignoring_spaces(old, new, hole):
                self.matches += pieces
            elif is_respelling(old, new, hole):
                self.respellings.append(hole)
            elif hole.old or hole.new:
                holes.append(hole)
        return holes

    def _shared_words(self, cell: Match) -> list[Match]:
        old_text, new_text = self.old.flat.key_of(cell.old), self.new.flat.key_of(cell.new)
        if set(characters.TOKEN.findall(old_text)).isdisjoint(characters.TOKEN.findall(new_text)):
            return []
        pairing = Pairing(Tokens(self.old.flat, [cell.old]), Tokens(self.new.flat, [cell.new]))
        match_words(pairing, pairing.whole, self._budget)
        return pairing.matches()


def _stretch(row: GridRow, column: int) -> range:
    """A cell's text. That of an empty or absent cell is placed at the start of its table."""
    if column == _NO_CELL or not row.stretches[column]:
        return at(row.table.extent.start)
    return row.stretches[column]


def _cells_cause(first: Match, number: int, old_row: GridRow, new_row: GridRow) -> str:
    if number > 1 and sorted(old_row.filled) == sorted(new_row.filled):
        return "table cells out of place"
    if number > 1:
        return "table cells changed"
    if not first.new:
        return "table cell emptied"
    if not first.old:
        return "table cell filled"
    return "table cell changed"


def _stray_columns(grid: Grid, paired: set[int]) -> list[int]:
    """An unpaired column with a single text is a cell that one row has too many, or too few."""
    if len(grid.rows) <= 2:
        return []
    unpaired = sorted(set(range(grid.width)) - paired)
    return [index for index in unpaired if sum(map(bool, grid.column(index))) == 1]


def _has_spans(grid: Grid) -> bool:
    return any(cell.rowspan > 1 or cell.colspan > 1 for part in grid.parts for cell in part.cells)


def _sizes(grid: Grid, rows: list[int], columns: list[int]) -> dict[Cell, tuple[int, int]]:
    """How many of these rows and columns each cell covers."""
    covered: dict[Cell, tuple[set[int], set[int]]] = {}
    for row in rows:
        for column in columns:
            own_rows, own_columns = covered.setdefault(grid.rows[row].cells[column], (set(), set()))
            own_rows.add(row)
            own_columns.add(column)
    return {cell: (len(own_rows), len(own_columns)) for cell, (own_rows, own_columns) in covered.items()}


class SpillDetector:
    def __init__(self, old: Flat, new: Flat, tables: list[TableComparison]) -> None:
        self._old, self._new = old, new
        self._segments = [segment for table in tables for segment in table.segments]

    @cached_property
    def _outside(self) -> tuple[WordPairs, WordPairs]:
        """What only the old side has outside the tables, and what only the new one has."""
        old = _word_pairs(self._old, uncovered_parts(self._old.whole, (segment.old for segment in self._segments)))
        new = _word_pairs(self._new, uncovered_parts(self._new.whole, (segment.new for segment in self._segments)))
        return old - new, new - old

    def has_spilled(self, table: TableComparison) -> bool:
        for difference in table.differences:
            least = 1 if difference.cause in ("table row lost", "table row added") else _TELLING_PAIRS
            lost, added = _joined_pairs(self._old, difference.lost), _joined_pairs(self._new, difference.added)
            if lost.total() >= least and _is_mostly_in(lost, self._outside[1]):
                return True
            if added.total() >= least and _is_mostly_in(added, self._outside[0]):
                return True
        return False


def _word_pairs(flat: Flat, stretches: Iterable[range]) -> WordPairs:
    pairs: WordPairs = Counter()
    for stretch in stretches:
        pairs.update(pairwise(words_in(flat.key_of(stretch))))
    return pairs


def _joined_pairs(flat: Flat, cells: list[range]) -> WordPairs:
    return Counter(pairwise(words_in(" ".join(map(flat.key_of, cells)))))


def _is_mostly_in(pairs: WordPairs, others: WordPairs) -> bool:
    return 2 * (pairs & others).total() > pairs.total()
