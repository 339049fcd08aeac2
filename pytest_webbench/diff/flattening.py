"""Lays a document's tree out as a `Flat`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import unquote

from ..document import Document
from ..document.character_classes import without_ascii
from ..document.model import Block, Cell, Container, Node, Span, Table, Text
from ..document.tex import canonical_tex
from . import characters
from .characters import BREAK, CELL, SPACE, WRAP
from .flat import TYPED_SCRIPT, UNKNOWN_STYLE, Flat, FlatBlock, FlatImage, Formula, MarkedRange, Marks, PlacedTable

_STRENGTH = {"": 0, WRAP: 1, SPACE: 2, BREAK: 3, CELL: 4}
_STYLE_NAMES = {style: style for style in ("bold", "italic", "strikeout", "underline", "mark", "sup", "sub", "ruby")}
_STYLE_NAMES |= {"code": "inline code", "unknown": UNKNOWN_STYLE}
_SINGLE_CHARACTERS = ("formula", "footnote")
_MARKED_CONTAINERS = ("alert", "details", "definition", "footnote")
_DISPLAY_OPENERS = ("$$", "\\[")

Steps = Iterator["Steps"]  # each step may hand back more steps to take first, so that no depth of nesting recurses


def flatten(document: Document) -> Flat:
    return _Flattener(document).run()


class _Flattener:
    def __init__(self, document: Document) -> None:
        self._flat = Flat(document)
        self._line_end = BREAK if self._flat.is_plain else WRAP
        self._chunks: list[str] = []
        self._size = 0
        self._gap = ""  # is written only once text follows it
        self._marks: dict[str, list[MarkedRange]] = defaultdict(list)
        self._column: int | None = None
        self._alone_in: tuple[object, ...] | None = None  # the setting of a block or a cell that has no text
        self._table_depth = 0
        self._notes: dict[str, Container] = {}

    def run(self) -> Flat:
        self._take(self._nodes(self._flat.document.tree))
        self._take(self._footnotes())
        flat = self._flat
        flat.text = characters.with_settled_wraps("".join(self._chunks))
        rare = without_ascii(flat.text)
        for name, pattern in characters.TYPED_SCRIPTS.items():
            if pattern.search(rare):
                for script in pattern.finditer(flat.text):
                    self._mark(name, range(*script.span()), TYPED_SCRIPT)
        for name, stretches in self._marks.items():
            flat.marks[name] = Marks.of(stretches)
        return flat

    @staticmethod
    def _take(steps: Steps) -> None:
        pending = [steps]
        while pending:
            if (inner := next(pending[-1], None)) is None:
                pending.pop()
            else:
                pending.append(inner)

    def _widen_gap(self, gap: str) -> None:
        if _STRENGTH[gap] > _STRENGTH[self._gap]:
            self._gap = gap

    def _write(self, text: str) -> int:
        """Add text after the gap that is due, and give its start."""
        if self._size and self._gap:
            self._chunks.append(self._gap)
            self._size += 1
        self._gap = ""
        start = self._size
        self._chunks.append(text)
        self._size += len(text)
        return start

    def _since(self, size: int, chunks: int) -> range:
        """The text that was written since there were this many characters and chunks, without the gap before it."""
        if size < self._size and self._chunks[chunks] in _STRENGTH:
            size += 1
        return range(size, self._size)

    def _mark(self, name: str, stretch: range, value: Any = True) -> None:
        if stretch and value:
            self._marks[name].append((stretch.start, stretch.stop, value))

    def _nodes(self, nodes: Sequence[Node]) -> Steps:
        for node in nodes:
            if isinstance(node, Block):
                if node.table:
                    yield self._table(node, node.table)
                else:
                    self._block(node)
            elif node.kind == "footnote" and node.value not in self._notes:
                self._notes[node.value] = node
            else:
                yield self._container(node)

    def _container(self, container: Container) -> Steps:
        before = self._size, len(self._chunks)
        yield self._nodes(container.children)
        stretch = self._since(*before)
        if container.kind == "footnote":
            self._flat.footnotes.setdefault(container.value, stretch)
        if container.kind in _MARKED_CONTAINERS:
            self._mark(container.kind, stretch, container.value if container.kind == "alert" else True)

    def _footnotes(self) -> Steps:
        """They come last and in the order of their marks, as they are shown, wherever they are written."""
        done: set[str] = set()
        while len(done) < len(self._notes):  # a footnote may hold another
            cited = [label for _, _, label in self._marks.get("footnote mark", ())]
            for label in (*cited, *self._notes):
                if label in self._notes and label not in done:
                    done.add(label)
                    yield self._container(self._notes[label])

    def _block(self, block: Block) -> None:
        self._widen_gap(BREAK)
        if block.kind == "code":
            stretch = self._code(block)
        else:
            stretch = self._text(block)
        self._widen_gap(BREAK)
        if block.kind == "heading":
            self._mark("heading", stretch, block.level)
            self._mark("heading start", stretch[:1])
        elif block.kind == "code":
            self._mark("code block", stretch, (block.language.lower(),))
            self._mark("code start", stretch[:1])
        elif block.kind == "front matter":
            self._mark("front matter", stretch, "valid" if block.language else "broken")
        self._mark_context(block, stretch)

    def _mark_context(self, block: Block, stretch: range) -> None:
        if block.lists or block.quote:
            self._mark("list", stretch, block.lists)
            self._mark("quote", stretch, block.quote)
            self._mark("item", stretch[:1], block.item)
        if not self._table_depth:
            self._flat.blocks.append((block, stretch))

    def _table(self, block: Block, table: Table) -> Steps:
        if table.caption:  # Markdown can only write it as a paragraph
            self._widen_gap(BREAK)
            before = self._size, len(self._chunks)
            yield from self._cell(table.caption)
            if not table.caption.children:
                self._mark_context(Block(lists=block.lists, quote=block.quote), self._since(*before))
        self._widen_gap(BREAK)
        self._table_depth += 1
        outer_column, start = self._column, (self._size, len(self._chunks))
        cells: dict[Cell, range] = {}
        for row in table.rows:
            if self._size > start[0]:
                self._gap = BREAK
            for cell in row:
                before = self._size, len(self._chunks)
                self._column = cell.column if self._table_depth == 1 else outer_column
                yield from self._cell(cell)
                cells[cell] = self._since(*before)
                if cells[cell]:
                    self._gap = CELL
        self._gap, self._column = BREAK, outer_column
        extent = self._since(*start)
        self._mark("table", extent, self._table_depth)
        self._table_depth -= 1
        self._mark_context(block, extent)
        if extent and not self._table_depth:
            self._flat.tables.append(PlacedTable(len(self._flat.tables) + 1, table, extent, cells))

    def _cell(self, cell: Cell) -> Steps:
        gap, size = self._gap, self._size
        if cell.children:
            yield self._nodes(cell.children)
        else:
            self._text(cell)
        if self._size == size:  # a break in an empty cell is none between its neighbours
            self._gap = gap

    def _code(self, block: Block) -> range:
        """Blank lines and spaces at line ends do not count."""
        lines = characters.visible(block.text, is_code=True).replace("\xa0", " ").splitlines()
        code = "\n".join(filter(None, map(str.rstrip, lines)))
        if not code:
            return range(self._size, self._size)
        start = self._write(code) + len(code) - len(code.lstrip())
        self._flat.text_blocks.append(FlatBlock(start, block))
        return range(start, self._size)

    def _text(self, text: Text) -> range:
        """It is a whole block or cell, so the gaps at its ends are not its own."""
        if text.spans:
            before = self._size, len(self._chunks)
            self._alone_in = None if text.text else _setting(text)
            self._styled(text)
            stretch = self._since(*before)
        elif words := characters.with_single_gaps(characters.visible(text.text, is_code=False), self._line_end):
            stretch = range(self._write(words), self._size)
        else:
            return range(self._size, self._size)
        if stretch:
            self._flat.text_blocks.append(FlatBlock(stretch.start, text))
        return stretch

    def _words(self, text: str, *, is_code: bool) -> None:
        text = characters.visible(text, is_code=is_code)
        if text[:1].isspace():
            self._widen_gap(characters.gap_of(text[: len(text) - len(text.lstrip())], self._line_end))
        if words := characters.with_single_gaps(text, self._line_end):
            self._write(words)
            if text[-1].isspace():
                self._gap = characters.gap_of(text[len(text.rstrip()) :], self._line_end)

    def _styled(self, text: Text) -> None:
        """Write the text piece by piece between the edges of its spans, and note where each edge lands."""
        whole, chunks = text.text, self._chunks
        edges = {len(whole)}
        single: dict[int, Span] = {}
        is_code = bytearray(len(whole) + 1)
        for span in text.spans:
            edges.add(span.start)
            edges.add(span.end)
            if span.style in _SINGLE_CHARACTERS and span.end > span.start:
                single[span.start] = span
            elif span.style == "code":
                is_code[span.start : span.end] = b"\1" * (span.end - span.start)
        landed = {0: (self._size, len(chunks))}
        done = 0
        for edge in sorted(edges):
            if done < edge and done in single:
                self._single_character(single[done], whole[done : single[done].end])
                done = single[done].end
            elif done < edge:
                self._words(whole[done:edge], is_code=bool(is_code[done]))
                done = edge
            landed[edge] = self._size, len(chunks)
        for span in text.spans:
            size, chunk = landed[span.start]
            stretch = range(self._since(size, chunk).start, landed[span.end][0])
            self._span(span, whole[span.start : span.end], stretch, size)

    def _single_character(self, span: Span, written: str) -> None:
        if span.style == "footnote":
            position = self._write(characters.FOOTNOTE)
            self._flat.footnote_marks[position] = written
            self._mark("footnote mark", range(position, position + 1), span.value)
            return
        tex = canonical_tex(written)
        position = self._write(characters.formula_character(tex))
        self._flat.formulas[position] = Formula(span.value, written)
        self._mark("tex", range(position, position + 1), tex)
        self._mark("formula", range(position, position + 1), "display" if span.value in _DISPLAY_OPENERS else "inline")

    def _span(self, span: Span, written: str, stretch: range, position: int) -> None:
        if span.style in _STYLE_NAMES:
            self._mark(_STYLE_NAMES[span.style], stretch)
        elif span.style == "link":
            self._mark("autolink" if _is_autolink(written, span.value) else "link", stretch, span.value)
        elif span.style in ("image", "embed"):
            alt = " ".join(characters.visible(span.label, is_code=False).split())
            self._flat.images.append(
                FlatImage(position, span.style, span.value, alt, span.link, self._column, self._alone_in, span.node)
            )


def _setting(text: Text) -> tuple[object, ...]:
    if isinstance(text, Block):
        return text.level, text.lists, text.quote
    return ("cell",)


def _is_autolink(text: str, target: str) -> bool:
    """Whether a link only spells out its own target, which a renderer may do with any bare address."""
    if ":" not in target and "%" not in target:
        return False
    text, target = unquote(text.strip()).removesuffix("/"), unquote(target).removesuffix("/")
    if text.startswith("www."):
        return target == f"http://{text}"
    return ":" in target and target in (text, f"mailto:{text}")
