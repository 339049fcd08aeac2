"""The shapes of a slide or a sheet: text boxes, pictures, tables and groups of them."""

from . import attachments, markup
from .elements import Element, attribute, integer, is_true, joined_text, outermost

SHAPES = ("sp", "grpSp", "pic", "graphicFrame", "cxnSp")

_RUNNING_PLACEHOLDERS = ("sldNum", "dt", "ftr", "hdr")
_CAPITALS = ("all", "small")


def read_all(parent: Element) -> str:
    return "".join(map(read, outermost(parent, SHAPES)))


def read(shape: Element) -> str:
    """One shape as a floating block, or a group as one for each member; then its alt text."""
    properties = shape.find("*/cNvPr")
    name = attribute(properties, "name")[: markup.LONGEST_NAME] or "shape"
    if shape.tag == "grpSp":
        content = read_all(shape)
    elif (table := shape.find("graphic/graphicData/tbl")) is not None:
        content = _table(table, name)
    else:
        content = markup.floating(_paragraphs(shape, name))
    is_running = attribute(placeholder(shape), "type") in _RUNNING_PLACEHOLDERS
    if is_running or is_true(attribute(properties, "hidden")):
        content = markup.aside(content)
    if shape.tag == "pic":
        content += markup.note(attribute(properties, "name"), name)
    return content + attachments.alt_text(properties, name)


def placeholder(shape: Element) -> Element | None:
    return shape.find("*/nvPr/ph")


def _paragraphs(owner: Element, place: str) -> str:
    paragraphs = []
    for paragraph in owner.iterfind("txBody/p"):
        content = "".join(map(_run, outermost(paragraph, ("r", "br", "fld", "oMath"))))
        paragraphs.append(markup.paragraph(content, place))
    return "".join(paragraphs)


def _run(run: Element) -> str:
    if run.tag == "br":
        return markup.BREAK
    lines = joined_text(run).split("\n")
    content = markup.BREAK.join(map(markup.escaped, lines))
    is_in_capitals = attribute(run.find("rPr"), "cap") in _CAPITALS
    is_symbols = markup.is_symbol_font(attribute(run.find("rPr/latin"), "typeface"))
    if run.tag in ("fld", "oMath") or is_in_capitals or is_symbols:
        return markup.doubtful(content)
    return content


def _table(table: Element, name: str) -> str:
    rows = []
    covered = []  # a cell under a merged one may keep text, which is not shown
    for row_number, row in enumerate(table.iterfind("tr"), 1):
        cells = []
        for column_number, cell in enumerate(row.iterfind("tc"), 1):
            place = f"{name}, row {row_number}, column {column_number}"
            content = _paragraphs(cell, place)
            if is_true(cell.get("hMerge")) or is_true(cell.get("vMerge")):
                covered.append(content)
            else:
                cells.append(markup.Cell(content, place, _span(cell, "rowSpan"), _span(cell, "gridSpan")))
        rows.append(cells)
    return markup.floating(markup.table(rows)) + markup.aside("".join(covered))


def _span(cell: Element, name: str) -> int:
    return max(1, integer(cell.get(name), 1))
