"""Reading values from a page by CSS selector."""

from html import escape

from cssselect import HTMLTranslator, SelectorError
from lxml import etree

from ..cases.model import Selector
from ..errors import WebbenchError
from ..inputs.html_trees import Node, collapsed_text


def select(root: Node, css: str) -> list[Node]:
    """The elements that match, in the page's order."""
    try:
        return root.xpath(HTMLTranslator().css_to_xpath(css))  # type: ignore[no-any-return]
    except (SelectorError, etree.XPathError, ValueError, RuntimeError) as error:
        raise WebbenchError(f"the selector {css!r} is invalid: {error}") from None


def value_of(node: Node, field: Selector) -> str:
    """What a field takes from an element: its inner HTML, an attribute or its text."""
    if field.value == "html":
        children = (etree.tostring(child, method="html", encoding="unicode") for child in node)
        return escape(node.text or "", quote=False) + "".join(children)
    if field.value == "attribute":
        return node.get(field.attribute, "")
    return collapsed_text(node)


def values_of(nodes: list[Node], field: Selector, most: int) -> list[str]:
    """The values that are not empty, of the first node, or of the first `most` if the field takes many."""
    if not field.many:
        most = 1
    values = [value_of(node, field) for node in nodes[:most]]
    return list(filter(None, values))
