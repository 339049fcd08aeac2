"""Where each case has its snapshots, and which snapshots belong to no case."""

import pytest

from pytest_webbench.cases.model import Case, Reader
from pytest_webbench.settings.effective import SettingsTree
from pytest_webbench.settings.layers import Layer, SettingOrigin
from pytest_webbench.snapshots.folders import FOLDER, SnapshotFolder
from pytest_webbench.snapshots.index import SnapshotIndex

TEXT = "Boats sail."
CASE_SUFFIXES = (".jsonl", ".html")
DATASETS = Reader(lambda path: path.suffix == ".jsonl", list)


def index_of(project, files):
    """Write these files and return their index. Each dataset has the one case `a`."""
    project.write(dict.fromkeys(files.split(), ""))
    tree = SettingsTree(None, Layer(SettingOrigin(project.path), {}), [], [])
    return SnapshotIndex(tree, SnapshotFolder, lambda path: {"a": "a"}, lambda path: path.suffix in CASE_SUFFIXES)


@pytest.mark.parametrize(
    ("others", "home", "expected"),
    [
        pytest.param("", None, ["d"], id="alone"),
        pytest.param("D.json", None, ["d.jsonl"], id="with a namesake"),
        pytest.param(f"{FOLDER}/d.jsonl/a.md", None, ["d.jsonl"], id="once had a namesake"),
        pytest.param("e.jsonl", "e.jsonl", ["e", "d", "e"], id="shared by several files"),
    ],
)
def test_the_folders_of_a_row(project, others, home, expected):
    case = Case(name="a", home=home and project.path / home)
    location = index_of(project, f"d.jsonl {others}").snapshot_location(project.path / "d.jsonl", DATASETS, case)
    assert [folder.folder for folder in location.folders] == [project.path / FOLDER / name for name in expected]


def test_the_snapshots_of_a_lost_row_are_unused(project):
    index = index_of(project, f"d.jsonl {FOLDER}/d/a.md {FOLDER}/d/b.md {FOLDER}/d.jsonl/c.md")
    assert [path.name for path in index.unused_by(project.path / "d.jsonl")] == ["b.md", "c.md"]


@pytest.mark.parametrize(
    ("files", "orphans"),
    [
        pytest.param("d.jsonl p.html", [], id="none"),
        pytest.param("d.txt p.html", ["a.md"], id="dataset gone"),
        pytest.param("d.jsonl", ["p.html.md"], id="source gone"),
    ],
)
def test_orphans(project, files, orphans):
    index = index_of(project, f"{files} {FOLDER}/d/a.md {FOLDER}/p.html.md")
    assert [path.name for group in index.orphans_of(project.path) for path in group] == orphans


def test_a_fixture_that_is_gone_leaves_orphans_under_the_snapshot_dir(project):
    index = index_of(project, "here/source.html kept/here/snapshot.md kept/gone/snapshot.md")
    project.write({"webbench.yaml": "snapshot_dir: kept"})
    folders = index.mirrored_folders([project.path])
    orphans = [path for folder in folders for group in index.orphans_of(folder) for path in group]
    assert orphans == [project.path / "kept/gone/snapshot.md"]


def test_datasets_with_one_stem_keep_separate_snapshots(project):
    def verdicts(*arguments):
        run = project.run(*arguments, extractor="builtin")
        return run.code, [case["verdict"] for case in run.summary["cases"]]

    project.write({"d.jsonl": [{"id": "1", "html": "First set."}, {"id": "2", "html": "Its own."}]})
    project.run("--snapshot-update", extractor="builtin")
    project.write({"d.json": [{"track_id": "1", "html": "Another page."}]})
    assert verdicts("d.jsonl") == (0, ["same", "same"])
    project.run("--snapshot-update", "--webbench-accept-worse", extractor="builtin")
    assert verdicts() == (0, ["same"] * 3)
    (project.path / "d.jsonl").unlink()
    assert verdicts() == (1, ["same"])


def test_a_row_keeps_its_snapshot_when_a_shorter_id_arrives(project):
    project.write({"d.jsonl": [{"id": "report.v2", "html": TEXT}]})
    project.run("--snapshot-update", extractor="builtin")
    project.write({"d.jsonl": [{"id": "report.v2", "html": TEXT}, {"id": "report", "html": "Other."}]})
    assert project.run("--snapshot-update", extractor="builtin").verdicts == {"report.v2": "same", "report": "new"}
    assert project.run("--webbench-strict", extractor="builtin").code == 0


@pytest.mark.parametrize(
    ("extractor", "stored", "stem"),
    [
        pytest.param("x", "a.v2.md", "a.v2", id="stored before"),
        pytest.param("x", "other.md", "a.v2~1", id="not stored"),
        pytest.param("v2", "a.v2.md", "a.v2~1", id="an extractor's file"),
    ],
)
def test_a_row_with_a_dot_keeps_its_plain_stem_only_for_a_file_of_its_own(project, extractor, stored, stem):
    project.write({"d.jsonl": "", f"{FOLDER}/d/{stored}": "", "webbench.yaml": f"extractor: {{{extractor}: builtin}}"})
    tree = SettingsTree(None, Layer(SettingOrigin(project.path), {}), [], [])
    index = SnapshotIndex(tree, SnapshotFolder, lambda path: {"a": "a", "a.v2": "a.v2~1"}, bool)
    assert index.snapshot_location(project.path / "d.jsonl", DATASETS, Case(name="a.v2")).stem == stem
