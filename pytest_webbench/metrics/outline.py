"""Tree edit distance similarity of two documents' headings."""

from apted import APTED, Config
from rapidfuzz.distance import Levenshtein

from ..document.model import Block
from ..errors import LimitError

_MOST_PAIRS = 500 * 500


class _Heading:
    def __init__(self, text: str, level: int) -> None:
        self.name, self.level = text, level
        self.children: list[_Heading] = []


class _Costs(Config):  # type: ignore[misc]
    valuecls = float

    def rename(self, old: _Heading, new: _Heading) -> float:
        return Levenshtein.normalized_distance(old.name, new.name)


def _tree(headings: list[Block]) -> _Heading:
    path = [_Heading("", 0)]
    for block in headings:
        while path[-1].level >= block.level:
            path.pop()
        path.append(_Heading(block.plain, block.level))
        path[-2].children.append(path[-1])
    return path[0]


def outline_teds(expected: list[Block], actual: list[Block]) -> float:
    if [(it.level, it.plain) for it in expected] == [(it.level, it.plain) for it in actual]:
        return 1.0
    if len(expected) * len(actual) > _MOST_PAIRS:
        raise LimitError(f"outline_TEDS is limited to 500 headings a side; got {len(expected)} and {len(actual)}")
    distance: float = APTED(_tree(expected), _tree(actual), _Costs()).compute_edit_distance()
    return max(0.0, 1 - distance / (max(len(expected), len(actual)) + 1))
