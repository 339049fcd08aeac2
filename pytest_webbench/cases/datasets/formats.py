"""Telling a data file's format from its first rows, and finding the files that make one dataset."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from ...inputs import limits
from ..model import Case, Reader

_KEY = re.compile(rb'[{,]\s*"(\w{1,40})"\s*:')
# A key that first comes past these many bytes is not seen. A row of JSON Lines is read to its end.
_JSON_HEAD = 4 * 2**20
_JSONL_HEAD = 2**16
CasesByFile = dict[Path, dict[str, Case]]  # a case is under each file that has a rule for it

PARSEBENCH_KEYS = ("rule", "category", "expected_markdown")  # any of them tells its rows from olmOCR-bench's


def keys_in(path: Path, *suffixes: str) -> frozenset[str]:
    """Return the JSON keys, at any depth, near the start of a file; none unless it has one of these suffixes."""
    if path.suffix.lower() not in suffixes or not path.is_file():
        return frozenset()
    return _read_keys(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=64)
def _read_keys(path: Path, modified: int) -> frozenset[str]:
    """Return the keys near a file's start. Cached, since each reader asks in turn; `modified` outdates the cache."""
    with path.open("rb") as file:
        if path.suffix.lower() == ".jsonl":
            head = file.read(_JSONL_HEAD) + file.readline(limits.FILE_BYTES)
        else:
            head = file.read(_JSON_HEAD)
    head = head.replace(b"\0", b"")  # then UTF-16 is recognised too, and can be refused by name
    return frozenset(key.decode() for key in set(_KEY.findall(head)))


def folder_reader(claims: Callable[[Path], bool], read_all: Callable[[list[Path]], CasesByFile]) -> Reader:
    """Return a reader for a dataset whose rules are spread over the files of one folder.

    Each file gives the cases that it mentions, with their rules from all files. The last folder read is cached.
    """

    @lru_cache(maxsize=1)
    def read_folder(folder: Path) -> CasesByFile:
        return read_all(list(filter(claims, sorted(folder.iterdir()))))

    def read(path: Path) -> list[Case]:
        by_file = read_folder(path.parent)
        return list(by_file[path].values())

    return Reader(claims, read)
