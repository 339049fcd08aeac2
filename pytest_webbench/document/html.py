"""Reading HTML as a browser builds and shows it."""

import re
from collections.abc import Callable, Iterator, Sequence
from html import escape, unescape
from itertools import pairwise
from typing import Any

import turbohtml
from turbohtml import Element

from ..inputs import limits
from . import builder, mathml, placeholders, tags
from .builder import Builder
from .line_numbers import line_numbers_in
from .model import Table, leaves

_HIDDEN_TAGS = frozenset(("style", "title", "template", "noembed", "noframes", "rp", "desc", "datalist"))
_BLANK_TAGS = frozenset(("meta", "link", "base", "source"))  # they are void, and show nothing
_EMBEDS = frozenset(("iframe", "video", "audio"))  # their content is only a fall-back
_ALERT = "markdown-alert-"
# Reading all attributes takes a quarter of the time, and most say nothing to us. Of these tags, only the one named is read,
_USUAL = {
    **dict.fromkeys("p div section article ul br tr td th tbody b strong i em code svg path".split(), ""),  # noqa: SIM905
    **dict.fromkeys("aside button figure footer form g header label nav noscript option use".split(), ""),  # noqa: SIM905
    **dict.fromkeys(tags.HEADINGS, ""),
    **{"a": "href", "span": "class", "li": "value"},  # noqa: PIE800
}
# unless the element has one of these.
_UNUSUAL = ", ".join(
    [
        *(f"[{name}]" for name in ("style", "color", "hidden", "role", "rowspan", "colspan", "scope")),
        *(f"[class*='{name}']" for name in (*mathml.CLASS_STEMS, _ALERT)),
    ]
)
_LEAVES = ("p", "td", "th")
_MAY_STAND_ALONE = {
    *tags.BLOCK_TAGS,
    *tags.PAGE_TAGS,
    *tags.STYLES,
    *"a area base br col colgroup embed font head img input link meta optgroup rp rt small source span wbr".split(),  # noqa: SIM905
}
_BARE_TAG = re.compile(r"<([A-Za-z][\w.-]*+)(?:[ ,][\w ,.]*+)?>")
_CLOSING_TAG = re.compile(r"</([A-Za-z][\w.-]*)")
_TABLE_PART = re.compile(r"<t[dhr]", re.IGNORECASE)
_OWN_ADDRESSES = {"base": "href", "link[rel~=canonical i]": "href", "meta[property='og:url']": "content"}
_NOSCRIPT = re.compile("<noscript", re.IGNORECASE)
_LINE_END = re.compile(r"\r\n?|\n")
_TEXT_ATTRIBUTE = re.compile(
    r"""(\s(?:href|src|alt|title)\s*=\s*["']?)((?<=")[^"]*|(?<=')[^']*|[^\s>]*)""", re.IGNORECASE
)
_PARSERS_DEPTH = 510  # as in browsers, what is nested deeper is hung side by side at this depth
_LONGEST_DATA_CELL = 2000  # characters
_MOST_DATA_CELL_PARAGRAPHS = 2
_FEWEST_DATA_CELLS = 2


def read(html: str, builder: Builder, *, is_page: bool = False, is_markdown: bool = False) -> None:
    """Parse HTML and feed it to the builder.

    `is_page` says that it is a whole web page, whose layout tables are not content. `is_markdown` says that it was
    rendered from Markdown.
    """
    _HtmlReader(parse(html), builder, is_page=is_page, is_markdown=is_markdown).walk()


def parse(html: str) -> turbohtml.Document:
    return turbohtml.parse(with_lookalikes_as_text(html), source_locations=True)


def read_block(block: Element, builder: Builder) -> None:
    """Feed the content of one block of a parsed web page to the builder."""
    _HtmlReader(block, builder, is_page=True, is_markdown=False).walk()


def tables_as_written(html: str) -> list[Table]:
    """Return the tables of a text, with no formula or Markdown read in their cells."""
    builder = Builder(set_aside=())
    read(placeholders.without_placeholders(html), builder)
    return [block.table for block in leaves(builder.finish()) if block.table]


def own_addresses(html: str) -> list[str]:
    """Return the addresses that a page gives itself: its base, then its canonical ones."""
    root = turbohtml.parse(html)
    addresses = []
    for selector, attribute in _OWN_ADDRESSES.items():
        if element := root.select_one(f"{selector}[{attribute}]"):
            addresses.append((element.attr(attribute) or "").strip())
    return addresses


def with_texts_changed(html: str, change: Callable[[str], str]) -> str:
    """Return a page with each text, address and picture's description changed, and all other markup as it was."""
    line_starts = [0, *(line_end.end() for line_end in _LINE_END.finditer(html))]
    # The tokenizer takes all of a `noscript` for text, and the parser does not. So it sees another name, of equal length.
    tokens = list(turbohtml.tokenize(_NOSCRIPT.sub("<fallback", html)))
    starts = [line_starts[token.line - 1] + token.col for token in tokens]
    parts = []
    for token, (start, stop) in zip(tokens, pairwise([*starts, len(html)]), strict=True):
        written = html[start:stop]
        if token.type == turbohtml.TokenType.TEXT:
            written = _with_text_changed(written, change)
        elif token.type == turbohtml.TokenType.START_TAG:
            written = _TEXT_ATTRIBUTE.sub(lambda match: match[1] + _with_text_changed(match[2], change), written)
        parts.append(written)
    return "".join(parts)


def is_layout_table(table: Element) -> bool:
    """Whether a page uses this table to place its content, not to hold data."""
    if table.attr("role") == "presentation" or table.select_one("table, h1, h2, h3, h4, h5, h6"):
        return True
    cells = table.select("td, th")
    if len(cells) < _FEWEST_DATA_CELLS:
        return True
    return any(
        len(cell.text) > _LONGEST_DATA_CELL or len(cell.select("p")) > _MOST_DATA_CELL_PARAGRAPHS for cell in cells
    )


def is_layout_markup(html: str) -> bool:
    """Whether the first table of this HTML is a layout table, for callers that use another parser."""
    table = turbohtml.parse_fragment(html).select_one("table")
    return table is None or is_layout_table(table)


def offset_of(node: turbohtml.Node) -> int:
    """Return the offset at which a node starts.

    The parser places only tags, so for text this is where the tag before it ends.
    """
    if isinstance(node, Element) and node.source_location:
        return node.source_location.start_tag.start_offset
    for sibling in node.previous_siblings:
        if isinstance(sibling, Element) and (location := sibling.source_location):
            return (location.end_tag or location.start_tag).end_offset
    for ancestor in node.ancestors:
        if isinstance(ancestor, Element) and ancestor.source_location:
            return ancestor.source_location.start_tag.end_offset
    return 0


def block_around(node: turbohtml.Node) -> str | None:
    """Return the innermost block around a node, named by its tag and its first class or its id."""
    for ancestor in node.ancestors:
        if isinstance(ancestor, Element) and ancestor.tag in tags.BLOCK_TAGS:
            if classes := (ancestor.attr("class") or "").split():
                return f"{ancestor.tag}.{classes[0]}"
            if identity := ancestor.attr("id"):
                return f"{ancestor.tag}#{identity}"
            return ancestor.tag
    return None


def _with_text_changed(written: str, change: Callable[[str], str]) -> str:
    """Apply a change to text that may hold entities, and escape the result only if the text was escaped."""
    text = unescape(written)
    changed = change(text)
    if changed == text:
        return written
    if written == text:  # as in a script, where nothing is escaped
        return changed
    return escape(changed)


def with_lookalikes_as_text(html: str) -> str:
    """Return HTML in which `List<String>`, a lone `<script>` or an unclosed comment will be read as text.

    As markup they would hide what follows.
    """
    names = {name.lower() for name in _BARE_TAG.findall(html)}
    text_names = names - _MAY_STAND_ALONE
    if "table" in names and not _TABLE_PART.search(html):
        text_names.add("table")
    if text_names:
        text_names -= {name.lower() for name in _CLOSING_TAG.findall(html)}

    def as_text(tag: re.Match[str]) -> str:
        if tag[1].lower() in text_names:
            return placeholders.LESS_THAN + tag[0][1:]
        return tag[0]

    if text_names:
        html = _BARE_TAG.sub(as_text, html)
    closed = html.rfind("-->") + 1
    if html.find("<!--", closed) >= 0:
        html = html[:closed] + html[closed:].replace("<!--", f"{placeholders.LESS_THAN}!--")
    return html


class _HtmlReader:
    """Walks a parsed page, and passes the elements and text that a reader sees to the builder."""

    def __init__(
        self, root: turbohtml.Document | Element, builder: Builder, *, is_page: bool, is_markdown: bool
    ) -> None:
        self._root, self._builder, self._is_page, self._is_markdown = root, builder, is_page, is_markdown
        self._unusual = set(root.select(_UNUSUAL))
        self._line_numbers = line_numbers_in(root) if is_page else {}

    def walk(self) -> None:
        builder = self._builder
        open_elements: list[Iterator[turbohtml.Node]] = [iter(self._root.children)]
        while open_elements:
            for node in open_elements[-1]:
                if type(node) is turbohtml.Text:
                    builder.text(node.data, node)
                elif type(node) is Element and (children := self._enter(node)) is not None:
                    if len(open_elements) >= _PARSERS_DEPTH:
                        _check_nesting(children)
                    open_elements.append(iter(children))
                    break
            else:
                open_elements.pop()
                if open_elements:
                    builder.close()

    def _enter(self, element: Element) -> Sequence[turbohtml.Node] | None:
        """Open an element and return the children to read, or None if it is hidden or was added whole."""
        if self._line_numbers and element in self._line_numbers:
            return None
        tag = element.tag
        # In Markdown a script is a leak that readers of the file will see.
        is_unseen_script = tag == "script" and not self._is_markdown and not mathml.formula_in(element)
        if tag in _BLANK_TAGS or is_unseen_script:
            return None
        children = element.children
        attributes: tags.Attributes = tags.NO_ATTRIBUTES
        if tag not in _USUAL or element in self._unusual:
            attributes = _attributes(element)
            if self._read_formula(element, attributes) or self._is_hidden(tag, attributes):
                return None
            tag = self._effective_tag(element, attributes)
        elif tag in _LEAVES and self._try_leaf(tag, children):
            return None
        elif (name := _USUAL[tag]) and (value := element.attr(name)) is not None:
            attributes = {name: value}
        self._builder.open(tag, attributes, element)
        if self._is_page and tags.has_unknown_style(tag, attributes):
            self._builder.style("unknown")
        if tag in _EMBEDS:
            return ()
        return children

    def _try_leaf(self, tag: str, children: Sequence[turbohtml.Node]) -> bool:
        """Add an element through `Builder.leaf` if it is just one text, and return whether it was added."""
        if len(children) != 1 or type(only := children[0]) is not turbohtml.Text:
            return False
        return self._builder.leaf(tag, only.data, only)

    def _read_formula(self, element: Element, attributes: dict[str, str]) -> bool:
        """Add the element if it is a formula. Return whether it is one, or the rendered copy of one."""
        classes = attributes.get("class", "").split()
        if classes and mathml.is_rendered_copy(element, classes):
            return True
        source = element if element.tag in ("math", "script") else mathml.wrapped_formula(element, classes)
        formula = None if source is None else mathml.formula_in(source)
        if formula:
            self._builder.formula(formula[0], element, is_displayed=formula[1] or "katex-display" in classes)
        return bool(formula)

    def _is_hidden(self, tag: str, attributes: dict[str, str]) -> bool:
        if tag == "script":
            return False
        if tag in _HIDDEN_TAGS or (tag == "dialog" and "open" not in attributes):
            return True
        return tags.is_hidden(attributes) or attributes.get("class") == f"{_ALERT}title"

    def _effective_tag(self, element: Element, attributes: dict[str, str]) -> str:
        """Return the tag that an element is built as, and add to `attributes` what only its content can tell."""
        tag, classes = tags.as_displayed(element.tag, attributes), attributes.get("class", "")
        if tag == "pre":
            code = [child.attr("class") or "" for child in _children(element, "code")]
            attributes["language"] = tags.code_language(*code[:1], classes)
        elif tag == "ol" and "reversed" in attributes:
            attributes.setdefault("start", str(len(_children(element, "li"))))
        elif tag in _EMBEDS and not attributes.get("src") and (source := element.select_one("source[src]")):
            attributes["src"] = source.attr("src") or ""
        elif tag == "table" and self._is_page and is_layout_table(element):
            return builder.LAYOUT_TABLE
        elif tag in ("div", "blockquote") and _ALERT in classes:
            attributes["value"] = "".join(classes.partition(_ALERT)[2].split()[:1])
            return builder.ALERT
        return tag


def _attributes(element: Element) -> dict[str, str]:
    """Return an element's attributes, each as one string."""
    attributes: dict[str, Any] = dict(element.attrs.items())
    for name, value in attributes.items():
        if isinstance(value, list):
            attributes[name] = " ".join(value)
        elif value is None:
            attributes[name] = ""
    return attributes


def _children(element: Element, tag: str) -> list[Element]:
    return [child for child in element.children if isinstance(child, Element) and child.tag == tag]


def _check_nesting(children: Sequence[turbohtml.Node]) -> None:
    """Raise if these children, which the parser hung side by side at its greatest depth, nest past the limit."""
    if _PARSERS_DEPTH + len(children) > limits.NESTING:
        raise builder.nesting_error()
