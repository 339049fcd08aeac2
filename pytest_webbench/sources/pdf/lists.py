"""Which markers are those of a list, and how its items nest."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from .lines import is_same_size
from .paragraphs import SAME_TYPE, PdfParagraph

_INDENT = 0.6  # of the type's size
_FURTHEST_SIBLING = 20  # paragraphs with a marker
_NUMBERED = re.compile(r"(\d{1,3})[.)]")


def number_of(paragraph: PdfParagraph) -> int | None:
    """Return the number of a paragraph's marker, if Markdown can write it as that of a list item."""
    number = _NUMBERED.fullmatch(paragraph.marker)
    return int(number[1]) if number else None


def with_siblings(marked: list[PdfParagraph]) -> set[PdfParagraph]:
    """Return the paragraphs whose sign or number is a list's: another near it has the same sign, or the next number."""
    siblings: set[PdfParagraph] = set()
    for index, paragraph in enumerate(marked):
        following = marked[index + 1 : index + 1 + _FURTHEST_SIBLING]
        if sibling := next((other for other in following if _is_next_item(paragraph, other)), None):
            siblings.update((paragraph, sibling))
    return siblings


def _is_next_item(paragraph: PdfParagraph, other: PdfParagraph) -> bool:
    if not is_same_size(paragraph.size, other.size, SAME_TYPE):
        return False
    if (number := number_of(paragraph)) is not None:
        return number_of(other) == number + 1
    return other.marker == paragraph.marker and len(other.marker) == 1


def nest_items(flow: list[PdfParagraph]) -> None:
    """Give each item the lists around it, by the indents of the markers. Indented text below an item may be a part of it."""
    for run, is_whole in _runs_of_items(flow):
        first = run[0]
        starts_outermost = _marker_indent(first) < min(map(_marker_indent, run)) + _INDENT * first.size
        open_lists: list[tuple[float, bool]] = []  # the indent of each, and whether it is numbered
        for item in run:
            indent = _marker_indent(item)
            while open_lists and indent < open_lists[-1][0] + _INDENT * item.size:
                open_lists.pop()
            open_lists.append((indent, number_of(item) is not None))
            item.lists = tuple(is_numbered for _, is_numbered in open_lists)
            is_in_first_column = item.column == first.column and item.lines[0].page == first.lines[0].page
            item.knows_depth = is_whole and starts_outermost and is_in_first_column
    for previous, paragraph in pairwise(flow):
        may_be_an_item = previous.kind == "item" or bool(previous.marker and previous.kind is None)
        paragraph.may_be_in_a_list = (may_be_an_item or previous.may_be_in_a_list) and _is_indented(paragraph)


def _runs_of_items(flow: list[PdfParagraph]) -> Iterator[tuple[list[PdfParagraph], bool]]:
    """Yield each run of items, and whether it is a whole list: text that belongs to no list stands above it."""
    above: PdfParagraph | None = None
    for is_item, group in groupby(flow, lambda paragraph: paragraph.kind == "item"):
        paragraphs = list(group)
        if is_item:
            yield paragraphs, above is None or above.kind == "heading" or not (above.marker or _is_indented(above))
        above = paragraphs[-1]


def _is_indented(paragraph: PdfParagraph) -> bool:
    return _indent(paragraph, paragraph.box.left, paragraph.box.right) > _INDENT * paragraph.size


def _marker_indent(item: PdfParagraph) -> float:
    """Return the indent of an item's marker. That of a number goes by its end, since numbers may be set flush right."""
    marker = item.bullet or item.lines[0].words[0].upright
    if number_of(item) is not None:
        return _indent(item, marker.right - item.size, marker.left + item.size)
    return _indent(item, marker.left, marker.right)


def _indent(paragraph: PdfParagraph, left: float, right: float) -> float:
    """Return how far from the start of a paragraph's column something with these edges is."""
    if paragraph.lines[0].is_right_to_left:
        return paragraph.column.right - right
    return left - paragraph.column.left
