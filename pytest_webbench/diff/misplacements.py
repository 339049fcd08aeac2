"""Rows or columns that ran together or came apart. Their text is all there, so it is not called lost and added."""

from collections import Counter

from .characters import TOKEN
from .differences import Difference
from .flat import Flat
from .ranges import extent

_CAUSES = {
    "table row lost": "table rows merged",
    "table row added": "table row split",
    "table column lost": "table columns merged",
    "table column added": "table column split",
}
Tokens = frozenset[tuple[str, int]]


def with_misplacements(old: Flat, new: Flat, differences: list[Difference]) -> list[Difference]:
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


def _lost(old: Flat, differences: list[Difference]) -> Tokens:
    return _tokens(old, [stretch for difference in differences for stretch in difference.lost])


def _added(new: Flat, differences: list[Difference]) -> Tokens:
    return _tokens(new, [stretch for difference in differences for stretch in difference.added])


def _tokens(flat: Flat, stretches: list[range]) -> Tokens:
    return frozenset(Counter(TOKEN.findall(" ".join(map(flat.key_of, stretches)))).items())
