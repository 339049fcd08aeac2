"""The outputs of the last run that differ from their snapshots, kept in pytest's cache to be reviewed and accepted."""

import hashlib
import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from ..cases.model import Case
from ..errors import WebbenchError, place
from ..extraction import Extraction
from ..inputs.files import digest, relative_path, write_file
from .results import CaseResult
from .shelves import Baseline
from .snapshots import ALL_SUFFIXES, Snapshot

FOLDER = "pending"  # in our folder of the cache

_VERSION = 1
_ABSENT = "absent"


class Seal(Struct, array_like=True):
    """What a file was like during the run."""

    path: str
    is_shared: bool  # by many cases, and so too large to be hashed for each
    state: str


class Target(Struct, array_like=True):
    """Where the snapshot goes."""

    folder: str
    stem: str
    extractor: str


class Pending(Struct, kw_only=True):
    """Its paths start from the folder that it is kept in, so that a project can be moved."""

    schema_version: int = _VERSION
    result: CaseResult
    snapshot: Extraction
    output: Extraction | None  # None after an error
    other_tries: list[Extraction] = []
    needs_consent: bool = True  # it is worse, or could not be compared in full
    target: Target | None = None  # None if the run was against something other than the snapshots
    seals: list[Seal] = []
    accepted: list[str] = []  # the ids of those of its causes that were accepted so far

    @property
    def open_causes(self) -> set[str]:
        return {note.group for note in self.result.findings if note.fails} - set(self.accepted)


def _state(path: Path, *, is_shared: bool) -> str:
    try:
        if is_shared:
            status = path.stat()
            return f"{status.st_size} {status.st_mtime_ns}"
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return _ABSENT


def _file_name(result: CaseResult) -> str:
    return f"{digest(result.nodeid)}{digest(result.extractor + result.nodeid)}.json"


def is_pending(result: CaseResult) -> bool:
    return result.verdict not in ("same", "new") and result.snapshot != "written"


class Store:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def aim(self, pending: Pending, baseline: Baseline, case: Case, case_file: Path) -> None:
        """Note where its snapshot goes, and the state of each file that its verdict rests on."""
        own = baseline.own
        pending.target = Target(self._relative(own.folder), own.case_stem, own.extractor)
        files = {snapshot.path(suffix): False for snapshot in (own, baseline.in_force) for suffix in ALL_SUFFIXES}
        source_file = case.source and (case.source.path or case.source.packed_in)
        files[source_file or case_file] = not source_file
        if case.reference:
            files.setdefault(case.reference.path or case_file, not case.reference.path)
        for path, is_shared in files.items():
            pending.seals.append(Seal(self._relative(path), is_shared, _state(path, is_shared=is_shared)))

    def _relative(self, path: Path) -> str:
        return relative_path(path, self._folder)

    def _absolute(self, path: str) -> Path:
        return Path(os.path.normpath(self._folder / path))

    def save(self, pending: Pending) -> None:
        """A cache that cannot be written must not fail the run, nor keep an older output in this one's place."""
        try:
            write_file(self._folder / _file_name(pending.result), msgspec.json.encode(pending))
        except (WebbenchError, OSError, ValueError, TypeError):
            self.forget(pending)

    def forget(self, pending: Pending) -> None:
        with suppress(OSError):
            (self._folder / _file_name(pending.result)).unlink()

    def keep_only(self, results: Iterable[CaseResult]) -> None:
        """Drop what earlier runs have left."""
        wanted: Collection[str] = {_file_name(result) for result in results if is_pending(result)}
        for path in self._folder.glob("*.json"):
            if path.name not in wanted:
                path.unlink(missing_ok=True)

    def load(self) -> list[Pending]:
        pendings = []
        for path in sorted(self._folder.glob("*.json")):
            try:
                pendings.append(msgspec.json.decode(path.read_bytes(), type=Pending))
            except (OSError, msgspec.DecodeError):
                raise WebbenchError(f"{place(path)} cannot be read; run the tests again") from None
        return pendings

    def accept(self, pending: Pending) -> list[str]:
        """Write its snapshot, and give the notices on its other files. The error says why it was not written."""
        if pending.output is None:
            raise WebbenchError("it has no output")
        if pending.target is None:
            raise WebbenchError("the run was not against the snapshots; run it again without --webbench-against")
        for seal in pending.seals:
            path = self._absolute(seal.path)
            if _state(path, is_shared=seal.is_shared) != seal.state:
                raise WebbenchError(f"{place(path)} has changed since the run; run the tests again")
        snapshot = Snapshot(self._absolute(pending.target.folder), pending.target.stem, pending.target.extractor)
        notices = snapshot.write(pending.output, pending.other_tries, was_readable=True)
        self.forget(pending)
        return notices
