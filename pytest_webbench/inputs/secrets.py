"""Finding the secrets among options, arguments and environment variables."""

import html
import json
import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import quote, quote_plus, unquote

from .environment import variables
from .records import truth_of

_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SECRET_WORD = re.compile(
    r"(?:api|access|app|auth|client|licen[cs]e|private|secret)?keys?|\w*(?:token|secrets?|passw(?:or)?d|passphrase)"
    r"|auth|authori[sz]ation|bearer|cookies?|credentials?|creds|dsn|pass|pat|pw|pwd|sig|signature"
)
_ABOUT_A_SECRET = re.compile(
    r"budget|count|dir|domain|endpoint|env|file|host|length|limit|mode|name|path|size|sock|type|ur[il]|var"
)
# These two are matched against the end of a name's words, joined by spaces.
_PASSWORD_NAME = re.compile(
    r"(?:passw(?:or)?d|passphrase|\b(?:authori[sz]ation|credentials?|creds|pwd?))$"
    r"|(?:^|\b(?:api|app|basic|client|http|proxy) ?)(?:auth|secret)$"
)
_CREDENTIAL_NAME = re.compile(
    r"\b(?:api|access|app|auth|bearer|client|licen[cs]e|private|refresh|secret|session) ?(?:key|token)s?$"
    r"|^token$|secret$"
)
_NAMED = re.compile(r"([\w.-]{1,80})(=|: *)(.*)", re.DOTALL)  # NAME=VALUE, or a header
_IN_AN_ADDRESS = [
    re.compile(r"://[^\s/:@]*:(?P<value>[^\s/@]+)@"),
    re.compile(r"""[?&](?P<name>[\w.-]{1,80})=(?P<value>[^\s"'&#<>()\[\]{}]+)"""),
]
_PARTS = re.compile(r"(?:[\w-]+=(?=[^=]))?([^\s,;]+)")  # of `Bearer KEY`, `KEY1,KEY2` and `a=KEY; b=KEY`
_CREDENTIAL = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[^\s<>]{8,}|[^\s<>]{16,}")
_LONG_RUN = re.compile(r"[^\W_]{8,}")
# Words in lower, upper or camel case and then perhaps a counter; or a number as short as a date.
_READABLE = re.compile(r"(?:[a-z]{2,20}+|[A-Z]{2,20}+)?(?:[A-Z][a-z]{2,20}+)*\d{0,4}|\d{8}")
_CONSONANT_RUN = re.compile(r"[b-df-hj-np-tv-xz]{6}", re.IGNORECASE)
_MARKDOWN_SIGN = re.compile(r"[_*]")
_NO_VALUE = re.compile(r"none|null|\{\w+\}", re.IGNORECASE)
_SHORTEST = 3  # a shorter value is not taken for a secret
_SHORTEST_NUMBER = 6  # nor is a shorter number


class Secret(NamedTuple):
    """A value whose name suggests a secret. That is enough to keep it out of messages."""

    name: str
    value: str

    @property
    def is_credential(self) -> bool:
        """Whether it is so surely a key, and so unlike a document's words, that an output may be changed to hide it."""
        if not _CREDENTIAL.fullmatch(self.value):
            return False
        name = " ".join(_words_of(self.name))
        if _PASSWORD_NAME.search(name) or _CREDENTIAL_NAME.search(name):
            return True
        return _looks_random(self.value)

    @property
    def is_only_for_access(self) -> bool:
        """Whether it is surely no setting, so that another value gives the same outputs. False of `cookie_selector`."""
        words = _words_of(self.name)
        if _PASSWORD_NAME.search(" ".join(words)):
            return True
        return bool(_SECRET_WORD.fullmatch(words[-1])) and self.is_credential


@cache
def spellings(value: str) -> tuple[str, ...]:
    """Return a value as it stands in plain text, in an address, a form, JSON, Python's messages, HTML and Markdown."""
    in_addresses = quote(value, safe=""), quote_plus(value)
    in_strings = json.dumps(value)[1:-1], repr(value)[1:-1]
    return value, *in_addresses, *in_strings, html.escape(value), _MARKDOWN_SIGN.sub(r"\\\g<0>", value)


def _words_of(name: str) -> list[str]:
    return [word.lower() for word in _NAME_WORD.findall(name)]


def _looks_random(value: str) -> bool:
    """Whether a value looks like a key that a service has issued.

    `IMAGE_PLACEHOLDER_1`, `articleBodyContent` and `gpt-4o-mini` do not.
    """
    return any(not _READABLE.fullmatch(run) or _CONSONANT_RUN.search(run) for run in _LONG_RUN.findall(value))


@cache
def _suggests_a_secret(name: str) -> bool:
    """Whether a name suggests a secret value, as `apiKey` and `HF_TOKEN` do.

    `key_file` and `token_limit` do not, since they only tell of one.
    """
    words = _words_of(name)
    if "webhook" in words:  # its address is the secret
        return True
    if not words or name == "PWD" or _ABOUT_A_SECRET.fullmatch(words[-1]):
        return False
    return any(map(_SECRET_WORD.fullmatch, words))


def secrets_in(value: object, name: str = "") -> Iterator[Secret]:
    """Yield the secrets in a named value, in a mapping of them, or in a command line."""
    if isinstance(value, Mapping):
        for key, item in value.items():
            if _suggests_a_secret(name):  # then all that is inside is secret, whatever its own key
                yield from secrets_in(item, _inner_name(name, str(key)))
            else:
                yield from secrets_in(item, str(key))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from secrets_in(item, name)
        for flag, word in pairwise(map(str, value)):
            if flag.startswith("-") and "=" not in flag and not word.startswith("-"):
                yield from secrets_in(word, flag)
    elif _suggests_a_secret(name):
        yield from _whole_and_parts(name, str(value))
    else:
        yield from _secrets_in_word(str(value))


def _inner_name(outer: str, key: str) -> str:
    """Name an item of a secret mapping by its own key, if that says more, as `password` does."""
    return key if _suggests_a_secret(key) else outer


def _whole_and_parts(name: str, value: str) -> Iterator[Secret]:
    """Yield each part of a secret value that looks like a credential on its own, and then the whole."""
    whole = value.strip()
    parts = [part for part in _PARTS.findall(whole) if _CREDENTIAL.fullmatch(part)]
    for part in (*parts, whole):
        if _could_be_secret(part):
            yield Secret(name.lstrip("-"), part)


def _could_be_secret(value: str) -> bool:
    """Whether a value is more than a switch, a small number or a placeholder, which would be masked everywhere."""
    shortest = _SHORTEST_NUMBER if value.isdecimal() else _SHORTEST
    return len(value) >= shortest and truth_of(value) is None and not _NO_VALUE.fullmatch(value)


def secrets_in_addresses(text: str) -> Iterator[Secret]:
    """Yield the passwords and the secret query parameters of the addresses in a text."""
    for pattern in _IN_AN_ADDRESS:
        for match in pattern.finditer(text):
            name = match.groupdict().get("name", "password")
            if _suggests_a_secret(name):
                yield from _whole_and_parts(name, match["value"])
                yield from _whole_and_parts(name, unquote(match["value"]))


def _secrets_in_word(word: str) -> Iterator[Secret]:
    """Yield the secrets in a word of a command: a setting, a header, JSON, an address or a whole command."""
    yield from secrets_in_addresses(word)
    if named := _NAMED.fullmatch(word):
        name, separator, rest = named.groups()
        is_a_spec = separator == ":" and "-" not in name and name.lower() != "authorization"  # as in auth:extract
        if is_a_spec:
            yield from secrets_in(rest)
            return
        yield from secrets_in(rest, name)
        if not _suggests_a_secret(name):
            return
    with suppress(ValueError, RecursionError):
        if word.startswith("{"):
            yield from secrets_in(json.loads(word))
        elif len(words := shlex.split(word)) > 1:
            yield from secrets_in(words)


def secrets_in_environment() -> list[Secret]:
    """Return the secrets in the environment variables as they are now."""
    return [secret for name, value in variables().items() for secret in _secrets_in_variable(name, value)]


@cache
def _secrets_in_variable(name: str, value: str) -> tuple[Secret, ...]:
    if _suggests_a_secret(name) or name == "PYTEST_ADDOPTS":
        return tuple(secrets_in(value, name))
    if "://" in value:
        return tuple(secrets_in_addresses(value))
    return ()
