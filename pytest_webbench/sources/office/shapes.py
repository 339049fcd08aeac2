"""The shapes of a slide or a sheet: text boxes, pictures, tables and groups of them."""

from ..records import (
    LINE_BREAK,
    PAGE_NUMBER,
    RUNNING_FOOTER,
    RUNNING_HEADER,
    GridCell,
    Run,
    SourceBlock,
)
from . import attachments, blocks
from .elements import Element, attribute, integer, is_true, joined_text, outermost

SHAPES = ("sp", "grpSp", "pic", "graphicFrame", "cxnSp")

_RUNNING_PLACEHOLDERS = {"sldNum": PAGE_NUMBER, "dt": RUNNING_FOOTER, "ftr": RUNNING_FOOTER, "hdr": RUNNING_HEADER}
_CAPITALS = ("all", "small")


def read_all(parent: Element) -> list[SourceBlock]:
    return [block for shape in outermost(parent, SHAPES) for block in read(shape)]


def read(shape: Element) -> list[SourceBlock]:
    """One shape as a floating block, or a group as one for each member; then its alt text."""
    properties = shape.find("*/cNvPr")
    name = attribute(properties, "name")[: blocks.LONGEST_NAME] or "shape"
    if shape.tag == "grpSp":
        content = read_all(shape)
    elif (table := shape.find("graphic/graphicData/tbl")) is not None:
        content = _table(table, name)
    else:
        content = blocks.floating(_paragraphs(shape, name))
    region = _RUNNING_PLACEHOLDERS.get(attribute(placeholder(shape), "type"))
    if region or is_true(attribute(properties, "hidden")):
        content = blocks.optional(content, region)
    if shape.tag == "pic":
        content += blocks.optional_text(attribute(properties, "name"), name)
    return content + attachments.alt_text(properties, name)


def placeholder(shape: Element) -> Element | None:
    return shape.find("*/nvPr/ph")


def _paragraphs(owner: Element, place: str) -> list[SourceBlock]:
    paragraphs = []
    for paragraph in owner.iterfind("txBody/p"):
        elements = outermost(paragraph, ("r", "br", "fld", "oMath"))
        paragraphs += blocks.paragraph([run for element in elements for run in _run(element)], place)
    return paragraphs


def _run(run: Element) -> list[Run]:
    if run.tag == "br":
        return [Run(LINE_BREAK)]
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
                cells.append(GridCell(content, _span(cell, "rowSpan"), _span(cell, "gridSpan")))
        rows.append(cells)
    return blocks.floating(blocks.table(rows)) + blocks.optional(covered)


def _span(cell: Element, name: str) -> int:
    return max(1, integer(cell.get(name), 1))
