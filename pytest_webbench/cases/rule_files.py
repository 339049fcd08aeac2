"""Datasets that spread a document's rules over the JSON Lines files of one folder."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from .model import Case, Reader

CasesByFile = dict[Path, dict[str, Case]]  # a case is under each file that has a rule for it

PARSEBENCH_KEYS = ("rule", "category", "expected_markdown")  # any of them tells its rows from olmOCR-bench's


def folder_reader(claims: Callable[[Path], bool], read_all: Callable[[list[Path]], CasesByFile]) -> Reader:
    """Each file gives the cases that it mentions, with all of their rules. The reader keeps the folder that it last read."""

    @lru_cache(maxsize=1)
    def read_folder(folder: Path) -> CasesByFile:
        return read_all(list(filter(claims, sorted(folder.iterdir()))))

    def read(path: Path) -> list[Case]:
        by_file = read_folder(path.parent)
        return list(by_file[path].values())

    return Reader(claims, read)
