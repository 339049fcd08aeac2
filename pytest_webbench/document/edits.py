"""Replacing stretches of a text."""

from collections.abc import Iterable

Edit = tuple[int, int, str]  # start, end and replacement


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Of two edits that overlap, the earlier one is made."""
    parts, position = list[str](), 0
    for start, end, replacement in sorted(edits):
        if start >= position:
            parts += text[position:start], replacement
            position = end
    return "".join(parts) + text[position:]
