"""The HTML that the readers write. A parameter named `content` is HTML; one named `text` is not."""

import html
import re
from dataclasses import dataclass
from typing import TypeVar

from ...errors import LimitError, WebbenchError
from ...inputs import limits

T = TypeVar("T")

BREAK = "<br>"
PICTURES = "<div data-pictures></div>"  # a parser may read text from them
LONGEST_NAME = 60  # of a shape or sheet in a place; a longer one is cut, since each paragraph repeats it

_DOUBT_START, _DOUBT_END = '<span class="doubtful">', "</span>"
_CONTROLS = re.compile(r"[\x00-\x1f]")
_SYMBOLS = re.compile("[\uf000-\uf0ff]+")  # where Office keeps the characters of symbol fonts
_SYMBOL_FONTS = ("symbol", "wingdings", "wingdings 2", "wingdings 3", "webdings")


@dataclass(slots=True)
class Cell:
    content: str = ""
    place: str = ""
    rowspan: int = 1
    colspan: int = 1


def escaped(text: str) -> str:
    """Text as HTML on one line."""
    content = html.escape(_CONTROLS.sub(" ", text), quote=False)
    return _SYMBOLS.sub(lambda symbols: _DOUBT_START + symbols[0] + _DOUBT_END, content)


def doubtful(content: str) -> str:
    """Text that a parser may rightly write otherwise."""
    if not content:
        return ""
    content = content.replace(_DOUBT_START, "").replace(_DOUBT_END, "")
    return _DOUBT_START + content + _DOUBT_END


def with_writings(content: str, texts: list[str]) -> str:
    """A value, with the other ways in which it may rightly be written."""
    if not texts:
        return content
    listing = "\t".join(" ".join(_CONTROLS.sub(" ", text).split()) for text in texts)
    return f'<span data-writings="{html.escape(listing)}">{content}</span>'


def stale(content: str) -> str:
    """A formula's stored result, or its text, which a parser may rightly replace by any result."""
    if not content:
        return ""
    return f"<span data-stale>{doubtful(content)}</span>"


def is_symbol_font(name: str) -> bool:
    return name.lower() in _SYMBOL_FONTS


def paragraph(content: str, place: str) -> str:
    if not content.strip():
        return ""
    content = content.replace(_DOUBT_END + _DOUBT_START, "")
    return f"<p{_place_attribute(place)}>{content}</p>"


def aside(content: str) -> str:
    """Blocks that a parser may rightly keep or drop."""
    if not content:
        return ""
    return f"<aside>{content}</aside>"


def note(text: str, place: str) -> str:
    """An aside of one paragraph."""
    return aside(paragraph(escaped(text), place))


def floating(content: str) -> str:
    """Blocks whose place in the reading order is the parser's choice."""
    if not content:
        return ""
    return f"<div data-floats>{content}</div>"


def section(content: str, page: int) -> str:
    return f'<section data-page="{page}">{content}</section>'


def selected(pages: list[T], page: int | None, noun: str) -> list[tuple[int, T]]:
    """The slides or sheets that get a section, each after its number."""
    if page is None:
        return list(enumerate(pages, 1))
    if not 1 <= page <= len(pages):
        raise WebbenchError(f"it has no {noun} {page}, only {len(pages)}")
    return [(page, pages[page - 1])]


def check_table_size(positions: int) -> None:
    if positions > limits.TABLE_POSITIONS:
        raise LimitError(f"its tables have more than {limits.TABLE_POSITIONS:,} positions")


def table(rows: list[list[Cell]]) -> str:
    """As in HTML, a row does not list the positions that another cell spans."""
    if not any(rows):
        return ""
    check_table_size(len(rows) * _width(rows))
    pieces = ["<table>"]
    for row in rows:
        pieces.append("<tr>")
        pieces.extend(map(_cell, row))
        pieces.append("</tr>")
    pieces.append("</table>")
    return "".join(pieces)


def _width(rows: list[list[Cell]]) -> int:
    widest = width = 0
    freed_after = [0] * len(rows)  # for each row, the columns of the cells that end in it
    for index, row in enumerate(rows):
        for cell in row:
            width += cell.colspan
            last_row = min(index + cell.rowspan, len(rows)) - 1
            freed_after[last_row] += cell.colspan
        widest = max(widest, width)
        width -= freed_after[index]
    return widest


def _cell(cell: Cell) -> str:
    if max(cell.rowspan, cell.colspan) > limits.TABLE_SPAN:
        raise LimitError(f"it has a cell that spans more than {limits.TABLE_SPAN:,} rows or columns")
    attributes = _place_attribute(cell.place)
    if cell.rowspan > 1:
        attributes += f' rowspan="{cell.rowspan}"'
    if cell.colspan > 1:
        attributes += f' colspan="{cell.colspan}"'
    return f"<td{attributes}>{cell.content}</td>"


def _place_attribute(place: str) -> str:
    if not place:
        return ""
    return f' data-place="{html.escape(place)}"'
