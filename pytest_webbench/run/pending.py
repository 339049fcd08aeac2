"""The outputs of one run that differ from their snapshots, kept in pytest's cache to be reviewed and accepted."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct, field

from ..cases.folders import is_source
from ..cases.model import Case
from ..errors import WebbenchError, place
from ..extraction import FORMATS, Extraction
from ..inputs.files import digest, relative_path, write_file
from ..snapshots.files import ALL_SUFFIXES, Snapshot
from ..snapshots.folders import BaselineSnapshots
from .results import CaseResult

_VERSION = 2
_ABSENT = "absent"
_EXPECTED_SUFFIXES = (*FORMATS, ".yaml", ".yml", ".json")
_CHECKSUM_DIGITS = 8  # scripts/command.js adds them up in the same width


class FileState(Struct, array_like=True):
    """A file's path, with a text that changes when the file does."""

    path: str
    is_shared: bool  # by many cases, and so too large to be hashed for each
    state: str


class Target(Struct, array_like=True):
    """Where a pending output's snapshot goes."""

    folder: str
    stem: str
    extractor: str


class Pending(Struct, kw_only=True):
    """An output that differs from its snapshot, with all that is needed to show and accept it.

    Its paths start from the folder that it is kept in, so that a project can be moved.
    """

    schema_version: int = _VERSION
    result: CaseResult
    snapshot: Extraction
    output: Extraction | None  # None after an error
    other_tries: list[Extraction] = []
    needs_consent: bool = True  # it is worse, or could not be compared in full
    target: Target | None = None  # None if the run was against something other than the snapshots
    inputs: list[FileState] = field(default=[], name="seals")  # the files that its verdict rests on
    accepted: list[str] = []  # the ids of those of its causes that were accepted so far
    written: list[FileState] = []  # the snapshot's files, as accepting it left them

    @property
    def causes(self) -> set[str]:
        """The ids of the causes that it fails for."""
        return {note.group for note in self.result.findings if note.fails}

    @property
    def open_causes(self) -> set[str]:
        """The ids of its causes that are not accepted yet."""
        return self.causes - set(self.accepted)


class PendingFolder:
    """The folder of one run's pending outputs."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def record_target(self, pending: Pending, baseline: BaselineSnapshots, case: Case, case_file: Path) -> None:
        """Note in `pending` where its snapshot goes, and the state of each file that its verdict rests on."""
        own = baseline.own
        pending.target = Target(relative_path(own.folder, self.folder), own.case_stem, own.extractor)
        files = {snapshot.path(suffix): False for snapshot in (own, baseline.in_force) for suffix in ALL_SUFFIXES}
        files |= _files_of(case, case_file)
        pending.inputs = [self.state_of(path, is_shared=is_shared) for path, is_shared in files.items()]

    def state_of(self, path: Path, *, is_shared: bool = False) -> FileState:
        return FileState(relative_path(path, self.folder), is_shared, _file_state(path, is_shared=is_shared))

    def absolute(self, path: str) -> Path:
        """Resolve a path that is stored relative to this folder."""
        return Path(os.path.normpath(self.folder / path))

    def first_changed(self, files: list[FileState]) -> Path | None:
        """Return the first of these files that is no longer in its recorded state, or None."""
        for file in files:
            path = self.absolute(file.path)
            if _file_state(path, is_shared=file.is_shared) != file.state:
                return path
        return None

    def path_of(self, result: CaseResult) -> Path:
        return self.folder / file_name(result.nodeid, result.extractor)

    def save(self, pending: Pending) -> None:
        """Keep an output if that is possible. A cache that cannot be written must not fail the run."""
        with suppress(WebbenchError, OSError, ValueError, TypeError):
            write_file(self.path_of(pending.result), msgspec.json.encode(pending))

    def load(self, name: str) -> Pending:
        path = self.folder / name
        try:
            return msgspec.json.decode(path.read_bytes(), type=Pending)
        except (OSError, msgspec.DecodeError):
            raise WebbenchError(f"{place(path)} cannot be read; run the tests again") from None

    def is_written(self, pending: Pending) -> bool:
        """Whether an output was accepted, and its snapshot has not been changed or restored since."""
        return bool(pending.written) and not self.first_changed(pending.written)

    def accept(self, pending: Pending) -> list[str]:
        """Write an output as its snapshot, and return the notices on the other files. An error says why not."""
        if pending.output is None:
            raise WebbenchError("it has no output")
        if pending.target is None:
            raise WebbenchError("the run was not against the snapshots; run it again without --webbench-against")
        if path := self.first_changed(pending.inputs):
            raise WebbenchError(f"{place(path)} has changed since the run; run the tests again")
        snapshot = Snapshot(self.absolute(pending.target.folder), pending.target.stem, pending.target.extractor)
        notices = snapshot.write(pending.output, pending.other_tries, was_readable=True)
        pending.written = [self.state_of(snapshot.path(suffix)) for suffix in ALL_SUFFIXES]
        pending.accepted = []  # if the snapshot is restored, its causes are open again
        self.save(pending)
        return notices


def file_of(nodeid: str) -> str:
    """Return the file of a node id."""
    return nodeid.partition("::")[0]


def file_name(nodeid: str, extractor: str) -> str:
    """Return the name that an output is kept under, in every run."""
    return f"{digest(nodeid)}{digest(extractor + nodeid)}.json"


def is_pending(result: CaseResult) -> bool:
    """Whether a result differs from its snapshot and was not stored, so that it waits for a review."""
    return result.verdict not in ("same", "new") and result.snapshot != "written"


def checksum(results: list[CaseResult]) -> str:
    """Return a checksum of these cases and their findings. It is the sum of each one's, so a report can add it up."""
    total = 0
    for result in results:
        findings = [(note.status, note.message, note.words) for note in result.findings]
        shown = (result.nodeid, result.extractor, result.verdict, findings, result.findings_left_out)
        total += int(digest(str(shown)), 16)
    return f"{total % 16**_CHECKSUM_DIGITS:0{_CHECKSUM_DIGITS}x}"


def _file_state(path: Path, *, is_shared: bool = False) -> str:
    """Return a text that changes when the file does."""
    try:
        if is_shared:
            status = path.stat()
            return f"{status.st_size} {status.st_mtime_ns}"
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return _ABSENT


def _files_of(case: Case, case_file: Path) -> dict[Path, bool]:
    """Return the files that define a case, and for each whether other cases share it."""
    source_file = (case.source.path or case.source.packed_in) if case.source else None
    is_single = case_file == source_file
    files = {case_file: not is_single}
    for path in (case.path, *(rule.path for rule in case.rules)):
        if path:
            files[path] = not is_single
    for path in (source_file, case.reference.path if case.reference else None):
        if path:
            files[path] = False
    if is_source(case_file):  # a fixture may gain a reference or expectations
        files |= {case_file.with_name(f"expected{suffix}"): False for suffix in _EXPECTED_SUFFIXES}
    return files
