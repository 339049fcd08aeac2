"""Collects the text and the styles of one block."""

import re
from bisect import bisect_left
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from . import formulas, placeholders
from .model import Piece, Span, Text

_LEFTOVER_PAIR = re.compile(r"(\*\*|~~)(?![*~])((?:(?!\*\*|~~).)+?)\1", re.DOTALL)
_PAIR_STYLES = {"**": "bold", "~~": "strikeout"}


class InlineBuilder:
    """Collects text, styles and images until `take` ends the block."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._pieces: list[Piece] = []
        self._spans: list[Span] = []
        self._open: list[tuple[int, str, str]] = []  # the start, the style and the value of each
        self._size = 0

    @property
    def is_empty(self) -> bool:
        return not self._size and not self._spans

    @property
    def ends_a_line(self) -> bool:
        return not self._size or self._parts[-1].endswith("\n")

    @property
    def is_styled(self) -> bool:
        return bool(self._open)

    def add(self, text: str, origin: Any = None, *, verbatim: bool = False) -> None:
        """Add text, without white space at the start of a block unless `verbatim`.

        `origin` is None for text that the content does not spell out, such as the quotes of a <q>.
        """
        if not self._size and not verbatim:
            text = text.lstrip()
            if not text:
                return
        if origin is not None:
            self._pieces.append((self._size, origin))
        self._parts.append(text)
        self._size += len(text)

    def add_with_formulas(self, text: str, origin: Any) -> None:
        """Add text that may hold formulas between delimiters."""
        for plain, formula in formulas.split_at_formulas(text):
            self.add(plain, origin)
            if formula:
                self.add_formula(*formulas.split(formula), None if self._size else origin)
            origin = None

    def add_formula(self, opener: str, body: str, origin: Any = None) -> None:
        self.open("formula", opener)
        self.add(body.strip(), origin)
        self.close()

    def add_image(self, style: str, address: str, alt: str, title: str, origin: Any) -> None:
        links = [value for _, open_style, value in self._open if open_style == "link"]
        self._pieces.append((self._size, origin))
        self._spans.append(Span(self._size, self._size, style, address, alt, title, "".join(links[-1:]), origin))

    def open(self, style: str, value: str = "") -> None:
        self._open.append((self._size, style, value))

    def close(self) -> None:
        start, style, value = self._open.pop()
        if self._size > start:
            self._spans.append(Span(start, self._size, style, value))

    def take(self, *, verbatim: bool = False, honours_any_pair: bool = False) -> Text:
        """Return the text so far, and start a new block. Styles that are still open go on in it.

        Unless `verbatim`, pairs of `**` or `~~` that were left as text become styles.
        """
        text, spans, pieces = "".join(self._parts).rstrip(), self._spans, self._pieces
        self._parts, self._spans, self._pieces, self._size = [], [], [], 0
        for index, (start, style, value) in enumerate(self._open):
            if start < len(text):
                spans.append(Span(start, len(text), style, value))
            self._open[index] = 0, style, value
        if not verbatim and ("**" in text or "~~" in text):
            text, spans, pieces = _with_leftover_pairs(text, spans, pieces, honours_any_pair)
        text = placeholders.restore_characters(text)
        for index, span in enumerate(spans):
            if span.end > len(text):
                spans[index] = replace(span, start=min(span.start, len(text)), end=len(text))
        spans.sort(key=attrgetter("start"))
        return Text(text, tuple(spans), pieces)


def _with_leftover_pairs(
    text: str, spans: list[Span], pieces: list[Piece], honours_any_pair: bool
) -> tuple[str, list[Span], list[Piece]]:
    """Turn pairs such as `** Note **` and `**注意：**请`, which CommonMark leaves as text, into styles.

    A pair that it would have accepted can only be here because it was escaped, so it stays unless `honours_any_pair`.
    """
    is_literal = bytearray(len(text))
    for span in spans:
        if span.style in ("code", "formula"):
            is_literal[span.start : span.end] = b"\1" * (span.end - span.start)
    cuts: list[int] = []
    for pair in _LEFTOVER_PAIR.finditer(text):
        start, end = pair.span()
        marks, inside = pair[1], pair[2]
        if inside.isspace() or is_literal[start] or is_literal[end - 2]:
            continue
        was_refused = _commonmark_refuses(text[start - 1 : start], inside[0]) or _commonmark_refuses(
            text[end : end + 1], inside[-1]
        )
        if was_refused or honours_any_pair:
            cuts += (start, end - 2)
            spans.append(Span(start, end, _PAIR_STYLES[marks], label=marks if was_refused else ""))

    def shifted(position: int) -> int:
        return position - 2 * bisect_left(cuts, position)

    kept, position = [], 0
    for cut in (*cuts, len(text)):
        kept.append(text[position:cut])
        position = cut + 2
    spans = [replace(span, start=shifted(span.start), end=shifted(span.end)) for span in spans]
    return "".join(kept), spans, [(shifted(position), origin) for position, origin in pieces]


def _commonmark_refuses(outside: str, inside: str) -> bool:
    """Whether a delimiter between these two characters can neither open nor close emphasis in CommonMark."""
    return inside.isspace() or (not inside.isalnum() and outside.isalnum())
