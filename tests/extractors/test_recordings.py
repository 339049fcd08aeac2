"""The files of our own recordings."""

import pytest

from pytest_webbench.cases.model import Case, Source
from pytest_webbench.errors import InputError
from pytest_webbench.extraction import Extraction
from pytest_webbench.extractors import recordings
from pytest_webbench.extractors.calling import Attempt
from pytest_webbench.extractors.recordings import Recording
from pytest_webbench.extractors.saved_outputs import SavedOutputs


def case_of(data=b"one\ntwo", name="a", page=None):
    return Case(name=name, source=Source(".txt", lambda: data), page=page)


def record(folder):
    path = recordings.data_path(folder, case_of(), "d::a")
    fingerprint = next(recordings.fingerprints(case_of()))
    attempt = Attempt(Extraction("Boats"), latency_ms=3, printed="a log")
    recordings.write(path, Recording(recordings.SCHEMA_VERSION, "d::a", fingerprint, attempt))
    return path


def test_the_output_has_a_file_of_its_own_and_the_log_is_not_kept(tmp_path):
    path = record(tmp_path)
    assert recordings.read(path).attempt == Attempt(Extraction("Boats"), latency_ms=3)
    assert recordings.is_output(recordings.output_path(path, "markdown"))
    assert "Boats" not in path.read_text()


@pytest.mark.parametrize(("text", "is_edited"), [("Boats\n", False), ("Ships", True)], ids=["line end", "word"])
def test_an_edit_of_the_output_is_noticed(tmp_path, text, is_edited):
    path = record(tmp_path)
    recordings.output_path(path, "markdown").write_text(text)
    assert recordings.read(path).is_edited is is_edited


def test_a_recording_outlasts_a_move_and_other_line_ends(tmp_path):
    record(tmp_path)
    assert SavedOutputs(tmp_path).run(case_of(b"one\r\ntwo"), "moved::a").extraction.content == "Boats"


@pytest.mark.parametrize("case", [case_of(b"three"), case_of(page=2)], ids=["source", "page"])
def test_a_recording_of_another_input_is_refused(tmp_path, case):
    record(tmp_path)
    with pytest.raises(InputError, match="record it again"):
        SavedOutputs(tmp_path).run(case, "d::a")


def test_a_recording_of_a_later_release_is_refused(tmp_path):
    (tmp_path / "a.json").write_text('{"schema_version": 99}')
    with pytest.raises(InputError, match="is not a recording that this release"):
        recordings.read(tmp_path / "a.json")


def test_no_recording_is_named_like_a_doctest():
    assert recordings.label_of(case_of(name="test-page")) == "_test-page"
