"""Users' text, made short and safe for one line of a message."""

import re

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Spell out what a terminal, XML or UTF-8 cannot carry."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def shorten(text: str, width: int = 90) -> str:
    if len(text) <= width:
        return text
    tail = width // 4
    return f"{text[: width - tail - 3].rstrip()} … {text[-tail:].lstrip()}"


def quote(text: object, width: int = 90) -> str:
    return f"'{printable(shorten(' '.join(str(text).split()), width))}'"


def quote_some(texts: list[str], most: int = 5) -> str:
    shown = ", ".join(quote(text, 60) for text in texts[:most])
    return f"{shown} and {len(texts) - most} more" if len(texts) > most else shown


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
