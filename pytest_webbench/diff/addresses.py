"""Whether two addresses lead to the same place."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property
from urllib.parse import quote_from_bytes, unquote_to_bytes, urljoin

from ..document.placeholders import BLANKED

_RESERVED = re.compile(r"%(2[36bf]|3[df])", re.IGNORECASE)  # encoded, `&` and its like mean something else than bare
_BARE_HOST = re.compile(r"^(https?://[^/?#]+)/$")
_HOST = re.compile(r"^https?://[^/?#@]+(?=[/?#]|$)", re.IGNORECASE)
_ABSOLUTE = re.compile(r"[a-z][\w+.-]*:", re.IGNORECASE)


def _normal(address: str) -> str:
    address = _BARE_HOST.sub(r"\1", address.replace(BLANKED, ""))
    address = _HOST.sub(lambda host: host[0].lower(), address)
    data = unquote_to_bytes(_RESERVED.sub(lambda code: f"%25{code[1].upper()}", address))
    try:
        return unicodedata.normalize("NFC", data.decode())
    except UnicodeDecodeError:  # an address in a legacy encoding, whose bytes must stay as they are
        return quote_from_bytes(data)


def _resolved(base: str, address: str) -> str:
    try:
        return _normal(urljoin(base, address))
    except ValueError:  # such as an unclosed bracket in the host
        return _normal(address)


class Addresses:
    """`bases` gives the addresses that the page is known by. It is asked only once two links differ."""

    def __init__(self, bases: Callable[[], Sequence[str]] = tuple) -> None:
        self._ask = bases

    @cached_property
    def _bases(self) -> Sequence[str]:
        return self._ask()

    def key(self, address: str) -> str:
        """Equal for most addresses that are the same: it tries only the first base."""
        return _resolved("".join(self._bases[:1]), address)

    def are_same(self, old: str, new: str) -> bool:
        if old == new or _normal(old) == _normal(new):
            return True
        return any(_resolved(base, old) == _resolved(base, new) for base in self._bases)

    def doubtful_cause(self, old: str, new: str) -> str | None:
        """The cause, if one may be the other made absolute and no base is known that would settle it."""
        if self._bases:
            return None
        if _may_resolve_to(old, new):
            return "link made absolute"
        if _may_resolve_to(new, old):
            return "link made relative"
        return None


def _may_resolve_to(relative: str, absolute: str) -> bool:
    if _ABSOLUTE.match(relative) or not _ABSOLUTE.match(absolute):
        return False
    if relative.startswith(("/", "#", "?")):
        return _resolved(absolute, relative) == _normal(absolute)
    path = re.sub(r"^(?:\.\.?/)+", "", relative)
    return _normal(absolute).endswith(f"/{_normal(path)}")
