"""Keeping secrets out of everything that a run prints or writes. Each is replaced by its name in brackets.

Messages hide every secret that this process has met. An output hides only what its own extractor was given, since a
verdict must not depend on which other cases ran.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from .secrets import Secret, secrets_in, secrets_in_addresses, secrets_in_environment, spellings

_SHORTEST_INSIDE_WORDS = 8  # a shorter secret is masked only where it stands alone
_SHORTEST_PIECE = 12  # of a secret that a message has cut in two; a shorter piece is left as it is

_known: dict[Secret, None] = {}  # in the order in which they were met
_at_start: list[Secret] = []


def remember(secrets: Iterable[Secret]) -> None:
    """Hide these secrets in all later messages."""
    _known.update(dict.fromkeys(secrets))


def learn(value: object) -> None:
    """Remember the secrets in a spec, in a mapping of options, or in a list of arguments."""
    remember(secrets_in(value))


def learn_at_start(arguments: Sequence[object]) -> None:
    """Remember the secrets of pytest's arguments and environment, which any extractor may have got by now."""
    _at_start[:] = [*secrets_in(arguments), *secrets_in_environment()]
    remember(_at_start)


def secrets_of_the_run() -> list[Secret]:
    """Return the secrets that any extractor can know: those from the start of the run and in the environment now."""
    return [*_at_start, *secrets_in_environment()]


def _longest_first(secrets: Iterable[Secret]) -> list[tuple[str, str]]:
    """Return each spelling with its name, in an order in which none is broken up by masking a shorter one inside it."""
    names: dict[str, str] = {}
    for secret in secrets:
        for spelling in spellings(secret.value):
            names.setdefault(spelling, secret.name)
    return sorted(names.items(), key=lambda pair: -len(pair[0]))


def mask(message: str) -> str:
    """Return an error, a log or a command without its secrets."""
    if not message:
        return message
    remember([*secrets_in_environment(), *secrets_in_addresses(message)])
    for secret, name in _longest_first(_known.copy()):  # another thread may learn more
        if len(secret) < _SHORTEST_INSIDE_WORDS:
            standing_alone = rf"(?<![^\W_])(?<!\[){re.escape(secret)}(?![^\W_])"
            message = f"[{name}]".join(re.split(standing_alone, message))
        else:
            message = message.replace(secret, f"[{name}]")
            message = _mask_pieces(message, secret, name)
    return message


def _mask_pieces(message: str, secret: str, name: str) -> str:
    """Mask the start or the end of a secret, which is all that a shortened message may hold."""
    if "://" in secret:  # other addresses start in the same way
        return message
    if secret[:_SHORTEST_PIECE] not in message and secret[-_SHORTEST_PIECE:] not in message:
        return message
    for size in range(len(secret) - 1, _SHORTEST_PIECE - 1, -1):
        message = message.replace(secret[:size], f"[{name}]").replace(secret[-size:], f"[{name}]")
    return message


def without_credentials(settings: str, secrets: Iterable[Secret]) -> str:
    """Return settings in a form that is safe to hash, since the hash of a password would let it be guessed.

    Any value that may be a setting stays, so that the hash changes with `sort_key=title`.
    """
    for spelling, _ in _longest_first(secret for secret in secrets if secret.is_only_for_access):
        settings = settings.replace(spelling, "[secret]")
    return settings


class OutputMasker:
    """A function that masks credentials in the texts of one output, except those that its source has too.

    A password may be a plain word and an `image_token` is markup, so other secrets stay.
    """

    def __init__(self, secrets: Sequence[Secret], source: Callable[[], str]) -> None:
        self._passwords = _longest_first(secret for secret in secrets if secret.is_only_for_access)
        self._credentials = _longest_first(secret for secret in secrets if secret.is_credential)
        self._source = cache(source)
        self.masked_names: set[str] = set()

    def __call__(self, text: str) -> str:
        for spelling, name in self._credentials:
            text = self._replaced(text, spelling, f"[{name}]", name)
        for spelling, name in self._passwords:  # in an address, even a plain word is no word of the document
            text = self._replaced(text, f":{spelling}@", f":[{name}]@", name)
        return text

    def _replaced(self, text: str, secret: str, replacement: str, name: str) -> str:
        if secret not in text or secret in self._source():
            return text
        self.masked_names.add(name)
        return text.replace(secret, replacement)
