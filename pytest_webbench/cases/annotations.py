"""WebMainBench's annotated pages: the truth that their marks give, and the page without the marks."""

import re

from lxml import etree

from ..inputs.html_trees import Node, parse_html

_MARKS = re.compile(
    r"""\s(?:cc-select|data-anno-uid|magic_main_html)\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+)
      | \sstyle=(?:"\s*"|'\s*')
      | </?marked-(?:text|tail|inline)\b[^>]*>
      | <style\b[^>]*\bid=["']?cc-extraStyle.*?</style>""",
    re.VERBOSE | re.DOTALL,
)
_MARKED_CLASS = re.compile(
    r"""\sclass=(?:(["'])([^"'<>]*(?:mark-selected|cc-unloaded)[^"'<>]*|\s*)\1|mark-selected\b)"""
)
_MARKING_CLASSES = ("mark-selected", "cc-unloaded")
_HIDDEN = re.compile(r"display: ?none")


def without_marks(html: str) -> str:
    """The page without what the annotation tool added, which would give the answer away to an extractor."""
    html = _MARKS.sub("", html)
    return _MARKED_CLASS.sub(_own_classes, html)


def _own_classes(attribute: re.Match[str]) -> str:
    """A `class` attribute with only the page's own classes in it, or nothing if it has none."""
    names = (attribute[2] or "").split()
    own = [name for name in names if name not in _MARKING_CLASSES]
    if not own:
        return ""
    return f' class="{" ".join(own)}"'


def marked_content(html: str) -> str:
    """The page pruned to its marked elements."""
    root = parse_html(html)
    marked = _marked_elements(root)
    if root not in marked:
        _blank_all_but(root, marked)
    return etree.tostring(root, method="html", encoding="unicode")


def _marked_elements(root: Node) -> set[Node]:
    """The outermost marked elements that are not hidden."""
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
    """What goes leaves a space, so that the words on its two sides stay apart."""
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
