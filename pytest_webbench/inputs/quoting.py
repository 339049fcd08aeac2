"""Users' text, made short and safe for one line of a message."""

import re
from collections.abc import Callable, Sequence

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_ELLIPSIS = " … "
_LINE_WIDTH = 90  # past this, the middle of a text is left out
_ITEM_WIDTH = 60  # the same, for each text of a list
_MOST_QUOTED = 5  # texts; the rest are counted
_MOST_LISTED = 20  # messages; the rest are counted


def printable(text: str) -> str:
    """Return the text with escapes for the characters that a terminal, XML or UTF-8 cannot carry."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def shorten(text: str, width: int = _LINE_WIDTH) -> str:
    """Cut a text to at most `width` characters: its start, an ellipsis, and a shorter piece of its end."""
    if len(text) <= width:
        return text
    tail_width = width // 4
    head_width = width - tail_width - len(_ELLIPSIS)
    return text[:head_width].rstrip() + _ELLIPSIS + text[-tail_width:].lstrip()


def one_line(text: str) -> str:
    """Return the text with one space for each run of white space, and none at its ends."""
    if "  " not in text and text.isprintable():  # then its only white space is single spaces
        return text.strip()
    return " ".join(text.split())


def quote(text: object, width: int = _LINE_WIDTH) -> str:
    """Return any value in single quotes: on one line, shortened and printable."""
    shown = shorten(one_line(str(text)), width)
    return f"'{printable(shown)}'"


def quote_some(texts: list[str], most: int = _MOST_QUOTED) -> str:
    """Quote the first texts and count the others, as in `'a', 'b' and 3 more`."""
    return list_some(texts, most, lambda text: quote(text, _ITEM_WIDTH))


def list_some(texts: list[str], most: int, show: Callable[[str], str]) -> str:
    """List the first texts, each as `show` gives it, and count the others."""
    shown = ", ".join(map(show, texts[:most]))
    if len(texts) > most:
        return f"{shown} and {len(texts) - most} more"
    return shown


def count(number: int, noun: str) -> str:
    """Return a number with its noun, such as `1 case` or `1,200 cases`."""
    if number == 1:
        return f"{number} {noun}"
    return f"{number:,} {noun}s"


def listing(messages: Sequence[str], most: int = _MOST_LISTED) -> str:
    """Join messages, one a line, and count those past `most`.

    The first line also says how many follow, since it is all that many CI pages show.
    """
    if len(messages) <= 1:
        return "".join(messages)
    lines = [f"{messages[0]} [+{len(messages) - 1} more]", *messages[1:most]]
    if len(messages) > most:
        lines.append(f"… and {len(messages) - most} more")
    return "\n".join(lines)
