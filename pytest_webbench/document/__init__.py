"""One model for Markdown, HTML and plain text."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from ..extraction import Extraction, Format
from . import html, markdown
from .inline import Inline
from .model import Block, Table, Text

T = TypeVar("T")

# Markdown without these has no such part, which is quicker to see than to parse.
_CODE_SIGNS = ("```", "~~~", "    ", "\t", "<pre", "<PRE")
_FORMULA_SIGNS = re.compile(r"\$[^$]+\$|\\[(\[]|<[mMsS]|(?:```|~~~) *math")
_SEEN = re.compile(r"[^\s\x00\xad\u200b-\u200f\u2060\ufeff]")


class Document:
    """A text that is parsed once, when a view of it is first needed."""

    def __init__(self, content: str, format: Format = "markdown", *, is_page: bool = False) -> None:
        self.content, self.format, self._is_page = content, format, is_page
        self._views: dict[object, Any] = {}

    def view(self, build: Callable[["Document"], T]) -> T:
        """`build(document)`, computed once."""
        if build not in self._views:
            self._views[build] = build(self)
        return self._views[build]  # type: ignore[no-any-return]

    @classmethod
    def of(cls, extraction: Extraction) -> "Document":
        return cls(extraction.content, extraction.format)

    @cached_property
    def blocks(self) -> list[Block]:
        if self.format == "markdown":
            return html.parse(markdown.to_html(self.content), find_formulas=False)
        if self.format == "html":
            return html.parse(self.content, find_formulas=True, is_page=self._is_page)
        inline, blocks = Inline(), []
        for paragraph in re.split(r"\n\s*\n", self.content):
            inline.add_with_formulas(paragraph)
            if (taken := inline.take(verbatim=True))[0]:
                blocks.append(Block(*taken))
        return blocks

    @cached_property
    def texts(self) -> list[Text]:
        """Every block, caption and cell, in reading order."""
        return [text for block in self.blocks for text in (block.table.texts if block.table else (block,))]

    @cached_property
    def has_text(self) -> bool:
        """Whether a reader sees a character. White space, comments and empty tags or cells are none."""
        return any(_SEEN.search(text.text) for text in self.texts)

    @property
    def is_empty(self) -> bool:
        return not self.has_text and not any(span.style == "image" for text in self.texts for span in text.spans)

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
        if self.format == "markdown" and not _FORMULA_SIGNS.search(self.content):
            return []
        return [text.text[it.start : it.end] for text in self.texts for it in text.spans if it.style == "formula"]

    @cached_property
    def headings(self) -> list[Block]:
        return [block for block in self.blocks if block.kind == "heading" and block.text]

    @cached_property
    def text(self) -> str:
        """What a reader sees: a line for each block and each table row."""
        if self.format == "text":
            return self.content
        lines = []
        for block in self.blocks:
            if table := block.table:
                lines += [table.caption.plain] if table.caption else []
                lines += [" ".join(cell.plain for cell in row if cell.text) for row in table.rows]
            else:
                lines.append(block.prefix + (block.text if block.kind == "code" else block.plain))
        return "\n".join(filter(None, lines))
