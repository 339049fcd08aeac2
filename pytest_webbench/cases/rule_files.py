"""Datasets that spread a document's rules over the JSON Lines files of one folder."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from .model import Case, Reader

CasesByFile = dict[Path, dict[str, Case]]


def folder_reader(claims: Callable[[Path], bool], read_all: Callable[[list[Path]], CasesByFile]) -> Reader:
    """The folder is read once. Each file then gives the cases that it mentions, with all of their rules."""

    @lru_cache(maxsize=1)
    def read_folder(versions: tuple[tuple[Path, int], ...]) -> CasesByFile:
        return read_all([path for path, _ in versions])

    def read(path: Path) -> list[Case]:
        files = filter(claims, sorted(path.parent.iterdir()))
        return list(read_folder(tuple((file, file.stat().st_mtime_ns) for file in files))[path].values())

    return Reader(claims, read)
