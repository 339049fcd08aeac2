"""The branch and the code that made a run's outputs, to tell later whether the project still has them."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from ..errors import place
from ..inputs import git
from .pending import Seal, Store

_CODE_SUFFIXES = frozenset(
    """.py .pyx .js .mjs .cjs .ts .go .rs .rb .php .pl .lua .java .kt .scala .cs .swift .c .h .cc .cpp .hpp .sh .ps1
    .xsl .xslt .toml .yaml .yml .ini .cfg .lock""".split()  # noqa: SIM905
)
# A case's own files are sealed with that case alone, and a test makes no output.
_NOT_CODE = ("source.", "expected.", "test_")
_INSTALLED = ("node_modules", "site-packages", "__pycache__")
_EDITED_MEANWHILE = "edited during the run"  # no file has this state


class Checkout(Struct):
    """`commit` is None outside a repository, and `branch` also on a detached HEAD."""

    commit: str | None
    branch: str | None
    code: list[Seal]

    @classmethod
    def now(cls, store: Store, folders: list[Path], started: float) -> "Checkout":
        """Describe the project in `folders` at the end of a run. The first of them says which repository it is in."""
        code = []
        for path in sorted({path for folder in set(folders) for path in _code_in(folder)}):
            seal = store.seal(path)
            with suppress(OSError):
                if started < path.stat().st_mtime <= time.time():
                    seal.state = _EDITED_MEANWHILE
            code.append(seal)
        return cls(git.current_commit(folders[0]), git.current_branch(folders[0]), code)

    def change(self, store: Store, folder: Path) -> str | None:
        """Say why the project may no longer give the run's outputs. A commit on the same branch changes nothing."""
        if self.commit and git.current_commit(folder) != self.commit:
            if not self.branch:
                return f"the run was on another commit, {self.commit}"
            if git.current_branch(folder) != self.branch:
                return f"the run was on another branch, {self.branch}"
        if path := store.first_changed(self.code):
            return f"{place(path)} has changed since the run began"
        return None


def _code_in(folder: Path) -> Iterator[Path]:
    """Yield the programs and settings of the folder's repository, or without one, those of the folder."""
    for name in git.checkout_files(folder) or _files_under(folder):
        path = Path(name)
        is_hidden = any(part.startswith(".") and part != ".." for part in path.parts)
        is_installed = any(part in _INSTALLED for part in path.parts)
        if path.suffix in _CODE_SUFFIXES and not (is_hidden or is_installed or path.name.startswith(_NOT_CODE)):
            yield Path(os.path.normpath(folder / path))


def _files_under(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _INSTALLED]
        way = Path(parent).relative_to(folder)
        yield from (way / name for name in files)
