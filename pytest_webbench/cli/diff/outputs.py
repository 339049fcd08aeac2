"""Reading a saved output: a text, a recording, a snapshot's data, or another tool's JSON."""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ...cases.model import Reference, suffix_of
from ...errors import WebbenchError
from ...extraction import Extraction, from_data
from ...extractors import recordings
from ...inputs import datafiles
from ...inputs.stand_ins import refuse_conflict_outside_code
from ...snapshots.files import DATA_SUFFIX


class Output(NamedTuple):
    extraction: Extraction
    foreign_data: Any = None  # JSON of a shape that is not ours
    error: str | None = None  # of an extraction that was recorded as failed
    nodeid: str | None = None  # of a recording's case


def read_output(path: Path) -> Output:
    """A file in the format that its suffix names, or else as Markdown."""
    if path.name.endswith(recordings.SUFFIX):
        recording = recordings.read(path)
        attempt = recording.attempt
        return Output(attempt.extraction or Extraction(), error=attempt.error, nodeid=recording.nodeid)
    if suffix_of(path) == DATA_SUFFIX:
        return _of_data(datafiles.load_json(path).value)
    reference = Reference.of(path, default="markdown")
    content = reference.read()
    refuse_conflict_outside_code(path, content)
    return Output(Extraction(content, reference.format))


def _of_data(data: Any) -> Output:
    """A snapshot's data is an extraction, in which a box may shift a little and a hit's score does not count."""
    if isinstance(data, dict) and "schema_version" in data:
        with suppress(WebbenchError):
            return Output(from_data({key: value for key, value in data.items() if key != "schema_version"}))
    return Output(Extraction(), foreign_data=data)
