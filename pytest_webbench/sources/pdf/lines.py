"""Words become lines and paragraphs, in the order in which the PDF draws them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise
from statistics import median

from .words import SAME_SIZE, Box, Visibility, Word

# In heights of the type:
_WIDEST_SPACE = 1.0  # a wider one parts two cells or columns
_WIDEST_LEADING = 1.6  # that of double spacing
_PARAGRAPH_SPACE = 0.35  # more than between the lines of one


@dataclass(eq=False)
class Line:
    words: list[Word]
    opens_paragraph: bool = True
    shown: Box = field(init=False)  # as shares of the page
    is_optional: bool = False  # a parser may rightly drop it
    region: str | None = None

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def visibility(self) -> Visibility:
        return self.words[0].visibility

    @property
    def on_page(self) -> Box:
        return reduce(Box.joined, (word.on_page for word in self.words))

    @property
    def size(self) -> float:
        return self.words[len(self.words) // 2].upright.height


def lines_of(words: Iterable[Word]) -> list[Line]:
    lines: list[Line] = []
    for word in words:
        if lines and lines[-1].visibility is word.visibility and _is_beside(lines[-1].words[-1], word):
            lines[-1].words.append(word)
        else:
            lines.append(Line([word]))
    leadings = [_leading(line, following) for line, following in pairwise(lines)]
    # Where a sentence goes on in the next line, the page shows how it sets the lines of one paragraph.
    wraps = [
        leading
        for leading, following in zip(leadings, lines[1:], strict=True)
        if leading is not None and following.text[0].islower()
    ]
    widest = median(wraps or [0]) + _PARAGRAPH_SPACE
    for leading, line in zip(leadings, lines[1:], strict=True):
        line.opens_paragraph = leading is None or leading > widest
    return lines


def is_same_size(first: Word, second: Word) -> bool:
    smaller, larger = sorted((first.upright.height, second.upright.height))
    return smaller >= SAME_SIZE * larger


def _is_beside(previous: Word, word: Word) -> bool:
    """To either side, since some scripts run from right to left."""
    first, second = previous.upright, word.upright
    shared = min(first.bottom, second.bottom) - max(first.top, second.top)
    distance = max(second.left - first.right, first.left - second.right)
    is_level = 2 * shared > min(first.height, second.height)
    return previous.turns == word.turns and is_level and distance <= _WIDEST_SPACE * max(first.height, second.height)


def _leading(line: Line, following: Line) -> float | None:
    """The white space down to a line of the same type below it. None if the following one is no such line."""
    last, first = line.words[-1], following.words[0]
    if last.turns != first.turns or not is_same_size(last, first) or not last.upright.height:
        return None
    leading = (first.upright.top - last.upright.bottom) / last.upright.height
    if first.upright.left > last.upright.right or not -0.5 < leading < _WIDEST_LEADING:
        return None
    return leading
