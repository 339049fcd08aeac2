"""A document and its views."""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from ..extraction import Extraction, Format
from ..extraction.joining import ChunkedText
from . import placeholders
from .builder import Builder
from .inline import InlineBuilder
from .model import Block, Node, Table, Text, leaves, texts_of
from .origins import Locate, Origin
from .parts import Parts

T = TypeVar("T")

# Markdown without these has no such part, which is quicker to see than to parse.
_CODE_SIGNS = ("```", "~~~", "    ", "\t", "<pre", "<PRE")
_FORMULA_SIGNS = re.compile(r"\$[^$]+\$|\\[(\[]|<[mMsS]|(?:```|~~~) *math")
_VISIBLE_CHARACTER = re.compile(r"[^\s\x00\xad\u200b-\u200f\u2060\u2063\ufeff]")
_PARAGRAPH = re.compile(r"\S(?:[^\n]|\n(?![^\S\n]*\n))*+")
_WORD = re.compile(r"\w{1,20}|\S")
_MOST_DRIFT = 2000  # characters of entities and comments, past which a word is placed at the start of its piece


class Document:
    """A text in Markdown, HTML or plain text, which is parsed once, when a view of it is first needed.

    `is_page` says that it is a whole web page.
    """

    def __init__(self, content: str, format: Format = "markdown", *, is_page: bool = False) -> None:
        self.content, self.format, self.is_page = content, format, is_page
        self.chunked: ChunkedText | None = None  # if the content was joined from chunks
        self._views: dict[object, Any] = {}

    @classmethod
    def of(cls, extraction: Extraction) -> "Document":
        if extraction.chunks:
            return cls.of_chunks(ChunkedText(extraction.chunks), extraction.format)
        return cls(extraction.content, extraction.format)

    @classmethod
    def of_chunks(cls, chunked: ChunkedText, format: Format) -> "Document":
        document = cls(chunked.text, format)
        document.chunked = chunked
        return document

    @classmethod
    def of_tree(cls, tree: list[Node]) -> "Document":
        """Return a whole page from a tree that no parser has made. Its content is only its text."""
        document = cls("", "html", is_page=True)
        document._views[_read] = tree, int
        document.content = "\n".join(text.text for text in document.texts)
        return document

    @classmethod
    def of_block(cls, page: str, block: Any) -> "Document":
        """Return a web page of which only one element is read."""
        from . import html

        document, builder = cls(page, "html", is_page=True), Builder(is_page=True)
        html.read_block(block, builder)
        document._views[_read] = builder.finish(), html.offset_of
        return document

    def view(self, build: Callable[["Document"], T]) -> T:
        """Return `build(document)`, which is computed once for each function."""
        if build not in self._views:
            self._views[build] = build(self)
        return self._views[build]  # type: ignore[no-any-return]

    def parse(self) -> None:
        """Read the content now, so that input past a limit is refused here."""
        self.view(_read)

    @cached_property
    def parts(self) -> Parts | None:
        """Its chunks, or else its pages if it has form feeds."""
        if self.chunked:
            return Parts.of_chunks(self.chunked)
        return None if self.is_page else Parts.of_pages(self.content)

    @property
    def tree(self) -> list[Node]:
        return self.view(_read)[0]

    @cached_property
    def blocks(self) -> list[Block]:
        """The leaves of the tree, in reading order. A table is one of them."""
        return list(leaves(self.tree))

    @cached_property
    def texts(self) -> list[Text]:
        """Every block, caption and cell, in reading order."""
        return texts_of(self.blocks)

    @cached_property
    def has_text(self) -> bool:
        """Whether a reader sees a character. White space, comments and empty tags or cells are none."""
        return any(_VISIBLE_CHARACTER.search(text.text) for text in self.texts)

    @property
    def is_empty(self) -> bool:
        """Whether the document has no visible text, no image and no embed."""
        return not self.has_text and not self._texts_with_style("image") and not self._texts_with_style("embed")

    def _texts_with_style(self, style: str) -> list[str]:
        texts = []
        for text in self.texts:
            for span in text.spans:
                if span.style == style:
                    texts.append(text.text[span.start : span.end])
        return texts

    @cached_property
    def tables(self) -> list[Table]:
        if self.format == "markdown" and "|" not in self.content and "<" not in self.content:
            return []
        return [block.table for block in self.blocks if block.table]

    @cached_property
    def code(self) -> list[Block]:
        if self.format == "markdown" and not any(sign in self.content for sign in _CODE_SIGNS):
            return []
        return [block for block in self.blocks if block.kind == "code"]

    @cached_property
    def formulas(self) -> list[str]:
        """The TeX of each formula, without its delimiters."""
        if self.format == "markdown" and not _may_have_formulas(self.content):
            return []
        return self._texts_with_style("formula")

    @cached_property
    def headings(self) -> list[Block]:
        return [block for block in self.blocks if block.kind == "heading" and block.text]

    @cached_property
    def text(self) -> str:
        """The text that a reader sees, with a line for each block and each table row."""
        if self.format == "text":
            return self.content
        lines = []
        for block in self.blocks:
            if block.table:
                lines += _lines_of(block.table)
            elif block.kind == "code":
                lines.append(block.prefix + block.text)
            else:
                lines.append(block.prefix + block.plain)
        return "\n".join(filter(None, lines))

    def origin(self, text: Text, position: int) -> Origin | None:
        """Return where a character of a block or a cell stands in the content, or None if it is not written there."""
        if not text.pieces:
            return None
        start, piece_origin = text.piece_at(position)
        offset = self.view(_read)[1](piece_origin)
        # Entities and delimiters make the content longer than its text, so the word lies here or a little later.
        earliest = offset + position - start
        if word := _WORD.match(text.text, position):
            offset = max(offset, self.content.find(word[0], earliest, earliest + _MOST_DRIFT))
        return Origin(offset, bisect_right(self._line_starts, offset), self._element_of(piece_origin))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(line_end.end() for line_end in re.finditer("\n", self.content))]

    def _element_of(self, node: Any) -> str | None:
        if self.format != "html":
            return None
        from .html import block_around

        return block_around(node)


def _may_have_formulas(markdown: str) -> bool:
    if "$" not in markdown and "\\" not in markdown and "<" not in markdown and "math" not in markdown:
        return False
    return bool(_FORMULA_SIGNS.search(markdown))


def _lines_of(table: Table) -> list[str]:
    lines = [" ".join(cell.plain for cell in row if cell.text) for row in table.rows]
    if table.caption:
        lines.insert(0, table.caption.plain)
    return lines


def _read(document: Document) -> tuple[list[Node], Locate]:
    """Return a document's tree, and a function from a piece's origin to its offset in the content.

    Each parser is imported when it is first needed, since an extractor's process needs neither.
    """
    content = placeholders.without_placeholders(document.content)
    if document.format == "markdown":
        from . import markdown

        return markdown.read(content)
    if document.format == "html":
        from . import html

        builder = Builder(is_page=document.is_page)
        html.read(content, builder, is_page=document.is_page)
        return builder.finish(), html.offset_of
    return _read_text(content), int


def _read_text(content: str) -> list[Node]:
    """Return the paragraphs of plain text."""
    blocks: list[Node] = []
    inline = InlineBuilder()
    for paragraph in _PARAGRAPH.finditer(content):
        inline.add_with_formulas(paragraph[0], paragraph.start())
        text = inline.take(verbatim=True)
        blocks.append(Block(text.text, text.spans, text.pieces))
    return blocks
