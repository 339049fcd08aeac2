"""WebMainBench's content lists, which give a page's truth as typed blocks."""

from collections.abc import Iterator
from typing import Any

_RUN_MARKS = {"code-inline": "`", "equation-inline": "$"}
_DEEPEST_HEADING = 6  # Markdown has no deeper one, so a deeper level is written as this


def blocks_as_markdown(blocks: Any) -> str:
    """A content list, flat or nested."""
    return "\n\n".join(filter(None, _blocks(blocks)))


def _blocks(block: Any) -> Iterator[str]:
    """The Markdown of each block, followed by that of the blocks inside it."""
    if isinstance(block, list):
        for member in block:
            yield from _blocks(member)
    elif isinstance(block, dict):
        yield _markdown(block)
        for key in ("children", "items", "content_list"):
            yield from _blocks(block.get(key))


def _markdown(block: dict[str, Any]) -> str:
    """One block. Its `content` is its text, a list of runs, or a mapping of details that may also stand beside it."""
    kind = str(block.get("type"))
    content = block.get("content")
    if isinstance(content, list):
        return "".join(map(_run, content))
    if kind == "list" and isinstance(content, dict):
        return _list(content)

    details = content if isinstance(content, dict) else block
    text = content if isinstance(content, str) else ""
    for key in ("title_content", "code_content", "math_content", "html"):
        text = details.get(key) or text
    if kind in ("heading", "title"):
        level = min(int(details.get("level") or 1), _DEEPEST_HEADING)
        return f"{'#' * level} {text}"
    if kind == "inline_code" or (kind == "code" and block.get("inline")):
        return f"`{text}`"
    if kind in ("code", "code_block") and not text.startswith("```"):
        language = details.get("language") or ""
        return f"```{language}\n{text}\n```"
    if kind.startswith(("equation", "formula", "math", "latex")) and not text.startswith(("$", "\\(", "\\[")):
        mark = "$" if kind == "equation-inline" else "$$"
        return f"{mark}{text}{mark}"
    return text


def _run(run: dict[str, Any]) -> str:
    """A stretch of a paragraph, with its type in `t` and its text in `c`."""
    mark = _RUN_MARKS.get(run.get("t", ""), "")
    return f"{mark}{run.get('c', '')}{mark}"


def _list(content: dict[str, Any]) -> str:
    marker = "1." if content.get("list_attribute") == "ordered" else "-"
    return "\n".join(f"{marker} {item.get('c', '')}" for item in content.get("items", ()))
