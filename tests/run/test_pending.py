"""Keeping an output for review, and writing it as a snapshot."""

import os

import pytest
from msgspec.structs import replace

from pytest_webbench.cases.model import Case, Reference, RuleSpec, Source
from pytest_webbench.errors import WebbenchError
from pytest_webbench.extraction import Extraction
from pytest_webbench.run.pending import Pending, PendingFolder, checksum, file_name, is_pending
from pytest_webbench.run.results import CaseResult
from pytest_webbench.snapshots.files import Snapshot
from pytest_webbench.snapshots.folders import BaselineSnapshots
from pytest_webbench.verdict.notes import Note

LOST = Note("changed", "omission", "text lost", "'not' is missing", words=1)
RESULT = CaseResult(name="a", nodeid="a/source.md", extractor="new", tags=[], verdict="changed", findings=[LOST])


@pytest.fixture
def folder(tmp_path):
    return PendingFolder(tmp_path / "cache")


@pytest.fixture
def pending(tmp_path, folder):
    """The output of a fixture whose extractor borrows the unnamed snapshot."""
    for name in ("source.md", "snapshot.md", "right.md", "rules.yaml", "thresholds.yaml"):
        (tmp_path / name).write_text("old")
    case = Case(name="a", source=Source.of(tmp_path / "source.md"), reference=Reference.of(tmp_path / "right.md"))
    case.rules, case.path = [RuleSpec("present", {}, path=tmp_path / "rules.yaml")], tmp_path / "thresholds.yaml"
    baseline = BaselineSnapshots(Snapshot(tmp_path, "snapshot", "new"), Snapshot(tmp_path, "snapshot", "default"))
    pending = Pending(result=RESULT, snapshot=Extraction("old"), output=Extraction("new"))
    folder.record_target(pending, baseline, case, tmp_path / "source.md")
    return pending


@pytest.mark.parametrize(
    ("verdict", "snapshot", "expected"),
    [
        *((verdict, None, True) for verdict in ("equivalent", "better", "changed", "worse")),
        ("same", None, False),
        ("new", None, False),
        ("worse", "refused", True),
        ("worse", "written", False),
    ],
)
def test_which_results_are_pending(verdict, snapshot, expected):
    assert is_pending(replace(RESULT, verdict=verdict, snapshot=snapshot)) is expected


def test_only_failing_findings_are_causes(pending):
    added = Note("changed", "hallucination", "text added", "'so' is new")
    mended = Note("repair", "formatting", "bold restored", "'so' is bold")
    pending.result, pending.accepted = replace(RESULT, findings=[LOST, added, mended]), [LOST.group]
    assert (pending.causes, pending.open_causes) == ({LOST.group, added.group}, {added.group})


def test_each_case_and_extractor_has_a_file_of_its_own():
    assert len({file_name(nodeid, extractor) for nodeid in "ab" for extractor in "ab"}) == 4


@pytest.mark.parametrize(
    "changes",
    [
        {"nodeid": "b"},
        {"extractor": "other"},
        {"verdict": "worse"},
        {"findings_left_out": 1},
        pytest.param({"findings": [replace(LOST, status="repair")]}, id="status"),
        pytest.param({"findings": [replace(LOST, message="other")]}, id="message"),
        pytest.param({"findings": [replace(LOST, words=2)]}, id="words"),
    ],
    ids="".join,
)
def test_a_checksum_has_all_that_a_report_shows_and_adds_up(changes):
    other = replace(RESULT, **changes)
    first, second, both = (int(checksum(results), 16) for results in ([RESULT], [other], [RESULT, other]))
    assert first != second
    assert both == (first + second) % 16**8


def test_accepting_writes_every_try_and_is_remembered_until_the_snapshot_changes(tmp_path, folder, pending):
    pending.other_tries, pending.accepted = [Extraction("another")], [LOST.group]
    assert not folder.is_written(pending)
    assert folder.accept(pending) == []
    assert (tmp_path / "snapshot.new.md").read_text() == "new"
    assert Snapshot(tmp_path, "snapshot", "new").other_tries() == [Extraction("another")]
    saved = folder.load(folder.path_of(RESULT).name)
    assert (folder.is_written(saved), saved.accepted) == (True, [])
    (tmp_path / "snapshot.new.md").write_text("old")
    assert not folder.is_written(saved)


@pytest.mark.parametrize(
    "name",
    [
        *("source.md", "right.md", "rules.yaml", "thresholds.yaml", "expected.html", "expected.yml"),
        *("snapshot.md", "snapshot.new.json"),
    ],
)
def test_a_changed_or_new_file_of_the_case_stops_accepting(tmp_path, folder, pending, name):
    (tmp_path / name).write_text("odd")
    with pytest.raises(WebbenchError, match=f"{name} has changed since the run"):
        folder.accept(pending)
    assert not (tmp_path / "snapshot.new.md").exists()


@pytest.mark.parametrize(("lacking", "message"), [("output", "has no output"), ("target", "not against the snap")])
def test_accepting_needs_an_output_and_a_target(folder, pending, lacking, message):
    with pytest.raises(WebbenchError, match=message):
        folder.accept(replace(pending, **{lacking: None}))


@pytest.mark.parametrize(
    ("is_shared", "text", "later", "is_changed"),
    [
        pytest.param(False, "old", 1, False, id="own file touched"),
        pytest.param(False, "odd", 0, True, id="own file edited"),
        pytest.param(True, "old", 0, False, id="dataset untouched"),
        pytest.param(True, "odd", 1, True, id="dataset has another time"),
        pytest.param(True, "older", 0, True, id="dataset has another size"),
    ],
)
def test_a_file_is_known_by_its_content_and_a_dataset_by_size_and_time(
    tmp_path, folder, is_shared, text, later, is_changed
):
    path = tmp_path / "file"
    path.write_text("old")
    os.utime(path, (1000, 1000))
    state = folder.state_of(path, is_shared=is_shared)
    path.write_text(text)
    os.utime(path, (1000, 1000 + later))
    assert folder.first_changed([state]) == (path if is_changed else None)


def test_a_dataset_is_not_hashed_but_a_fixture_is(tmp_path, folder, pending):
    assert not any(file.is_shared for file in pending.inputs)
    folder.record_target(
        pending, BaselineSnapshots(Snapshot(tmp_path, "a", "new")), Case(name="a"), tmp_path / "d.jsonl"
    )
    assert [folder.absolute(file.path) for file in pending.inputs if file.is_shared] == [tmp_path / "d.jsonl"]


def test_a_cache_that_cannot_be_written_fails_only_the_review(folder, pending):
    folder.folder.write_text("a file in the folder's place")
    folder.save(pending)
    with pytest.raises(WebbenchError, match="cannot be read; run the tests again"):
        folder.load(folder.path_of(RESULT).name)
