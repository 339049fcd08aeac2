"""What a document has that a renderer hides or smooths over, and that its tree therefore lacks."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import turbohtml
from turbohtml import Element

from ..inputs.quoting import one_line
from . import html, mathml, placeholders, tags
from .document import Document
from .markdown import TokenizedMarkdown
from .markdown_quirks import PARSER


class Construct(StrEnum):
    """A sort of unrendered markup, by its name in causes."""

    TAG = "tag"
    COMMENT = "comment"
    STYLE_BLOCK = "style block"
    HIDDEN_ELEMENT = "hidden element"
    DEFINITION = "unused link definition"
    EMPTY_HEADING = "empty heading"
    EMPTY_ITEM = "empty list item"
    EMPTY_LINK = "empty link"
    EMPTY_CODE = "empty code block"
    EMPTY_QUOTE = "empty quote"
    NUMBER_STYLE = "list number style"
    BROKEN_EMPHASIS = "broken emphasis"
    WIDE_ROW = "over-wide table row"
    NO_BREAK_INDENT = "no-break indentation"


class Unrendered(NamedTuple):
    """One piece of such markup. Two of a construct with the same `key` are spellings of one thing."""

    construct: Construct
    offset: int  # in the content
    written: str
    key: str = ""


_TAG_OR_COMMENT = re.compile(
    r"""<!--.*?-->|<[!?][^<>]*>|<(/?)([A-Za-z][\w:.-]*+)((?:"[^"]*"|'[^']*'|[^<>"'])*+)>""", re.DOTALL
)
_VOID_CONSTRUCTS = frozenset(("br", "hr", "img"))
_PARTS = frozenset(("li", "dt", "dd", "tr", "td", "th", "thead", "tbody", "tfoot", "caption", "rt", "rp", "p"))
_WHOLES = ("ul", "ol", "dl", "table", "ruby")  # inside these, their parts need no closing tag
_PAIRED_CONSTRUCTS = frozenset(
    (*_PARTS, *_WHOLES, *tags.HEADINGS, *tags.STYLES, *tags.PAGE_TAGS, "pre", "blockquote", "details", "summary", "q")
)
# These tags are a link, a task, an embed, an alert or a footnote only by an attribute.
_CONSTRUCT_BY_ATTRIBUTE = re.compile(
    r"<(?:a\s.*\bhref\s*=|input\s.*checkbox|embed\s.*\bsrc\s*=|(?:div|section)\s.*(?:markdown-alert|footnote))",
    re.IGNORECASE | re.DOTALL,
)
_NEVER_SHOWN = "template, noembed, noframes, datalist, title, dialog:not([open])"
_EMBEDS = ":is(iframe, video, audio):is([src], :has(source[src]))"
_READ_AS_WHOLES = ", ".join(["math, script", _EMBEDS, *(f"[class*='{s}']" for s in mathml.CLASS_STEMS)])
_MAY_BE_EMPTY = {
    **dict.fromkeys(tags.HEADINGS, Construct.EMPTY_HEADING),
    "li": Construct.EMPTY_ITEM,
    "a": Construct.EMPTY_LINK,
    "pre": Construct.EMPTY_CODE,
    "blockquote": Construct.EMPTY_QUOTE,
}
_SHOWN_WITHOUT_TEXT = "img, iframe, video, audio, embed, svg, input, math"
_VISIBLE = re.compile(r"[^\s\xad\u200b-\u200f\u2060\ufeff]")  # a masked value is not nothing
_MARKER = re.compile(r"[ \t]*(#+|[-+*>]|`{3,}|~{3,}|(\d{1,9})[.)]|\[[^\]\n]*\](?:\([^)\n]*\)|\[[^\]\n]*\]))")
_DEFINITION = re.compile(
    rb"""^[ \t>]*+(?:(?:[-+*]|\d+[.)])[ \t]++)*+"""
    rb"""(\[(?!\^)((?:\\.|[^\[\]\\])++)\]:\s*+[^\n]*+(?:\n[ \t]*+["'(][^\n]*["')]$)?)""",
    re.MULTILINE,
)
_NO_BREAK_INDENT = re.compile(r"^[ \t]*\xa0[^\S\n]*(\S[^\n]*)", re.MULTILINE)
_PAGE_OF_HTML = re.compile(r"<(?:p|html|body)[\s>]|\A\s*<div[\s>].*</div>\s*\Z", re.IGNORECASE | re.DOTALL)
_LAZY_NUMBERS = ({0}, {1})  # a list whose items all have one of these numbers leaves the counting to the renderer


class WrittenMarkup:
    """A document's unrendered markup and written list numbers."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._markdown = None
        if document.format == "markdown":
            self._markdown = TokenizedMarkdown(placeholders.without_placeholders(document.content))

    @cached_property
    def is_html(self) -> bool:
        """Whether the document is HTML, or is called Markdown but is nothing but HTML paragraphs or wrappers."""
        if not self._markdown:
            return self._document.format == "html"
        is_all_raw = all(kind == "raw" for kind, *_ in self._markdown.tokens)
        return is_all_raw and bool(_PAGE_OF_HTML.search(self._document.content))

    @cached_property
    def unrendered(self) -> list[Unrendered]:
        """All unrendered markup, in the order of the content. The tags and comments of HTML are only its spelling."""
        if self._document.format == "text":
            return []
        found = [*self._in_elements(), *self._in_texts()]
        if self._markdown and not self.is_html:
            found += _tags_and_comments(self._markdown, self._opaque_stretches())
            found += _unused_definitions(self._markdown)
            found += (Unrendered(Construct.WIDE_ROW, *row) for row in self._markdown.wide_rows)
        return sorted(found, key=lambda markup: markup.offset)

    @cached_property
    def list_numbers(self) -> dict[int, int]:
        """The number that is written for each item of Markdown's numbered lists, by the offset of the item's text."""
        if not self._markdown:
            return {}
        numbers: dict[int, int] = {}
        open_lists: list[dict[int, int]] = []
        for kind, tag, _, offset in self._markdown.tokens:
            if kind == "open" and tag in ("ol", "ul"):
                open_lists.append({})
            elif kind == "close" and tag in ("ol", "ul"):
                items = open_lists.pop()
                if set(items.values()) not in _LAZY_NUMBERS:
                    numbers |= items
            elif kind == "open" and tag == "li":
                marker = _MARKER.match(self._document.content, self._markdown.offset_of(offset))
                if marker and marker[2]:
                    open_lists[-1][marker.end()] = int(marker[2])
        return numbers

    @cached_property
    def indented_code(self) -> list[int]:
        """The offset of each code block that is one by its indentation alone."""
        if not self._markdown or not self._document.code:
            return []
        starts = (offset for kind, tag, _, offset in self._markdown.tokens if kind == "open" and tag == "pre")
        offsets = map(self._markdown.offset_of, starts)
        return [offset for offset in offsets if not self._document.content.startswith(("```", "~~~"), offset)]

    @cached_property
    def _root(self) -> turbohtml.Document:
        markup = self._markdown.rendering.text if self._markdown else self._document.content
        return html.parse(markup)

    def _in_content(self, offset: int) -> int:
        """Return the offset in the content for one in the HTML that was parsed."""
        if not self._markdown:
            return offset
        return self._markdown.offset_of(self._markdown.rendering.origin_of(offset))

    @cached_property
    def _hidden(self) -> list[Element]:
        """The outermost elements that no reader sees, but for formulas and the head of an HTML document."""
        hidden = self._root.select(f"style, {_NEVER_SHOWN}")
        hidden += filter(_is_hidden_by_attribute, self._root.select("[hidden], [style]"))
        all_hidden = set(hidden)
        return [
            element
            for element in dict.fromkeys(hidden)
            if all_hidden.isdisjoint(element.ancestors)
            and not (element.closest(_READ_AS_WHOLES) or element.select_one("math") or element.closest("svg"))
            and not (self.is_html and (head := element.closest("head")) and head.source_location)
        ]

    def _opaque_stretches(self) -> list[range]:
        """Return the stretches of the content whose tags belong to a hidden element, a formula or an embed."""
        stretches = []
        for element in (*self._hidden, *self._root.select(_READ_AS_WHOLES), *self._root.select("svg > *")):
            if (location := element.source_location) and (location.end_tag or element in self._hidden):
                last = (location.end_tag or location.start_tag).end_offset - 1
                stretches.append(range(self._in_content(location.start_tag.start_offset), self._in_content(last) + 1))
        return stretches

    def _in_elements(self) -> Iterator[Unrendered]:
        for element in self._hidden:
            construct = Construct.STYLE_BLOCK if element.tag == "style" else Construct.HIDDEN_ELEMENT
            written = self._markdown.restored(element.html) if self._markdown else element.html
            yield Unrendered(construct, self._in_content(html.offset_of(element)), written, "".join(written.split()))
        hidden = set(self._hidden)
        for element in self._root.select("h1, h2, h3, h4, h5, h6, li, a[href], pre, blockquote"):
            is_empty = not _VISIBLE.search(element.text) and not element.select_one(_SHOWN_WITHOUT_TEXT)
            if is_empty and element.source_location and hidden.isdisjoint((element, *element.ancestors)):
                yield self._empty(element)
        for element in self._root.select("ol[type]"):
            if (style := (element.attr("type") or "").strip()) in ("a", "A", "i", "I"):
                offset = self._in_content(html.offset_of(element))
                yield Unrendered(Construct.NUMBER_STYLE, offset, f'<ol type="{style}">', style)

    def _empty(self, element: Element) -> Unrendered:
        offset = self._in_content(html.offset_of(element))
        marker = _MARKER.match(self._document.content, offset)
        key = element.attr("href") or ""
        if self._markdown:
            key = self._markdown.restored(key)
        if marker and marker[2]:  # a line such as `2024.`
            key = marker[2]
        return Unrendered(_MAY_BE_EMPTY[element.tag], offset, marker[1] if marker else element.html, key)

    def _in_texts(self) -> Iterator[Unrendered]:
        """Yield what the tree has smoothed over: emphasis that does not render, and no-break spaces that indent code."""
        document = self._document
        for text in document.texts if self._markdown else ():
            for span in text.spans:
                if span.style in ("bold", "strikeout") and span.label and (origin := document.origin(text, span.start)):
                    written = f"{span.label}{text.text[span.start : span.end]}{span.label}"
                    yield Unrendered(Construct.BROKEN_EMPHASIS, origin.offset, written)
        for block in document.code:
            for line in _NO_BREAK_INDENT.finditer(block.text):
                if origin := document.origin(block, line.start(1)):
                    yield Unrendered(Construct.NO_BREAK_INDENT, origin.offset, line[1])


def _is_hidden_by_attribute(element: Element) -> bool:
    values = {name: element.attr(name) or "" for name in ("hidden", "style") if name in element.attrs}
    return tags.is_hidden(values)


class _WrittenTag(NamedTuple):
    name: str
    attributes: str
    markup: Unrendered
    is_a_part: bool  # of an open list or table, or a paragraph that opens a block of HTML
    is_in_a_table: bool


def _tags_and_comments(markdown: TokenizedMarkdown, opaque: list[range]) -> Iterator[Unrendered]:
    """Yield the comments, and the tags that spell no construct. A pair of tags is given by its first."""
    if not any(kind == "raw" for kind, *_ in markdown.tokens):
        return
    is_opaque = bytearray(max((stretch.stop for stretch in opaque), default=0))
    for stretch in opaque:
        is_opaque[stretch.start : stretch.stop] = b"\1" * len(stretch)
    escaped = html.with_lookalikes_as_text(markdown.rendering.text)  # has `<` only where the parser sees markup
    open_tags: dict[str, list[_WrittenTag]] = defaultdict(list)
    for index, (kind, text, _, start) in enumerate(markdown.tokens):
        if kind != "raw":
            continue
        position = markdown.rendering.start_of(index)
        for match in _TAG_OR_COMMENT.finditer(escaped, position, position + len(text)):
            offset = markdown.offset_of(start + match.start() - position)
            if is_opaque[offset : offset + 1] == b"\1":
                continue
            written = markdown.restored(match[0])
            if not match[2]:
                yield Unrendered(Construct.COMMENT, offset, written, one_line(written))
                continue
            name, markup = match[2].lower(), Unrendered(Construct.TAG, offset, written, one_line(written))
            if name in _VOID_CONSTRUCTS:
                continue
            if not match[1]:
                is_inside = any(open_tags[whole] for whole in _WHOLES)
                is_a_part = name in _PARTS and (is_inside or (name == "p" and text.strip() != match[0]))
                open_tags[name].append(_WrittenTag(name, match[3], markup, is_a_part, bool(open_tags["table"])))
            elif not open_tags[name]:
                yield markup
            elif not _spells_a_construct(opening := open_tags[name].pop(), is_closed=True):
                yield opening.markup
    for unclosed in open_tags.values():
        yield from (tag.markup for tag in unclosed if not _spells_a_construct(tag, is_closed=False))


def _spells_a_construct(tag: _WrittenTag, *, is_closed: bool) -> bool:
    """Whether a tag is HTML's way to write something that the tree has. Wrappers in a table are part of the table."""
    if tag.is_a_part or tag.is_in_a_table or _CONSTRUCT_BY_ATTRIBUTE.match(tag.markup.written):
        return True
    if not is_closed:
        return False
    styles = {style for style, _ in tags.styles_in({"style": tag.attributes})}
    return tag.name in _PAIRED_CONSTRUCTS or bool(styles - {"colour"})


def _unused_definitions(markdown: TokenizedMarkdown) -> Iterator[Unrendered]:
    """Yield each link definition that no link uses, such as the second one of a label."""
    source = markdown.source.text
    if "]:" not in source:
        return
    used: set[str] = set()
    shown: list[tuple[int, int]] = []
    for event, where in PARSER.events_with_range(source):
        if not isinstance(event, dict):
            continue
        started = event.get("Start")
        link = (started.get("Link") or started.get("Image")) if isinstance(started, dict) else None
        if link:
            used.add(one_line(link["id"]).casefold())
        if link or not ("Start" in event or "End" in event):
            shown.append((where["start"], where["end"]))
    shown.sort()
    for definition in _DEFINITION.finditer(source.encode()):
        start = definition.start(1)
        index = bisect_right(shown, start, key=lambda stretch: stretch[0])
        if index and start < shown[index - 1][1]:
            continue
        label = one_line(definition[2].decode()).casefold()
        if label in used:
            used.remove(label)
            continue
        written = markdown.restored(definition[1].decode())
        yield Unrendered(Construct.DEFINITION, markdown.offset_of(start), written, one_line(written))
