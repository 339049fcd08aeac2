"""`--webbench-record` and `--webbench-reuse`: take a case's attempt from its recording, or extract it and record that."""

import json
import os
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from ..cases.model import Case
from ..errors import InputError, WebbenchError
from ..extraction import SUFFIXES
from ..extractors import recordings
from ..extractors.calling import Attempt
from ..extractors.extractor import Extractor, input_of
from ..extractors.recordings import Recording
from ..inputs import masking
from ..inputs.files import digest, set_aside
from ..inputs.quoting import printable
from ..rules import Output
from ..settings.schema import DEFAULT


class ExtractionJob(NamedTuple):
    """One case, and the extractor to run on it."""

    case: Case
    nodeid: str
    extractor_name: str
    extractor: Extractor


class _RecordingFolder:
    """One extractor's folder of recordings.

    It is listed once and a case touches only its own files, so threads and processes need no lock.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._by_label: dict[str, list[Path]] = defaultdict(list)
        self._by_digest: dict[str, list[Path]] = defaultdict(list)
        with suppress(OSError):  # it is yet to be made, or writing to it will tell what is wrong
            for path in sorted(folder.iterdir()):
                if named := recordings.DATA_NAME.fullmatch(path.name):
                    self._by_label[named["label"]].append(path)
                    self._by_digest[named["digest"]].append(path)

    def candidates(self, case: Case, nodeid: str) -> list[Path]:
        """Return the case's own recording, or else those of cases of its name, since its dataset may have moved."""
        own = recordings.data_path(self._folder, case, nodeid)
        if os.path.lexists(own):
            return [own]
        return self._by_label.get(recordings.label_of(case), [])

    def save(self, case: Case, recording: Recording) -> list[str]:
        """Put a recording in the place of the case's earlier ones, and return the notices on those."""
        path = recordings.data_path(self._folder, case, recording.nodeid)
        notices = _remove_or_set_aside(path, recording.attempt)
        recordings.write(path, recording)
        for earlier in self._under_other_names(path, recording.nodeid):
            notices += _remove_or_set_aside(earlier, recording.attempt)
        return notices

    def _under_other_names(self, path: Path, nodeid: str) -> list[Path]:
        """Return the recordings of this node id by an earlier release, or from when the case had another name."""
        others = []
        for other in self._by_digest.get(digest(nodeid), []):
            with suppress(OSError):  # it is gone
                if not other.samefile(path) and not _belongs_to_another(other, nodeid):
                    others.append(other)
        return others


class Recorder:
    """Records attempts in a folder, and reuses them if asked. Several threads may use it, each for its own job."""

    def __init__(self, folder: Path, *, reuses: bool) -> None:
        self._folder = folder
        self._reuses = reuses
        self._recording_folders: dict[str, _RecordingFolder] = {}  # by the extractor's name
        self._lock = threading.Lock()

    def attempt(self, job: ExtractionJob, extract: Callable[[], Attempt]) -> tuple[Attempt, list[str]]:
        """Return the job's attempt, from a recording or from `extract`, and the notices on its files."""
        recording_folder = self._recording_folder(job.extractor_name)
        if not self._reuses:
            return _record(recording_folder, job, extract())
        recording = _reusable_recording(recording_folder, job)
        if not recording:
            attempt, notices = _record(recording_folder, job, extract())
            return replace(attempt, reused=False), notices
        attempt, notices = recording.attempt, []
        if recording.nodeid != job.nodeid:  # its dataset has moved
            attempt, notices = _record(recording_folder, job, attempt)
        return replace(attempt, reused=True), notices

    def _recording_folder(self, extractor_name: str) -> _RecordingFolder:
        folder = self._folder
        if extractor_name != DEFAULT:
            folder /= extractor_name
        with self._lock:
            if extractor_name not in self._recording_folders:
                self._recording_folders[extractor_name] = _RecordingFolder(folder)
            return self._recording_folders[extractor_name]


def _belongs_to_another(path: Path, nodeid: str) -> bool:
    try:
        return recordings.read_data(path).nodeid != nodeid
    except WebbenchError:
        return False


def _remove_or_set_aside(path: Path, successor: Attempt) -> list[str]:
    """Remove a recording's files, or set them aside if they may hold something that its successor does not make up for.

    The data goes first, so that it never stands beside an output of another source.
    """
    files = [path]
    for format in SUFFIXES:
        files.append(recordings.output_path(path, format))
    files = list(filter(os.path.lexists, files))
    if not files:
        return []
    deletable = _deletable_files(path, successor)
    notices = []
    for file in files:
        if file in deletable:
            _remove(file)
        else:
            notices.append(f"The earlier recording {set_aside(file)}")
    return notices


def _deletable_files(path: Path, successor: Attempt) -> list[Path]:
    """Return the files of a recording that can be deleted without loss.

    There are none if it is damaged or edited, or if its output, perhaps paid for, would be replaced with nothing.
    """
    try:
        earlier = recordings.read(path)
    except WebbenchError:
        return []
    if earlier.is_edited or (_is_empty(successor) and not _is_empty(earlier.attempt)):
        return []
    if earlier.output and earlier.attempt.extraction:
        return [path, recordings.output_path(path, earlier.attempt.extraction.format)]
    return [path]


def _remove(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(path, f"cannot be replaced: {error.strerror}") from None


def _is_empty(attempt: Attempt) -> bool:
    try:
        return not attempt.extraction or Output(attempt.extraction).is_empty
    except WebbenchError:  # too large or too deep to be judged
        return True


def _record(recording_folder: _RecordingFolder, job: ExtractionJob, attempt: Attempt) -> tuple[Attempt, list[str]]:
    """Record an attempt, and return it with the notices on its files. If it cannot be recorded, it has failed."""
    try:
        recording = Recording(
            schema_version=recordings.SCHEMA_VERSION,
            nodeid=job.nodeid,
            input=next(recordings.fingerprints(job.case)),
            attempt=attempt,
            spec=printable(masking.mask(job.extractor.spec.spec)),
            setup=_setup_digest(job),
        )
        return attempt, recording_folder.save(job.case, recording)
    except WebbenchError as error:
        return Attempt(None, attempt.error or str(error), attempt.latency_ms), []


def _reusable_recording(recording_folder: _RecordingFolder, job: ExtractionJob) -> Recording | None:
    """Return an unedited recording of a successful call with the same source and setup as this job's, or None."""
    if job.extractor.is_saved or job.case.problem:  # saved outputs cost nothing, and may have changed
        return None
    setup = _setup_digest(job)
    for path in recording_folder.candidates(job.case, job.nodeid):
        with suppress(WebbenchError):  # extracting mends a damaged recording, and reports an unreadable source
            recording = recordings.read(path)
            if recording.setup != setup or recording.is_edited or not recording.attempt.extraction:
                continue
            if recording.input in recordings.fingerprints(job.case):
                return recording
    return None


def _setup_digest(job: ExtractionJob) -> str:
    """Return a digest of all that the extractor is given, but for the source and any credentials."""
    spec = job.extractor.spec
    plain_spec = json.loads(msgspec.json.encode(spec))
    settings = masking.without_credentials(json.dumps(plain_spec, sort_keys=True), job.extractor.secrets())
    return digest(settings + json.dumps(msgspec.to_builtins(input_of(job.case))))
