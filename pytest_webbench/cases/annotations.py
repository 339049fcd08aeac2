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
_HIDDEN = re.compile(r"display: ?none")


def without_marks(html: str) -> str:
    def other_classes(found: re.Match[str]) -> str:
        names = [name for name in (found[2] or "").split() if name not in ("mark-selected", "cc-unloaded")]
        return f' class="{" ".join(names)}"' if names else ""

    return _MARKED_CLASS.sub(other_classes, _MARKS.sub("", html))


def marked_content(html: str) -> str:
    """The page pruned to its marked elements."""
    root = parse_html(html)
    marked: set[Node] = set()
    events = etree.iterwalk(root, events=("start",))
    for _, node in events:
        if (is_hidden := _HIDDEN.search(node.get("style", ""))) or node.get("cc-select") == "true":
            events.skip_subtree()
            marked.update(() if is_hidden else [node])
    if root not in marked:
        ancestors = {root, *(ancestor for node in marked for ancestor in node.iterancestors())}
        for ancestor in ancestors:
            ancestor.text = None
            for child in list(ancestor):
                child.tail = " " if child.tail else None
                if child not in marked and child not in ancestors:
                    child.clear()
                    child.tag, child.text = "span", " "
    return etree.tostring(root, method="html", encoding="unicode")
