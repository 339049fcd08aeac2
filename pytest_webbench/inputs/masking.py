"""Keeping secrets out of everything that a run prints or writes.

A secret is the value of an option, an argument or an environment variable whose name suggests one. What is learnt is kept
for the life of the process, since a secret stays one. Each is replaced by its name in brackets.
"""

import json
import os
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from urllib.parse import quote, quote_plus, unquote

from .records import truth_of

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SECRET_WORD = re.compile(
    r"(?:api|access|app|auth|client|licen[cs]e|private|secret)?keys?|\w*(?:token|secrets?|passw(?:or)?d|passphrase)"
    r"|auth|authori[sz]ation|bearer|cookies?|credentials?|creds|dsn|pass|pat|pw|pwd|sig|signature|webhook"
)
_ABOUT_A_SECRET = re.compile(r"budget|count|dir|endpoint|env|file|length|limit|mode|name|path|size|sock|type|var")
_NAME = r"(?<![\w.-])(?P<name>[\w.-]{1,80})"
_VALUE = r"""(?P<value>"[^"]*"|'[^']*'|(?:(?i:bearer|basic|token)\ )?[^\s"'&{-][^\s"'&]*)"""
_IN_A_COMMAND = [
    re.compile(rf"{_NAME}(?==(?:{_VALUE}))"),  # NAME=VALUE
    re.compile(rf"""(?=-){_NAME}(?=\s+{_VALUE})"""),  # --name VALUE
    re.compile(rf"""{_NAME}(?=(?:["']:\s*|:\s+){_VALUE})"""),  # a header, or JSON
    re.compile(rf"(?=\w+-|Authorization){_NAME}(?=:(?!:){_VALUE})"),  # a header without the space
]
_IN_AN_ADDRESS = [
    re.compile(r"://[^\s/:@]*:(?P<value>[^\s/@]+)@"),
    re.compile(r"""[?&](?P<name>[\w.-]{1,80})=(?P<value>[^\s"'&#<>()\[\]{}]+)"""),
]
_SCHEME = re.compile(r"(?:bearer|basic|token) +", re.IGNORECASE)
_NO_VALUE = re.compile(r"none|null|\{\w+\}", re.IGNORECASE)
_SHORTEST = 3
_SHORTEST_NUMBER = 6
_SHORTEST_INSIDE_WORDS = 8  # a shorter secret is masked only where it stands alone, and never in an output
_SHORTEST_PIECE = 12  # of a secret that a message has cut in two
_SHORTEST_WITHOUT_DIGITS = 20  # that cannot be a word of a document

_names: dict[str, str] = {}  # by each spelling of each secret


@cache
def _suggests_a_secret(name: str) -> bool:
    words = [word.lower() for word in _WORD.findall(name)]
    if not words or name == "PWD" or _ABOUT_A_SECRET.fullmatch(words[-1]):
        return False
    return any(map(_SECRET_WORD.fullmatch, words))


def _add(name: str, value: str) -> None:
    value = _SCHEME.sub("", value.strip(), count=1)
    shortest = _SHORTEST_NUMBER if value.isdecimal() else _SHORTEST
    if len(value) < shortest or truth_of(value) is not None or _NO_VALUE.fullmatch(value):
        return
    for spelling in (value, quote(value, safe=""), quote_plus(value), json.dumps(value)[1:-1], repr(value)[1:-1]):
        _names.setdefault(spelling, name.lstrip("-"))


def _learn_from(text: str, patterns: list[re.Pattern[str]]) -> None:
    for pattern in patterns:
        for found in pattern.finditer(text):
            name, value = found.groupdict().get("name", "password"), found["value"].strip("\"'")
            if _suggests_a_secret(name):
                _add(name, value)
                _add(name, unquote(value))


def learn(value: object, name: str = "") -> None:
    """Note the secrets in a named value, in a mapping of them, or in a command line."""
    if isinstance(value, Mapping):
        for key, item in value.items():
            learn(item, name if _suggests_a_secret(name) else str(key))
    elif isinstance(value, list | tuple):
        for item in value:
            learn(item, name)
        learn(shlex.join(map(str, value)))
    elif _suggests_a_secret(name):
        _add(name, str(value))
    else:
        _learn_from(str(value), _IN_A_COMMAND + _IN_AN_ADDRESS)


@cache
def _learn_variable(name: str, value: str) -> None:
    if _suggests_a_secret(name) or name == "PYTEST_ADDOPTS":
        learn(value, name)
    elif "://" in value:
        _learn_from(value, _IN_AN_ADDRESS)


def known() -> Mapping[str, str]:
    """Each secret with its name, those of the environment as it is now included."""
    for name, value in os.environ.items():
        _learn_variable(name, value)
    return _names


def adopt(names: Mapping[str, str]) -> None:
    """Take on what is `known` in another process."""
    _names.update(names)


def _longest_first() -> Sequence[tuple[str, str]]:
    return sorted(known().items(), key=lambda pair: -len(pair[0]))


def mask(message: str) -> str:
    """An error, a log or a command without its secrets."""
    if not message:
        return message
    _learn_from(message, _IN_AN_ADDRESS)
    for secret, name in _longest_first():
        if len(secret) < _SHORTEST_INSIDE_WORDS:
            pieces = re.split(rf"(?<![^\W_])(?<!\[){re.escape(secret)}(?![^\W_])", message)
            message = f"[{name}]".join(pieces)
        else:
            message = _without_pieces(message.replace(secret, f"[{name}]"), secret, name)
    return message


def _without_pieces(message: str, secret: str, name: str) -> str:
    """A message that was shortened may hold only the start or the end of a secret."""
    if "://" in secret or (secret[:_SHORTEST_PIECE] not in message and secret[-_SHORTEST_PIECE:] not in message):
        return message
    for size in range(len(secret) - 1, _SHORTEST_PIECE - 1, -1):
        message = message.replace(secret[:size], f"[{name}]").replace(secret[-size:], f"[{name}]")
    return message


def output_masker(source: Callable[[], str | None]) -> Callable[[str], str]:
    """What takes the secrets out of an output's texts.

    A password may be a plain word, and masking the page's own words would change a verdict. So what the source has stays,
    and where the source is not text, so does whatever could be a word.
    """
    secrets = [(secret, name) for secret, name in _longest_first() if len(secret) >= _SHORTEST_INSIDE_WORDS]

    @cache
    def is_content(secret: str) -> bool:
        if (text := source()) is not None:
            return secret in text
        is_mixed = any(map(str.isdigit, secret)) and any(map(str.isalpha, secret))
        return not is_mixed and len(secret) < _SHORTEST_WITHOUT_DIGITS

    def masked(text: str) -> str:
        for secret, name in secrets:
            if secret in text and not is_content(secret):
                text = text.replace(secret, f"[{name}]")
        return text

    return masked
