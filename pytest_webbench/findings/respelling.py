"""Stretches whose tokens differ although they say the same, or that only spell out markup."""

import re

from ..document import formulas
from ..document.scripts import SUBSCRIPTS, SUPERSCRIPTS
from .sequences import Match
from .stream import Stream, canonical_tex

_SCRIPTS = {ord(char): f"^{plain}" for char, plain in SUPERSCRIPTS.items()}
_SCRIPTS |= {ord(char): f"_{plain}" for char, plain in SUBSCRIPTS.items()}
_SHORT = 60  # tokens
_SPELLINGS = {"bold": r"\*\*|__", "italic": r"[*_]", "strikeout": "~~", "inline code": "`", "code block": "```"}
_SPELLINGS |= {"heading": "#", "quote": ">", "table": r"(?s)^(?=.*\|)[|:\s-]+$"}
_SIGNS = {name: re.compile(signs) for name, signs in _SPELLINGS.items()}
_MARKER = re.compile(r"[*_\s]*(?:[-+*•◦▪●·–]|(\d+)[.)])[*_\s]*")
_RULE_LINE = re.compile(r"(?:[-*_=]\s*){3,}")


def says_the_same(a: Stream, b: Stream, hole: Match, *, with_markup: bool) -> bool:
    if not hole.a or not hole.b or min(len(hole.a), len(hole.b)) > _SHORT:
        return False
    for marked, typed, pair in ((a, b, hole), (b, a, Match(hole.b, hole.a))):
        if any(index in marked.formulas for index in pair.a[:_SHORT]) and _is_same_formula(
            marked, typed, pair, with_markup
        ):
            return True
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
                pieces = [("", token)] if styled is True else re.findall("([^⟦]*)(?:⟦(.*?)⟧)?", styled)
                token = "".join(plain + "".join(mark + char for char in inner) for plain, inner in pieces)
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


def is_typed_markup(typed: Stream, tokens: range, marked: Stream, position: int) -> bool:
    """Whether these tokens spell out, as text, the markup that the other side has at `position`."""
    if len(tokens) > 10 * _SHORT:
        return False
    text, opens_line = typed.raw(tokens), "\n" in typed.gaps[tokens.start] or "\v" in typed.gaps[tokens.start]
    stands_apart = tokens.stop == len(typed) or typed.spaced[tokens.stop] or text[-1] in "*_•"
    if opens_line and typed.format == "text" and _RULE_LINE.fullmatch(text):
        return True
    if (item := marked.get("item", position)) and (marker := _MARKER.fullmatch(text)) and stands_apart:
        return marker[1] is None or marker[1] == str(item.number)
    for name, signs in _SIGNS.items():
        if marked.get(name, position) or marked.get(name, position - 1):
            text = signs.sub("", text) if name not in ("heading", "quote") or (opens_line and stands_apart) else text
    return not text.strip()
