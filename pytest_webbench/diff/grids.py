"""Tables as grids of stretches, and which table of one document is which of the other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from ..document.headers import count_header_rows
from ..document.model import Cell
from .budgets import Effort
from .characters import words_in
from .flat import Flat, PlacedTable
from .ranges import extent
from .sequences import pair_equals


@dataclass(frozen=True)
class Row:
    table: PlacedTable
    number: int  # in that table, from 0
    cells: list[Cell]
    stretches: list[range]  # a merged cell has its text at its top left position only
    keys: list[str]

    @property
    def filled(self) -> tuple[str, ...]:
        return tuple(filter(None, self.keys))

    @property
    def extent(self) -> range:
        return extent(filter(None, self.stretches)) if self.filled else self.table.extent


def rows_of(flat: Flat, table: PlacedTable, width: int = 0) -> list[Row]:
    """Each is filled up to `width`. A row with nothing in it is a spelling, and is left out."""
    rows = []
    for number, cells in enumerate(table.table.grid):
        cells = cells + [Cell() for _ in range(width - len(cells))]
        stretches = [range(0)] * len(cells)
        for cell in table.table.rows[number]:
            stretches[cell.column] = table.cells[cell]
        if any(stretches) or any(cell.spans for cell in table.table.rows[number]):
            rows.append(Row(table, number, cells, stretches, list(map(flat.spaced_key_of, stretches))))
    return rows


class Grid:
    """One table, or the parts of one that was split. A header that a later part repeats is left out."""

    def __init__(self, flat: Flat, parts: Sequence[PlacedTable]) -> None:
        self.flat, self.parts = flat, parts
        self.width = max(part.table.width for part in parts)
        self.rows = rows_of(flat, parts[0], self.width)
        self.header_rows = count_header_rows([row.cells for row in self.rows])
        header = {row.filled for row in self.rows[: self.header_rows]}
        for part in parts[1:]:
            self.rows += [row for row in rows_of(flat, part, self.width) if row.filled not in header]
        self.keys = [row.keys for row in self.rows]

    def column(self, index: int) -> list[range]:
        return [row.stretches[index] for row in self.rows]

    def show(self, stretches: Sequence[range]) -> str:
        return " | ".join(map(self.flat.shown, stretches))


def pair_grids(old: Flat, new: Flat, effort: Effort) -> list[tuple[Grid, Grid]]:
    """Equal tables pair first, then those that share most. A table that continues its neighbour joins it."""
    if old.is_plain or not old.tables or not new.tables:
        return []
    old_keys, new_keys = ([flat.spaced_key_of(table.extent) for table in flat.tables] for flat in (old, new))
    pairs = pair_equals(old_keys, new_keys, effort)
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


def _pair_similar(old: Flat, new: Flat, old_indexes: list[int], new_indexes: list[int]) -> dict[int, int]:
    if not old_indexes or not new_indexes:
        return {}

    @cache
    def words(flat: Flat, index: int) -> set[str]:
        return set(words_in(flat.key_of(flat.tables[index].extent)))

    def likeness(old_rank: int, new_rank: int) -> float:
        """0 unless half of the smaller one's words are shared, or the two have one place and one size."""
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
        return (shared + 0.1) / (len(old_words | new_words) + 1) - abs(old_index - new_index) * 1e-9

    if len(old_indexes) == len(new_indexes) == 1:  # the usual case, which need not wait for numpy
        scored = [(0, 0, likeness(0, 0))]
    else:
        from ..metrics.alignment import pair_tables

        old_tables = [old.tables[index].table for index in old_indexes]
        scored = pair_tables(old_tables, [new.tables[index].table for index in new_indexes], likeness)
    return {old_indexes[old_rank]: new_indexes[new_rank] for old_rank, new_rank, score in scored if score > 0}


def _with_continuations(grid: Grid, free: set[int], partner: Grid) -> Grid:
    """A table with the unpaired ones around it that hold more of its partner's rows. Those are taken from `free`."""
    flat, parts = grid.flat, list(grid.parts)
    index = parts[0].number - 1
    if free.isdisjoint((index - 1, index + 1)):
        return grid
    wanted = {row.filled for row in partner.rows} - {row.filled for row in grid.rows}
    for step in (-1, 1):
        neighbour = index + step
        while neighbour in free:
            rows = {row.filled for row in rows_of(flat, flat.tables[neighbour])}
            if 2 * len(rows & wanted) < len(rows):
                break
            free.remove(neighbour)
            parts.append(flat.tables[neighbour])
            neighbour += step
    return Grid(flat, sorted(parts, key=lambda part: part.number))
