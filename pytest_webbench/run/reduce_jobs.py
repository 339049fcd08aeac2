"""What `webbench reduce` asks of the pytest that it starts, and what it gets back. Both are files in one folder."""

from pathlib import Path

import msgspec

_JOB, _ANSWER = "job.json", "answer.json"


class Job(msgspec.Struct, kw_only=True):
    """The command's arguments. `to` is absolute."""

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
    reason: str
    lacks_the_case: bool = False


class Answer(msgspec.Struct):
    reduced: Reduced | None = None
    refused: Refused | None = None


def write_job(folder: Path, job: Job) -> None:
    (folder / _JOB).write_bytes(msgspec.json.encode(job))


def read_job(folder: Path) -> Job:
    return msgspec.json.decode((folder / _JOB).read_bytes(), type=Job)


def write_answer(folder: Path, answer: Answer) -> None:
    (folder / _ANSWER).write_bytes(msgspec.json.encode(answer))


def read_answer(folder: Path) -> Answer:
    """It is empty if pytest stopped before it came to the job."""
    if not (folder / _ANSWER).exists():
        return Answer()
    return msgspec.json.decode((folder / _ANSWER).read_bytes(), type=Answer)
