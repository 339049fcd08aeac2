"""Tracing a parsed text back to the content that it was read from."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

Edit = tuple[int, int, str]  # start, end and replacement
Locate = Callable[[Any], int]  # from what a `Piece` holds to an offset in the content

_CHECKPOINT = 1024  # characters


class Origin(NamedTuple):
    """Where a character stands in a document's content."""

    offset: int
    line: int
    element: str | None  # in HTML, the innermost block around it, as in `div.newsletter`


class Rewritten:
    """A text that is put together from stretches of another, and knows where each of them stood."""

    def __init__(self, parts: list[str], origins: list[int]) -> None:
        """Each part stands for what the original has at its origin."""
        self.text = "".join(parts)
        self._starts = list(accumulate(map(len, parts[:-1]), initial=0))
        self._origins = origins

    @classmethod
    def edited(cls, original: str, edits: Iterable[Edit]) -> "Rewritten":
        """Return a text with edits made. Of two edits that overlap, only the earlier one is made."""
        parts: list[str] = []
        origins: list[int] = []
        position = 0
        for start, end, replacement in sorted(edits):
            if start >= position:
                parts += original[position:start], replacement
                origins += position, start
                position = end
        return cls([*parts, original[position:]], [*origins, position])

    def start_of(self, index: int) -> int:
        """Return the offset in this text of one of its parts, counted from 0."""
        return self._starts[index]

    def origin_of(self, offset: int) -> int:
        """Return the offset in the original for an offset in this text."""
        index = bisect_right(self._starts, offset) - 1
        return self._origins[index] + offset - self._starts[index]


class ByteOffsets:
    """Turns offsets in a text's UTF-8, which the Markdown parser counts, into offsets in the text."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _checkpoints(self) -> list[int]:
        """The byte offset of every `_CHECKPOINT`th character."""
        starts = range(0, len(self._text), _CHECKPOINT)
        return list(accumulate((len(self._chunk(start)) for start in starts), initial=0))

    def _chunk(self, start: int) -> bytes:
        return self._text[start : start + _CHECKPOINT].encode()

    def in_characters(self, offset: int) -> int:
        if self._text.isascii():
            return offset
        index = bisect_right(self._checkpoints, offset) - 1
        start = index * _CHECKPOINT
        return start + len(self._chunk(start)[: offset - self._checkpoints[index]].decode(errors="ignore"))
