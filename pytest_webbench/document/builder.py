"""Building the tree from tags and text. Both readers use it, so two spellings of a thing give the same blocks."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from ..errors import LimitError
from ..inputs import limits
from . import formulas, placeholders, tags
from .inline import InlineBuilder
from .model import (
    BREAK,
    Block,
    BlockKind,
    Cell,
    Container,
    ContainerKind,
    Item,
    Node,
    Piece,
    Span,
    Table,
    Text,
    texts_of,
)
from .tags import NO_ATTRIBUTES, Attributes

_SPAN = re.compile(r"\s*\+?0*(\d{1,20})")
# Tags of our own, for what a reader has recognised.
ALERT, FOOTNOTE, FOOTNOTE_MARK, LAYOUT_TABLE = "wb-alert", "wb-footnote", "wb-footnote-mark", "wb-layout-table"

_CONTAINERS: dict[str, ContainerKind] = {
    "details": "details",
    "dt": "term",
    "dd": "definition",
    FOOTNOTE: "footnote",
    ALERT: "alert",
}
_BLOCKS = tags.BLOCK_TAGS | tags.PAGE_TAGS | {ALERT, FOOTNOTE, LAYOUT_TABLE}
_PLAIN_BLOCKS = frozenset(("div", "p"))  # the commonest of those that only end a line
_TABLE_PARTS = ("td", "th", "tr", "thead", "tbody", "tfoot", "caption")
_EMBEDS = ("iframe", "video", "audio", "embed")
_NUMBER = re.compile(r"\s*-?\d{1,9}\s*")


class Builder:
    """Builds a document's tree from calls of `open`, `text` and `close`.

    For Markdown, `set_aside` has the formulas that placeholders in the text stand for. For HTML it is None, and the
    text is searched for formulas.
    """

    def __init__(self, set_aside: Sequence[str] | None = None, *, is_page: bool = False) -> None:
        self._set_aside = set_aside
        self._is_page = is_page  # then its asterisks are text, and no Markdown that a parser has left
        self._root: list[Node] = []
        self._inline = InlineBuilder()
        self._closers: list[Callable[[], object]] = []
        self._depths: list[int] = []  # for each open element, how many closers there were before it
        # What holds until an element ends:
        self._siblings = self._root
        self._level = self._quote = 0
        self._in_code = self._in_cell = self._keeps_line_ends = False
        self._language: str | None = None  # set inside <pre>
        self._lists: tuple[bool, ...] = ()
        self._list: _ListNumbering | None = None
        self._item: Item | None = None
        self._table: _TableBuilder | None = None

    def finish(self) -> list[Node]:
        """End the last block, and return the tree."""
        self._end_block()
        return self._root

    def text(self, text: str, origin: Any = None) -> None:
        """Add text to the open block. `origin` is where the parser found it."""
        if self._keeps_line_ends and self._language is None:
            text = text.replace("\n", BREAK)
        if self._set_aside and placeholders.FORMULA_START in text:
            self._text_with_formulas(text, origin)
        elif self._set_aside is None and not self._in_code and ("$" in text or "\\" in text):
            self._inline.add_with_formulas(text, origin)
        else:
            self._inline.add(text, origin, verbatim=self._language is not None)

    def _text_with_formulas(self, text: str, origin: Any) -> None:
        if self._in_code:
            self._inline.add(self._with_formulas_restored(text), origin, verbatim=self._language is not None)
            return
        for index, part in enumerate(placeholders.SET_ASIDE.split(text)):
            if index % 2:
                self._inline.add_formula(*formulas.split(self._formula_source(part)), origin)
            else:
                self._inline.add(part, origin)
            if part:
                origin = None

    def _formula_source(self, number: str) -> str:
        assert self._set_aside
        return self._set_aside[int(number)]

    def _with_formulas_restored(self, text: str) -> str:
        """Return an address, an alt text or code with its placeholders undone, since nothing in it is a formula."""
        if self._set_aside:
            text = placeholders.SET_ASIDE.sub(lambda mark: self._formula_source(mark[1]), text)
        return placeholders.restore_characters(text)

    def formula(self, tex: str, origin: Any, *, is_displayed: bool) -> None:
        opener = "$$" if is_displayed else "$"
        self._inline.add_formula(opener, self._with_formulas_restored(tex), origin)

    def leaf(self, tag: str, text: str, origin: Any) -> bool:
        """Add a paragraph or a cell that is one plain text with no attribute, faster than `open` would.

        Return False, and add nothing, if it must be opened after all.
        """
        if self._in_code or self._keeps_line_ends or self._inline.is_styled or not _is_plain(text):
            return False
        if tag == "p" and self._inline.is_empty and not self._level:
            if text := text.strip():
                self._add_block(Text(text, (), ((0, origin),)), "paragraph")
            return True
        if tag in ("td", "th") and self._table:
            cell = self._table.add_cell(tag, NO_ATTRIBUTES)
            cell.text, cell.pieces = text.strip(), ((0, origin),)
            return True
        return False

    def open(self, tag: str, attributes: Attributes, origin: Any = None) -> None:
        """Open an element. Each must be closed again, also one such as <br> that has no content."""
        self._depths.append(len(self._closers))
        if len(self._depths) > limits.NESTING:
            raise nesting_error()
        if tag in _BLOCKS:
            self._open_block(tag, attributes)
        elif tag not in tags.STYLES:
            self._open_inline(tag, attributes, origin)
        if tag in tags.STYLES:
            self._open_styled(tag, attributes)
        if "style" in attributes or "color" in attributes:
            for style, value in tags.styles_in(attributes):
                self.style(style, value)
            if tags.keeps_line_ends(attributes):
                self._set_until_close("_keeps_line_ends", True)

    def close(self) -> None:
        """Close the innermost open element."""
        depth = self._depths.pop()
        while len(self._closers) > depth:
            self._closers.pop()()

    def _set_until_close(self, name: str, value: object) -> None:
        """Give an attribute of the builder a value until the open element ends."""
        self._closers.append(partial(setattr, self, name, getattr(self, name)))
        setattr(self, name, value)

    def style(self, style: str, value: str = "") -> None:
        """Give the text a style until the element ends."""
        self._inline.open(style, value)
        self._closers.append(self._inline.close)

    def _open_styled(self, tag: str, attributes: Attributes) -> None:
        style = tags.STYLES[tag]
        if style == "mark":  # its colour may be in any attribute
            self.style(style, " ".join(attributes.values()))
        elif style != "code" or self._language is None:
            self.style(style)
        if style == "code":
            self._set_until_close("_in_code", True)

    def _open_inline(self, tag: str, attributes: Attributes, origin: Any) -> None:
        if tag == "a" and (target := attributes.get("href")):
            self.style("link", self._with_formulas_restored(target.strip()))
        elif tag == "br":
            self.text(BREAK if self._language is None else "\n")
        elif tag == "img" or (tag in _EMBEDS and attributes.get("src")):
            address, alt, title = (
                self._with_formulas_restored(attributes.get(name, "")) for name in ("src", "alt", "title")
            )
            self._inline.add_image("image" if tag == "img" else "embed", address.strip(), alt, title, origin)
        elif tag == "input" and attributes.get("type") == "checkbox":
            self.text("[x] " if "checked" in attributes else "[ ] ")
        elif tag == "q":
            self._enclose('"', '"')
        elif tag == "rt":
            self.style("ruby")
            self._enclose("(", ")")
        elif tag == FOOTNOTE_MARK:
            self.style("footnote", attributes.get("value", ""))

    def _enclose(self, opening: str, closing: str) -> None:
        """Put two characters around the content of the open element."""
        self.text(opening)
        self._closers.append(partial(self.text, closing))

    def _open_block(self, tag: str, attributes: Attributes) -> None:
        if self._language is not None:  # highlighters wrap each line of code in a block
            if not self._inline.ends_a_line:
                self.text("\n")
            self._closers.append(partial(self.text, "\n"))
            return
        self._end_block()
        if tag not in _PLAIN_BLOCKS:
            self._open_structure(tag, attributes)
        self._closers.append(self._end_block)

    def _open_structure(self, tag: str, attributes: Attributes) -> None:
        """Open a block element that means more than a line break, such as a heading, a list or a table."""
        if tag in _TABLE_PARTS and self._table:
            self._open_table_part(tag, attributes, self._table)
        elif tag in tags.HEADINGS:
            self._set_until_close("_level", tags.HEADINGS[tag])
        elif tag in ("ul", "ol", "menu", "dir"):
            self._open_list(attributes, is_numbered=tag == "ol")
        elif tag == "li":
            self._open_item(attributes)
        elif tag == "pre":
            self._set_until_close("_language", attributes.get("language", ""))
            self._set_until_close("_in_code", True)
        elif tag == "table":
            self._set_until_close("_table", _TableBuilder())
            self._closers.append(partial(self._close_table, self._item))
            self._item = None
        elif tag == LAYOUT_TABLE:
            self._set_until_close("_table", None)
        elif tag == "blockquote":
            self._open_container("quote")
        elif tag in _CONTAINERS:
            self._open_container(_CONTAINERS[tag], attributes.get("value", ""))
        if tag in ("blockquote", ALERT):
            self._set_until_close("_quote", self._quote + 1)

    def _open_container(self, kind: ContainerKind, value: str = "") -> None:
        container = Container(kind, value, [])
        self._siblings.append(container)
        self._set_until_close("_siblings", container.children)

    def _open_list(self, attributes: Attributes, *, is_numbered: bool) -> None:
        self._open_container("list")
        self._set_until_close("_list", _ListNumbering(attributes, is_numbered=is_numbered))
        self._set_until_close("_lists", (*self._lists, is_numbered))

    def _open_item(self, attributes: Attributes) -> None:
        if not self._list:
            self._open_list({}, is_numbered=False)
        assert self._list
        self._open_container("item")
        self._item = self._list.next_item(attributes)
        self._closers.append(partial(setattr, self, "_item", None))

    def _open_table_part(self, tag: str, attributes: Attributes, table: "_TableBuilder") -> None:
        if tag == "tr":
            table.add_row()
        elif tag == "caption":
            self._open_cell(table.add_caption())
        elif tag in ("td", "th"):
            self._open_cell(table.add_cell(tag, attributes))
        else:
            table.open_section(tag)
            self._closers.append(table.close_section)

    def _open_cell(self, cell: Cell) -> None:
        children: list[Node] = []
        self._closers.append(partial(fill_cell, cell, children))
        self._set_until_close("_siblings", children)
        self._set_until_close("_in_cell", True)

    def _close_table(self, item: Item | None) -> None:
        assert self._table
        self._item = item
        if table := self._table.finish():
            self._add_block(Text(), "table", table)

    def _end_block(self) -> None:
        """Add the text that was collected so far, if any, as a block."""
        if self._inline.is_empty:
            return
        is_code = self._language is not None
        # HTML has no escapes, and parsers write Markdown into its cells.
        honours_any_pair = self._in_cell and self._set_aside is None
        text = self._inline.take(verbatim=is_code or self._is_page, honours_any_pair=honours_any_pair)
        if not text.text and (is_code or not text.spans):
            return
        if self._language == "math":
            self.formula(text.text, text.pieces[0][1] if text.pieces else None, is_displayed=True)
            self._add_block(self._inline.take(verbatim=True), "paragraph")
        elif is_code:
            self._add_block(Text(text.text.lstrip("\n"), (), text.pieces), "code")
        elif self._level:
            self._add_block(text, "heading")
        else:
            self._add_block(text, "paragraph")

    def _add_block(self, text: Text, kind: BlockKind, table: Table | None = None) -> None:
        level, lists, item, quote, language = self._level, self._lists, self._item, self._quote, self._language or ""
        self._siblings.append(
            Block(text.text, text.spans, text.pieces, kind, level, lists, item, quote, language, table)
        )
        self._item = None


def nesting_error() -> LimitError:
    return LimitError(f"the markup is nested past the limit of {limits.NESTING:,} levels")


class _TableBuilder:
    """Collects the sections, rows and cells of one table."""

    def __init__(self) -> None:
        self._table = Table()
        self._footer: list[list[Cell]] = []  # it is shown last, wherever it is written
        self._section = "tbody"
        self._rows: list[list[Cell]] = []  # of the open section

    def open_section(self, tag: str) -> None:
        self.close_section()
        self._section = tag

    def close_section(self) -> None:
        """Add the open section's rows to the table, and settle their row spans.

        A cell spans no row of the next section, and `rowspan=0` spans the rest of its own.
        """
        for index, row in enumerate(self._rows):
            rows_left = len(self._rows) - index
            for cell in row:
                if cell.rowspan != 1:
                    cell.rowspan = min(cell.rowspan or rows_left, rows_left)
                    cell.written_rowspan = cell.written_rowspan or cell.rowspan
        if self._section == "tfoot":
            self._footer += self._rows
        else:
            self._table.rows += self._rows
        self._section, self._rows = "tbody", []

    def add_row(self) -> None:
        self._rows.append([])

    def add_cell(self, tag: str, attributes: Attributes) -> Cell:
        cell = Cell(header=tag == "th", in_head=self._section == "thead")
        if attributes:
            cell.rowspan = cell.written_rowspan = _read_span(attributes, "rowspan")
            cell.colspan = _read_span(attributes, "colspan") or 1
            cell.scope = attributes.get("scope", "").lower()
        if not self._rows:
            self.add_row()
        self._rows[-1].append(cell)
        return cell

    def add_caption(self) -> Cell:
        """Return a cell for a caption. A second caption becomes a row, so that its text is not lost."""
        if self._table.caption:
            self.add_row()
            return self.add_cell("td", {})
        self._table.caption = Cell()
        return self._table.caption

    def finish(self) -> Table | None:
        """Return the table, or None if it has neither a cell nor a caption."""
        self.close_section()
        table = self._table
        table.rows += self._footer
        if len(table.rows) > 1 and _is_blank_header(table.rows[0]):
            del table.rows[0]
        if table.width or table.caption:
            return table
        return None


def _is_blank_header(row: list[Cell]) -> bool:
    """Whether a row is an empty header, which is how a pipe table spells "no header" in Markdown."""
    return bool(row) and all(cell.in_head and not cell.text and not cell.spans for cell in row)


def _read_span(attributes: Attributes, name: str) -> int:
    """Return a cell's `rowspan` or `colspan` as a browser reads it. Raise if it is past the limit."""
    digits = _SPAN.match(attributes.get(name, ""))
    if not digits:
        return 1
    if int(digits[1]) > limits.TABLE_SPAN:
        raise LimitError(f"a table cell has {name}={digits[1]}; the limit is {limits.TABLE_SPAN:,}")
    return int(digits[1])


def fill_cell(cell: Cell, children: list[Node]) -> None:
    """Give a cell its content, both as blocks and as one text."""
    if len(children) == 1 and isinstance(only := children[0], Block) and only.kind == "paragraph":
        cell.text, cell.spans, cell.pieces = only.text, only.spans, only.pieces
        return
    cell.children = children
    parts: list[str] = []
    spans: list[Span] = []
    pieces: list[Piece] = []
    start = 0
    for text in texts_of(children):
        spans += [replace(span, start=span.start + start, end=span.end + start) for span in text.spans]
        pieces += [(position + start, origin) for position, origin in text.pieces]
        if isinstance(text, Block) and text.kind == "code":
            spans.append(Span(start, start + len(text.text), "code"))
        if text.text:
            parts.append(text.text)
            start += len(text.text) + len(BREAK)
    cell.text, cell.spans, cell.pieces = BREAK.join(parts), tuple(spans), pieces


def _is_plain(text: str) -> bool:
    """Whether a text can hold no formula, no leftover Markdown and no placeholder."""
    return not ("$" in text or "\\" in text or "*" in text or "~" in text or placeholders.has_placeholders(text))


class _ListNumbering:
    """The numbering of an open list."""

    def __init__(self, attributes: Attributes, *, is_numbered: bool) -> None:
        self.is_numbered, self._is_new = is_numbered, True
        self._next = _read_number(attributes.get("start"), 1)
        self._step = 1
        if "reversed" in attributes:
            self._step = -1

    def next_item(self, attributes: Attributes) -> Item:
        number = _read_number(attributes.get("value"), self._next)
        is_first, self._is_new, self._next = self._is_new, False, number + self._step
        if not self.is_numbered:
            return Item(None, is_first)
        return Item(number, is_first)


def _read_number(text: str | None, default: int) -> int:
    if text and _NUMBER.fullmatch(text):
        return int(text)
    return default
