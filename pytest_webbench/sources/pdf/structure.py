"""What each paragraph of a document surely is: a heading, a list item or prose, in the main text or beside it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import NamedTuple

from ...diff.characters import UNSPACED
from .breaks import settle_breaks
from .columns import PageBlock
from .fonts import Font
from .layout import PdfPage
from .lines import BULLETS, CAPTION, PdfLine, is_same_size
from .lists import nest_items, number_of, with_siblings
from .paragraphs import SAME_TYPE, PdfParagraph, ends_a_sentence, goes_on
from .tables import PdfTable

# Times the size of the body's type:
_SMALL_SIZE = 0.92
_LARGE_SIZE = 1.12
_PLAIN_HEADING_SIZE = 1.25  # for a heading that is not bold
_TITLE_SIZE = 1.45

_MOST_HEADING_LINES = 3
_MOST_HEADING_WORDS = 20
_BLOCKS_BELOW_A_TITLE = 4  # within so many, its text starts
_LEAST_SENTENCE_WORDS = 4
_LEAST_FLOWING_WORDS = 4  # a shorter line may be a label, which has no place in the text

_FULL_WIDTH = 0.8  # of a column

_LEADER = re.compile(r"(?:\. ?){5}|_{4}")  # of a table of contents or a form
_TEXT_WORD = re.compile(rf"[^\W\d_{UNSPACED}]{{3,}}|[{UNSPACED}]")  # and no symbol of a formula
_LETTERS = re.compile(r"[^\W\d_]{2}")


class BodyType(NamedTuple):
    """The type that most of some text is set in."""

    font: Font
    size: float

    @classmethod
    def of(cls, lines: Iterable[PdfLine]) -> "BodyType":
        sizes: Counter[float] = Counter()
        fonts: dict[float, Counter[Font]] = defaultdict(Counter)
        for line in lines:
            sizes[round(2 * line.size) / 2] += len(line.text)
            fonts[round(2 * line.size) / 2][line.font] += len(line.text)
        if not sizes:
            return cls(Font(""), 0)
        size = max(sizes, key=sizes.__getitem__)
        return cls(max(fonts[size], key=fonts[size].__getitem__), size)


def paragraphs_in(blocks: Iterable[PageBlock]) -> list[PdfParagraph]:
    return [block for block in blocks if isinstance(block, PdfParagraph)]


def _body_type(paragraphs: list[PdfParagraph]) -> BodyType | None:
    """Return the type of the wrapped prose, or of all text if there is little of that."""
    wrapped = [paragraph for paragraph in paragraphs if paragraph.is_wrapped]
    lines = [line for paragraph in wrapped or paragraphs for line in paragraph.lines]
    return BodyType.of(lines) if lines else None


def find_structure(pages: list[PdfPage]) -> BodyType:
    """Give each paragraph its kind and its flow, and join those that go on in another column. Return the body's type."""
    body = _body_type(paragraphs_in(block for page in pages for block in page.blocks)) or BodyType.of([])
    kinds = _Kinds(pages, body)
    kinds.find_prose_and_items()
    kinds.find_headings()
    kinds.find_title(pages[0])
    for page in pages:
        kinds.float_asides(page)
    flows = defaultdict(list)
    for paragraph in paragraphs_in(block for page in pages for block in page.blocks):
        flows[paragraph.flow].append(paragraph)
    for flow in flows.values():
        settle_breaks(flow)
        nest_items([paragraph for paragraph in flow if paragraph.lines])
    return body


class _Kinds:
    """Tells paragraphs apart by their type and their neighbours. Text is large or small only if it is so for its page too."""

    def __init__(self, pages: list[PdfPage], body: BodyType) -> None:
        self._body = body
        self._blocks = [block for page in pages for block in page.blocks if isinstance(block, PdfParagraph | PdfTable)]
        self._recognised = {it for page in pages if page.is_recognised for it in paragraphs_in(page.blocks)}
        self._body_sizes: dict[PdfParagraph, tuple[float, float]] = {}
        for page in pages:
            paragraphs = paragraphs_in(page.blocks)
            own = _body_type([it for it in paragraphs if it.is_wrapped or it.marker or it.bullet]) or body
            self._body_sizes |= dict.fromkeys(paragraphs, (min(own.size, body.size), max(own.size, body.size)))

    def _scale(self, paragraph: PdfParagraph) -> float:
        """Return how many times as large as the body's type a paragraph is, or 1 if that is not sure."""
        smallest, largest = self._body_sizes[paragraph]
        scale = paragraph.size / (max(smallest, min(largest, paragraph.size)) or 1)
        is_a_guess = paragraph in self._recognised and 1 / _PLAIN_HEADING_SIZE < scale < _PLAIN_HEADING_SIZE
        return 1 if is_a_guess else scale

    def _stands_out(self, paragraph: PdfParagraph) -> bool:
        return self._scale(paragraph) >= _LARGE_SIZE or (paragraph.is_bold and not self._body.font.is_bold)

    def find_prose_and_items(self) -> None:
        paragraphs = paragraphs_in(self._blocks)
        marked = [paragraph for paragraph in paragraphs if paragraph.marker]
        siblings = with_siblings(marked)
        for index, paragraph in enumerate(paragraphs):
            marker, beside = paragraph.marker, paragraphs[max(0, index - 1) : index + 2]
            is_long = paragraph.is_wrapped and paragraph.word_count > _MOST_HEADING_WORDS + _LEAST_FLOWING_WORDS
            if _LEADER.search(paragraph.text) or paragraph.lines[0].font.is_for_mathematics:
                continue
            if paragraph.bullet or (marker and marker in BULLETS):
                paragraph.kind = "item" if _LETTERS.search(paragraph.text) else None
            elif (self._stands_out(paragraph) and not is_long) or CAPTION.match(paragraph.text):
                continue
            elif marker:
                paragraph.kind = (
                    "item" if paragraph in siblings and not _may_be_a_numbered_heading(paragraph, beside) else None
                )
            elif paragraph.is_wrapped or _is_a_sentence(paragraph):
                paragraph.kind = "prose"

    def find_headings(self) -> None:
        """Find the headings from the last to the first, since one may stand right above a lower one."""
        headings = []
        for index in reversed(range(len(self._blocks))):
            block = self._blocks[index]
            below = self._blocks[index + 1 : index + 1 + _BLOCKS_BELOW_A_TITLE]
            if isinstance(block, PdfParagraph) and self._may_be_a_heading(block) and self._leads(block, below):
                block.kind = "heading"
                headings.append(block)
                for line, following in pairwise(block.lines):
                    following.is_gap_sure = following.text[0].islower() and goes_on(line, following)
        level, size = 0, 0.0
        for heading in sorted(headings, key=lambda heading: -heading.size):
            if not is_same_size(heading.size, size, SAME_TYPE):
                level, size = level + 1, heading.size
            heading.level = level

    def _may_be_a_heading(self, paragraph: PdfParagraph) -> bool:
        """Return whether a paragraph is a short line, or a few, that its size or weight sets apart."""
        text, scale, first = paragraph.text, self._scale(paragraph), paragraph.lines[0]
        if paragraph.kind or len(paragraph.lines) > _MOST_HEADING_LINES or paragraph.word_count > _MOST_HEADING_WORDS:
            return False
        if (
            text[-1] in ".,;:"
            or text[0].islower()
            or not _LETTERS.search(text)
            or CAPTION.match(text)
            or _LEADER.search(text)
        ):
            return False
        if paragraph in self._recognised or first.box.height > first.box.width or "=" in text:
            return False
        if paragraph.is_bold and not self._body.font.is_bold:
            return scale >= SAME_TYPE and (paragraph.is_set_off or scale >= _LARGE_SIZE)
        return scale >= _PLAIN_HEADING_SIZE and paragraph.is_set_off

    def _leads(self, heading: PdfParagraph, below: list[PdfParagraph | PdfTable]) -> bool:
        """Return whether the blocks after a line are its text. A bold line above a table may be its caption."""
        if not below:
            return False
        following, scale = below[0], self._scale(heading)
        if isinstance(following, PdfTable):
            return scale >= _LARGE_SIZE
        if following.kind == "heading":
            return following.size < heading.size
        if following.flow != heading.flow and heading.flow is not None:
            return False
        if (following.kind or _fills_its_column(following)) and following.size <= heading.size:
            return True
        is_text = (isinstance(block, PdfTable) or block.kind for block in below)
        return scale >= _TITLE_SIZE and following.size < SAME_TYPE * heading.size and any(is_text)

    def float_asides(self, page: PdfPage) -> None:
        """Take captions, labels and notes out of their flows. The captions of a column keep their order, and so do its notes."""
        notes = self._notes(page.blocks)
        for paragraph in paragraphs_in(page.blocks):
            if CAPTION.match(paragraph.text):
                paragraph.flow = "captions", page.number, paragraph.column, paragraph.text[0].lower()
            elif _is_a_label(paragraph):
                paragraph.flow = object()
            elif paragraph in notes:
                paragraph.flow = "notes", page.number, paragraph.column, notes[paragraph]

    def _notes(self, blocks: list[PageBlock]) -> dict[PdfParagraph, int]:
        """Return the small print below a table, a figure or a caption, and at the foot of a column. Each run has a number."""
        notes: dict[PdfParagraph, int] = {}
        runs = [list(run) for _, run in groupby(blocks, self._is_small)]
        for index, run in enumerate(runs):
            if not self._is_small(run[0]):
                continue
            small = paragraphs_in(run)
            above = runs[index - 1][-1] if index else None
            below = runs[index + 1][0] if index + 1 < len(runs) else None
            follows_text = isinstance(above, PdfParagraph) and not CAPTION.match(above.text)
            precedes_text = isinstance(below, PdfParagraph) and below.box.top > small[-1].box.top
            if not (follows_text and precedes_text):
                notes |= dict.fromkeys(small, index)
        return notes

    def _is_small(self, block: PageBlock) -> bool:
        return isinstance(block, PdfParagraph) and block.kind != "heading" and self._scale(block) < _SMALL_SIZE

    def find_title(self, page: PdfPage) -> None:
        """Mark the first block of a page as the title, if it is large and stands above all others."""
        if not page.blocks or not isinstance(first := page.blocks[0], PdfParagraph):
            return
        is_above_all = all(block.box.top > first.box.top for block in paragraphs_in(page.blocks[1:]))
        first.is_title = is_above_all and self._scale(first) >= _LARGE_SIZE and bool(_LETTERS.search(first.text))


def _may_be_a_numbered_heading(paragraph: PdfParagraph, beside: list[PdfParagraph]) -> bool:
    """Return whether a numbered paragraph is short and no sentence, and the only one with a marker among its neighbours."""
    is_alone = sum(bool(other.marker or other.bullet) for other in beside) == 1
    is_short = paragraph.word_count <= _MOST_HEADING_WORDS and not ends_a_sentence(paragraph.lines[-1])
    return number_of(paragraph) is not None and is_alone and is_short


def _is_a_sentence(paragraph: PdfParagraph) -> bool:
    last = paragraph.lines[-1]
    return (
        len(paragraph.lines) == 1
        and last.word_count >= _LEAST_SENTENCE_WORDS
        and ends_a_sentence(last)
        and last.text[-1] != ":"
    )


def _fills_its_column(paragraph: PdfParagraph) -> bool:
    """Return whether a paragraph starts with a full line, which may be all that fits at the foot of a column."""
    line = paragraph.lines[0]
    is_full = line.box.width >= _FULL_WIDTH * paragraph.column.width and line.word_count > _LEAST_SENTENCE_WORDS
    return is_full and not line.is_bold and not _LEADER.search(line.text) and not CAPTION.match(line.text)


def _is_a_label(paragraph: PdfParagraph) -> bool:
    """Return whether a paragraph has too few words to be sure that it belongs to the text around it."""
    if paragraph.kind:
        return False
    words = len(_TEXT_WORD.findall(paragraph.text))
    is_a_rest = paragraph.text[0].islower() and words and ends_a_sentence(paragraph.lines[-1])
    return words < _LEAST_FLOWING_WORDS and not is_a_rest
