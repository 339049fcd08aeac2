"""HTML as an lxml tree, for the extractors and readers that select from one. It keeps all of the text, or refuses."""

import re

from lxml import etree

from ..errors import LimitError
from . import limits

Node = etree._Element

# lxml leaves whatever follows these out of the tree, where a browser shows it.
_DOCUMENT_END = re.compile(r"</(?:body|html)\s*>", re.I)


def parse_html(html: str) -> Node:
    """Return the root of a page's tree, without comments. Refuse a page that is nested too deeply to read whole."""
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root: Node | None = etree.fromstring(_DOCUMENT_END.sub("", html).encode(errors="replace"), parser)
    if any(error.level == etree.ErrorLevels.FATAL and "EMPTY" not in error.type_name for error in parser.error_log):
        raise LimitError(
            f"the HTML is nested past the limit of {limits.NESTING:,} levels, so its text cannot be read whole"
        )
    return etree.Element("html") if root is None else root


def text_of(node: Node) -> str:
    """Return all the text inside a node."""
    return etree.tostring(node, method="text", encoding="unicode", with_tail=False)


def collapsed_text(node: Node) -> str:
    return " ".join(text_of(node).split())


def markup_of(node: Node) -> str:
    """Return a node as HTML, with its own tags."""
    return etree.tostring(node, method="html", encoding="unicode", with_tail=False)
