"""Which row and which column of one grid is which of the other."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from . import budgets
from .grids import Grid
from .ranges import Match, gaps_between
from .sequences import heaviest_chain, pair_equals, similar_pairs

Pairs = list[tuple[int, int]]

_SIMILAR_ROWS = 55  # per cent


def pair_columns(old: Grid, new: Grid) -> Pairs:
    """By their cells' texts, but where they stand unless another pairing makes more rows equal."""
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
    """Each column's texts, and its pairs of neighbours, which tell apart columns that hold the same few values."""
    contents: list[Counter[object]] = []
    for column in zip(*grid.keys, strict=True):
        contents.append(Counter([*filter(None, column), *filter(all, pairwise(column))]))
    return contents


def _column_scores(old: Grid, new: Grid) -> list[tuple[int, int, int]]:
    scores, new_contents = [], _column_contents(new)
    for old_index, content in enumerate(_column_contents(old)):
        reach = range(max(0, old_index - budgets.COLUMN_REACH), min(new.width, old_index + budgets.COLUMN_REACH))
        for new_index in reach:
            other = new_contents[new_index]
            shared = sum(min(content[key], other[key]) for key in content.keys() & other.keys())
            if shared and 4 * shared >= min(content.total(), other.total()):
                scores.append((shared, old_index, new_index))
    return scores


def _best_first(scores: list[tuple[int, int, int]]) -> Pairs:
    pairs: dict[int, int] = {}
    taken = set()
    for _, old_index, new_index in sorted(scores, key=lambda score: (-score[0], abs(score[1] - score[2]), score[1])):
        if old_index not in pairs and new_index not in taken:
            pairs[old_index] = new_index
            taken.add(new_index)
    return sorted(pairs.items())


def _row_keys(old: Grid, new: Grid, columns: Pairs) -> tuple[list[str], list[str]]:
    """Each row's text in the paired columns."""

    def keys(grid: Grid, indexes: list[int]) -> list[str]:
        return ["\t".join(map(row.__getitem__, indexes)) for row in grid.keys]

    return keys(old, [pair[0] for pair in columns]), keys(new, [pair[1] for pair in columns])


def _equal_rows(old: Grid, new: Grid, columns: Pairs) -> int:
    old_keys, new_keys = _row_keys(old, new, columns)
    return (Counter(old_keys) & Counter(new_keys)).total()


def pair_rows(old: Grid, new: Grid, columns: Pairs, effort: budgets.Effort) -> Pairs:
    """Equal rows, then similar ones between those, then what is left where as many are left on each side."""
    old_keys, new_keys = _row_keys(old, new, columns)
    pairs = list(pair_equals(old_keys, new_keys, effort).items())
    for old_left, new_left in list(_leftovers(pairs, len(old_keys), len(new_keys))):
        old_texts, new_texts = list(map(old_keys.__getitem__, old_left)), list(map(new_keys.__getitem__, new_left))
        for old_rank, new_rank in similar_pairs(old_texts, new_texts, _SIMILAR_ROWS):
            pairs.append((old_left[old_rank], new_left[new_rank]))
    return _with_leftovers(pairs, len(old_keys), len(new_keys))


def in_order(pairs: Pairs) -> list[Match]:
    """The most pairs that keep both orders."""
    return heaviest_chain([Match.of(*pair) for pair in sorted(pairs)])


def _leftovers(pairs: Pairs, old_size: int, new_size: int) -> Iterator[tuple[list[int], list[int]]]:
    """What is unpaired between each two pairs that are in order."""
    old_paired, new_paired = {pair[0] for pair in pairs}, {pair[1] for pair in pairs}
    for gap in gaps_between(in_order(pairs), Match(range(old_size), range(new_size))):
        yield sorted(set(gap.old) - old_paired), sorted(set(gap.new) - new_paired)


def _with_leftovers(pairs: Pairs, old_size: int, new_size: int) -> Pairs:
    more: Pairs = []
    for old_left, new_left in _leftovers(pairs, old_size, new_size):
        if len(old_left) == len(new_left):
            more += zip(old_left, new_left, strict=True)
    return sorted(pairs + more)
