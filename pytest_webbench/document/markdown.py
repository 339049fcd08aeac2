"""Reading Markdown: the parser's events become tags and text, each with its offset.

Those go straight to the builder. Only a document with raw HTML goes through the HTML parser, since only that can say
what a tag encloses.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from html import escape
from operator import itemgetter
from typing import Any, Literal

from . import builder, front_matter, placeholders
from .builder import Builder
from .markdown_quirks import PARSER, MarkdownFixes
from .model import Node
from .origins import ByteOffsets, Locate, Rewritten
from .tags import NO_ATTRIBUTES, Attributes

_Token = tuple[Literal["open", "close", "text", "raw"], str, Attributes, int]  # with a tag or a text, and an offset

_TAGS = {
    "Item": "li",
    "Emphasis": "em",
    "Strong": "strong",
    "Strikethrough": "del",
    "Table": "table",
    "TableRow": "tr",
}
_VOID_TAGS = ("br", "img", "hr")
_ESCAPED = {"*": placeholders.ASTERISK, "~": placeholders.TILDE}
_RAW_CELL = re.compile(
    r"<(?:t[dh]|caption)\b[^<>]*>((?:[^<]|<(?!/?(?:t[dhr]|table|caption|pre|code)\b))*+)(?=</[tc])", re.IGNORECASE
)
_INLINE_MARKUP = re.compile(r"[*`]|~~|\]\(|\b_|\\[^\w\s]")
_INLINE_ONLY = "<span></span>"  # before a cell's text, it keeps a "-" or "#" from opening a block


class TokenizedMarkdown:
    """Markdown as tokens, whose offsets count the bytes of `source`: what follows the front matter, once it is fixed."""

    def __init__(self, content: str) -> None:
        self.front = front_matter.FRONT_MATTER.match(content)
        self._start = self.front.end() if self.front else 0
        fixes = MarkdownFixes(content[self._start :])
        self.source = Rewritten.edited(content[self._start :], fixes.edits())
        self.formulas = fixes.formulas
        self.wide_rows = [(self._start + offset, row) for offset, row in fixes.wide_rows]
        self.tokens = _Tokenizer(self.source.text).read()
        self._offsets = ByteOffsets(self.source.text)

    @cached_property
    def rendering(self) -> Rewritten:
        """The tokens as HTML, with one part for each."""
        return _as_html(self.tokens)

    def offset_of(self, byte_offset: int) -> int:
        """Return the offset in the content for that of a token."""
        return self._start + self.source.origin_of(self._offsets.in_characters(byte_offset))

    def restored(self, text: str) -> str:
        """Return a part of the source with what its placeholders stand for."""
        text = placeholders.SET_ASIDE.sub(lambda mark: self.formulas[int(mark[1])], text)
        return placeholders.restore_characters(text)


def read(content: str) -> tuple[list[Node], Locate]:
    """Parse Markdown, and return its tree and a function from a piece's origin to its offset in the content."""
    markdown = TokenizedMarkdown(content)
    builder = Builder(markdown.formulas)
    rendering = _build(markdown.tokens, builder)
    markdown.tokens = []  # `locate` outlives them

    def locate(origin: Any) -> int:
        if isinstance(origin, range):  # of the front matter
            return origin.start
        if rendering:
            origin = _offset_through(rendering, origin)
        return markdown.offset_of(origin)

    blocks: list[Node] = list(front_matter.blocks_of(markdown.front)) if markdown.front else []
    return blocks + builder.finish(), locate


def _offset_through(rendering: Rewritten, node: Any) -> int:
    """Return the offset in the Markdown of a node of the HTML that it was rendered as."""
    from .html import offset_of

    return rendering.origin_of(offset_of(node))


def _build(tokens: list[_Token], builder: Builder) -> Rewritten | None:
    """Feed tokens to the builder. Return the HTML that they had to be rendered as, or None if none is raw."""
    if "raw" in map(itemgetter(0), tokens):
        from . import html

        rendering = _as_html(tokens)
        html.read(rendering.text, builder, is_markdown=True)
        return rendering
    index = 0
    while index < len(tokens):
        kind, value, attributes, offset = tokens[index]
        if kind == "text":
            builder.text(value, offset)
        elif kind == "close":
            builder.close()
        elif value in ("p", "td") and _try_leaf(tokens[index : index + 3], builder):
            index += 2
        else:
            builder.open(value, attributes, offset)
        index += 1
    return None


def _try_leaf(element: list[_Token], builder: Builder) -> bool:
    """Add an element through `Builder.leaf` if it is just one text, and return whether it was added."""
    if len(element) < 3:
        return False
    opening, (kind, text, _, offset), closing = element
    return kind == "text" and closing[0] == "close" and builder.leaf(opening[1], text, offset)


def _as_html(tokens: list[_Token]) -> Rewritten:
    """Render tokens as HTML that keeps each token's offset."""
    parts = []
    for kind, value, attributes, _ in tokens:
        if kind == "raw":
            parts.append(value)
        elif kind == "text":
            parts.append(escape(value, quote=False))
        elif kind == "close":
            parts.append("" if value in _VOID_TAGS else f"</{value}>")
        elif attributes:
            written = "".join(f' {name}="{escape(text)}"' for name, text in attributes.items())
            parts.append(f"<{value}{written}>")
        else:
            parts.append(f"<{value}>")
    return Rewritten(parts, list(map(itemgetter(3), tokens)))


class _Tokenizer:
    """Turns the parser's events into opening tags, closing tags, text and raw HTML, each with its byte offset."""

    def __init__(self, source: str) -> None:
        self._bytes = source.encode()
        self._events: Iterator[tuple[Any, Any]] = iter(PARSER.events_with_range(source))
        self._tokens: list[_Token] = []
        self._closings: list[list[_Token]] = []  # for each event that has started, what its end adds
        self._cell_tag = "td"

    def read(self) -> list[_Token]:
        for event, byte_range in self._events:
            offset = byte_range["start"]
            if type(event) is str:
                self._add_simple(event, offset)
            elif "Text" in event:
                self._add_text(event["Text"], offset)
            elif "End" in event:
                self._tokens += self._closings.pop()
            elif "Start" in event:
                self._start(event["Start"], offset)
            else:
                kind, value = event.popitem()
                self._add_leaf(kind, value, offset)
        return self._tokens

    def _add_text(self, text: str, offset: int) -> None:
        """Add a text. An escaped `*` or `~` becomes a placeholder, so that it is not read as markup later."""
        if text[:1] in _ESCAPED and self._bytes[offset - 1 : offset] == b"\\":
            text = _ESCAPED[text[0]] + text[1:]
        self._tokens.append(("text", text, NO_ATTRIBUTES, offset))

    def _add_element(self, tag: str, offset: int, text: str = "", attributes: Attributes = NO_ATTRIBUTES) -> None:
        self._tokens.append(("open", tag, attributes, offset))
        if text:
            self._tokens.append(("text", text, NO_ATTRIBUTES, offset))
        self._tokens.append(("close", tag, NO_ATTRIBUTES, offset))

    def _add_simple(self, event: str, offset: int) -> None:
        """Add an event that has no value: a soft break, a hard break or a rule."""
        if event == "SoftBreak":
            self._add_text("\n", offset)
        elif event == "HardBreak":
            self._add_element("br", offset)
        else:
            self._add_element("hr", offset)

    def _add_leaf(self, kind: str, value: Any, offset: int) -> None:
        """Add an event that has a value but no end: code, a footnote mark, a checkbox or raw HTML."""
        if kind == "Code":
            self._add_element("code", offset, value)
        elif kind == "FootnoteReference":
            self._add_element(builder.FOOTNOTE_MARK, offset, f"[^{value}]", {"value": value.lower()})
        elif kind == "TaskListMarker":
            self._add_text("[x] " if value else "[ ] ", offset)
        else:
            self._tokens.append(("raw", value, NO_ATTRIBUTES, offset))

    def _open(self, offset: int, tag: str, attributes: Attributes = NO_ATTRIBUTES) -> None:
        """Open an element that the event's end closes."""
        self._tokens.append(("open", tag, attributes, offset))
        self._closings.append([("close", tag, NO_ATTRIBUTES, offset)])

    def _start(self, started: Any, offset: int) -> None:
        """Handle the start of an element. The commonest kinds come first."""
        kind: Any = started
        detail: Any = None
        if type(started) is dict:
            kind, detail = started.popitem()
        if kind == "Paragraph":
            self._open(offset, "p")
        elif kind == "TableCell":
            self._open(offset, self._cell_tag)
        elif kind == "Strikethrough" and self._bytes[offset : offset + 2] != b"~~":  # only two tildes strike out
            self._add_text("~", offset)
            self._closings.append([("text", "~", NO_ATTRIBUTES, offset)])
        elif kind in _TAGS:
            self._cell_tag = "td" if kind == "TableRow" else self._cell_tag
            self._open(offset, _TAGS[kind])
        elif kind == "Link":
            scheme = "mailto:" if detail["link_type"] == "Email" else ""
            self._open(offset, "a", attributes={"href": scheme + detail["dest_url"]})
        elif kind == "Image":
            image = {"src": detail["dest_url"], "alt": self._take_plain_text(), "title": detail["title"]}
            self._add_element("img", offset, attributes=image)
        else:
            self._start_block(kind, detail, offset)

    def _start_block(self, kind: str, detail: Any, offset: int) -> None:
        if kind == "Heading":
            self._open(offset, detail["level"].lower())
        elif kind == "TableHead":
            self._cell_tag = "th"
            self._open(offset, "thead")
            self._open(offset, "tr")
            self._closings.append(self._closings.pop() + self._closings.pop())
        elif kind == "List" and detail is None:
            self._open(offset, "ul")
        elif kind == "List":
            self._open(offset, "ol", attributes={"start": str(detail)})
        elif kind == "BlockQuote" and detail is None:
            self._open(offset, "blockquote")
        elif kind == "BlockQuote":
            self._open(offset, builder.ALERT, attributes={"value": detail.lower()})
        elif kind == "CodeBlock":
            language = "".join(detail["Fenced"].split()[:1]) if isinstance(detail, dict) else ""
            self._open(offset, "pre", attributes={"language": language, "class": f"language-{language}"})
        elif kind == "FootnoteDefinition":
            self._open(offset, builder.FOOTNOTE, attributes={"value": detail.lower()})
        else:
            self._add_html_block(offset)

    def _take_plain_text(self) -> str:
        """Consume the events up to the end of the element that has just started, and return their text."""
        parts, depth = [], 1
        while depth:
            event, _ = next(self._events)
            if isinstance(event, str):
                parts.append(" ")
            elif "Start" in event:
                depth += 1
            elif "End" in event:
                depth -= 1
            else:
                parts += map(str, event.values())
        return "".join(parts)

    def _add_html_block(self, offset: int) -> None:
        """Add a block of raw HTML, with the Markdown inside its table cells read as Markdown.

        Document parsers write it there, although CommonMark would leave it as text.
        """
        html, position = self._take_plain_text(), 0
        offsets = _ByteCursor(html, offset)
        for cell in _RAW_CELL.finditer(html) if _INLINE_MARKUP.search(html) else ():
            if not _INLINE_MARKUP.search(cell[1]):
                continue
            self._tokens.append(("raw", html[position : cell.start(1)], NO_ATTRIBUTES, offsets.at(position)))
            shift = offsets.at(cell.start(1)) - len(_INLINE_ONLY)
            inline = _Tokenizer(_INLINE_ONLY + " ".join(cell[1].split())).read()[1:-1]
            self._tokens += [(kind, value, attributes, at + shift) for kind, value, attributes, at in inline]
            position = cell.end(1)
        self._tokens.append(("raw", html[position:], NO_ATTRIBUTES, offsets.at(position)))


class _ByteCursor:
    """Gives the byte offsets of positions in a text, which must be asked for in ascending order."""

    def __init__(self, text: str, offset: int) -> None:
        self._text, self._offset, self._position = text, offset, 0

    def at(self, position: int) -> int:
        self._offset += len(self._text[self._position : position].encode())
        self._position = position
        return self._offset
