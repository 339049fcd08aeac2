"""WebMainBench's annotated pages: the truth that their marks give, and the page without the marks."""

import re
from collections.abc import Iterator
from typing import Any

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


def blocks_as_markdown(blocks: Any) -> str:
    """A content list, flat or nested."""
    return "\n\n".join(filter(None, _blocks(blocks)))


def _blocks(block: Any) -> Iterator[str]:
    if isinstance(block, list):
        for each in block:
            yield from _blocks(each)
    elif isinstance(block, dict):
        yield _markdown(block)
        for key in ("children", "items", "content_list"):
            yield from _blocks(block.get(key))


def _markdown(block: dict[str, Any]) -> str:
    kind, content = str(block.get("type")), block.get("content")
    details = content if isinstance(content, dict) else block
    text = content if isinstance(content, str) else ""
    for key in ("title_content", "code_content", "math_content", "html"):
        text = details.get(key) or text
    if isinstance(content, list):
        marks = {"code-inline": "`", "equation-inline": "$"}
        return "".join(f"{(mark := marks.get(run.get('t'), ''))}{run.get('c', '')}{mark}" for run in content)
    if kind == "list" and isinstance(content, dict):
        marker = "1." if content.get("list_attribute") == "ordered" else "-"
        return "\n".join(f"{marker} {item.get('c', '')}" for item in content.get("items", ()))
    if kind in ("heading", "title"):
        return f"{'#' * min(int(details.get('level') or 1), 6)} {text}"
    if kind == "inline_code" or (kind == "code" and block.get("inline")):
        return f"`{text}`"
    if kind in ("code", "code_block") and not text.startswith("```"):
        return f"```{details.get('language') or ''}\n{text}\n```"
    if kind.startswith(("equation", "formula", "math", "latex")) and not text.startswith(("$", "\\(", "\\[")):
        return f"${text}$" if kind == "equation-inline" else f"$${text}$$"
    return text
