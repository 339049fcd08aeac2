"""Telling a data file's format from its first rows, even if they are damaged."""

import re
from functools import lru_cache
from pathlib import Path

from ..inputs import limits

_KEY = re.compile(rb'[{,]\s*"(\w{1,40})"\s*:')
_JSON_HEAD = 4 * 2**20


def keys_in(path: Path, *suffixes: str) -> frozenset[str]:
    """The keys, at any depth, near the start of a file with one of these suffixes."""
    if path.suffix.lower() not in suffixes or not path.is_file():
        return frozenset()
    return _keys(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=64)
def _keys(path: Path, version: int) -> frozenset[str]:
    with path.open("rb") as file:
        head = file.read(2**16 if path.suffix.lower() == ".jsonl" else _JSON_HEAD)
        head += file.readline(limits.FILE_BYTES) if path.suffix.lower() == ".jsonl" else b""
    # Without its zero bytes UTF-16 is recognised too, and can then be refused by name.
    return frozenset(key.decode() for key in set(_KEY.findall(head.replace(b"\0", b""))))
