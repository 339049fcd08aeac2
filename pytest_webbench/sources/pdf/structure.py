"""What each paragraph of a document surely is: a heading, a list item or prose, in the main text or beside it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from .columns import PageBlock
from .fonts import Font
from .layout import PdfPage
from .lines import BULLETS, CAPTION, PdfLine, is_same_size
from .paragraphs import MOST_ROOM, PdfParagraph, ends_a_sentence, goes_on, room_after
from .tables import PdfTable

# Times the size of the body's type:
_SMALL_SIZE = 0.92
_LARGE_SIZE = 1.12
_PLAIN_HEADING_SIZE = 1.25  # for a heading that is not bold
_TITLE_SIZE = 1.45

_SAME_TYPE = 0.95
_MOST_HEADING_LINES = 3
_MOST_HEADING_WORDS = 20
_BLOCKS_BELOW_A_TITLE = 4  # within so many, its text starts
_LEAST_SENTENCE_WORDS = 4
_LEAST_FLOWING_WORDS = 4  # a shorter line may be a label, which has no place in the text
_INDENT = 0.6  # of the type's size
_FULL_WIDTH = 0.8  # of a column
_NUMBERED = re.compile(r"(\d{1,3})[.)]")
_LEADER = re.compile(r"(?:\. ?){5}|_{4}")  # of a table of contents or a form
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
    for page in pages:
        for paragraph in paragraphs_in(page.blocks):
            flows[paragraph.flow].append(paragraph)
    for flow in flows.values():
        _settle_breaks(flow)
        _nest_items([paragraph for paragraph in flow if paragraph.lines])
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
        siblings = _with_siblings(marked)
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
            if not is_same_size(heading.size, size, _SAME_TYPE):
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
            return scale >= _SAME_TYPE and (paragraph.is_set_off or scale >= _LARGE_SIZE)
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
        return scale >= _TITLE_SIZE and following.size < _SAME_TYPE * heading.size and any(is_text)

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
    words = len(re.findall(r"[^\W\d_]{3,}|[^\W\da-zA-Z_\u00c0-\u052f\U0001d400-\U0001d7ff]", paragraph.text))
    is_a_rest = paragraph.text[0].islower() and words and ends_a_sentence(paragraph.lines[-1])
    return words < _LEAST_FLOWING_WORDS and not is_a_rest


def number_of(paragraph: PdfParagraph) -> int | None:
    """Return the number of a paragraph's marker, if Markdown can write it as that of a list item."""
    number = _NUMBERED.fullmatch(paragraph.marker)
    return int(number[1]) if number else None


def _with_siblings(marked: list[PdfParagraph]) -> set[PdfParagraph]:
    """Return the paragraphs whose dash or number is a list's: another near it has the same dash, or the next number."""
    siblings: set[PdfParagraph] = set()
    for index, paragraph in enumerate(marked):
        number = number_of(paragraph)
        for other in marked[index + 1 : index + 1 + _MOST_HEADING_WORDS]:
            is_next = (
                other.marker == paragraph.marker and len(other.marker) == 1
                if number is None
                else number_of(other) == number + 1
            )
            if is_next and is_same_size(paragraph.size, other.size, _SAME_TYPE):
                siblings.update((paragraph, other))
                break
    return siblings


def _settle_breaks(flow: list[PdfParagraph]) -> None:
    """Mark the sure breaks between the paragraphs of a flow, and move the lines of one that goes on to its start."""
    previous = flow[0]
    column = previous.column
    for paragraph in flow[1:]:
        last, first = previous.lines[-1], paragraph.lines[0]
        is_below = first.page == last.page and first.baseline > last.baseline and paragraph.column == column
        room = room_after(last, first, column)
        is_full = room <= (MOST_ROOM if goes_on(last, first) else 0)
        column = paragraph.column
        if not is_below and is_full and _continues(previous, paragraph):
            first.is_gap_sure = first.page == last.page and goes_on(last, first)
            previous.lines += paragraph.lines
            previous.kind = previous.kind or paragraph.kind
            paragraph.lines = []
            continue
        if "heading" in (previous.kind, paragraph.kind):
            first.is_gap_sure = (
                bool(previous.kind and paragraph.kind) and not is_same_size(last.size, first.size, _SAME_TYPE)
            ) or bool(previous.kind != paragraph.kind and previous.kind and paragraph.kind)
        elif paragraph.kind == "item":
            first.is_gap_sure = True
        elif paragraph.kind and previous.kind and not first.text[0].islower():
            is_set_off = paragraph.is_set_off if is_below else not is_full
            first.is_gap_sure = is_set_off and (ends_a_sentence(last) or previous.kind == "item")
        previous = paragraph


def _continues(previous: PdfParagraph, paragraph: PdfParagraph) -> bool:
    """Return whether the first paragraph of a column is the rest of a sentence that fills the last line of the one before."""
    last, first = previous.lines[-1], paragraph.lines[0]
    if "heading" in (previous.kind, paragraph.kind) or paragraph.kind == "item" or paragraph.marker:
        return False
    if (
        ends_a_sentence(last)
        or last.word_count < _LEAST_SENTENCE_WORDS
        or not is_same_size(last.size, first.size, _SAME_TYPE)
    ):
        return False
    return goes_on(last, first) or (previous.is_wrapped and previous.kind == paragraph.kind == "prose")


def _nest_items(flow: list[PdfParagraph]) -> None:
    """Give each item the lists around it, by the indents of the markers. Text indented below an item may be a part of it."""
    for run, is_whole in _runs_of_items(flow):
        open_lists: list[tuple[float, bool]] = []  # the indent of each, and whether it is numbered
        for item in run:
            indent = _text_indent(item)
            while open_lists and indent < open_lists[-1][0] + _INDENT * item.size:
                open_lists.pop()
            open_lists.append((indent, number_of(item) is not None))
            item.lists = tuple(is_numbered for _, is_numbered in open_lists)
        is_outermost_first = _text_indent(run[0]) < min(map(_text_indent, run)) + _INDENT * run[0].size
        for item in run:
            item.knows_depth = (
                is_whole
                and is_outermost_first
                and item.column == run[0].column
                and item.lines[0].page == run[0].lines[0].page
            )
    for previous, paragraph in pairwise(flow):
        is_in_a_list = (
            previous.kind == "item" or previous.may_be_in_a_list or bool(previous.marker and previous.kind is None)
        )
        paragraph.may_be_in_a_list = is_in_a_list and _is_indented(paragraph)


def _runs_of_items(flow: list[PdfParagraph]) -> Iterator[tuple[list[PdfParagraph], bool]]:
    """Yield each run of items, and whether it is a whole list: text that belongs to no list stands above it."""
    above: PdfParagraph | None = None
    for is_item, group in groupby(flow, lambda paragraph: paragraph.kind == "item"):
        paragraphs = list(group)
        if is_item:
            is_after_text = above is None or above.kind == "heading" or not (above.marker or _is_indented(above))
            yield paragraphs, is_after_text
        above = paragraphs[-1]


def _is_indented(paragraph: PdfParagraph) -> bool:
    return _indent(paragraph, paragraph.box.left, paragraph.box.right) > _INDENT * paragraph.size


def _text_indent(item: PdfParagraph) -> float:
    """Return the indent of an item's marker: of its end for a number, since those may be set flush right."""
    line = item.lines[0]
    marker = item.bullet or line.words[0].upright
    if number_of(item) is not None:
        return _indent(item, marker.right - item.size, marker.left + item.size)
    return _indent(item, marker.left, marker.right)


def _indent(paragraph: PdfParagraph, left: float, right: float) -> float:
    """Return how far from the start of a paragraph's column something with these edges is."""
    if paragraph.lines[0].is_right_to_left:
        return paragraph.column.right - right
    return left - paragraph.column.left
