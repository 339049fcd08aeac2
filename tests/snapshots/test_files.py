"""Nothing that a user has stored is lost."""

import pytest

from pytest_webbench.cases.model import Case
from pytest_webbench.errors import WebbenchError
from pytest_webbench.extraction import Extraction
from pytest_webbench.snapshots.files import Snapshot, is_identical

TEXT = "Boats sail."
CASE = {"a/source.md": TEXT, "a/expected.md": TEXT}


def test_an_update_sets_aside_what_it_may_not_have_written(project):
    project.write(CASE | {"d.jsonl": [{"id": "x", "html": TEXT}], "webbench_snapshots/d/x.md": TEXT})
    own = {"a/snapshot.html": "<p>my copy</p>", "a/snapshot.html.bak": "older", "webbench_snapshots/d/TODO.md": "notes"}
    project.write(own | {"b/source.md": TEXT, "b/snapshot.json": '{"mine": 1}'})
    run = project.run("--snapshot-update", "--webbench-accept-worse", extractor="builtin")
    assert {name: data for name, data in project.files().items() if name.endswith(".bak")} == {
        "a/snapshot.html.bak": b"older",
        "a/snapshot.html.2.bak": b"<p>my copy</p>",
        "b/snapshot.json.bak": b'{"mine": 1}',
        "webbench_snapshots/d/TODO.md.bak": b"notes",
    }
    assert (run.code, run.text.count("is set aside as")) == (0, 3)
    assert project.run("--webbench-strict", extractor="builtin").code == 0


def test_an_update_does_not_write_through_a_link(project):
    project.write(CASE | {"a/source.md": "Boats."})
    (project.path / "a/snapshot.md").symlink_to("expected.md")
    project.run("--snapshot-update", "--webbench-accept-worse", extractor="builtin")
    assert [project.files()[f"a/{name}.md"] for name in ("expected", "snapshot")] == [TEXT.encode(), b"Boats."]


@pytest.mark.parametrize(
    ("output", "others", "files"),
    [
        pytest.param(Extraction(TEXT), [], "a.x.md", id="text"),
        pytest.param(Extraction(""), [], "a.x.md", id="nothing"),
        pytest.param(Extraction(fields={"price": 9}), [], "a.x.json", id="data"),
        pytest.param(
            Extraction(TEXT, "html"), [Extraction("Other", "text", {"a": 1})], "a.x.html a.x.json", id="tries"
        ),
    ],
)
def test_what_is_written_is_read_back(tmp_path, output, others, files):
    snapshot = Snapshot(tmp_path, "a", "x")
    assert snapshot.write(output, others, was_readable=True) == []
    assert sorted(path.name for path in tmp_path.iterdir()) == files.split()
    assert (snapshot.read(Case(name="a"), None), snapshot.other_tries()) == (output, others)


def test_data_that_the_output_no_longer_has_is_deleted_with_a_notice(tmp_path):
    snapshot = Snapshot(tmp_path, "a", "default")
    snapshot.write(Extraction(TEXT, fields={"price": 9}), was_readable=True)
    (notice,) = snapshot.write(Extraction(TEXT), was_readable=True)
    assert ("a.json is deleted" in notice, [path.name for path in tmp_path.iterdir()]) == (True, ["a.md"])


CONFLICT = "<<<<<<< ours\nBoats\n=======\nShips\n>>>>>>> theirs\n"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        pytest.param({"a.md": "", "a.html": ""}, "delete one", id="two texts"),
        pytest.param({"a.json": '{"schema_version": 2}'}, "not a snapshot that this release", id="later release"),
        pytest.param({"a.json": '{"schema_version": 1, "tries": 1}'}, "not a snapshot", id="bad tries"),
        pytest.param({"a.md": CONFLICT}, "conflict", id="merge conflict"),
    ],
)
def test_an_unreadable_snapshot_is_refused(project, files, message):
    project.write(files)
    with pytest.raises(WebbenchError, match=f"a\\.\\w+.*{message}"):
        Snapshot(project.path, "a", "default").read(Case(name="a"), Extraction(TEXT))


def test_a_conflict_that_the_output_has_too_is_content(tmp_path):
    (tmp_path / "a.md").write_text(CONFLICT)
    assert Snapshot(tmp_path, "a", "default").read(Case(name="a"), Extraction(CONFLICT)).content == CONFLICT


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        pytest.param(Extraction("a"), Extraction("a", cost=1), True, id="cost"),
        pytest.param(Extraction("a"), Extraction("b"), False, id="content"),
        pytest.param(Extraction("a"), Extraction("a", "html"), False, id="format"),
        pytest.param(Extraction(""), Extraction("", "html"), True, id="format of nothing"),
        pytest.param(Extraction("a"), Extraction("a", fields={"b": 1}), False, id="fields"),
        pytest.param(Extraction("a"), Extraction("a", repeats=["b"]), True, id="repeats gained"),
        pytest.param(Extraction("a", repeats=["b"]), Extraction("a"), False, id="repeats lost"),
    ],
)
def test_which_outputs_are_identical(old, new, expected):
    assert is_identical(old, new) is expected
