"""Reading values from a page by CSS selector."""

from html import escape

from cssselect import HTMLTranslator, SelectorError
from lxml import etree

from ..cases.model import Selector
from ..errors import WebbenchError
from ..inputs.html_trees import Node, collapsed_text


def select(root: Node, css: str) -> list[Node]:
    try:
        return root.xpath(HTMLTranslator().css_to_xpath(css))  # type: ignore[no-any-return]
    except (SelectorError, etree.XPathError, ValueError, RuntimeError) as error:
        raise WebbenchError(f"the selector {css!r} is invalid: {error}") from None


def value_of(node: Node, field: Selector) -> str:
    if field.value == "html":
        children = (etree.tostring(child, method="html", encoding="unicode") for child in node)
        return escape(node.text or "", quote=False) + "".join(children)
    return node.get(field.attribute, "") if field.value == "attribute" else collapsed_text(node)


def values_of(nodes: list[Node], field: Selector, most: int) -> list[str]:
    return [value for node in nodes[: most if field.many else 1] if (value := value_of(node, field))]
