"""HTML to blocks. Markdown comes through here too, so both spellings of a thing give the same blocks."""

import re
from collections.abc import Callable
from functools import partial
from typing import Literal
from urllib.parse import unquote

from lxml import etree

from ..errors import LimitError
from ..inputs import limits
from ..inputs.html_trees import BLOCK_TAGS, HEADINGS, Node, code_language, is_layout_table, parse_html, tex_of
from . import formulas
from .inline import Inline
from .model import BREAK, Block, Cell, Item, Span, Table, Text

_STYLE_TAGS = {
    "bold": "b strong",
    "italic": "i em",
    "strikeout": "s del strike",
    "underline": "u ins",
    "mark": "mark",
    "sup": "sup",
    "sub": "sub",
    "code": "code tt",
    "page_header": "page_header page-header",
    "page_footer": "page_footer page-footer",
}
_STYLES = {tag: style for style, tags in _STYLE_TAGS.items() for tag in tags.split()}
_CSS = {
    "strikeout": re.compile(r"line-through", re.I),
    "underline": re.compile(r"text-decoration[^;]*underline", re.I),
    "bold": re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.I),
    "italic": re.compile(r"font-style\s*:\s*italic", re.I),
}
_COLOUR = re.compile(r"color\s*:\s*([^;]+)", re.I)
_BREAKING = BLOCK_TAGS | {f"page{joint}{part}" for joint in "_-" for part in ("header", "footer", "number")}
_UNSEEN = frozenset(("style", "title", "template", "iframe", "noembed", "noframes", "rp", "desc"))
_MAY_STAND_ALONE = {
    *_BREAKING,
    *_STYLES,
    *"a area base br col colgroup embed font head img input link meta optgroup rp rt small source span wbr".split(),  # noqa: SIM905
}
_BARE_TAG = re.compile(r"<([A-Za-z][\w.-]*+)(?:[ ,][\w ,.]*+)?>")
_CLOSING_TAG = re.compile(r"</([A-Za-z][\w.-]*)")
_NEEDS_READING = re.compile(r"[$\\*~]")
_SPAN_NUMBER = re.compile(r"\s*0*(\d{1,20})")


def parse(html: str, *, find_formulas: bool, is_page: bool = False) -> list[Block]:
    """`is_page` says that this is a whole web page, whose layout tables are not content."""
    return _Walker(find_formulas, is_page).walk(parse_html(_escape_lookalike_tags(html)))


def _escape_lookalike_tags(html: str) -> str:
    """`List<String>` and a lone `<script>` are text: as tags they would hide themselves or all that follows."""
    names = {name.lower() for name in _BARE_TAG.findall(html)}
    suspects = names - _MAY_STAND_ALONE | names & (set() if re.search("(?i)<t[dhr]", html) else {"table"})
    if suspects and (suspects := suspects - {name.lower() for name in _CLOSING_TAG.findall(html)}):
        html = _BARE_TAG.sub(lambda tag: f"&lt;{tag[0][1:]}" if tag[1].lower() in suspects else tag[0], html)
    if (comment := html.rfind("<!--")) >= 0 and comment > html.rfind("-->"):
        closed = html.rfind("-->") + 1
        html = html[:closed] + html[closed:].replace("<!--", "&lt;!--")
    return html


def _span(node: Node, name: str) -> int:
    found = _SPAN_NUMBER.match(node.get(name, ""))
    number = max(1, int(found[1])) if found else 1
    if number > limits.TABLE_SPAN:
        raise LimitError(f"a table cell has {name}={number}; the limit is {limits.TABLE_SPAN:,}")
    return number


class _Walker:
    def __init__(self, find_formulas: bool, is_page: bool) -> None:
        self.find_formulas, self.is_page = find_formulas, is_page
        self.blocks: list[Block] = []
        self.inline = Inline()
        self.level = self.quote = self.in_code = 0
        self.language: str | None = None  # set inside <pre>
        self.lists: list[Item] = []  # the next item of each open list
        self.item: Item | None = None
        self.table: Table | None = None
        self.cell: Text | None = None
        self.footer: list[list[Cell]] = []
        self.in_head = False
        self.inner_tables = 0
        self.closers: list[Callable[[], object]] = []

    def walk(self, root: Node) -> list[Block]:
        depths: list[int] = []
        closers = self.closers
        events = etree.iterwalk(root, events=("start", "end"))
        for event, node in events:
            if event == "start":
                depths.append(len(closers))
                if not self._enter(node):
                    events.skip_subtree()
                    continue
                text = node.text
            else:
                depth = depths.pop()
                while len(closers) > depth:
                    closers.pop()()
                text = node.tail
            if text:
                self._text(text)
        self._break()
        return self.blocks

    def _text(self, text: str) -> None:
        if self.find_formulas and not self.in_code and ("$" in text or "\\" in text):
            self.inline.add_with_formulas(text)
        else:
            self.inline.add(text, verbatim=self.language is not None)

    def _enter(self, node: Node) -> bool:
        """Open what the element opens and queue its closers. False if its content is dealt with."""
        tag = node.tag
        if tag in ("td", "th") and self.table and not self.inner_tables:
            return self._open_cell(node, self.table)
        if tag in _BREAKING:
            self._open_block(node, str(tag))
        elif tag not in _STYLES and tag != "a" and self._leaf(node):
            return False
        self._open_styles(node)
        return True

    def _leaf(self, node: Node) -> bool:
        match node.tag:
            case "br":
                self._text("\n" if self.language is not None else BREAK)
            case "img":
                self.inline.add_image(node.get("src", "").strip(), node.get("alt", ""), node.get("title", ""))
            case "input" if node.get("type") == "checkbox":
                self._text("[ ] " if node.get("checked") is None else "[x] ")
            case "wb-formula":
                source = unquote(node.get("data-source", ""))
                if self.in_code:
                    self._text(source)
                else:
                    self.inline.add_formula(*formulas.split(source))
            case "math" | "script":
                if tex := tex_of(node):
                    self.inline.add_formula("$$" if tex[1] else "$", tex[0])
                return bool(tex) or self.find_formulas  # in Markdown, a script is a leak that its readers will see
            case "q":
                self._text('"')
                self.closers.append(lambda: self._text('"'))
                return False
            case tag:
                return tag in _UNSEEN or node.get("class") == "katex-html"  # KaTeX's copy of its MathML
        return True

    def _open_styles(self, node: Node) -> None:
        style = _STYLES.get(str(node.tag))
        if style == "code" or (node.tag == "pre" and self.cell):
            self._set("in_code", self.in_code + 1)
            style = "code" if self.language is None else None
        if style:
            self._style(style, " ".join(node.values()) if style == "mark" else "")
        if not node.keys():
            return
        if node.tag == "a" and (target := node.get("href")):
            self._style("link", target.strip())
        if css := node.get("style"):
            for name, pattern in _CSS.items():
                if pattern.search(css):
                    self._style(name)
        for colour in [*_COLOUR.findall(css or ""), node.get("color")]:
            if colour:
                self._style("colour", colour.strip())

    def _style(self, style: str, value: str = "") -> None:
        self.inline.open(style, value)
        self.closers.append(self.inline.close)

    def _set(self, name: str, value: object) -> None:
        """Give an attribute a value until the element ends."""
        before = getattr(self, name)
        setattr(self, name, value)
        self.closers.append(lambda: setattr(self, name, before))

    def _open_block(self, node: Node, tag: str) -> None:
        if self.language is not None:  # highlighters wrap each line of code in a block
            self.closers.append(lambda: self._text("\n"))
            return
        if self.table and not self.inner_tables and tag in ("tr", "thead", "tbody", "tfoot", "caption"):
            self._open_table_part(tag, self.table)
            return
        self._break()
        if self.cell:
            if tag == "table":
                self._set("inner_tables", self.inner_tables + 1)
        elif tag in HEADINGS:
            self._set("level", HEADINGS[tag])
        elif tag == "blockquote":
            self._set("quote", self.quote + 1)
        elif tag in ("ul", "ol", "menu"):
            self._set("lists", [*self.lists, Item(_number(node.get("start"), 1) if tag == "ol" else None, True)])
        elif tag == "li":
            self._open_item(node)
        elif tag == "pre":
            self._set("language", code_language(node))
            self._set("in_code", self.in_code + 1)
        elif tag == "table" and not self.table and not (self.is_page and is_layout_table(node)):
            self._set("table", Table())
            self.closers.append(self._close_table)
        self.closers.append(self._break)

    def _open_item(self, node: Node) -> None:
        if not self.lists:
            self._set("lists", [Item(None, True)])
        number, first = self.lists[-1]
        number = None if number is None else _number(node.get("value"), number)
        self.item = Item(number, first)
        self.lists[-1] = Item(None if number is None else number + 1, False)
        self.closers.append(lambda: setattr(self, "item", None))

    def _break(self) -> None:
        if self.cell:
            self.inline.add(BREAK)
            return
        text, spans = self.inline.take(verbatim=self.language is not None)
        if self.language == "math" and text:
            self.inline.add_formula("$$", text)
            self._emit(*self.inline.take(verbatim=True), "paragraph")
        elif self.language is not None and text:
            self._emit(text.lstrip("\n"), (), "code")
        elif text or spans:
            self._emit(text, spans, "heading" if self.level else "paragraph")

    def _emit(self, text: str, spans: tuple[Span, ...], kind: Literal["paragraph", "heading", "code", "table"]) -> None:
        lists = tuple(item.number is not None for item in self.lists) if self.lists else ()
        table = self.table if kind == "table" else None
        self.blocks.append(
            Block(text, spans, kind, self.level, lists, self.item, self.quote, self.language or "", table)
        )
        self.item = None

    def _open_table_part(self, tag: str, table: Table) -> None:
        self._close_cell()
        self._break()
        if tag == "tr":
            table.rows.append([])
        elif tag == "caption":
            self.cell = table.caption = Text()
            self.closers.append(self._close_cell)
        elif tag == "tfoot":  # it is shown last, wherever it is written
            self.closers.append(partial(self._set_footer_aside, table, len(table.rows)))
        else:
            self._set("in_head", tag == "thead")

    def _set_footer_aside(self, table: Table, start: int) -> None:
        self.footer += table.rows[start:]
        del table.rows[start:]

    def _open_cell(self, node: Node, table: Table) -> bool:
        if self.cell:
            self._close_cell()
        cell = Cell(header=node.tag == "th", in_head=self.in_head)
        if not table.rows:
            table.rows.append([])
        table.rows[-1].append(cell)
        if has_attributes := bool(node.keys()):
            cell.rowspan, cell.colspan = _span(node, "rowspan"), _span(node, "colspan")
            cell.scope = node.get("scope", "").lower()
        text = node.text or ""
        if not (has_attributes or len(node) or self.inline.styled or _NEEDS_READING.search(text)):
            cell.text = text.strip()
            return False
        self._break()
        self.cell = cell
        self.closers.append(self._close_cell)
        self._open_styles(node)
        return True

    def _close_cell(self) -> None:
        if self.cell:
            self.cell.text, self.cell.spans = self.inline.take(in_cell=self.find_formulas)
            self.cell = None

    def _close_table(self) -> None:
        table = self.table
        assert table
        rows = table.rows
        rows += self.footer
        self.footer = []
        if len(rows) > 1 and all(cell.in_head and not cell.text and not cell.spans for cell in rows[0] or [Cell()]):
            del rows[0]  # how a pipe table spells "no header"
        if table.width or table.caption:
            self._emit("", (), "table")


def _number(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"\s*-?\d{1,9}\s*", text) else default
