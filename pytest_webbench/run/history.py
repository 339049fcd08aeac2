"""The runs in pytest's cache, and which of them judged each case last.

Each run writes only to a folder of its own, so runs at the same time cannot replace each other's outputs.
"""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec import Struct

from ..errors import WebbenchError, place
from ..inputs import git
from ..inputs.files import relative_path, write_file
from .pending import FileState, PendingFolder, file_name, file_of

_DATA_SUFFIXES = (".toml", ".yaml", ".yml", ".ini", ".cfg", ".lock")
_CODE_SUFFIXES = frozenset(
    """.py .pyx .js .mjs .cjs .ts .go .rs .rb .php .pl .lua .java .kt .scala .cs .swift .c .h .cc .cpp .hpp .sh .ps1
    .xsl .xslt""".split()  # noqa: SIM905
).union(_DATA_SUFFIXES)
# A case's expectations are recorded with that case alone, and a test makes no output.
_NOT_CODE = ("expected.yaml", "expected.yml", "test_")
_SETTINGS = ("webbench.yaml", "webbench.yml", "pyproject.toml", "conftest.py")  # these act without being imported
_INSTALLED = ("node_modules", "site-packages", "__pycache__")
_EDITED_MEANWHILE = "edited during the run"  # no file has this state
FOLDER = "runs"  # in our folder of the cache

_RECORD = "run"
_LONGEST_RUN = 7 * 24 * 3600  # seconds; one that has not ended by then was killed, and its folder is deleted


class Checkout(Struct):
    """The state of a project's code at the end of a run.

    `commit` is None outside a repository, and `branch` also on a detached HEAD.
    """

    commit: str | None
    branch: str | None
    code: list[FileState]
    folders: list[str]  # those that were searched for code

    @classmethod
    def capture(cls, pending_folder: PendingFolder, folders: list[Path], started: float) -> "Checkout":
        """Describe the project in `folders` at the end of a run. The first of them says which repository it is in."""
        code = []
        for path in sorted({path for folder in set(folders) for path in _code_in(folder)}):
            file = pending_folder.state_of(path)
            may_be_a_tests_output = path.suffix in _DATA_SUFFIXES and path.name not in _SETTINGS
            with suppress(OSError):
                if not may_be_a_tests_output and started < path.stat().st_mtime <= time.time():
                    file.state = _EDITED_MEANWHILE
            code.append(file)
        scanned = [relative_path(folder, pending_folder.folder) for folder in set(folders)]
        return cls(git.current_commit(folders[0]), git.current_branch(folders[0]), code, scanned)

    def change(self, pending_folder: PendingFolder, folder: Path) -> str | None:
        """Return why the project may no longer give the run's outputs, or None if nothing has changed.

        A commit on the same branch changes nothing.
        """
        if self.commit and git.current_commit(folder) != self.commit:
            if not self.branch:
                return f"the run was on another commit, {self.commit}"
            if git.current_branch(folder) != self.branch:
                return f"the run was on another branch, {self.branch}"
        if path := pending_folder.first_changed(self.code):
            return f"{place(path)} has changed since the run began"
        known = {pending_folder.absolute(file.path) for file in self.code}
        for scanned in self.folders:
            for path in _code_in(pending_folder.absolute(scanned)):
                if path.name in _SETTINGS and path not in known:
                    return f"{place(path)} is new since the run"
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
        relative = Path(parent).relative_to(folder)
        yield from (relative / name for name in files)


class RunRecord(Struct, kw_only=True):
    """What a run did. It is written when the first case is judged, and again at the end."""

    root: str  # pytest's rootdir, from the run's folder
    started: float
    ended: float | None = None
    why_no_outputs: str | None = None
    judged: dict[str, list[str]] = {}  # node ids, by extractor
    whole_files: list[str] = []  # every case of these was judged or skipped
    chose_extractors: bool = False  # by a flag, so others may have been left out
    names: dict[str, str] = {}  # of the cases of this run and of those before it, by node id
    has_all_names: bool = False  # the run left out no case, as far as it can tell
    checkout: Checkout | None = None  # if any output is pending


@dataclass(eq=False)
class StoredRun:
    """A run in the cache: its record, and the folder of its pending outputs."""

    pending_folder: PendingFolder
    record: RunRecord

    def save(self) -> None:
        write_file(self.pending_folder.folder / _RECORD, msgspec.json.encode(self.record))

    @cached_property
    def root(self) -> Path:
        return self.pending_folder.absolute(self.record.root)

    @property
    def time(self) -> float:
        """When the run ended, or when it began if it has not ended."""
        return self.record.ended or self.record.started

    @cached_property
    def outputs(self) -> list[str]:
        """The file names of its pending outputs."""
        return sorted(path.name for path in self.pending_folder.folder.glob("*.json"))

    @cached_property
    def cases(self) -> dict[str, tuple[str, str]]:
        """The node id and the extractor of each case that the run judged, by the file name of its output."""
        cases: dict[str, tuple[str, str]] = {}
        for extractor, nodeids in self.record.judged.items():
            cases |= {file_name(nodeid, extractor): (nodeid, extractor) for nodeid in nodeids}
        return cases

    @cached_property
    def _whole_files(self) -> set[str]:
        return set(self.record.whole_files)

    def has_cases_in(self, folder: Path) -> bool:
        """Whether the run knows of a case in this folder or below it."""
        files = set(map(file_of, self.record.names))
        return any(self.pending_folder.absolute(str(self.root / file)).is_relative_to(folder) for file in files)

    def replaces(self, earlier: "StoredRun", name: str) -> bool:
        """Whether this run judged the case of an earlier output again, or found its case or extractor gone."""
        if self.root != earlier.root:
            return False
        if name in self.cases or name in self.outputs:
            return True
        if name not in earlier.cases:
            return False
        nodeid, extractor = earlier.cases[name]
        may_have_been_left_out = self.record.chose_extractors and extractor not in self.record.judged
        return file_of(nodeid) in self._whole_files and not may_have_been_left_out


def _records_in(cache: Path) -> Iterator[Path]:
    return (cache / FOLDER).glob(f"*/{_RECORD}")


class History:
    """The runs in `cache`, our folder in pytest's cache.

    `runs` are in the order in which they ended, or began if they have not.
    """

    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self.runs: list[StoredRun] = []
        self._unreadable: list[Path] = []
        for path in _records_in(cache):
            try:
                self.runs.append(
                    StoredRun(PendingFolder(path.parent), msgspec.json.decode(path.read_bytes(), type=RunRecord))
                )
            except FileNotFoundError:  # another run has just pruned it
                continue
            except (OSError, msgspec.DecodeError):
                self._unreadable.append(path)
        self.runs.sort(key=lambda run: run.time)

    def check(self) -> None:
        """Refuse a history with a damaged record, which may be that of the last run."""
        if self._unreadable:
            raise WebbenchError(f"{place(self._unreadable[0])} cannot be read; run the tests again")

    def has_new_runs(self) -> bool:
        """Whether a run has judged a case since this history was read."""
        known = {run.pending_folder.folder for run in self.runs}
        return any(path.parent not in known for path in _records_in(self._cache))

    def _replacing_run(self, run: StoredRun, name: str) -> StoredRun | None:
        """Return the latest run that replaces this output of `run`, if any does."""
        later = self.runs[self.runs.index(run) + 1 :]
        return next((other for other in reversed(later) if other.replaces(run, name)), None)

    def outputs(self) -> Iterator[tuple[StoredRun, str]]:
        """Yield the run and the file name of each output that no later run has replaced."""
        for run in self.runs:
            yield from ((run, name) for name in run.outputs if not self._replacing_run(run, name))

    def why_outdated(self, run: StoredRun, name: str) -> str | None:
        """Return why a run's output is outdated: the run is unfinished, or a later one supersedes it; or else None.

        Any run that began after it ended does, since the extractor may have changed in ways that no file shows. One
        that overlaps it does only if it judged the same case. Changed files are left to `Checkout.change`.
        """
        if not run.record.ended:
            return "its run has not finished"
        for other in self.runs:
            if other.record.started > run.record.ended:
                return "its output is that of an earlier run"
            if other.record.started > run.record.started and name in other.cases:
                return "a run that began later has judged it too"
        return None

    def prune(self) -> None:
        """Delete the outputs that were replaced, and the runs that no longer decide anything."""
        unfinished = [run for run in self.runs if not run.record.ended and time.time() - run.time < _LONGEST_RUN]
        needed = {*unfinished, *self.runs[-1:]}
        for run in self.runs:
            for name in run.outputs:
                replacing = self._replacing_run(run, name)
                if run in unfinished:  # it may be under way, and its outputs count again when it ends
                    needed.add(replacing or run)
                elif replacing:
                    (run.pending_folder.folder / name).unlink(missing_ok=True)
                elif run.record.ended:
                    needed.add(run)
        needed.add(max(self.runs, key=lambda run: run.record.started))  # it outdates those that had ended by then
        for folder in [run.pending_folder.folder for run in self.runs if run not in needed]:
            shutil.rmtree(folder, ignore_errors=True)
        for path in self._unreadable:
            shutil.rmtree(path.parent, ignore_errors=True)
