"""Tables as grids, and which table, row and column of one document is which of the other."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from ...document.headers import count_header_rows
from ...document.model import Cell
from .. import budgets
from ..budgets import BudgetStatus
from ..characters import words_in
from ..flat import Flat, PlacedTable
from ..ranges import Match, extent, gaps_between
from .sequences import heaviest_chain, pair_equals, similar_pairs

Pairs = list[tuple[int, int]]

_SIMILAR_ROWS = 55  # per cent
_COLUMN_SHARE = 4  # two columns may pair if they share one part in so many of the smaller one
_BASE_LIKENESS = 0.1  # words; it lets tables of one place and size pair although they share none
_DISTANCE_PENALTY = 1e-9  # of equally alike tables, the nearest is taken


@dataclass(frozen=True)
class GridRow:
    """A row of a grid, with the cell, the stretch and the key at each of its positions."""

    table: PlacedTable
    number: int  # in that table, from 0
    cells: list[Cell]
    stretches: list[range]  # a merged cell has its text at its top left position only
    keys: list[str]

    @property
    def filled(self) -> tuple[str, ...]:
        """The keys of the cells that have text."""
        return tuple(filter(None, self.keys))

    @property
    def extent(self) -> range:
        return extent(filter(None, self.stretches)) if self.filled else self.table.extent


class Grid:
    """One table, or the parts of one that was split. A header that a later part repeats is left out."""

    def __init__(self, flat: Flat, parts: Sequence[PlacedTable]) -> None:
        self.flat, self.parts = flat, parts
        self.width = max(part.table.width for part in parts)
        self.rows = _rows_of(flat, parts[0], self.width)
        self.header_rows = count_header_rows([row.cells for row in self.rows])
        header = {row.filled for row in self.rows[: self.header_rows]}
        for part in parts[1:]:
            self.rows += [row for row in _rows_of(flat, part, self.width) if row.filled not in header]
        self.keys = [row.keys for row in self.rows]

    def column(self, index: int) -> list[range]:
        return [row.stretches[index] for row in self.rows]

    def show(self, stretches: Sequence[range]) -> str:
        """Return the text of some cells for a message, with pipes between them."""
        return " | ".join(map(self.flat.shown, stretches))


def pair_grids(old: Flat, new: Flat, budget: BudgetStatus) -> list[tuple[Grid, Grid]]:
    """Pair the tables of two documents: equal ones first, then those that share most words.

    An unpaired table that continues its neighbour joins that one's grid.
    """
    if old.is_plain or not old.tables or not new.tables:
        return []
    old_keys, new_keys = ([flat.spaced_key_of(table.extent) for table in flat.tables] for flat in (old, new))
    pairs = pair_equals(old_keys, new_keys, budget)
    old_rest = sorted(set(range(len(old.tables))) - pairs.keys())
    new_rest = sorted(set(range(len(new.tables))) - set(pairs.values()))
    pairs.update(_pair_similar(old, new, old_rest, new_rest))
    old_free, new_free = set(old_rest) - pairs.keys(), set(new_rest) - set(pairs.values())
    grids = []
    for old_index, new_index in sorted(pairs.items()):
        old_grid, new_grid = Grid(old, [old.tables[old_index]]), Grid(new, [new.tables[new_index]])
        old_grid = _with_continuations(old_grid, old_free, new_grid)
        grids.append((old_grid, _with_continuations(new_grid, new_free, old_grid)))
    return grids


def _rows_of(flat: Flat, table: PlacedTable, width: int = 0) -> list[GridRow]:
    """Return a table's rows, each filled up to `width`. A row with nothing in it is a spelling, and is left out."""
    rows = []
    for number, cells in enumerate(table.table.grid):
        cells = cells + [Cell() for _ in range(width - len(cells))]
        stretches = [range(0)] * len(cells)
        for cell in table.table.rows[number]:
            stretches[cell.column] = table.cells[cell]
        if any(stretches) or any(cell.spans for cell in table.table.rows[number]):
            rows.append(GridRow(table, number, cells, stretches, list(map(flat.spaced_key_of, stretches))))
    return rows


def _pair_similar(old: Flat, new: Flat, old_indexes: list[int], new_indexes: list[int]) -> dict[int, int]:
    """Map the indexes of old tables to those of the new ones that are most like them."""
    if not old_indexes or not new_indexes:
        return {}

    @cache
    def words(flat: Flat, index: int) -> set[str]:
        return set(words_in(flat.key_of(flat.tables[index].extent)))

    def likeness(old_rank: int, new_rank: int) -> float:
        """Return 0 unless half of the smaller one's words are shared, or the two have one place and one size."""
        old_index, new_index = old_indexes[old_rank], new_indexes[new_rank]
        old_words, new_words = words(old, old_index), words(new, new_index)
        old_table, new_table = old.tables[old_index].table, new.tables[new_index].table
        shared = len(old_words & new_words)
        is_in_its_place = old_index == new_index and (len(old_table.rows), old_table.width) == (
            len(new_table.rows),
            new_table.width,
        )
        if not is_in_its_place and (not shared or 2 * shared < min(len(old_words), len(new_words))):
            return 0.0
        return (shared + _BASE_LIKENESS) / (len(old_words | new_words) + 1) - abs(
            old_index - new_index
        ) * _DISTANCE_PENALTY

    if len(old_indexes) == len(new_indexes) == 1:  # the usual case, which need not wait for numpy
        scored = [(0, 0, likeness(0, 0))]
    else:
        from ...metrics.assignment import pair_tables

        old_tables = [old.tables[index].table for index in old_indexes]
        scored = pair_tables(old_tables, [new.tables[index].table for index in new_indexes], likeness)
    return {old_indexes[old_rank]: new_indexes[new_rank] for old_rank, new_rank, score in scored if score > 0}


def _with_continuations(grid: Grid, free: set[int], partner: Grid) -> Grid:
    """Return a grid with the unpaired tables around it that hold more of its partner's rows.

    Those tables are removed from `free`.
    """
    flat, parts = grid.flat, list(grid.parts)
    index = parts[0].number - 1
    if free.isdisjoint((index - 1, index + 1)):
        return grid
    wanted = {row.filled for row in partner.rows} - {row.filled for row in grid.rows}
    for step in (-1, 1):
        neighbour = index + step
        while neighbour in free:
            rows = {row.filled for row in _rows_of(flat, flat.tables[neighbour])}
            if 2 * len(rows & wanted) < len(rows):
                break
            free.remove(neighbour)
            parts.append(flat.tables[neighbour])
            neighbour += step
    return Grid(flat, sorted(parts, key=lambda part: part.number))


def pair_columns(old: Grid, new: Grid) -> Pairs:
    """Pair columns by their texts. In tables of one width they pair by position, unless fewer rows are then equal."""
    straight = [(index, index) for index in range(min(old.width, new.width))]
    if old.keys == new.keys:
        return straight
    by_content = _with_leftovers(_best_first(_column_scores(old, new)), old.width, new.width)
    if old.width != new.width:
        return by_content or straight
    if all(old_index == new_index for old_index, new_index in by_content):
        return straight
    equal_if_straight = _equal_rows(old, new, straight)
    if equal_if_straight and (len(by_content) < old.width or equal_if_straight >= _equal_rows(old, new, by_content)):
        return straight
    return by_content


def _column_contents(grid: Grid) -> list[Counter[object]]:
    """Count each column's texts and its pairs of neighbours, which tell apart columns of the same few values."""
    contents: list[Counter[object]] = []
    for column in zip(*grid.keys, strict=True):
        contents.append(Counter([*filter(None, column), *filter(all, pairwise(column))]))
    return contents


def _column_scores(old: Grid, new: Grid) -> list[tuple[int, int, int]]:
    """Return how much they share, the old index and the new index, for each two columns that may pair."""
    scores, new_contents = [], _column_contents(new)
    for old_index, content in enumerate(_column_contents(old)):
        reach = range(max(0, old_index - budgets.COLUMN_REACH), min(new.width, old_index + budgets.COLUMN_REACH))
        for new_index in reach:
            other = new_contents[new_index]
            shared = sum(min(content[key], other[key]) for key in content.keys() & other.keys())
            if shared and _COLUMN_SHARE * shared >= min(content.total(), other.total()):
                scores.append((shared, old_index, new_index))
    return scores


def _best_first(scores: list[tuple[int, int, int]]) -> Pairs:
    """Pair columns greedily: the highest score first, and of equal scores the nearest."""
    pairs: dict[int, int] = {}
    taken = set()
    for _, old_index, new_index in sorted(scores, key=lambda score: (-score[0], abs(score[1] - score[2]), score[1])):
        if old_index not in pairs and new_index not in taken:
            pairs[old_index] = new_index
            taken.add(new_index)
    return sorted(pairs.items())


def _row_keys(old: Grid, new: Grid, columns: Pairs) -> tuple[list[str], list[str]]:
    """Return each row's text in the paired columns, for both grids."""

    def keys(grid: Grid, indexes: list[int]) -> list[str]:
        return ["\t".join(map(row.__getitem__, indexes)) for row in grid.keys]

    return keys(old, [pair[0] for pair in columns]), keys(new, [pair[1] for pair in columns])


def _equal_rows(old: Grid, new: Grid, columns: Pairs) -> int:
    old_keys, new_keys = _row_keys(old, new, columns)
    return (Counter(old_keys) & Counter(new_keys)).total()


def pair_rows(old: Grid, new: Grid, columns: Pairs, budget: budgets.BudgetStatus) -> Pairs:
    """Pair equal rows, then similar ones between those, then what is left where both sides have as many left."""
    old_keys, new_keys = _row_keys(old, new, columns)
    pairs = list(pair_equals(old_keys, new_keys, budget).items())
    for old_left, new_left in list(_leftovers(pairs, len(old_keys), len(new_keys))):
        old_texts, new_texts = list(map(old_keys.__getitem__, old_left)), list(map(new_keys.__getitem__, new_left))
        for old_rank, new_rank in similar_pairs(old_texts, new_texts, _SIMILAR_ROWS):
            pairs.append((old_left[old_rank], new_left[new_rank]))
    return _with_leftovers(pairs, len(old_keys), len(new_keys))


def in_order(pairs: Pairs) -> list[Match]:
    """Return the most pairs that are in order on both sides."""
    return heaviest_chain([Match.of(*pair) for pair in sorted(pairs)])


def _leftovers(pairs: Pairs, old_size: int, new_size: int) -> Iterator[tuple[list[int], list[int]]]:
    """Yield the unpaired indexes of both sides between each two pairs that are in order."""
    old_paired, new_paired = {pair[0] for pair in pairs}, {pair[1] for pair in pairs}
    for gap in gaps_between(in_order(pairs), Match(range(old_size), range(new_size))):
        yield sorted(set(gap.old) - old_paired), sorted(set(gap.new) - new_paired)


def _with_leftovers(pairs: Pairs, old_size: int, new_size: int) -> Pairs:
    """Return the pairs, and the leftovers paired in order wherever both sides have equally many."""
    more: Pairs = []
    for old_left, new_left in _leftovers(pairs, old_size, new_size):
        if len(old_left) == len(new_left):
            more += zip(old_left, new_left, strict=True)
    return sorted(pairs + more)
