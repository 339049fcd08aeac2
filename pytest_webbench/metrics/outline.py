"""Tree edit distance similarity of two documents' headings."""

from apted import APTED, Config
from rapidfuzz.distance import Levenshtein

from ..document.model import Block
from ..errors import LimitError

_MOST_HEADINGS = 500  # on each side; more pairs of headings than that makes are an error


class _OutlineNode:
    """A heading with those under it, in the form that APTED reads."""

    def __init__(self, text: str, level: int) -> None:
        self.name = text
        self.level = level
        self.children: list[_OutlineNode] = []


class _OutlineCosts(Config):  # type: ignore[misc]
    """APTED's costs, where relabelling a heading costs the normalised edit distance of the two texts."""

    valuecls = float

    def rename(self, old: _OutlineNode, new: _OutlineNode) -> float:
        return Levenshtein.normalized_distance(old.name, new.name)


def _tree(headings: list[Block]) -> _OutlineNode:
    """Return the outline's root, which has no text. Each heading is under the last one of a higher rank."""
    root = _OutlineNode("", 0)
    ancestors = [root]
    for block in headings:
        while ancestors[-1].level >= block.level:
            ancestors.pop()
        heading = _OutlineNode(block.plain, block.level)
        ancestors[-1].children.append(heading)
        ancestors.append(heading)
    return root


def _outline(headings: list[Block]) -> list[tuple[int, str]]:
    return [(heading.level, heading.plain) for heading in headings]


def outline_teds(expected: list[Block], actual: list[Block]) -> float:
    """Return 1 minus the edit distance of two outlines, divided by the larger number of nodes."""
    if _outline(expected) == _outline(actual):
        return 1.0
    if len(expected) * len(actual) > _MOST_HEADINGS**2:
        raise LimitError(
            f"outline_TEDS is limited to {_MOST_HEADINGS} headings a side; got {len(expected)} and {len(actual)}"
        )
    distance: float = APTED(_tree(expected), _tree(actual), _OutlineCosts()).compute_edit_distance()
    nodes = max(len(expected), len(actual)) + 1
    return max(0.0, 1 - distance / nodes)
