"""Turning a document's tree into a `Flat`."""

import re
import weakref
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
from .flat import (
    READER_MARKS,
    TYPED_SCRIPT,
    UNKNOWN_STYLE,
    Flat,
    FlatBlock,
    FlatImage,
    Formula,
    MarkedRange,
    Marks,
    PlacedTable,
)

_GAP_STRENGTHS = {"": 0, WRAP: 1, SPACE: 2, BREAK: 3, CELL: 4}
_STYLE_NAMES = {style: style for style in ("bold", "italic", "strikeout", "underline", "mark", "sup", "sub", "ruby")}
_STYLE_NAMES |= {"code": "inline code", "unknown": UNKNOWN_STYLE}
_SINGLE_CHARACTERS = ("formula", "footnote")
_MARKED_CONTAINERS = ("alert", "details", "definition", "footnote")
_DISPLAY_OPENERS = ("$$", "\\[")
_UPRIGHT = re.compile(r"\\mathrm\{(\w)\}")
_LONE_SCRIPT = re.compile(r"\{\}([\^_])\{((?:[^\W_]|[-–,*†‡§¶()\[\]])+)\}")
_SCRIPT_STYLES = {"^": "sup", "_": "sub"}
_FLATS: "weakref.WeakKeyDictionary[Document, weakref.ref[Flat]]" = weakref.WeakKeyDictionary()

Steps = Iterator["Steps"]  # each step may hand back more steps to take first, so that no depth of nesting recurses


def flatten(document: Document) -> Flat:
    """Return a document as one string with marks. It is the same object for as long as anything holds it.

    The document does not hold it, since the two would then be freed only by the cycle collector.
    """
    known = _FLATS.get(document)
    flat = known() if known else None
    if flat is None:
        flat = _Flattener(document).run()
        _FLATS[document] = weakref.ref(flat)
    return flat


class _Flattener:
    """Writes a tree's text in reading order, and records where its markup falls."""

    def __init__(self, document: Document) -> None:
        self._flat = Flat(document)
        self._line_end = BREAK if self._flat.is_plain else WRAP
        self._chunks: list[str] = []
        self._size = 0
        self._gap = ""  # is written only once text follows it
        self._marks: dict[str, list[MarkedRange]] = defaultdict(list)
        self._column: int | None = None
        self._textless_context: tuple[object, ...] | None = None  # the context of a block or a cell that has no text
        self._table_depth = 0
        self._footnotes: dict[str, Container] = {}

    def run(self) -> Flat:
        self._run_steps(self._write_nodes(self._flat.document.tree))
        self._run_steps(self._write_footnotes())
        flat = self._flat
        flat.wrapped_text = "".join(self._chunks)
        flat.text = characters.with_settled_wraps(flat.wrapped_text)
        non_ascii = without_ascii(flat.text)
        for name, pattern in characters.TYPED_SCRIPTS.items():
            if pattern.search(non_ascii):
                for script in pattern.finditer(flat.text):
                    self._mark(name, range(*script.span()), TYPED_SCRIPT)
        for name, stretches in self._marks.items():
            flat.marks[name] = Marks.of(stretches)
        return flat

    @staticmethod
    def _run_steps(steps: Steps) -> None:
        """Run nested generators depth first, without recursion."""
        pending = [steps]
        while pending:
            if (inner := next(pending[-1], None)) is None:
                pending.pop()
            else:
                pending.append(inner)

    def _widen_gap(self, gap: str) -> None:
        """Replace the pending gap if this one is stronger."""
        if _GAP_STRENGTHS[gap] > _GAP_STRENGTHS[self._gap]:
            self._gap = gap

    def _write(self, text: str) -> int:
        """Write the pending gap and then the text, and return the text's start."""
        if self._size and self._gap:
            self._chunks.append(self._gap)
            self._size += 1
        self._gap = ""
        start = self._size
        self._chunks.append(text)
        self._size += len(text)
        return start

    def _written_since(self, size: int, chunks: int) -> range:
        """Return the stretch written since there were this many characters and chunks, without its leading gap."""
        if size < self._size and self._chunks[chunks] in _GAP_STRENGTHS:
            size += 1
        return range(size, self._size)

    def _mark(self, name: str, stretch: range, value: Any = True) -> None:
        """Record a mark, unless its stretch or its value is empty."""
        if stretch and value:
            self._marks[name].append((stretch.start, stretch.stop, value))

    def _write_nodes(self, nodes: Sequence[Node]) -> Steps:
        """Write nodes in order, but keep the first footnote of each label for the end."""
        for node in nodes:
            if isinstance(node, Block):
                if node.table:
                    yield self._write_table(node, node.table)
                else:
                    self._write_block(node)
            elif node.kind == "footnote" and node.value not in self._footnotes:
                self._footnotes[node.value] = node
            else:
                yield self._write_container(node)

    def _write_container(self, container: Container) -> Steps:
        before = self._size, len(self._chunks)
        yield self._write_nodes(container.children)
        stretch = self._written_since(*before)
        if container.kind == "footnote":
            self._flat.footnotes.setdefault(container.value, stretch)
        if container.kind in _MARKED_CONTAINERS:
            self._mark(container.kind, stretch, container.value if container.kind == "alert" else True)

    def _write_footnotes(self) -> Steps:
        """Write the footnotes in the order of their marks, as they are shown wherever they are defined."""
        done: set[str] = set()
        while len(done) < len(self._footnotes):  # a footnote may hold another
            cited = [label for _, _, label in self._marks.get("footnote mark", ())]
            for label in (*cited, *self._footnotes):
                if label in self._footnotes and label not in done:
                    done.add(label)
                    yield self._write_container(self._footnotes[label])

    def _write_block(self, block: Block) -> None:
        self._widen_gap(BREAK)
        if block.kind == "code":
            stretch = self._write_code(block)
        else:
            stretch = self._write_text(block)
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
        """Mark the lists and quotes around a block, and record the block unless it is in a table."""
        if block.lists or block.quote:
            self._mark("list", stretch, block.lists)
            self._mark("quote", stretch, block.quote)
            self._mark("item", stretch[:1], block.item)
        if not self._table_depth:
            self._flat.blocks.append((block, stretch))

    def _write_table(self, block: Block, table: Table) -> Steps:
        """Write a table's caption, then a line for each row, with a `CELL` gap between cells."""
        if table.caption:  # Markdown can only write it as a paragraph
            self._widen_gap(BREAK)
            before = self._size, len(self._chunks)
            yield from self._write_cell(table.caption)
            if not table.caption.children:
                self._mark_context(Block(lists=block.lists, quote=block.quote), self._written_since(*before))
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
                yield from self._write_cell(cell)
                cells[cell] = self._written_since(*before)
                if cells[cell]:
                    self._gap = CELL
        self._gap, self._column = BREAK, outer_column
        extent = self._written_since(*start)
        self._mark("table", extent, self._table_depth)
        self._table_depth -= 1
        self._mark_context(block, extent)
        if extent and not self._table_depth:
            self._flat.tables.append(PlacedTable(len(self._flat.tables) + 1, table, extent, cells))

    def _write_cell(self, cell: Cell) -> Steps:
        gap, size = self._gap, self._size
        if cell.children:
            yield self._write_nodes(cell.children)
        else:
            self._write_text(cell)
        if self._size == size:  # a break in an empty cell is none between its neighbours
            self._gap = gap

    def _write_code(self, block: Block) -> range:
        """Write a code block without its blank lines and trailing spaces, and return its stretch."""
        lines = characters.visible(block.text, is_code=True).replace("\xa0", " ").splitlines()
        code = "\n".join(filter(None, map(str.rstrip, lines)))
        if not code:
            return range(self._size, self._size)
        start = self._write(code) + len(code) - len(code.lstrip())
        self._flat.text_blocks.append(FlatBlock(start, block))
        return range(start, self._size)

    def _write_text(self, text: Text) -> range:
        """Write the text of a whole block or cell, without white space at its ends, and return its stretch."""
        if text.spans:
            before = self._size, len(self._chunks)
            self._textless_context = None if text.text else _block_context(text)
            self._write_styled(text)
            stretch = self._written_since(*before)
        elif words := characters.with_single_gaps(characters.visible(text.text, is_code=False), self._line_end):
            stretch = range(self._write(words), self._size)
        else:
            return range(self._size, self._size)
        if stretch:
            self._flat.text_blocks.append(FlatBlock(stretch.start, text))
        return stretch

    def _write_words(self, text: str, *, is_code: bool) -> None:
        """Write a part of a block. White space at either end of it becomes a pending gap."""
        text = characters.visible(text, is_code=is_code)
        if text[:1].isspace():
            self._widen_gap(characters.gap_of(text[: len(text) - len(text.lstrip())], self._line_end))
        if words := characters.with_single_gaps(text, self._line_end):
            self._write(words)
            if text[-1].isspace():
                self._gap = characters.gap_of(text[len(text.rstrip()) :], self._line_end)

    def _write_styled(self, text: Text) -> None:
        """Write a text piece by piece between the edges of its spans, then record each span where it fell."""
        whole, chunks = text.text, self._chunks
        edges = {len(whole)}
        single_characters: dict[int, Span] = {}
        is_code = bytearray(len(whole) + 1)
        for span in text.spans:
            edges.add(span.start)
            edges.add(span.end)
            if span.style in _SINGLE_CHARACTERS and span.end > span.start:
                single_characters[span.start] = span
            elif span.style == "code":
                is_code[span.start : span.end] = b"\1" * (span.end - span.start)
        edge_positions = {0: (self._size, len(chunks))}
        done = 0
        for edge in sorted(edges):
            if done < edge and done in single_characters:
                self._write_single_character(single_characters[done], whole[done : single_characters[done].end])
                done = single_characters[done].end
            elif done < edge:
                self._write_words(whole[done:edge], is_code=bool(is_code[done]))
                done = edge
            edge_positions[edge] = self._size, len(chunks)
        for span in text.spans:
            size, chunk = edge_positions[span.start]
            stretch = range(self._written_since(size, chunk).start, edge_positions[span.end][0])
            self._record_span(span, whole[span.start : span.end], stretch, size)

    def _write_single_character(self, span: Span, written: str) -> None:
        """Write a formula or a footnote mark as one character, and keep its spelling.

        A formula that is only a raised or lowered mark, such as `$^{1}$`, is written as that mark.
        """
        if span.style == "footnote":
            position = self._write(characters.FOOTNOTE)
            self._flat.footnote_marks[position] = written
            self._mark("footnote mark", range(position, position + 1), span.value)
            return
        tex = canonical_tex(written)
        if script := _lone_script(tex):
            style, text = script
            self._mark(style, range(self._write(text), self._size))
            return
        position = self._write(characters.formula_character(tex))
        self._flat.formulas[position] = Formula(span.value, written)
        self._mark("tex", range(position, position + 1), tex)
        self._mark("formula", range(position, position + 1), "display" if span.value in _DISPLAY_OPENERS else "inline")

    def _record_span(self, span: Span, written: str, stretch: range, position: int) -> None:
        """Record a span as a mark on its stretch or, if it is an image, at its position."""
        if span.style in _STYLE_NAMES:
            self._mark(_STYLE_NAMES[span.style], stretch)
        elif span.style in READER_MARKS:
            self._mark(span.style, stretch, span.value or True)
        elif span.style == "link":
            self._mark("autolink" if _is_autolink(written, span.value) else "link", stretch, span.value)
        elif span.style in ("image", "embed"):
            alt = " ".join(characters.visible(span.label, is_code=False).split())
            self._flat.images.append(
                FlatImage(
                    position, span.style, span.value, alt, span.link, self._column, self._textless_context, span.node
                )
            )


def _lone_script(tex: str) -> tuple[str, str] | None:
    """Return the style and the text of a formula, in canonical TeX, that is only a plain script with no base."""
    script = _LONE_SCRIPT.fullmatch(_UPRIGHT.sub(r"\1", tex).replace(" ", ""))
    if not script:
        return None
    return _SCRIPT_STYLES[script[1]], script[2]


def _block_context(text: Text) -> tuple[object, ...]:
    """Return a value that is equal for blocks of the same heading level, lists and quote depth."""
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
