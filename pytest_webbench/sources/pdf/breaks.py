"""Where the paragraphs of a flow surely end, and which of them go on in the next column or on the next page."""

from .lines import is_same_size
from .paragraphs import MOST_ROOM, SAME_TYPE, PdfParagraph, ends_a_sentence, goes_on, room_after

_FULL_LINE_WORDS = 4


def settle_breaks(flow: list[PdfParagraph]) -> None:
    """Mark the sure breaks of a flow. The lines of a paragraph that continues another are moved to that one."""
    previous, column = flow[0], flow[0].column
    for paragraph in flow[1:]:
        last, first = previous.lines[-1], paragraph.lines[0]
        is_below = first.page == last.page and first.baseline > last.baseline and paragraph.column == column
        is_full = room_after(last, first, column) <= (MOST_ROOM if goes_on(last, first) else 0)
        column = paragraph.column
        if not is_below and is_full and _continues(previous, paragraph):
            first.is_gap_sure = first.page == last.page and goes_on(last, first)  # many parsers write page by page
            previous.lines += paragraph.lines
            previous.kind = previous.kind or paragraph.kind
            paragraph.lines = []
        else:
            first.is_gap_sure = _surely_starts(
                previous, paragraph, is_set_off=paragraph.is_set_off if is_below else not is_full
            )
            previous = paragraph


def _continues(previous: PdfParagraph, paragraph: PdfParagraph) -> bool:
    """Return whether the first paragraph of a column is the rest of a sentence that the column before leaves open."""
    last, first = previous.lines[-1], paragraph.lines[0]
    if "heading" in (previous.kind, paragraph.kind) or paragraph.kind == "item" or paragraph.marker:
        return False
    if ends_a_sentence(last) or last.word_count < _FULL_LINE_WORDS:
        return False
    is_more_prose = previous.is_wrapped and previous.kind == paragraph.kind == "prose"
    return is_same_size(last.size, first.size, SAME_TYPE) and (goes_on(last, first) or is_more_prose)


def _surely_starts(previous: PdfParagraph, paragraph: PdfParagraph, *, is_set_off: bool) -> bool:
    """Return whether a paragraph is surely no part of the one before."""
    if paragraph.kind == "item":
        return True
    if not previous.kind or not paragraph.kind:
        return False
    if "heading" in (previous.kind, paragraph.kind):
        return previous.kind != paragraph.kind or not is_same_size(previous.size, paragraph.size, SAME_TYPE)
    is_finished = ends_a_sentence(previous.lines[-1]) or previous.kind == "item"
    return is_set_off and is_finished and not paragraph.text[0].islower()
