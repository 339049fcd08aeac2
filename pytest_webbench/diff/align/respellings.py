"""Unmatched stretches that say the same after all, or that only spell out markup."""

import re
from functools import cache
from itertools import accumulate, pairwise

from ...document import formulas
from ...document.tex import canonical_tex
from ..characters import folded, without_white_space
from ..flat import TYPED_SCRIPT, Flat
from ..ranges import Match

_SAME_IN_A_SCRIPT = str.maketrans("−", "-")
_SAME_AROUND_RUBY = str.maketrans("（）《》", "()()")
_SPELLINGS = {
    "link": re.compile(r"\[$|^\]\([^\n]*\)"),
    "alert": re.compile(r"\[!\w+\]"),
    "bold": re.compile(r"\*\*|__"),
    "italic": re.compile(r"[*_]"),
    "strikeout": re.compile("~~"),
    "inline code": re.compile("`"),
    "code block": re.compile(r"```\w*"),
    "table": re.compile(r"^(?=.*\|)[|:\s-]+$", re.DOTALL),
}
_LINE_SPELLINGS = {"heading": re.compile("#"), "quote": re.compile(">")}
_MARKER = re.compile(r"[*_\s]*(?:[-+*•◦▪●·–]|(\d+)[.)])[*_\s]*")
_RULE_LINE = re.compile(r"(?:[-*_=]\s*){3,}")
_FOOTNOTE_LABEL = re.compile(r"\[\^[^\]\s]+\]:")
_SUM = re.compile(r"\w\s*[+<>]\s*\w")
_NO_LANGUAGE = ("text", "txt", "plain", "plaintext", "none")
_PIECE = re.compile(r"\S+")


def match_ignoring_spaces(old: Flat, new: Flat, hole: Match) -> list[Match]:
    """Return the identical pieces of a hole whose sides differ only in white space, or else nothing."""
    old_text, new_text = old.key_of(hole.old), new.key_of(hole.new)
    if not old_text or old_text[:1] != new_text[:1] or without_white_space(old_text) != without_white_space(new_text):
        return []
    old_starts, new_starts = _piece_starts(old_text, hole.old.start), _piece_starts(new_text, hole.new.start)
    matches = []
    old_shift = new_shift = 0
    for start, stop in pairwise([*sorted(old_starts.keys() | new_starts.keys()), len(without_white_space(old_text))]):
        if start in old_starts:
            old_shift = old_starts[start] - start
        if start in new_starts:
            new_shift = new_starts[start] - start
        matches.append(Match.of(start + old_shift, start + new_shift, stop - start))
    return matches


def _piece_starts(text: str, origin: int) -> dict[int, int]:
    """Map the number of visible characters before each piece of a text to that piece's position."""
    pieces = list(_PIECE.finditer(text))
    counts = accumulate((len(piece[0]) for piece in pieces), initial=0)
    return {count: origin + piece.start() for count, piece in zip(counts, pieces, strict=False)}


def is_respelling(old: Flat, new: Flat, hole: Match) -> bool:
    """Whether a hole's sides are two spellings of one formula, footnote mark, ruby text or script."""
    if not hole.old or not hole.new:
        return False
    return _is_spelled_out(old, new, hole, is_plain=old.is_plain) or _is_spelled_out(
        new, old, hole.swapped(), is_plain=old.is_plain
    )


def _is_spelled_out(marked: Flat, typed: Flat, hole: Match, *, is_plain: bool) -> bool:
    """Whether the second side has as ordinary text what has a special meaning on the first."""
    text, other = marked.key_of(hole.old), typed.key_of(hole.new)
    if marked.marked("formula", hole.old):
        return _is_same_formula(marked, typed, hole, is_plain=is_plain)
    if marked.marked("footnote mark", hole.old):  # whose footnote is lost, which is the finding
        return marked.shown(hole.old) == typed.shown(hole.new)
    if marked.marked("ruby", hole.old):
        return text == other.translate(_SAME_AROUND_RUBY)
    is_a_script = TYPED_SCRIPT in (marked.mark("sup", hole.old.start), marked.mark("sub", hole.old.start))
    return is_a_script and text == other.translate(_SAME_IN_A_SCRIPT)


def _is_same_formula(marked: Flat, typed: Flat, hole: Match, *, is_plain: bool) -> bool:
    r"""Whether text on one side may stand for the formulas on the other.

    `\(a\)` may be escaped brackets, and HTML has no way to escape a dollar sign. Plain text may lack the delimiters.
    """
    delimited, is_doubtful = [], True
    for position in hole.old:
        if formula := marked.formulas.get(position):
            delimited.append(_as_text(formula.opener, formula.tex))
            has_dollars = formula.opener.startswith("$") and marked.document.format == "markdown"
            is_doubtful &= not has_dollars and not formulas.has_notation(formula.tex) and not _SUM.search(formula.tex)
        else:
            delimited.append(marked.text[position])
    other = typed.shown(hole.new)
    if without_white_space(folded(other)) == without_white_space(folded("".join(delimited))):
        return is_plain or is_doubtful
    return is_plain and canonical_tex(other) == canonical_tex(marked.shown(hole.old))


def _as_text(opener: str, tex: str) -> str:
    """Return a formula as it would read if its delimiters were taken for escaped characters."""
    return opener.lstrip("\\") + tex + formulas.CLOSERS[opener].lstrip("\\")


def is_a_marker(typed: Flat, stretch: range, marked: Flat, position: int) -> bool:
    """Whether a stretch is how Markdown opens the definition or footnote that the other side has at `position`."""
    start = marked.next_character(position)
    if not marked.opens_line(start) or not typed.gap_after(stretch.stop):
        return False
    if marked.mark("definition", start):
        return typed.text_of(stretch) == ":" and bool(typed.gap_before(stretch.start))
    return bool(marked.mark("footnote", start) and _FOOTNOTE_LABEL.fullmatch(typed.shown(stretch)))


def is_typed_markup(typed: Flat, stretch: range, marked: Flat, position: int) -> bool:
    """Whether a stretch spells out, as text, the markup that the other side has just before or after `position`."""
    text = typed.text_of(stretch)
    before, after = marked.previous_character(position), marked.next_character(position)
    opens_line = typed.opens_line(stretch.start) or (not typed.is_plain and bool(typed.gap_before(stretch.start)))
    stands_apart = stretch.stop == len(typed.text) or bool(typed.gap_after(stretch.stop)) or text[-1] in "*_•"
    if typed.is_plain and opens_line and _RULE_LINE.fullmatch(text):
        return True
    if (item := marked.mark("item", after)) and (marker := _MARKER.fullmatch(text)) and stands_apart:
        return marker[1] in (None, str(item.number))
    spellings = _SPELLINGS | _LINE_SPELLINGS if opens_line and stands_apart else _SPELLINGS
    for name, spelling in spellings.items():
        if marked.mark(name, before) or marked.mark(name, after):
            text = spelling.sub("", text)
    return not text.strip()


@cache
def language_named(alias: str) -> str:
    """Return one name for all aliases of a language, such as `js` and `javascript`. Plain text has none."""
    if not alias or alias in _NO_LANGUAGE:
        return ""
    from pygments.lexers import get_all_lexers

    for name, aliases, *_ in get_all_lexers(plugins=False):
        if alias in aliases:
            return str(name)
    return alias
