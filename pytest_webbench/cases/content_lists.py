"""WebMainBench's content lists, which give a page's truth as typed blocks."""

from collections.abc import Iterator
from typing import Any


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
