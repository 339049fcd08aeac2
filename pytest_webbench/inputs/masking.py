"""Keeping secrets out of everything that a run prints or writes.

A secret is the value of an option, an argument or an environment variable whose name suggests one. What is learnt is kept
for the life of the process, since a secret stays one. Each is replaced by its name in brackets.
"""

import json
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise
from urllib.parse import quote, quote_plus, unquote

from .environment import variables
from .records import truth_of

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SECRET_WORD = re.compile(
    r"(?:api|access|app|auth|client|licen[cs]e|private|secret)?keys?|\w*(?:token|secrets?|passw(?:or)?d|passphrase)"
    r"|auth|authori[sz]ation|bearer|cookies?|credentials?|creds|dsn|pass|pat|pw|pwd|sig|signature"
)
_ABOUT_A_SECRET = re.compile(
    r"budget|count|dir|domain|endpoint|env|file|host|length|limit|mode|name|path|size|sock|type|ur[il]|var"
)
_NAMED = re.compile(r"([\w.-]{1,80})(=|: *)(.*)", re.DOTALL)  # NAME=VALUE, or a header
_IN_AN_ADDRESS = [
    re.compile(r"://[^\s/:@]*:(?P<value>[^\s/@]+)@"),
    re.compile(r"""[?&](?P<name>[\w.-]{1,80})=(?P<value>[^\s"'&#<>()\[\]{}]+)"""),
]
_PARTS = re.compile(r"(?:[\w-]+=(?=[^=]))?([^\s,;]+)")  # of `Bearer KEY`, `KEY1,KEY2` and `a=KEY; b=KEY`
_CREDENTIAL = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[^\s<>]{8,}|[^\s<>]{16,}")
_MAY_NAME_A_SETTING = re.compile(r"(?:key|token)s?$", re.IGNORECASE)  # as `sort_key` and `page_break_token` do
_NO_VALUE = re.compile(r"none|null|\{\w+\}", re.IGNORECASE)
_SHORTEST = 3  # a shorter value is not taken for a secret
_SHORTEST_NUMBER = 6  # nor is a shorter number
_SHORTEST_INSIDE_WORDS = 8  # a shorter secret is masked only where it stands alone
_SHORTEST_PIECE = 12  # of a secret that a message has cut in two; a shorter piece is left as it is

_names: dict[str, str] = {}  # by each spelling of each secret


@cache
def _suggests_a_secret(name: str) -> bool:
    """True of `apiKey` and `HF_TOKEN`; false of `key_file` and `token_limit`, which only tell of one."""
    words = [word.lower() for word in _WORD.findall(name)]
    if "webhook" in words:  # its address is the secret
        return True
    if not words or name == "PWD" or _ABOUT_A_SECRET.fullmatch(words[-1]):
        return False
    return any(map(_SECRET_WORD.fullmatch, words))


def _add(name: str, value: str) -> None:
    """Note a secret value, and each part of it that looks like a credential on its own."""
    whole = value.strip()
    parts = [part for part in _PARTS.findall(whole) if _CREDENTIAL.fullmatch(part)]
    for secret in (*parts, whole):
        if _could_be_secret(secret):
            for spelling in _spellings(secret):
                _names.setdefault(spelling, name.lstrip("-"))


def _could_be_secret(value: str) -> bool:
    """False of a switch, a small number or a placeholder, which would be masked all over the reports."""
    shortest = _SHORTEST_NUMBER if value.isdecimal() else _SHORTEST
    return len(value) >= shortest and truth_of(value) is None and not _NO_VALUE.fullmatch(value)


def _spellings(secret: str) -> list[str]:
    """As it stands in plain text, in an address, in a form, in JSON and in Python's messages."""
    return [secret, quote(secret, safe=""), quote_plus(secret), json.dumps(secret)[1:-1], repr(secret)[1:-1]]


def _learn_addresses(text: str) -> None:
    """Note the passwords and the secret query parameters of the addresses in a text."""
    for pattern in _IN_AN_ADDRESS:
        for match in pattern.finditer(text):
            name = match.groupdict().get("name", "password")
            if _suggests_a_secret(name):
                _add(name, match["value"])
                _add(name, unquote(match["value"]))


def learn(value: object, name: str = "") -> None:
    """Note the secrets in a named value, in a mapping of them, or in a command line."""
    if isinstance(value, Mapping):
        for key, item in value.items():
            if _suggests_a_secret(name):  # then all that is inside is secret, whatever its own key
                learn(item, name)
            else:
                learn(item, str(key))
    elif isinstance(value, list | tuple):
        for item in value:
            learn(item, name)
        for flag, word in pairwise(map(str, value)):
            if flag.startswith("-") and "=" not in flag and not word.startswith("-"):
                learn(word, flag)
    elif _suggests_a_secret(name):
        _add(name, str(value))
    else:
        _learn_word(str(value))


def _learn_word(word: str) -> None:
    """A word of a command may be a setting, a header, JSON, an address or a whole command."""
    _learn_addresses(word)
    if named := _NAMED.fullmatch(word):
        name, separator, rest = named.groups()
        is_a_spec = separator == ":" and "-" not in name and name.lower() != "authorization"  # as in auth:extract
        if is_a_spec:
            learn(rest)
            return
        learn(rest, name)
        if not _suggests_a_secret(name):
            return
    with suppress(ValueError, RecursionError):
        if word.startswith("{"):
            learn(json.loads(word))
        elif len(words := shlex.split(word)) > 1:
            learn(words)


@cache
def _learn_variable(name: str, value: str) -> None:
    if _suggests_a_secret(name) or name == "PYTEST_ADDOPTS":
        learn(value, name)
    elif "://" in value:
        _learn_addresses(value)


def known() -> Mapping[str, str]:
    """Each secret with its name, those of the environment as it is now included."""
    for name, value in variables().items():
        _learn_variable(name, value)
    return _names.copy()  # another thread may learn more


def adopt(names: Mapping[str, str]) -> None:
    """Take on what is `known` in another process."""
    _names.update(names)


def _longest_first() -> Sequence[tuple[str, str]]:
    """Each secret with its name, in an order in which none is broken up by masking a shorter one inside it."""
    return sorted(known().items(), key=lambda pair: -len(pair[0]))


def mask(message: str) -> str:
    """An error, a log or a command without its secrets."""
    if not message:
        return message
    _learn_addresses(message)
    for secret, name in _longest_first():
        if len(secret) < _SHORTEST_INSIDE_WORDS:
            standing_alone = rf"(?<![^\W_])(?<!\[){re.escape(secret)}(?![^\W_])"
            message = f"[{name}]".join(re.split(standing_alone, message))
        else:
            message = message.replace(secret, f"[{name}]")
            message = _without_pieces(message, secret, name)
    return message


def _without_pieces(message: str, secret: str, name: str) -> str:
    """A message that was shortened may hold only the start or the end of a secret."""
    if "://" in secret:  # other addresses start in the same way
        return message
    if secret[:_SHORTEST_PIECE] not in message and secret[-_SHORTEST_PIECE:] not in message:
        return message
    for size in range(len(secret) - 1, _SHORTEST_PIECE - 1, -1):
        message = message.replace(secret[:size], f"[{name}]").replace(secret[-size:], f"[{name}]")
    return message


def without_credentials(settings: str) -> str:
    """Settings in a form that is safe to hash, since the hash of a password would let it be guessed.

    A key or a token that does not look like a credential stays, so that the hash changes with `sort_key=title`.
    """
    for secret, name in _longest_first():
        if _CREDENTIAL.fullmatch(secret) or not _MAY_NAME_A_SETTING.search(name):
            settings = settings.replace(secret, "[secret]")
    return settings


def output_masker(source: Callable[[], str]) -> Callable[[str], str]:
    """What takes the secrets out of an output's texts.

    A password may be a plain word and a `page_break_token` is markup, and masking those would change a verdict. So only what
    looks like a credential is masked, and only if the source does not have it.
    """
    secrets = [(secret, name) for secret, name in _longest_first() if _CREDENTIAL.fullmatch(secret)]
    source = cache(source)

    def masked(text: str) -> str:
        for secret, name in secrets:
            if secret in text and secret not in source():
                text = text.replace(secret, f"[{name}]")
        return text

    return masked
