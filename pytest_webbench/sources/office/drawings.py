"""What all three formats may draw: text boxes, pictures, tables, charts, SmartArt and comments."""

from ..records import (
    COMMENTS,
    LINE_BREAK,
    PAGE_NUMBER,
    RUNNING_FOOTER,
    RUNNING_HEADER,
    ParagraphKind,
    SourceBlock,
    SourceCell,
    TextRun,
)
from . import blocks, xlsx_values
from .package import Element, Package, PackagePart, attribute, integer, is_true, joined_text, outermost

SHAPES = ("sp", "grpSp", "pic", "graphicFrame", "cxnSp")

_RUNNING_PLACEHOLDERS = {"sldNum": PAGE_NUMBER, "dt": RUNNING_FOOTER, "ftr": RUNNING_FOOTER, "hdr": RUNNING_HEADER}
_CAPITALS = ("all", "small")


_PLACES = {  # by the kind of relationship
    "chart": "chart",
    "chartEx": "chart",
    "diagramData": "SmartArt",
    "comments": "comment",
    "threadedComment": "comment",
}
_VALUES = ("v", "pt")  # of a chart
_TEXTS = ("p", "text", "author", *_VALUES)
_ALT_TEXTS = ("title", "descr", "alt")


def read_shapes(parent: Element) -> list[SourceBlock]:
    return [block for shape in outermost(parent, SHAPES) for block in read_shape(shape)]


def read_shape(shape: Element) -> list[SourceBlock]:
    """Return one shape as a floating block, or a group as one for each member; then its alt text."""
    properties = shape.find("*/cNvPr")
    name = attribute(properties, "name")[: blocks.LONGEST_NAME] or "shape"
    if shape.tag == "grpSp":
        content = read_shapes(shape)
    elif (table := shape.find("graphic/graphicData/tbl")) is not None:
        content = _table(table, name)
    else:
        content = blocks.floating(_paragraphs(shape, name, "heading" if _is_a_heading(shape) else None))
    region = _RUNNING_PLACEHOLDERS.get(attribute(placeholder(shape), "type"))
    if region or is_true(attribute(properties, "hidden")):
        content = blocks.optional(content, region)
    if shape.tag == "pic":
        content += blocks.optional_text(attribute(properties, "name"), name)
    return content + alt_text(properties, name)


def placeholder(shape: Element) -> Element | None:
    return shape.find("*/nvPr/ph")


def _is_a_heading(shape: Element) -> bool:
    """Return whether a shape is a slide's title of one line. Parsers rightly differ on others, and on a title slide's."""
    is_one_line = len(shape.findall("txBody/p")) == 1 and shape.find("txBody/p/br") is None
    return is_one_line and attribute(placeholder(shape), "type") == "title"


def _paragraphs(owner: Element, place: str, kind: ParagraphKind | None = None) -> list[SourceBlock]:
    paragraphs = []
    for paragraph in owner.iterfind("txBody/p"):
        elements = outermost(paragraph, ("r", "br", "fld", "oMath"))
        paragraphs += blocks.paragraph([run for element in elements for run in _run(element)], place, kind)
    return paragraphs


def _run(run: Element) -> list[TextRun]:
    if run.tag == "br":
        return [TextRun(LINE_BREAK)]
    lines = joined_text(run).split("\n")
    content = blocks.runs_of_lines(lines)
    is_in_capitals = attribute(run.find("rPr"), "cap") in _CAPITALS
    is_symbols = blocks.is_symbol_font(attribute(run.find("rPr/latin"), "typeface"))
    if run.tag in ("fld", "oMath") or is_in_capitals or is_symbols:
        return blocks.doubtful(content)
    return content


def _table(table: Element, name: str) -> list[SourceBlock]:
    rows = []
    covered = []  # a cell under a merged one may keep text, which is not shown
    for row_number, row in enumerate(table.iterfind("tr"), 1):
        cells = []
        for column_number, cell in enumerate(row.iterfind("tc"), 1):
            place = f"{name}, row {row_number}, column {column_number}"
            content = _paragraphs(cell, place)
            if is_true(cell.get("hMerge")) or is_true(cell.get("vMerge")):
                covered += content
            else:
                cells.append(SourceCell(content, _span(cell, "rowSpan"), _span(cell, "gridSpan")))
        rows.append(cells)
    return blocks.floating(blocks.table(rows)) + blocks.optional(covered)


def _span(cell: Element, name: str) -> int:
    return max(1, integer(cell.get(name), 1))


# Alt texts, charts, SmartArt and comments. All of their text is optional.


def read_attachments(package: Package, owner: PackagePart) -> list[SourceBlock]:
    """Return the text of the charts, SmartArt and comments of a part."""
    content = []
    for kind, place in _PLACES.items():
        for part in package.related(owner, kind):
            content += blocks.optional(_text_elements(part.root, place), COMMENTS if place == "comment" else None)
    return content


def alt_text(properties: Element | None, place: str) -> list[SourceBlock]:
    return [block for name in _ALT_TEXTS for block in blocks.optional_text(attribute(properties, name), place)]


def _text_elements(parent: Element, place: str) -> list[SourceBlock]:
    """Return a paragraph for each text and each value below an element."""
    paragraphs = []
    for element in outermost(parent, _TEXTS):
        if element.tag in _VALUES and len(element):
            paragraphs += _text_elements(element, place)
        else:
            paragraphs += blocks.paragraph(_runs_of_element(element), place)
    return paragraphs


def _runs_of_element(element: Element) -> list[TextRun]:
    if not len(element):
        text = element.text or ""
        if element.tag in _VALUES and (number := xlsx_values.parse(text)) is not None:
            return [TextRun(xlsx_values.shortest(number), is_doubtful=True)]
        return blocks.runs_of(text)
    pieces = []
    for piece in outermost(element, ("t", "br", "tab")):
        if piece.tag == "t":
            pieces.append(piece.text or "")
        else:
            pieces.append(" ")
    return blocks.runs_of("".join(pieces))
