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


class Addresses:
    """Compares the addresses of links and images on one page.

    `bases` returns the addresses that the page is known by. It is called only once two links differ.
    """

    def __init__(self, bases: Callable[[], Sequence[str]] = tuple) -> None:
        self._find_bases = bases

    @cached_property
    def _bases(self) -> Sequence[str]:
        return self._find_bases()

    def key(self, address: str) -> str:
        """Return a key that is equal for most addresses that are the same. It tries only the first base."""
        return _resolved("".join(self._bases[:1]), address)

    def are_same(self, old: str, new: str) -> bool:
        """Whether two addresses are equal once normalized, or once resolved against one of the bases."""
        if old == new or _normalized(old) == _normalized(new):
            return True
        return any(_resolved(base, old) == _resolved(base, new) for base in self._bases)

    def doubtful_cause(self, old: str, new: str) -> str | None:
        """Return `link made absolute` or `link made relative` if that may be all that changed, or else None.

        It is None too if a base is known, since that settles it.
        """
        if self._bases:
            return None
        if _may_resolve_to(old, new):
            return "link made absolute"
        if _may_resolve_to(new, old):
            return "link made relative"
        return None


def _may_resolve_to(relative: str, absolute: str) -> bool:
    """Whether some base would turn a relative address into this absolute one."""
    if _ABSOLUTE.match(relative) or not _ABSOLUTE.match(absolute):
        return False
    if relative.startswith(("/", "#", "?")):
        return _resolved(absolute, relative) == _normalized(absolute)
    path = re.sub(r"^(?:\.\.?/)+", "", relative)
    return _normalized(absolute).endswith(f"/{_normalized(path)}")


def _normalized(address: str) -> str:
    """Return an address with one spelling of its host and of its percent-encoding."""
    address = _BARE_HOST.sub(r"\1", address.replace(BLANKED, ""))
    address = _HOST.sub(lambda host: host[0].lower(), address)
    data = unquote_to_bytes(_RESERVED.sub(lambda code: f"%25{code[1].upper()}", address))
    try:
        return unicodedata.normalize("NFC", data.decode())
    except UnicodeDecodeError:  # an address in a legacy encoding, whose bytes must stay as they are
        return quote_from_bytes(data)


def _resolved(base: str, address: str) -> str:
    """Return an address made absolute against a base, and normalized."""
    try:
        return _normalized(urljoin(base, address))
    except ValueError:  # such as an unclosed bracket in the host
        return _normalized(address)
