"""The lines of a document that are no part of its text: running headers and footers, page and line numbers, and stamps."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from ..records import LINE_NUMBER, PAGE_NUMBER, RUNNING_FOOTER, RUNNING_HEADER, WATERMARK
from .lines import CAPTION, PdfLine
from .words import PdfBox, Viewport

# Shares of the page:
_MARGIN = 0.13
_WIDE_MARGIN = 0.2  # for a page number, and for what is on several pages
_NARROW_MARGIN = _MARGIN / 1.5  # for rows that are neither the first nor the last

# Times the usual size of the page's type:
_SMALL_SIZE = 0.95
_TITLE_SIZE = 1.25
_BOLD_HEADING_SIZE, _PLAIN_HEADING_SIZE = 1.12, 1.5  # past these, a line that recurs is a heading
_WATERMARK_SIZE = 2

_EVEN_SPACING = 1.3  # the rows of a table are no more than so many times as far apart as others
_WIDEST_ROW = 3.5  # of a table, in heights of its type
_ROW_HEIGHT = 1.3  # with its leading, in heights of its type
_HEIGHT_STEPS = 20  # of a page; a running line stays within one
_PAGES_PER_REPEAT = 4  # a running line is on at least one of so many pages
_MOST_ROWS = 4  # of one header or footer
_MOST_PARTS = 2  # of a running line that stands close to the text
_SENTENCE_WORDS = 8
_LEAST_REPEATS = 2
_LEAST_LINE_NUMBERS = 5  # that count on evenly, where they stand outside the margin
_LEAST_WATERMARK_LETTERS = 3  # fewer are an initial
_NUMBER = re.compile(r"\d+")
_FOOTNOTE = re.compile(r"(?:\d{1,3}|[*†‡]+) ?[^\W\d].*\.")
_ROMAN = "(?=[ivxlc])c?(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_PAGE_WORD = r"(?:p|pp|pg|s|стр)\.?|p[aá]g\w*\.?|seite|sid[ae]|strona|slide|folio|страница|第|[A-Z]-"
_PAGE_NUMBER = re.compile(
    rf"\W*(?:(?:{_PAGE_WORD}) ?)?(?:\d{{1,4}}|{_ROMAN})(?:(?: \w+ | ?/ ?)\d{{1,4}})? ?[页頁]?\W*", re.IGNORECASE
)


class Marginal(NamedTuple):
    """What a line outside the text is."""

    region: str | None
    is_running: bool = False  # it recurs on other pages


class PageMargins:
    """The lines of one page, each with the place where a viewer shows it."""

    def __init__(self, lines: list[PdfLine], viewport: Viewport) -> None:
        self._lines = lines
        self._shown = {line: viewport.shown(line.on_page) for line in lines}
        self._usual_size = median([line.size for line in lines for _ in line.words])
        self._usual_turns = median([line.turns for line in lines for _ in line.words])
        self._turns_shown = viewport.turns
        self._bands = self._find_bands()
        keys = {line: self._running_key(line) for line in lines}
        copies = Counter(words for words, _ in keys.values())
        # The rows of a long list or table may differ only in their numbers, too.
        self.running_keys = {
            line: key if copies[key[0]] <= _MOST_PARTS or not key[0] else (line.text, key[1])
            for line, key in keys.items()
        }

    def _running_key(self, line: PdfLine) -> tuple[str, int]:
        """Return what a running line keeps from page to page: its words, and roughly its height."""
        return _NUMBER.sub("", line.text), round(_HEIGHT_STEPS * self._shown[line].top)

    def _find_bands(self) -> list[list[PdfLine]]:
        """Return the page's lines from top to bottom, in groups that white space sets apart."""
        bands: list[list[PdfLine]] = []
        bottom = -1.0
        for line in sorted(self._lines, key=lambda line: self._shown[line].top):
            shown = self._shown[line]
            if line.words[0].is_overlay or self._runs_up_a_side(line):
                continue
            if shown.top - bottom > shown.height / 2:
                bands.append([])
            bands[-1].append(line)
            bottom = max(bottom, shown.bottom)
        return bands

    def _is_low(self, band: list[PdfLine]) -> bool:
        boxes = [self._shown[line] for line in band]
        height = max(box.bottom for box in boxes) - boxes[0].top
        return height <= _ROW_HEIGHT * _MOST_ROWS * max(box.height for box in boxes)

    def _outer_bands(self) -> Iterator[list[PdfLine]]:
        """Yield the first and the last few rows, where white space sets them off from the rest."""
        for index, band in enumerate(self._bands):
            is_small = all(
                line.size < _SMALL_SIZE * self._usual_size and len(line.words) < _SENTENCE_WORDS for line in band
            )
            is_near_the_edge = max(map(self._depth, band)) < (_MARGIN if is_small else _NARROW_MARGIN)
            is_outer = is_near_the_edge or index in (0, len(self._bands) - 1)
            if is_outer and self._is_low(band) and not self._is_a_table_row(index):
                yield band

    def _is_a_table_row(self, index: int) -> bool:
        """Return whether a band has the columns of the next one towards the middle of the page, and is no further from it."""
        step = 1 if self._shown[self._bands[index][0]].top < 1 / 2 else -1
        if not 0 <= index + 2 * step < len(self._bands):
            return False
        outer, middle, inner = ([self._shown[line] for line in self._bands[index + step * count]] for count in range(3))
        is_aligned = all(any(box.left < other.right and other.left < box.right for other in middle) for box in outer)
        widest = min(_EVEN_SPACING * abs(middle[0].top - inner[0].top), _WIDEST_ROW * outer[0].height)
        have_columns = all(min(box.right for box in row) < max(box.left for box in row) for row in (outer, middle))
        return have_columns and is_aligned and abs(outer[0].top - middle[0].top) <= widest

    def _depth(self, line: PdfLine) -> float:
        """Return how far a line reaches into the page, from the top or the bottom."""
        return min(self._shown[line].bottom, 1 - self._shown[line].top)

    def _is_at_a_side(self, line: PdfLine) -> bool:
        return min(self._shown[line].right, 1 - self._shown[line].left) < _MARGIN

    def _runs_up_a_side(self, line: PdfLine) -> bool:
        return line.turns not in (self._usual_turns, self._turns_shown) and self._is_at_a_side(line)

    @property
    def body(self) -> list[PdfBox]:
        """Where the lines are shown that stand in a block too high for a margin."""
        return [self._shown[line] for band in self._bands if not self._is_low(band) for line in band]

    def marginals(
        self, running: set[tuple[str, int]], on_all_pages: set[tuple[str, int]], body: tuple[float, float]
    ) -> dict[PdfLine, Marginal]:
        """Return the lines outside the text. `body` is the top and the bottom of the text on any page."""
        marginals = {line: Marginal(None) for line in self._stamps()}
        marginals |= {line: Marginal(WATERMARK) for line in self._watermarks(on_all_pages)}
        marginals |= {line: Marginal(LINE_NUMBER) for line in self._line_numbers()}
        for line in self._edge_rows():
            is_text = CAPTION.match(line.text) or not self.running_keys[line][0].strip(
                " .,"
            )  # any numbers have one key
            shown = self._shown[line]
            is_a_centred_number = line.text.isdecimal() and shown.left < 1 / 2 < shown.right
            if self._depth(line) < _MARGIN and (
                is_a_centred_number or (self._is_running(line, running) and not is_text)
            ):
                marginals.setdefault(line, Marginal(self._region(line), is_running=True))
        for band in self._outer_bands():
            if any(CAPTION.match(line.text) for line in band):  # also one that a long table repeats
                marginals |= {line: Marginal(None) for line in band if self.running_keys[line] in running}
                continue
            is_marginal = all(self._is_running(line, running) or self._is_marginal(line, band, body) for line in band)
            for line in band:
                is_running = self._is_running(line, running)
                if self._is_page_number(line, band):
                    marginals.setdefault(line, Marginal(PAGE_NUMBER, is_running))
                elif is_running or (is_marginal and self._depth(line) < _MARGIN):
                    marginals.setdefault(line, Marginal(self._region(line), is_running))
        return marginals

    def _is_running(self, line: PdfLine, running: set[tuple[str, int]]) -> bool:
        """Return whether a line recurs near the edge of other pages, and is no heading, as `Lesson 3` may be."""
        is_a_heading = line.size > (_BOLD_HEADING_SIZE if line.is_bold else _PLAIN_HEADING_SIZE) * self._usual_size
        return self.running_keys[line] in running and self._depth(line) < _WIDE_MARGIN and not is_a_heading

    def _edge_rows(self) -> Iterator[PdfLine]:
        """Yield the first row of the page and its last, where the text is close to them and they are no rows of a table."""
        for band, edge in ((self._bands[0], min), (self._bands[-1], max)) if self._bands else ():
            outermost = self._shown[edge(band, key=lambda line: self._shown[line].top)]
            row = [line for line in band if abs(self._shown[line].top - outermost.top) < outermost.height / 2]
            if not self._is_low(band) and len(row) <= _MOST_PARTS:
                yield from row

    def _region(self, line: PdfLine) -> str:
        if _PAGE_NUMBER.fullmatch(line.text):
            return PAGE_NUMBER
        return RUNNING_HEADER if self._shown[line].top < 1 - self._shown[line].bottom else RUNNING_FOOTER

    def _is_page_number(self, line: PdfLine, band: list[PdfLine]) -> bool:
        """Return whether a line is a page's number: in an outer row, or all alone below the text of a short page."""
        if not _PAGE_NUMBER.fullmatch(line.text):
            return False
        if len(band) == 1 and band is not self._bands[0] and line.text.isdigit():
            return True
        has_other_numbers = sum(bool(_PAGE_NUMBER.fullmatch(other.text)) for other in band) > _LEAST_REPEATS
        is_a_title = line.size > _TITLE_SIZE * self._usual_size and not line.text.isdigit()
        return self._depth(line) < _WIDE_MARGIN and not has_other_numbers and not is_a_title

    def _is_marginal(self, line: PdfLine, band: list[PdfLine], body: tuple[float, float]) -> bool:
        """Return whether an outer line is near the edge, and neither a title nor a part of the text."""
        if self._is_page_number(line, band):
            return True
        shown = self._shown[line]
        if self._depth(line) >= _MARGIN or line.size > _TITLE_SIZE * self._usual_size:
            return False
        if (body[0] < shown.bottom and shown.top < body[1]) or _FOOTNOTE.fullmatch(line.text):
            return False
        if line.text.endswith(".") and line.text[0].islower():  # the end of a paragraph
            return False
        is_prose = line.word_count >= _SENTENCE_WORDS or line.text.endswith(".")
        is_a_heading = line.is_bold and line.size > _BOLD_HEADING_SIZE * self._usual_size and shown.top < 1 / 2
        return line.size < _SMALL_SIZE * self._usual_size or not (is_prose or is_a_heading)

    def _stamps(self) -> Iterator[PdfLine]:
        """Yield the lines that run up a side of the page, or are set at a tilt."""
        overlays = {line for line in self._lines if line.words[0].is_overlay}
        is_crooked = 2 * sum(len(line.words) for line in overlays) > sum(len(line.words) for line in self._lines)
        for line in self._lines:
            if self._runs_up_a_side(line) or (line in overlays and not is_crooked):
                yield line

    def _watermarks(self, on_all_pages: set[tuple[str, int]]) -> Iterator[PdfLine]:
        """Yield the large lines that are tilted, lie across other text, or stand amid the text of every page."""
        for line in self._lines:
            if line.size <= _WATERMARK_SIZE * self._usual_size:
                continue
            is_everywhere = self.running_keys[line] in on_all_pages and self._depth(line) > _WIDE_MARGIN
            if line.words[0].is_overlay or is_everywhere or self._lies_across_text(line):
                yield line

    def _lies_across_text(self, line: PdfLine) -> bool:
        box = self._shown[line]
        others = (shown for other, shown in self._shown.items() if other.size <= _TITLE_SIZE * self._usual_size)
        crossed = sum(
            box.within(shown).area > 0 and box.top < shown.top and shown.bottom < box.bottom for shown in others
        )
        return len(line.text) >= _LEAST_WATERMARK_LETTERS and crossed >= _LEAST_REPEATS

    def _line_numbers(self) -> Iterator[PdfLine]:
        """Yield the numbers that stand beside all the prose, in the margin or counting on evenly."""
        numbers = [line for line in self._lines if line.text.isdecimal()]
        boxes = [self._shown[line] for line in self._lines if len(line.words) >= _SENTENCE_WORDS]
        left = min((box.left for box in boxes), default=0)
        right = max((box.right for box in boxes), default=1)
        for side in (
            [line for line in numbers if self._shown[line].right < left],
            [line for line in numbers if self._shown[line].left > right],
        ):
            if self._numbers_lines(side):
                yield from side

    def _numbers_lines(self, numbers: list[PdfLine]) -> bool:
        """Return whether numbers count the lines of prose, and not the rows of a table."""
        values = [int(line.text) for line in sorted(numbers, key=lambda line: self._shown[line].top)]
        steps = {second - first for first, second in pairwise(values)}
        if len(steps) > 1 or min(steps, default=1) <= 0:
            return False
        prose_words = sum(len(line.words) for line in self._lines if len(line.words) >= _SENTENCE_WORDS)
        if 2 * prose_words < sum(len(line.words) for line in self._lines):
            return False
        return len(numbers) >= _LEAST_LINE_NUMBERS or all(map(self._is_at_a_side, numbers))


def find_marginals(pages: list[PageMargins]) -> dict[PdfLine, Marginal]:
    """Return the lines of all pages that are outside their text."""
    repeats = Counter(key for page in pages for key in set(page.running_keys.values()))
    least_repeats = max(_LEAST_REPEATS, len(pages) // _PAGES_PER_REPEAT)
    running = {key for key, count in repeats.items() if count >= least_repeats}
    on_all_pages = {key for key in running if repeats[key] == len(pages)}
    boxes = [box for page in pages for box in page.body]
    body = min((box.top for box in boxes), default=1), max((box.bottom for box in boxes), default=0)
    return {line: found for page in pages for line, found in page.marginals(running, on_all_pages, body).items()}
