"""The order in which a page's blocks are read, and which of them have a sure place in it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from .lines import is_same_size
from .paragraphs import PdfParagraph, ends_a_sentence
from .tables import PdfTable
from .words import PdfBox, box_around

_TOUCH = 2  # points; boxes that overlap by no more are apart
_SAME_WIDTH = 0.7  # columns of one text have widths within this share
_SAME_TYPE = 0.9
_WIDEST_ROW_GAP = 3  # sizes of the type; a gap this wide across all columns may part rows that are read in turn
_PROSE_WORDS = 8


@dataclass(eq=False)
class Figure:
    """A chart or a picture, which takes up room among the text."""

    box: PdfBox


PageBlock = PdfParagraph | PdfTable | Figure


def in_reading_order(blocks: Sequence[PageBlock], flow: object, *, is_right_to_left: bool) -> list[PageBlock]:
    """Return a page's blocks in order, and give each paragraph its column and its flow. `flow` is that of the main text."""
    if not blocks:
        return []
    return list(_Reader(is_right_to_left).read(blocks, flow, box_around(block.box for block in blocks)))


class _Reader:
    """Cuts a page along its white space: into columns where it can, and else into bands from top to bottom."""

    def __init__(self, is_right_to_left: bool) -> None:
        self._is_right_to_left = is_right_to_left

    def read(self, blocks: Sequence[PageBlock], flow: object, column: PdfBox) -> Iterator[PageBlock]:
        if len(blocks) == 1:
            if isinstance(blocks[0], PdfParagraph):
                blocks[0].flow, blocks[0].column = flow, column
            yield blocks[0]
        elif len(columns := _columns(blocks)) > 1:
            yield from self._read_columns(columns, flow)
        elif len(bands := _bands(blocks)) > 1:
            for section in _sections(bands):
                yield from self.read(section, flow, column)
        else:
            yield from self._read_overlapping(blocks, flow, column)

    def _read_columns(self, columns: list[list[PageBlock]], flow: object) -> Iterator[PageBlock]:
        """Read columns in the script's direction. The fullest keeps the flow, and so do those that are like it."""
        main = max(columns, key=_word_count)
        are_rows = _has_wide_row_gap([block for column in columns for block in column])
        if are_rows or any(
            _paragraphs(column) and not _are_alike(column, main) for column in columns if column is not main
        ):
            for paragraph in _paragraphs([block for column in columns for block in column]):
                paragraph.may_be_a_cell = True
        for column in reversed(columns) if self._is_right_to_left else columns:
            is_in_turn = column is main or (not are_rows and _are_alike(column, main))
            yield from self.read(column, flow if is_in_turn else object(), box_around(block.box for block in column))

    def _read_overlapping(self, blocks: Sequence[PageBlock], flow: object, column: PdfBox) -> Iterator[PageBlock]:
        """Read blocks that no white space parts. The prose may have an order without what stands amid it."""
        prose = [block for block in blocks if isinstance(block, PdfParagraph) and _is_prose(block)]
        if len(prose) == len(blocks):
            prose = []
        if prose:
            yield from self.read(prose, flow, column)
        in_order = set(map(id, prose))
        others = (block for block in blocks if id(block) not in in_order)
        for block in sorted(others, key=lambda block: (block.box.top, block.box.left)):
            yield from self.read([block], object(), block.box)


def _groups(blocks: Sequence[PageBlock], edges: Callable[[PdfBox], tuple[float, float]]) -> list[list[PageBlock]]:
    """Return the groups of blocks that white space parts along one axis."""
    groups: list[list[PageBlock]] = []
    end = 0.0
    for block in sorted(blocks, key=lambda block: edges(block.box)):
        start, stop = edges(block.box)
        if not groups or start > end - _TOUCH:
            groups.append([])
            end = stop
        groups[-1].append(block)
        end = max(end, stop)
    return groups


def _columns(blocks: Sequence[PageBlock]) -> list[list[PageBlock]]:
    return _groups(blocks, lambda box: (box.left, box.right))


def _bands(blocks: Sequence[PageBlock]) -> list[list[PageBlock]]:
    return _groups(blocks, lambda box: (box.top + _TOUCH, box.bottom))


def _sections(bands: list[list[PageBlock]]) -> Iterator[list[PageBlock]]:
    """Join the bands through which one gutter runs, since the paragraphs of two columns may end level by chance."""
    start = 0
    while start < len(bands):
        stop = _end_of_columns(bands, start)
        yield [block for band in bands[start:stop] for block in band]
        start = stop


def _end_of_columns(bands: list[list[PageBlock]], start: int) -> int:
    """Return the index after the last band that shares a gutter with the first. A lone line goes with what follows it."""
    outlines: list[PageBlock] = list(bands[start])
    stop = start + 1
    if len(_columns(outlines)) == 1:
        return stop
    for index in range(start + 1, len(bands)):
        columns = _columns(outlines + bands[index])
        if len(columns) == 1:
            return stop
        outlines = [Figure(box_around(block.box for block in column)) for column in columns]
        if len(bands[index]) > 1 or not _is_a_lone_line(bands[index][0]):
            stop = index + 1
    return len(bands)


def _is_a_lone_line(block: PageBlock) -> bool:
    return isinstance(block, PdfParagraph) and len(block.lines) == 1 and not ends_a_sentence(block.lines[0])


def _paragraphs(blocks: Sequence[PageBlock]) -> list[PdfParagraph]:
    return [block for block in blocks if isinstance(block, PdfParagraph)]


def _word_count(blocks: Sequence[PageBlock]) -> int:
    return sum(paragraph.word_count for paragraph in _paragraphs(blocks))


def _is_prose(paragraph: PdfParagraph) -> bool:
    return len(paragraph.lines) > 1 and paragraph.word_count >= _PROSE_WORDS


def _usual_size(paragraphs: list[PdfParagraph]) -> float:
    sizes: Counter[float] = Counter()
    for paragraph in paragraphs:
        sizes[paragraph.size] += paragraph.word_count
    return max(sizes, key=sizes.__getitem__, default=0)


def _are_alike(column: list[PageBlock], other: list[PageBlock]) -> bool:
    """Return whether two columns have prose of one width and size, as those of one text do."""
    first, second = (list(filter(_is_prose, _paragraphs(blocks))) for blocks in (column, other))
    if not first or not second or not is_same_size(_usual_size(first), _usual_size(second), _SAME_TYPE):
        return False
    width, other_width = (max(paragraph.box.width for paragraph in prose) for prose in (first, second))
    return is_same_size(width, other_width, _SAME_WIDTH)


def _has_wide_row_gap(blocks: list[PageBlock]) -> bool:
    """Return whether a wide gap runs between two rows that both have several columns, as in a grid of cards."""
    widest = _WIDEST_ROW_GAP * _usual_size(_paragraphs(blocks))
    for upper, lower in pairwise(_bands(blocks)):
        gap = min(block.box.top for block in lower) - max(block.box.bottom for block in upper)
        if gap > widest and len(_columns(upper)) > 1 and len(_columns(lower)) > 1:
            return True
    return False
