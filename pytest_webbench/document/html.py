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
from .model import Table, leaves

_UNSEEN = frozenset(("style", "title", "template", "noembed", "noframes", "rp", "desc", "datalist"))
_EMBEDS = frozenset(("iframe", "video", "audio"))  # their content is only a fall-back
_ALERT = "markdown-alert-"
# Reading all attributes takes a quarter of the time, and most say nothing to us. Of these tags, only the one named is read,
_USUAL = {
    **dict.fromkeys("p div section article ul br tr td th tbody b strong i em code svg path".split(), ""),  # noqa: SIM905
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


def read(html: str, builder: Builder, *, is_page: bool = False, is_markdown: bool = False) -> None:
    """`is_page` says that this is a whole web page, whose layout tables are not content."""
    root = turbohtml.parse(_with_lookalikes_as_text(html), source_locations=True)
    _HtmlReader(root, builder, is_page=is_page, is_markdown=is_markdown).walk()


def tables_as_written(html: str) -> list[Table]:
    """The tables of a text, with no formula or Markdown read in their cells."""
    builder = Builder(set_aside=())
    read(placeholders.without_placeholders(html), builder)
    return [block.table for block in leaves(builder.finish()) if block.table]


def own_addresses(html: str) -> list[str]:
    """The addresses that a page gives itself: its base, then its canonical ones."""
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


def _with_text_changed(written: str, change: Callable[[str], str]) -> str:
    text = unescape(written)
    changed = change(text)
    if changed == text:
        return written
    if written == text:  # as in a script, where nothing is escaped
        return changed
    return escape(changed)


def _with_lookalikes_as_text(html: str) -> str:
    """`List<String>`, a lone `<script>` and an unclosed comment are text: as markup they would hide what follows."""
    names = {name.lower() for name in _BARE_TAG.findall(html)}
    suspects = names - _MAY_STAND_ALONE
    if "table" in names and not _TABLE_PART.search(html):
        suspects.add("table")
    if suspects:
        suspects -= {name.lower() for name in _CLOSING_TAG.findall(html)}

    def as_text(tag: re.Match[str]) -> str:
        if tag[1].lower() in suspects:
            return placeholders.LESS_THAN + tag[0][1:]
        return tag[0]

    if suspects:
        html = _BARE_TAG.sub(as_text, html)
    closed = html.rfind("-->") + 1
    if html.find("<!--", closed) >= 0:
        html = html[:closed] + html[closed:].replace("<!--", f"{placeholders.LESS_THAN}!--")
    return html


class _HtmlReader:
    def __init__(self, root: turbohtml.Document, builder: Builder, *, is_page: bool, is_markdown: bool) -> None:
        self._root, self._builder, self._is_page, self._is_markdown = root, builder, is_page, is_markdown
        self._unusual = set(root.select(_UNUSUAL))

    def walk(self) -> None:
        builder = self._builder
        open_elements: list[Iterator[turbohtml.Node]] = [iter(self._root.children)]
        while open_elements:
            for node in open_elements[-1]:
                if type(node) is turbohtml.Text:
                    builder.text(node.data, node)
                elif type(node) is Element and (children := self._enter(node)) is not None:
                    if len(open_elements) >= _PARSERS_DEPTH:
                        _refuse_nesting(children)
                    open_elements.append(iter(children))
                    break
            else:
                open_elements.pop()
                if open_elements:
                    builder.close()

    def _enter(self, element: Element) -> Sequence[turbohtml.Node] | None:
        """Open an element and give the children to read. None if it is dealt with."""
        tag, children = element.tag, element.children
        attributes: tags.Attributes = tags.NO_ATTRIBUTES
        if tag not in _USUAL or element in self._unusual:
            attributes = _attributes(element)
            if self._read_formula(element, attributes) or self._is_unseen(tag, attributes):
                return None
            tag = self._meaning(element, attributes)
        elif tag in _LEAVES and self._is_a_leaf(tag, children):
            return None
        elif (name := _USUAL[tag]) and (value := element.attr(name)) is not None:
            attributes = {name: value}
        self._builder.open(tag, attributes, element)
        if self._is_page and tags.has_unknown_style(tag, attributes):
            self._builder.style("unknown")
        if tag in _EMBEDS:
            return ()
        return children

    def _is_a_leaf(self, tag: str, children: Sequence[turbohtml.Node]) -> bool:
        if len(children) != 1 or type(only := children[0]) is not turbohtml.Text:
            return False
        return self._builder.leaf(tag, only.data, only)

    def _read_formula(self, element: Element, attributes: dict[str, str]) -> bool:
        """Whether the element is a formula, which is then added, or a copy of one."""
        classes = attributes.get("class", "").split()
        if classes and mathml.is_rendered_copy(element, classes):
            return True
        source = element if element.tag in ("math", "script") else mathml.wrapped_formula(element, classes)
        formula = None if source is None else mathml.formula_in(source)
        if formula:
            self._builder.formula(formula[0], element, is_displayed=formula[1] or "katex-display" in classes)
        return bool(formula)

    def _is_unseen(self, tag: str, attributes: dict[str, str]) -> bool:
        if tag == "script":  # in Markdown it is a leak that readers of the file will see
            return not self._is_markdown
        if tag in _UNSEEN or (tag == "dialog" and "open" not in attributes):
            return True
        return tags.is_hidden(attributes) or attributes.get("class") == f"{_ALERT}title"

    def _meaning(self, element: Element, attributes: dict[str, str]) -> str:
        """The tag to build. What can be learnt only from the element's content is added to its attributes."""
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
    attributes: dict[str, Any] = dict(element.attrs.items())
    for name, value in attributes.items():
        if isinstance(value, list):
            attributes[name] = " ".join(value)
        elif value is None:
            attributes[name] = ""
    return attributes


def _children(element: Element, tag: str) -> list[Element]:
    return [child for child in element.children if isinstance(child, Element) and child.tag == tag]


def _refuse_nesting(children: Sequence[turbohtml.Node]) -> None:
    if _PARSERS_DEPTH + len(children) > limits.NESTING:
        raise builder.nesting_error()


def is_layout_table(table: Element) -> bool:
    """Whether a page uses this table to place its content, not to hold data."""
    if table.attr("role") == "presentation" or table.select_one("table, h1, h2, h3, h4, h5, h6"):
        return True
    cells = table.select("td, th")
    if len(cells) < 2:
        return True
    return any(len(cell.text) > _LONGEST_DATA_CELL or len(cell.select("p")) > 2 for cell in cells)


def is_layout_markup(html: str) -> bool:
    """The same, for a table that another parser has read."""
    table = turbohtml.parse_fragment(html).select_one("table")
    return table is None or is_layout_table(table)


def offset_of(node: turbohtml.Node) -> int:
    """Where a node starts. The parser places only tags, so for text it is where the tag before it ends."""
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
    """The innermost block around a node, by its tag and first class or its id."""
    for ancestor in node.ancestors:
        if isinstance(ancestor, Element) and ancestor.tag in tags.BLOCK_TAGS:
            if classes := (ancestor.attr("class") or "").split():
                return f"{ancestor.tag}.{classes[0]}"
            if identity := ancestor.attr("id"):
                return f"{ancestor.tag}#{identity}"
            return ancestor.tag
    return None
