"""Refusing what Git leaves in place of a file's content: a pointer to it, or an unresolved conflict."""

import re
from html import unescape
from pathlib import Path

from ..errors import InputError, line_at

CONFLICT_SIGN = "<" * 7

_POINTERS = {
    "a Git LFS pointer; fetch its content with `git lfs pull`": re.compile(
        rb"(?:\xef\xbb\xbf)?version https://(?:git-lfs|hawser)\.github\.com/spec/v1\s"
    ),
    "a git-annex pointer; fetch its content with `git annex get`": re.compile(rb"/annex/objects/\S+\s*\Z"),
}
_POINTER_BYTES = 1024  # Git LFS's own limit; a file is not read past it
_OPENER = re.compile(r"^<{7,}(?: .*)?\r?$", re.MULTILINE)
_LATER_MARKER = re.compile(r"^(?:={7,}|>{7,}(?: .*)?)\r?$", re.MULTILINE)
_CODE_BLOCK = re.compile(
    r"^[ ]*(`{3,}+|~{3,}+).*?(?:^[ ]*\1|\Z)|<(pre|textarea)\b.*?(?:</\2|\Z)", re.MULTILINE | re.DOTALL | re.IGNORECASE
)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")


def refuse_pointer(path: Path) -> None:
    """Refuse a file that only points to its content, which would otherwise be taken for that content."""
    with path.open("rb") as file:
        refuse_pointer_in(path, file.read(_POINTER_BYTES))


def refuse_pointer_in(path: Path, data: bytes) -> None:
    """Refuse a pointer as `refuse_pointer` does, by bytes that were already read from the start of `path`."""
    for what, pattern in _POINTERS.items():
        if pattern.match(data, 0, _POINTER_BYTES):
            raise InputError(path, f"is {what}")


def refuse_conflict(path: Path, text: str, *, quoted: int = 0) -> None:
    """Refuse a text with more conflicts than the `quoted` ones, which are content, as on a page about Git."""
    if CONFLICT_SIGN not in text:
        return
    openers = list(_OPENER.finditer(text))
    if len(openers) > quoted and _LATER_MARKER.search(text, openers[0].end()):
        raise conflict_error(path, line_at(text, openers[0].start()))


def refuse_conflict_outside_code(path: Path, text: str) -> None:
    """Refuse a merge conflict outside code blocks, in a document with no source to show that it is quoted."""
    if CONFLICT_SIGN in text:
        code_blanked = _CODE_BLOCK.sub(lambda block: "\n" * block[0].count("\n"), text)  # lines keep their numbers
        refuse_conflict(path, code_blanked)


def conflict_error(path: Path, line: int) -> InputError:
    return InputError(path, "has merge-conflict markers; resolve the conflict", line)


def conflicts_shown(markup: str) -> int:
    """Return how many conflicts a reader of this HTML, Markdown or text sees."""
    return unescape(_TAG.sub("", markup)).count(CONFLICT_SIGN)
