"""The reference that the marks on one of WebMainBench's annotated pages give.

This is a module of its own so that lxml is loaded only for such pages.
"""

import re

from lxml import etree

from ...inputs.html_trees import Node, parse_html

_HIDDEN = re.compile(r"display: ?none")


def marked_content(html: str) -> str:
    """Return the page's HTML, pruned to its marked elements."""
    root = parse_html(html)
    marked = _marked_elements(root)
    if root not in marked:
        _blank_all_but(root, marked)
    return etree.tostring(root, method="html", encoding="unicode")


def _marked_elements(root: Node) -> set[Node]:
    """Return the outermost marked elements that are not hidden."""
    marked = set()
    walk = etree.iterwalk(root, events=("start",))
    for _, node in walk:
        if _HIDDEN.search(node.get("style", "")):
            walk.skip_subtree()
        elif node.get("cc-select") == "true":
            marked.add(node)
            walk.skip_subtree()
    return marked


def _blank_all_but(root: Node, marked: set[Node]) -> None:
    """Replace all but the marked elements and their ancestors with spaces, so that words stay apart."""
    ancestors = {root}
    for node in marked:
        ancestors.update(node.iterancestors())
    for ancestor in ancestors:
        ancestor.text = None
        for child in list(ancestor):
            child.tail = " " if child.tail else None
            if child not in marked and child not in ancestors:
                child.clear()
                child.tag = "span"
                child.text = " "
