"""Reducing a case's page to a small fixture that fails for one of its findings.

`webbench reduce` starts pytest to do this. The two exchange a `Job` and a `ReductionReply` as files in a folder.
"""

import os
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
import yaml

from ..cases import folders
from ..cases.model import Case, Source
from ..errors import InputError, WebbenchError
from ..extraction import Extraction
from ..extractors.calling import Attempt
from ..extractors.extractor import Extractor
from ..inputs.files import file_name, write_folder
from ..inputs.masking import mask
from ..inputs.quoting import count
from ..probes.reduce.claims import PageFinding, rule_passes
from ..probes.reduce.pages import SearchablePage
from ..probes.reduce.reducer import Reducer
from ..probes.reduce.symptoms import CrashSymptom, FindingSymptom, Symptom
from ..rules import Output
from ..snapshots.folders import FIXTURE_STEM, SnapshotFolder, SnapshotLocation
from ..verdict.notes import EMPTIED, Note, TracedNote
from .case_run import CaseRun
from .checklist import EXTRACT, Checklist
from .checks import Grading
from .registry import Registry
from .results import FAILING

_JOB, _REPLY = "job.json", "answer.json"
_NAME_IN_FOLDER = 24  # characters of the case's name
_MOST_LISTED = 10  # findings, where the user has to choose another
_SECONDS_BETWEEN_LINES = 3  # of progress
_CRASH = "crash"
_NO_WRAPPING = 10**6  # as a line width


class Job(msgspec.Struct, kw_only=True):
    """What `webbench reduce` asks for. `to` is absolute."""

    case: str
    is_whole_name: bool = False  # an earlier run had such a case, so it is not the start of another's name
    finding: int
    most_calls: int
    name: str | None
    to: str | None
    extractor_name: str | None  # which of several
    good: str | None


class Reduced(msgspec.Struct, kw_only=True):
    """A fixture that was saved."""

    folder: str
    source_bytes: int
    reduced_bytes: int
    calls: int
    was_cut_short: bool
    failure: str  # what pytest says of it
    flags: list[str] = []  # that name its extractor, where no setting does
    notices: list[str] = []


class Refused(msgspec.Struct):
    """Why no fixture was made."""

    reason: str
    lacks_the_case: bool = False


class ReductionReply(msgspec.Struct):
    """How a job ended: with a fixture, with a refusal, or with neither."""

    reduced: Reduced | None = None
    refused: Refused | None = None


def write_job(folder: Path, job: Job) -> None:
    (folder / _JOB).write_bytes(msgspec.json.encode(job))


def read_job(folder: Path) -> Job:
    return msgspec.json.decode((folder / _JOB).read_bytes(), type=Job)


def write_reply(folder: Path, reply: ReductionReply) -> None:
    (folder / _REPLY).write_bytes(msgspec.json.encode(reply))


def read_reply(folder: Path) -> ReductionReply:
    """Return the reply in the folder, or an empty one if pytest stopped before it came to the job."""
    if not (folder / _REPLY).exists():
        return ReductionReply()
    return msgspec.json.decode((folder / _REPLY).read_bytes(), type=ReductionReply)


@dataclass
class Reduction:
    """Carries out one job.

    `good` is an extractor that does not have the fault, `fixture` gives pytest's fixtures, and `say` tells the user.
    """

    job: Job
    case_run: CaseRun
    registry: Registry
    good: Extractor | None
    fixture: Callable[[str], Any]
    say: Callable[[str], None]

    def __post_init__(self) -> None:
        case = self.case_run.case
        if case.problem:
            raise WebbenchError(case.problem)
        if not case.source or not case.source.is_html:
            raise WebbenchError(f"{case.name} has no HTML source, and only HTML can be reduced")
        if self.case_run.extractor.is_saved or (self.good and self.good.is_saved):
            raise WebbenchError("saved outputs cannot be tried on a smaller page; name an extractor that runs")
        self._case, self._source = case, case.source
        self._last_said = time.monotonic()

    def save_under(self, parent: Path) -> Reduced:
        """Shrink the page, check that the result fails as it should, and save it as a fixture in `parent`."""
        data = self._source.read()
        self.case_run.run_baseline_extractor(self.fixture)
        attempt = self._run(self.case_run.extractor, self._case)
        if attempt.extraction:
            cause, symptom = self._finding_symptom(attempt.extraction)
        else:
            cause, symptom = _CRASH, self._crash_symptom(attempt)
        check = cause.replace(" ", "-")
        folder = parent / file_name(self.job.name or f"{check}-{_short_name(self._case)}")
        _refuse_if_taken(folder)
        if not self._good_extractor_passes(symptom, data):
            raise WebbenchError(f"the extractor {self.job.good} does not get this right on the whole page either")

        reducer = Reducer(
            data,
            symptom,
            self._extract,
            lambda page: self._good_extractor_passes(symptom, page),
            self._tell_progress,
            self.job.most_calls,
        )
        page = reducer.shrink()
        files = {f"source{self._source.suffix}": page, "expected.yaml": self._expectations(symptom, cause, check)}
        failure = self._failure_of(folder.name, files, EXTRACT if cause == _CRASH else check)
        _refuse_if_taken(folder)
        write_folder(folder, files)
        return Reduced(
            folder=str(folder),
            source_bytes=len(data),
            reduced_bytes=len(page),
            calls=reducer.calls,
            was_cut_short=reducer.was_cut_short,
            failure=failure,
        )

    def _run(self, extractor: Extractor, case: Case) -> Attempt:
        return extractor.run(case, self.case_run.nodeid, self.case_run.settings.timeout, self.fixture)

    def _with_page(self, page: bytes) -> Case:
        return replace(self._case, source=Source(self._source.suffix, lambda: page))

    def _extract(self, page: bytes) -> Attempt:
        return self._run(self.case_run.extractor, self._with_page(page))

    def _good_extractor_passes(self, symptom: Symptom, page: bytes) -> bool:
        """Whether the good extractor, if there is one, passes the symptom's rules on this page."""
        if not self.good:
            return True
        attempt = self._run(self.good, self._with_page(page))
        if not attempt.extraction:
            if page == self._source.read():
                raise WebbenchError(f"with {self.job.good}, {attempt.error}")
            return False
        output = Output(attempt.extraction, self._case)
        return all(rule_passes(rule, output) for rule in symptom.rules)

    def _crash_symptom(self, attempt: Attempt) -> Symptom:
        """Return the symptom of an extraction that failed. Refuse one that fails on an empty page too."""
        error = (attempt.error or "").partition("\n")[0]
        if self.job.finding != 1:
            raise WebbenchError(f"there is no finding {self.job.finding}, since {error}")
        assessor = self.case_run.assessor(self.registry, None)
        expected = assessor.snapshot.document if assessor.snapshot else assessor.reference
        crash = CrashSymptom(attempt, SearchablePage(self._source.text()), expected)
        if crash.shows_in(self._extract(b""), SearchablePage("")):
            raise WebbenchError(f"no part of the page is to blame, since even on an empty one {error}")
        self.say(f"Reducing {self.case_run.nodeid}\n  {error}")
        return crash

    def _finding_symptom(self, output: Extraction) -> tuple[str, Symptom]:
        """Return the cause of the finding that the job names, and the symptom that shows it on a smaller page."""
        assessor = self.case_run.assessor(self.registry, output)
        again = self._extract(self._source.read())
        changes = [str(again.error)]
        if again.extraction:
            changes = assessor.differences_between(output, again.extraction)
        if changes:
            raise WebbenchError(
                f"the output varies between two runs on the same page, so no cut can be judged: {changes[0]}"
            )

        assessment = assessor.assess(output)
        grading = Grading(assessor, assessment)
        notes = grading.notes(grading.checks(set(self.case_run.checklist.names)))
        failing = [note for note in notes if note.fails]
        if not failing:
            reason = "it has no snapshot or reference"
            if assessor.snapshot or assessor.reference:
                reason = "it fails on none"
            raise WebbenchError(f"{self._case.name} has no finding to reduce: {reason}")
        note = _chosen_note(failing, self.job.finding)
        self.say(f"Reducing {self.case_run.nodeid}\n  finding {self.job.finding} of {len(failing)}: {note.message}")
        fault = PageFinding(
            self._case, SearchablePage(self._source.text()), assessment.output, note.comparison, note.difference
        )
        return note.difference.cause, FindingSymptom(fault)

    def _tell_progress(self, size: int) -> None:
        if time.monotonic() - self._last_said >= _SECONDS_BETWEEN_LINES:
            self._last_said = time.monotonic()
            self.say(f"  down to {count(size, 'byte')}")

    def _expectations(self, symptom: Symptom, cause: str, check: str) -> bytes:
        """Return the fixture's expected.yaml, whose first rule fails and has the id `check`."""
        failing, *neighbours = symptom.rules
        rules = [{"id": check, **failing}]
        for number, rule in enumerate(neighbours, 1):
            rules.append({"id": f"neighbour-{number}", **rule})
        expected: dict[str, Any] = {"description": f"{cause}, reduced from {self.case_run.nodeid}"}
        if self._case.url:
            expected["url"] = self._case.url
        expected["rules"] = rules
        return yaml.dump(expected, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=_NO_WRAPPING).encode()

    def _failure_of(self, name: str, files: dict[str, bytes], check_name: str) -> str:
        """Read and judge a draft of the fixture as pytest will, and return the message of the check that must fail."""
        with tempfile.TemporaryDirectory(prefix="webbench-") as scratch:
            draft = Path(scratch, name)
            write_folder(draft, files)
            (case,) = folders.read(draft / f"source{self._source.suffix}")
            checklist = Checklist.of(case, self.case_run.settings, perturb=False)
            snapshot_location = SnapshotLocation((SnapshotFolder(draft),), FIXTURE_STEM)
            case_run = replace(
                self.case_run,
                case=case,
                checklist=checklist,
                snapshot_location=snapshot_location,
                baseline_extractor=None,
            )
            result, _printed = case_run.run(self.registry, checklist.names, self.fixture)
        check = next(check for check in result.checks if check.name == check_name)
        if check.outcome not in FAILING:
            reason = result.error or check.message or "the extractor gives another output for it"
            raise WebbenchError(f"no fixture was made, since the small page would not fail: {mask(reason)}")
        return check.message.partition("\n")[0]


def _chosen_note(failing: list[Note], number: int) -> TracedNote:
    """Return the failing note with this number, counted from 1. Refuse one that has no place in the text."""
    if not 1 <= number <= len(failing):
        raise WebbenchError(f"there is no finding {number}; the case has {len(failing)}:\n{_numbered(failing)}")
    note = failing[number - 1]
    if note.cause == EMPTIED:  # which text is gone, the notes after it say
        note = next((other for other in failing if isinstance(other, TracedNote)), note)
    if not isinstance(note, TracedNote):
        raise WebbenchError(
            f"finding {number} is no difference in the text, so it cannot be reduced; see --finding:\n{_numbered(failing)}"
        )
    return note


def _numbered(notes: list[Note]) -> str:
    lines = [f"  {number}. {note.message}" for number, note in enumerate(notes[:_MOST_LISTED], 1)]
    if len(notes) > _MOST_LISTED:
        lines.append(f"  … and {len(notes) - _MOST_LISTED:,} more")
    return "\n".join(lines)


def _short_name(case: Case) -> str:
    return case.name.replace("/", "-")[:_NAME_IN_FOLDER].rstrip(".-")


def _refuse_if_taken(folder: Path) -> None:
    if os.path.lexists(folder):
        raise InputError(folder, "already exists; choose another --name")


class _Dumper(yaml.SafeDumper):
    """Writes a passage line by line, as a person would."""

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        if "\n" in value:
            style = "|"
        return super().represent_scalar(tag, value, style)
