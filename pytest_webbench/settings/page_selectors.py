"""The settings `content` and `furniture`: CSS selectors that say which parts of a web page are which."""

import re
from collections.abc import Callable

from msgspec import Struct

from ..errors import InputError, WebbenchError
from ..inputs.datafiles import DataFile

ErrorAt = Callable[..., WebbenchError]  # from a cause and the keys of a value, to an error with its file and line

_YAML_ENTRY = re.compile(r"^(?:content|furniture):.*(?:\n[ \t]*-.*)*", re.MULTILINE)
_UNQUOTED_ID = re.compile(r"""^[^"'#\n]*[ \t](#[^\W\d][\w-]*)""", re.MULTILINE)


class PageSelectors(Struct, frozen=True):
    """The selectors that hold for one page."""

    content: tuple[str, ...] = ()
    furniture: tuple[str, ...] = ()


class SelectorSetting(Struct, frozen=True):
    """One selector as a file gives it, with the message for a run in which it matches on no page."""

    css: str
    unmatched_message: str


def read_selectors(key: str, given: list[str] | str, error_at: ErrorAt) -> list[SelectorSetting]:
    """Return the selectors under a key. Refuse a malformed one, at its own line."""
    settings = []
    for index, css in enumerate([given] if isinstance(given, str) else given):
        keys = (key,) if isinstance(given, str) else (key, index)
        try:
            check_selector(css)
        except WebbenchError as error:
            raise error_at(f"{key}: {error}", *keys) from None
        settings.append(SelectorSetting(css, str(error_at(f"{key}: {css!r} matches on no page of this run", *keys))))
    return settings


def refuse_unquoted_ids(file: DataFile) -> None:
    """Refuse `content: #story`, in which YAML would take the id for a comment and drop it."""
    for entry in _YAML_ENTRY.finditer(file.text):
        if unquoted := _UNQUOTED_ID.search(entry[0]):
            line = file.text.count("\n", 0, entry.start() + unquoted.start()) + 1
            cause = f"YAML reads {unquoted[1]} as a comment; quote the selector, or put a space after a comment's #"
            raise InputError(file.path, cause, line)


def check_selector(css: str) -> None:
    """Refuse a text that is no CSS selector."""
    import turbohtml  # a run without selectors may do without the parser

    try:
        turbohtml.parse("").select_one(css)
    except turbohtml.SelectorSyntaxError as error:
        raise WebbenchError(f"{css!r} is not a CSS selector: {error}") from None
