"""Collects the text and the styles of one block or cell."""

import re
from bisect import bisect_right

from . import formulas
from .model import Span

_LEFTOVER_PAIR = re.compile(r"(\*\*|~~)(?![*~])((?:(?!\*\*|~~).)+?)\1", re.DOTALL)


class Inline:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._size = 0
        self._spans: list[Span] = []
        self._open: list[tuple[int, str, str]] = []

    @property
    def styled(self) -> bool:
        return bool(self._open)

    def add(self, text: str, *, verbatim: bool = False) -> None:
        if not self._size and not verbatim:
            text = text.lstrip()
        self._parts.append(text)
        self._size += len(text)

    def add_with_formulas(self, text: str) -> None:
        for plain, formula in formulas.cut_out(text):
            self.add(plain)
            if formula:
                self.add_formula(*formulas.split(formula))

    def add_formula(self, opener: str, body: str) -> None:
        start = self._size
        self.add(body.strip())
        if self._size > start:
            self._spans.append(Span(start, self._size, "formula", opener))

    def add_image(self, address: str, alt: str, title: str) -> None:
        link = next((value for _, style, value in reversed(self._open) if style == "link"), "")
        self._spans.append(Span(self._size, self._size, "image", address, alt, title, link))

    def open(self, style: str, value: str = "") -> None:
        self._open.append((self._size, style, value))

    def close(self) -> None:
        start, style, value = self._open.pop()
        if self._size > start:
            self._spans.append(Span(start, self._size, style, value))

    def take(self, *, verbatim: bool = False, in_cell: bool = False) -> tuple[str, tuple[Span, ...]]:
        """The text so far. Styles that are still open go on in the next block."""
        text, spans = "".join(self._parts).rstrip(), self._spans
        self._parts, self._spans, self._size = [], [], 0
        if self._open:
            spans += [Span(start, len(text), style, value) for start, style, value in self._open if start < len(text)]
            self._open = [(0, style, value) for _, style, value in self._open]
        if not verbatim and ("**" in text or "~~" in text):
            text, spans = _style_leftover_pairs(text, spans, in_cell)
        if not spans:
            return text, ()
        size = len(text)
        spans = [span if span.end <= size else span._replace(start=min(span.start, size), end=size) for span in spans]
        return text, tuple(sorted(spans, key=lambda span: span.start))


def _style_leftover_pairs(text: str, spans: list[Span], in_cell: bool) -> tuple[str, list[Span]]:
    """Honour `** Note **` and `**注意：**请`, which CommonMark leaves as text.

    A pair that it would have accepted can only be here because it was escaped, so that one stays.
    """
    literal = [span for span in spans if span.style in ("code", "formula")]
    cuts: list[int] = []
    for pair in _LEFTOVER_PAIR.finditer(text):
        start, end = pair.span()
        marks = (start, end - 2)
        if pair[2].isspace() or any(span.start <= at < span.end for span in literal for at in marks):
            continue
        if in_cell or _is_refused(text[start - 1 : start], pair[2][0]) or _is_refused(text[end : end + 1], pair[2][-1]):
            cuts += marks
            spans.append(Span(start, end, "bold" if pair[1] == "**" else "strikeout"))

    def moved(position: int) -> int:
        return position - 2 * bisect_right(cuts, position - 1)

    pieces = zip([0, *(cut + 2 for cut in cuts)], [*cuts, len(text)], strict=True)
    kept = "".join(text[start:end] for start, end in pieces)
    return kept, [span._replace(start=moved(span.start), end=moved(span.end)) for span in spans]


def _is_refused(outside: str, inside: str) -> bool:
    return inside.isspace() or (not inside.isalnum() and outside.isalnum())
