"""A page's words as lines and paragraphs, in the order in which it draws them, and the lines in its margins."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise
from statistics import median

from ..records import (
    PAGE_NUMBER,
    RUNNING_FOOTER,
    RUNNING_HEADER,
)
from .words import SAME_SIZE, PdfBox, Visibility, Word

# In heights of the type:
_WIDEST_SPACE = 1.0  # a wider one parts two cells or columns
_WIDEST_LEADING = 1.6  # that of double spacing
_LEAST_LEADING = -0.5  # lines that overlap by more are not one below the other
_PARAGRAPH_SPACE = 0.35  # more than between the lines of one


# Shares of the page:
_MARGIN = 0.13
_WIDE_MARGIN = 0.2  # for a page number, and for what is on several pages
_NARROW_MARGIN = _MARGIN / 1.5  # for rows that are neither the first nor the last

_ROW_HEIGHT = 1.3  # with its leading, in heights of its type
_HEIGHT_STEPS = 20  # of a page; a running line stays within one
_PAGES_PER_REPEAT = 4  # a running line is on at least one of so many pages
_MOST_ROWS = 4  # of one header or footer
_TITLE_SIZE = 1.25  # times the usual size of the page's type
_WATERMARK_SIZE = 2  # the same, for what is on every page
_SENTENCE_WORDS = 8
_LEAST_REPEATS = 2
_NUMBER = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(r"\W*(?:\w+\.? )?(?:\d{1,4}|[ivxlc]{1,6})(?: ?(?:\w+|/) ?\d{1,4})?\W*", re.IGNORECASE)


@dataclass(eq=False)
class PdfLine:
    """Words that stand side by side, with no gap as wide as that between two cells or columns."""

    words: list[Word]
    opens_paragraph: bool = True
    shown: PdfBox = field(init=False)  # as shares of the page
    is_optional: bool = False  # a parser may rightly drop it
    region: str | None = None

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def visibility(self) -> Visibility:
        return self.words[0].visibility

    @property
    def on_page(self) -> PdfBox:
        return reduce(PdfBox.joined, (word.on_page for word in self.words))

    @property
    def size(self) -> float:
        return self.words[len(self.words) // 2].upright.height


def lines_of(words: Iterable[Word]) -> list[PdfLine]:
    """Return words as lines, each of which knows whether it opens a paragraph."""
    lines: list[PdfLine] = []
    for word in words:
        if lines and lines[-1].visibility is word.visibility and _is_beside(lines[-1].words[-1], word):
            lines[-1].words.append(word)
        else:
            lines.append(PdfLine([word]))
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
    """Return whether a word is on the line of the one before. It may be to either side, since some scripts run from right to left."""
    first, second = previous.upright, word.upright
    shared = min(first.bottom, second.bottom) - max(first.top, second.top)
    distance = max(second.left - first.right, first.left - second.right)
    is_level = 2 * shared > min(first.height, second.height)
    return previous.turns == word.turns and is_level and distance <= _WIDEST_SPACE * max(first.height, second.height)


def _leading(line: PdfLine, following: PdfLine) -> float | None:
    """Return the white space down to the following line, in heights of the type. None unless it is below and alike."""
    last, first = line.words[-1], following.words[0]
    if last.turns != first.turns or not is_same_size(last, first) or not last.upright.height:
        return None
    leading = (first.upright.top - last.upright.bottom) / last.upright.height
    if first.upright.left > last.upright.right or not _LEAST_LEADING < leading < _WIDEST_LEADING:
        return None
    return leading


# Running headers, footers, page and line numbers, and stamps.


def mark_margins(pages: list[list[PdfLine]]) -> None:
    """Make the lines in the margins of all pages optional, and name the regions of those at the top and the bottom."""
    repeats = Counter(key for lines in pages for key in set(map(_running_key, lines)))
    least_repeats = max(_LEAST_REPEATS, len(pages) // _PAGES_PER_REPEAT)
    for lines in filter(None, pages):
        usual_size = median(line.size for line in lines for _ in line.words)
        outer = [line for band in _outer_bands(lines) for line in band]
        for line in outer:
            line.is_optional = _depth(line) < _WIDE_MARGIN and repeats[_running_key(line)] >= least_repeats
        for line in lines:
            is_large = line.size > _WATERMARK_SIZE * usual_size
            line.is_optional |= is_large and len(pages) > 1 and repeats[_running_key(line)] == len(pages)
        for line in (*_stamps(lines), *_line_numbers(lines)):
            line.is_optional = True
        marginal = {line for line in outer if _is_marginal(line, usual_size)}
        for paragraph in _paragraphs(lines):
            if marginal.issuperset(paragraph):
                for line in paragraph:
                    line.is_optional = True
        for line in outer:
            if line.is_optional and _depth(line) < _WIDE_MARGIN:
                line.region = _region(line)


def _region(line: PdfLine) -> str:
    """Return the region of an optional line at the top or the bottom of its page."""
    if _PAGE_NUMBER.fullmatch(line.text):
        return PAGE_NUMBER
    return RUNNING_HEADER if line.shown.top < 1 - line.shown.bottom else RUNNING_FOOTER


def _stamps(lines: list[PdfLine]) -> Iterator[PdfLine]:
    """Yield the lines that run up a side of the page, or lie over its text."""
    usual_turns = median(word.turns for line in lines for word in line.words)
    overlays = {line for line in lines if line.words[0].is_overlay}
    for line in lines:
        is_at_a_side = min(line.shown.right, 1 - line.shown.left) < _MARGIN
        if (is_at_a_side and line.words[0].turns != usual_turns) or (
            line in overlays and 2 * len(overlays) < len(lines)
        ):
            yield line


def _line_numbers(lines: list[PdfLine]) -> list[PdfLine]:
    """Return the numbers that stand to the left of all other text."""
    edge = min((line.shown.left for line in lines if not line.text.isdigit()), default=0)
    return [line for line in lines if line.text.isdigit() and line.shown.right < min(edge, _MARGIN)]


def _paragraphs(lines: list[PdfLine]) -> list[list[PdfLine]]:
    paragraphs: list[list[PdfLine]] = []
    for line in lines:
        if line.opens_paragraph or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def _running_key(line: PdfLine) -> tuple[str, int]:
    """Return what a running line keeps from page to page: its words, and roughly its height."""
    return _NUMBER.sub("", line.text), round(_HEIGHT_STEPS * line.shown.top)


def _depth(line: PdfLine) -> float:
    """Return how far a line reaches into the page, from the top or the bottom."""
    return min(line.shown.bottom, 1 - line.shown.top)


def _is_marginal(line: PdfLine, usual_size: float) -> bool:
    """Return whether an outer line is a page number, or is near the edge and neither a title nor a sentence."""
    if _PAGE_NUMBER.fullmatch(line.text):
        return _depth(line) < _WIDE_MARGIN
    is_a_sentence = len(line.words) >= _SENTENCE_WORDS and line.text.endswith(".") and line.size >= usual_size
    return _depth(line) < _MARGIN and line.size <= _TITLE_SIZE * usual_size and not is_a_sentence


def _outer_bands(lines: list[PdfLine]) -> Iterator[list[PdfLine]]:
    """Yield the first and the last few rows of a page, where white space sets them off from the rest."""
    bands: list[list[PdfLine]] = []
    bottom = -1.0
    for line in sorted(lines, key=lambda line: line.shown.top):
        if line.shown.top - bottom > line.shown.height / 2:
            bands.append([])
        bands[-1].append(line)
        bottom = max(bottom, line.shown.bottom)
    for band in bands:
        height = max(line.shown.bottom for line in band) - band[0].shown.top
        is_outer = band is bands[0] or band is bands[-1] or max(map(_depth, band)) < _NARROW_MARGIN
        if is_outer and height <= _ROW_HEIGHT * _MOST_ROWS * max(line.shown.height for line in band):
            yield band
