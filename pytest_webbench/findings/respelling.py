"""Stretches whose tokens differ although they say the same, or that only spell out markup."""

import re
from collections.abc import Callable

from .. import formulas
from ..document.scripts import SUBSCRIPTS, SUPERSCRIPTS
from .sequences import Match
from .stream import Stream, canonical_tex

_SCRIPTS = {ord(char): f"^{plain}" for char, plain in SUPERSCRIPTS.items()}
_SCRIPTS |= {ord(char): f"_{plain}" for char, plain in SUBSCRIPTS.items()}
_SHORT = 60  # tokens
_MARKUP_SIGNS = re.compile(r"[*_~`|#>\s]+|[|:\s-]*\|[|:\s-]*")
_MARKER = re.compile(r"[*_\s]*(?:[-+*•◦▪●·–]|(\d+)[.)])[*_\s]*")
_RULE_LINE = re.compile(r"(?:[-*_=]\s*){3,}")


def says_the_same(a: Stream, b: Stream, hole: Match, *, with_markup: bool) -> bool:
    if not hole.a or not hole.b or min(len(hole.a), len(hole.b)) > _SHORT:
        return False
    if any(index in a.formulas for index in hole.a[:_SHORT]) or any(index in b.formulas for index in hole.b[:_SHORT]):
        return _is_same_formula(a, b, hole, with_markup) or _is_same_formula(b, a, Match(hole.b, hole.a), with_markup)
    has_script = max(len(hole.a), len(hole.b)) < _SHORT and any(
        ord(char) in _SCRIPTS for char in a.raw(hole.a) + b.raw(hole.b)
    )
    return has_script and _with_scripts(a, hole.a) == _with_scripts(b, hole.b)


def _with_scripts(stream: Stream, tokens: range) -> str:
    """Spelled so that `m²` and `m<sup>2</sup>` are equal, and neither equals `m2`."""
    parts = []
    for index in tokens:
        token = stream.tokens[index]
        for style, mark in (("sup", "^"), ("sub", "_")):
            if styled := stream.get(style, index):
                before, inner, after = token.rpartition(token if styled is True else styled)
                token = before + "".join(mark + char for char in inner) + after
        parts.append(" " * (stream.spaced[index] and index != tokens.start) + token.translate(_SCRIPTS))
    return "".join(parts).replace("^−", "^-")


def _is_same_formula(a: Stream, b: Stream, hole: Match, with_markup: bool) -> bool:
    """Whether b has, as ordinary text, what was only taken for a formula in a."""
    text = b.raw(hole.b)
    delimited, bare, doubtful = [], [], True
    for index in hole.a:
        body, opener = a.raw(range(index, index + 1)), a.formulas.get(index, "")
        bare.append(body)
        delimited.append(
            opener[-1:] + body + formulas.CLOSERS[opener][-1] if opener not in ("", "$$") else opener + body + opener
        )
        # `\(a\)` may be escaped brackets, and HTML has no way to escape a dollar sign.
        is_certain = formulas.has_notation(body) or (opener[:1] == "$" and a.format == "markdown")
        doubtful &= not opener or not is_certain
    found, with_marks, without = (canonical_tex("".join(it)).replace(" ", "") for it in (text, delimited, bare))
    if not with_markup:
        return found in (with_marks, without)
    return found == with_marks and doubtful


def is_typed_markup(
    typed: Stream, tokens: range, marked: Stream, position: int, has_markup: Callable[[int], bool]
) -> bool:
    """Whether these tokens spell out, as text, the markup that the other side has at `position`."""
    text = typed.raw(tokens) if len(tokens) < 10 * _SHORT else "too long"
    opens_line = "\n" in typed.gaps[tokens.start] or "\v" in typed.gaps[tokens.start]
    if opens_line and typed.format == "text" and _RULE_LINE.fullmatch(text):
        return True
    item = marked.get("item", position)
    if (
        item
        and (marker := _MARKER.fullmatch(text))
        and (tokens.stop == len(typed) or typed.spaced[tokens.stop] or text[-1] in "*_•")
    ):
        return marker[1] is None or marker[1] == str(item.number)
    if "|" in text and not (marked.get("table", position) or marked.get("table", position - 1)):
        return False
    return bool(_MARKUP_SIGNS.fullmatch(text)) and (has_markup(position) or has_markup(position - 1))
