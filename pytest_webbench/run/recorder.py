"""`--webbench-record` and `--webbench-reuse`: take a case's attempt from its recording, or extract it and record that."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from ..cases.model import Case
from ..errors import WebbenchError
from ..extractors import recordings
from ..extractors.attempt import Attempt
from ..extractors.extractor import Extractor, input_of
from ..extractors.recordings import Recording
from ..inputs import masking
from ..inputs.files import digest
from ..inputs.quoting import printable
from ..settings.schema import DEFAULT
from .archive import Archive


class Job(NamedTuple):
    case: Case
    nodeid: str
    extractor_name: str
    extractor: Extractor


class Recorder:
    """Several threads may use it at once, each for a job of its own."""

    def __init__(self, folder: Path, *, reuses: bool) -> None:
        self._folder = folder
        self._reuses = reuses
        self._archives: dict[str, Archive] = {}  # by the extractor's name
        self._lock = threading.Lock()

    def attempt(self, job: Job, extract: Callable[[], Attempt]) -> tuple[Attempt, list[str]]:
        """The job's attempt, and the notices on its files."""
        archive = self._archive(job.extractor_name)
        if not self._reuses:
            return _recorded(archive, job, extract())
        recording = _reusable(archive, job)
        if not recording:
            attempt, notices = _recorded(archive, job, extract())
            return replace(attempt, reused=False), notices
        attempt, notices = recording.attempt, []
        if recording.nodeid != job.nodeid:  # its dataset has moved
            attempt, notices = _recorded(archive, job, attempt)
        return replace(attempt, reused=True), notices

    def _archive(self, extractor_name: str) -> Archive:
        folder = self._folder
        if extractor_name != DEFAULT:
            folder /= extractor_name
        with self._lock:
            if extractor_name not in self._archives:
                self._archives[extractor_name] = Archive(folder)
            return self._archives[extractor_name]


def _recorded(archive: Archive, job: Job, attempt: Attempt) -> tuple[Attempt, list[str]]:
    """Record an attempt. One that cannot be recorded has failed."""
    try:
        recording = Recording(
            schema_version=recordings.SCHEMA_VERSION,
            nodeid=job.nodeid,
            input=next(recordings.fingerprints(job.case)),
            attempt=attempt,
            spec=printable(masking.mask(job.extractor.spec.spec)),
            setup=_setup(job),
        )
        return attempt, archive.save(job.case, recording)
    except WebbenchError as error:
        return Attempt(None, attempt.error or str(error), attempt.latency_ms), []


def _reusable(archive: Archive, job: Job) -> Recording | None:
    """A recording of what the extractor itself gave, when it was asked just what it would be asked now."""
    if job.extractor.is_saved or job.case.problem:  # saved outputs cost nothing, and may have changed
        return None
    setup = _setup(job)
    for path in archive.candidates(job.case, job.nodeid):
        with suppress(WebbenchError):  # extracting mends a damaged recording, and reports an unreadable source
            recording = recordings.read(path)
            if recording.setup != setup or recording.is_edited or not recording.attempt.extraction:
                continue
            if recording.input in recordings.fingerprints(job.case):
                return recording
    return None


def _setup(job: Job) -> str:
    """A digest of all that the extractor is given, but for the source and any credentials."""
    spec = job.extractor.spec
    plain_spec = json.loads(msgspec.json.encode(spec))
    settings = masking.without_credentials(json.dumps(plain_spec, sort_keys=True), job.extractor.secrets())
    return digest(settings + json.dumps(msgspec.to_builtins(input_of(job.case))))
