"""A page's words as blocks in their order: tables, figures with their labels, and paragraphs."""

from collections import defaultdict
from dataclasses import dataclass, field

from .annotations import Annotations
from .columns import Figure, PageBlock, in_reading_order
from .drawing import Drawing, are_near
from .figures import figures_of
from .lines import PdfLine, lines_of, phrases_of
from .paragraphs import PdfParagraph, paragraphs_of, prose_words, settle_wraps
from .tables import RuledText, tables_of
from .words import PdfBox, Viewport, Word

_LEAST_PROSE_WORDS = 10  # a longer text in a figure is no label
_LABEL_REACH = 3  # sizes of its type
_INSIDE = 0.7  # of a paragraph's area


@dataclass
class PdfPage:
    """What a page shows, and the words that it hides."""

    number: int
    viewport: Viewport
    phrases: list[PdfLine]
    hidden: list[Word]
    drawing: Drawing
    annotations: Annotations
    is_recognised: bool  # its text was read from a scan
    is_garbage: bool
    blocks: list[PageBlock] = field(default_factory=list)
    labels: list[PdfParagraph] = field(default_factory=list)  # of its charts and diagrams


def lay_out(page: PdfPage, phrases: list[PdfLine]) -> None:
    """Give a page its blocks and labels, from the phrases of its text. Text in another direction has a flow of its own."""
    by_turns: dict[int, list[PdfLine]] = defaultdict(list)
    for phrase in phrases:
        by_turns[phrase.turns].append(phrase)
    directions = sorted(by_turns.values(), key=lambda phrases: -sum(len(phrase.text) for phrase in phrases))
    if not directions:
        return
    main_turns = directions[0][0].turns
    texts = [RuledText(_words(direction), page.drawing.turned(direction[0].turns)) for direction in directions]
    figures = figures_of(texts[0])
    for direction, text in zip(directions, texts, strict=True):
        turned = [figure.turned((direction[0].turns - main_turns) % 4) for figure in figures]
        _lay_out_direction(page, direction, text, turned, None if direction is directions[0] else object())


def _words(phrases: list[PdfLine]) -> list[Word]:
    return [word for phrase in phrases for word in phrase.words]


def _lay_out_direction(
    page: PdfPage, phrases: list[PdfLine], text: RuledText, figures: list[PdfBox], flow: object
) -> None:
    drawing = text.drawing
    tables = tables_of(text, figures)
    if in_tables := {id(word) for table in tables for cell in table.cells for word in cell.words}:
        phrases = phrases_of(word for word in _words(phrases) if id(word) not in in_tables)
    lines = lines_of(phrases)
    paragraphs: list[PdfParagraph] = []
    for paragraph in paragraphs_of(lines, drawing.dots, is_recognised=page.is_recognised):
        (page.labels if _is_a_label(paragraph, figures) else paragraphs).append(paragraph)
    blocks: list[PageBlock] = [*paragraphs, *tables]
    blocks += [Figure(box) for box in figures if not any(box.within(block.box).area for block in blocks)]
    is_right_to_left = 2 * sum(line.is_right_to_left for line in lines) > len(lines)
    page.blocks += in_reading_order(blocks, flow, is_right_to_left=is_right_to_left)
    _float_panels(paragraphs, [*drawing.frames, *drawing.fills, *figures])
    for paragraph in paragraphs:
        settle_wraps(paragraph)


def _is_a_label(paragraph: PdfParagraph, figures: list[PdfBox]) -> bool:
    """Return whether a paragraph is a few words in a figure, or a number next to one."""
    if any(_holds(box, paragraph) for box in figures):
        return prose_words(paragraph.text) < _LEAST_PROSE_WORDS
    is_near = any(are_near(box, paragraph.box, _LABEL_REACH * paragraph.size) for box in figures)
    return is_near and not any(map(str.isalpha, paragraph.text))


def _holds(box: PdfBox, paragraph: PdfParagraph) -> bool:
    return box.within(paragraph.box).area > _INSIDE * paragraph.box.area


def _float_panels(paragraphs: list[PdfParagraph], panels: list[PdfBox]) -> None:
    """Give the text of each box or shaded ground a flow of its own, as a sidebar has. A shaded title stays where it is."""
    total = sum(paragraph.word_count for paragraph in paragraphs)
    lowest = min((paragraph.box.height for paragraph in paragraphs), default=0)
    for panel in panels:
        if panel.height < lowest:
            continue
        inside = [paragraph for paragraph in paragraphs if _holds(panel, paragraph)]
        if _LEAST_PROSE_WORDS <= sum(paragraph.word_count for paragraph in inside) < total / 2:
            for paragraph in inside:
                paragraph.flow = panel, paragraph.flow
