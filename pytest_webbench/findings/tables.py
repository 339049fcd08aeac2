"""Differences between two tables, by row and column."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import groupby, pairwise

from ..document.model import Cell
from ..inputs.quoting import count, quote
from .model import Difference, Fact, Finding
from .respelling import says_the_same
from .sequences import Match, common_runs, equal_pairs, gaps_between, heaviest_chain, similar_pairs
from .stream import PlacedTable, Stream, column_name, is_word, row_name

Pairs = list[tuple[int, int]]
SHAPE = "table shape"
_NEAR = 40  # the most tables or columns that one is compared with


def pair_tables(a: Stream, b: Stream) -> list[tuple[PlacedTable, PlacedTable]]:
    left, right = ({at: side.key(it.tokens) for at, it in enumerate(side.tables)} for side in (a, b))
    pairs = _pair_equals(left, right)
    left, right = _without(left, pairs.keys()), _without(right, set(pairs.values()))
    a_words, b_words = ({at: set(filter(is_word, key.split())) for at, key in side.items()} for side in (left, right))
    holders: dict[str, list[int]] = defaultdict(list)
    for y, words in b_words.items():
        for word in words:
            holders[word].append(y)
    scores = []
    for x, wanted in a_words.items():
        # A word that most tables have says little about which is which.
        telling = {y for word in wanted if len(holders[word]) <= _NEAR for y in holders[word]}
        for y in telling | (b_words.keys() & range(x - 3, x + 4)):
            shared, old, new = len(wanted & b_words[y]), a.tables[x].table, b.tables[y].table
            alike = x == y and (len(old.rows), old.width) == (len(new.rows), new.width)
            if alike or (shared and 2 * shared >= min(len(wanted), len(b_words[y]))):
                scores.append((shared / (len(wanted | b_words[y]) or 1), x, y))
    return [(a.tables[x], b.tables[y]) for x, y in sorted([*pairs.items(), *_greedy(scores)])]


def _pair_equals(left: dict[int, str], right: dict[int, str]) -> dict[int, int]:
    """Those that are in step first, then the rest wherever they stand. The keys count from 0."""
    in_step = common_runs(list(left.values()), list(right.values()), keep_in_step=True)
    pairs = dict(pair for run in in_step for pair in zip(*run, strict=True))
    return pairs | dict(equal_pairs(_without(left, pairs), _without(right, set(pairs.values()))))


def _without(items: dict[int, str], taken: Container[int]) -> dict[int, str]:
    return {index: item for index, item in items.items() if index not in taken}


def _greedy(scores: Sequence[tuple[float, int, int]]) -> Pairs:
    pairs: dict[int, int] = {}
    taken = set()
    for _, x, y in sorted(scores, key=lambda it: (-it[0], abs(it[1] - it[2]), it[1])):
        if x not in pairs and y not in taken:
            pairs[x] = y
            taken.add(y)
    return sorted(pairs.items())


def _in_order(pairs: Pairs) -> list[Match]:
    return heaviest_chain([Match.of(x, y) for x, y in sorted(pairs)])


def _leftovers(pairs: Pairs, a_size: int, b_size: int) -> Iterator[tuple[list[int], list[int]]]:
    """What is unpaired between each two pairs that are in order."""
    left, right = {x for x, _ in pairs}, {y for _, y in pairs}
    for gap in gaps_between(_in_order(pairs), range(a_size), range(b_size)):
        yield [x for x in gap.a if x not in left], [y for y in gap.b if y not in right]


def _by_position(pairs: Pairs, a_size: int, b_size: int) -> Pairs:
    filled = (
        zip(left, right, strict=True) for left, right in _leftovers(pairs, a_size, b_size) if len(left) == len(right)
    )
    return sorted([*pairs, *(pair for gap in filled for pair in gap)])


class _Grid:
    """A merged cell has its text at its top left position only."""

    def __init__(self, stream: Stream, placed: PlacedTable) -> None:
        self.stream, self.placed, self.table, self.cells = stream, placed, placed.table, placed.table.grid
        self.tokens = [
            [
                placed.cells.get(cell, range(0)) if (cell.row, cell.column) == (top, left) else range(0)
                for left, cell in enumerate(row)
            ]
            for top, row in enumerate(self.cells)
        ]
        self.keys = [list(map(stream.key, row)) for row in self.tokens]
        self.height, self.width = len(self.cells), self.table.width

    def column(self, index: int) -> list[range]:
        return [row[index] for row in self.tokens]

    def show(self, cells: list[range]) -> str:
        return quote(" | ".join(map(self.stream.raw, cells[:30])), 120)

    @property
    def has_header(self) -> bool:
        return all(cell.header or cell.in_head for cell in self.cells[0] if cell.text) and any(self.keys[0])


def _flat(cells: list[range]) -> list[int]:
    return [index for tokens in cells for index in tokens]


def _extent(tokens: Sequence[int], table: range) -> range:
    return range(min(tokens), max(tokens) + 1) if tokens else table[:0]


class TableChanges:
    """`link` is told of all tokens that are the same on both sides."""

    def __init__(self, a: Stream, b: Stream, old: PlacedTable, new: PlacedTable, link: Callable[[Match], None]) -> None:
        self.a, self.b, self._link = _Grid(a, old), _Grid(b, new), link
        self._explained: set[tuple[int, int]] = set()  # positions of b that only repeat a merged cell

    def differences(self) -> Iterator[Difference]:
        a, b = self.a, self.b
        if a.keys != b.keys and a.keys == [list(column) for column in zip(*b.keys, strict=True)]:
            for top, row in enumerate(a.tokens):
                for left, tokens in enumerate(row):
                    self._link(Match(tokens, b.tokens[left][top]))
            yield self._finding(
                "table transposed", f"{a.show(a.tokens[0])} became {b.show(b.tokens[0])}", "", moved=a.placed.tokens
            )
            return
        columns = self._pair_columns()
        rows = self._pair_rows(columns)
        yield from self._spans(rows, columns)
        # A column with a single text is a cell that one row has too many, or too few.
        strays = [
            [
                at
                for at in range(grid.width)
                if at not in paired and grid.height > 2 and sum(map(bool, grid.column(at))) == 1
            ]
            for grid, paired in ((a, {x for x, _ in columns}), (b, {y for _, y in columns}))
        ]
        yield from self._lines("column", columns, rows, strays)
        yield from self._lines("row", rows, columns, [[], []])
        for x, y in rows:
            yield from self._row(x, y, [*columns, *((at, -1) for at in strays[0]), *((-1, at) for at in strays[1])])
        if a.has_header and not b.has_header and (0, 0) in rows:
            yield self._finding(
                "header row lost", f"{a.show(a.tokens[0])} is now an ordinary row", ", row 1", shape=("header",)
            )

    def _pair_columns(self) -> Pairs:
        a, b = self.a, self.b
        straight = [(index, index) for index in range(a.width)]
        if a.keys == b.keys:
            return straight
        # Pairs of cells tell apart columns that hold the same few values.
        left, right = (
            [Counter([*filter(None, it), *filter(all, pairwise(it))]) for it in zip(*grid.keys, strict=True)]
            for grid in (a, b)
        )
        scores = [
            (float(shared), x, y)
            for x, wanted in enumerate(left)
            for y in range(max(0, x - _NEAR), min(b.width, x + _NEAR))
            if (shared := sum(min(wanted[key], right[y][key]) for key in wanted.keys() & right[y].keys()))
            and 4 * shared >= min(wanted.total(), right[y].total())
        ]
        found = _by_position(_greedy(scores), a.width, b.width) or straight[: b.width]

        def equal_rows(columns: Pairs) -> int:
            return (Counter(self._row_keys(columns, 0)) & Counter(self._row_keys(columns, 1))).total()

        return (
            straight
            if a.width == b.width
            and (len(found) < a.width or equal_rows(straight) >= equal_rows(found))
            and (equal_rows(straight) or sum(x == y for x, y in found) == len(found))
            else found
        )

    def _row_keys(self, columns: Pairs, side: int) -> list[str]:
        return ["\t".join([row[pair[side]] for pair in columns]) for row in (self.a, self.b)[side].keys]

    def _pair_rows(self, columns: Pairs) -> Pairs:
        left, right = self._row_keys(columns, 0), self._row_keys(columns, 1)
        pairs = _pair_equals(dict(enumerate(left)), dict(enumerate(right)))
        for lost, added in list(_leftovers(list(pairs.items()), len(left), len(right))):
            alike = similar_pairs([left[x] for x in lost], [right[y] for y in added], 55)
            pairs |= ((lost[x], added[y]) for x, y in alike)
        return _by_position(list(pairs.items()), len(left), len(right))

    def _finding(
        self,
        cause: str,
        detail: str,
        where: str,
        *,
        lost: Sequence[int] = (),
        added: Sequence[int] = (),
        moved: Sequence[int] = (),
        shape: tuple[object, ...] = (),
    ) -> Difference:
        old, new = self.a.placed, self.b.placed
        finding = Finding("tables", f"{cause}: {detail} (table {old.number}{where})", cause)
        facts = [Fact(SHAPE, old.tokens.start, new.tokens.start, None, detail, shape)] if shape else []
        left, right = _extent(lost or moved, old.tokens), _extent(added, new.tokens)
        return Difference(finding=finding, a=left, b=right, lost=lost, added=added, moved=moved, facts=facts)

    def _lines(self, unit: str, pairs: Pairs, across: Pairs, strays: list[list[int]]) -> Iterator[Difference]:
        """Whole rows or columns that were lost, added or moved. Neighbours are one finding."""
        name = row_name if unit == "row" else column_name
        in_place = {match.a.start for match in _in_order(pairs)}
        groups = []
        for side, (grid, verb) in enumerate(((self.a, "lost"), (self.b, "added"))):
            known = {pair[side] for pair in pairs}.union(strays[side])
            groups.append(
                (grid, verb, [at for at in range(grid.height if unit == "row" else grid.width) if at not in known])
            )
        groups.append((self.a, "moved", [x for x, _ in pairs if x not in in_place]))
        for grid, verb, lines in groups:
            for _, run in groupby(enumerate(lines), lambda it: it[1] - it[0]):
                indexes = [index for _, index in run]
                cells = [grid.tokens[index] if unit == "row" else grid.column(index) for index in indexes]
                tokens = [index for line in cells for index in _flat(line)]
                repeats = verb == "added" and unit == "row" and tokens and grid.keys.count(grid.keys[indexes[0]]) > 1
                cause = f"table {unit} {'repeated' if repeats else verb}"
                detail = grid.show(cells[0]) + (f" and {count(len(cells) - 1, f'more {unit}')}" if cells[1:] else "")
                evidence = {verb: tokens} if tokens else {"shape": (unit, verb, indexes[0])}
                yield self._finding(cause, detail, f", {name(grid.table, indexes[0])}", **evidence)

    def _spans(self, rows: Pairs, columns: Pairs) -> Iterator[Difference]:
        a, b = self.a, self.b
        if all(cell.rowspan == cell.colspan == 1 for grid in (a, b) for cell in grid.placed.cells):
            return
        paired = [({pair[side] for pair in rows}, {pair[side] for pair in columns}) for side in (0, 1)]

        def size(cell: Cell, side: int) -> tuple[int, int]:
            down, across = range(cell.row, cell.row + cell.rowspan), range(cell.column, cell.column + cell.colspan)
            return len(paired[side][0].intersection(down)), len(paired[side][1].intersection(across))

        sizes: dict[Cell, tuple[int, int]] = {}
        reported = set()
        for x, y in rows:
            for left, right in columns:
                old, new = a.cells[x][left], b.cells[y][right]
                for side, cell in enumerate((old, new)):
                    if cell not in sizes:
                        sizes[cell] = size(cell, side)
                if sizes[old] == sizes[new]:
                    continue
                if old in reported or new in reported:
                    if not a.keys[x][left] and new.plain == old.plain:
                        self._explained.add((y, right))
                    continue
                reported |= {old, new}
                cause = "merged cell split" if sizes[old] > sizes[new] else "cells merged"
                detail = "{} spanned {} by {} cells, and now spans {} by {}".format(
                    quote(old.plain), *sizes[old], *sizes[new]
                )
                yield self._finding(cause, detail, self._where(x, [left]), shape=("span", x, left))

    def _where(self, row: int, columns: list[int]) -> str:
        names = [column_name(self.a.table, column) for column in columns[:3] if column >= 0]
        return f", {row_name(self.a.table, row)}, {' and '.join(names) or 'past the last column'}"

    def _row(self, x: int, y: int, columns: Pairs) -> Iterator[Difference]:
        a, b = self.a, self.b
        changed: dict[int, Match] = {}
        for left, right in columns:
            old, new = a.tokens[x][left] if left >= 0 else range(0), b.tokens[y][right] if right >= 0 else range(0)
            if (a.keys[x][left] if old else "") == (b.keys[y][right] if new else ""):
                self._link(Match(old, new))
            elif (y, right) not in self._explained:
                changed[left] = Match(old, new)
        holes = {column: found for column, cell in changed.items() if (found := self._holes(cell))}
        if not holes:
            return
        lost, added = (_flat([hole[side] for found in holes.values() for hole in found]) for side in (0, 1))
        if len(holes) == 1:
            cell = changed[next(iter(holes))]
            cause = (
                "table cell changed" if cell.a and cell.b else "table cell emptied" if cell.a else "table cell filled"
            )
            detail = f"{quote(a.stream.raw(cell.a))} became {quote(b.stream.raw(cell.b))}"
        else:
            same_text = sorted(filter(None, a.keys[x])) == sorted(filter(None, b.keys[y]))
            cause = "table cells out of place" if same_text else "table cells changed"
            cells = [changed[column] for column in holes]
            detail = f"{a.show([cell.a for cell in cells])} became {b.show([cell.b for cell in cells])}"
        yield self._finding(cause, detail, self._where(x, list(holes)), lost=lost, added=added)

    def _holes(self, cell: Match) -> list[Match]:
        a, b = self.a.stream, self.b.stream
        runs = (
            common_runs(a.tokens[cell.a.start : cell.a.stop], b.tokens[cell.b.start : cell.b.stop])
            if len(cell.a) + len(cell.b) > 2
            else []
        )
        runs = [Match.of(cell.a.start + run.a.start, cell.b.start + run.b.start, len(run.a)) for run in runs]
        for run in runs:
            self._link(run)
        return [hole for hole in gaps_between(runs, *cell) if not says_the_same(a, b, hole, with_markup=True)]
