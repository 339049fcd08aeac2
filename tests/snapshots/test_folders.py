"""Which file is whose snapshot, and which snapshot an output is judged against."""

import pytest

from pytest_webbench.snapshots.folders import SnapshotFolder, SnapshotLocation, mirrored_by, relocated


def folder_with(path, names):
    path.mkdir(exist_ok=True)
    for name in names.split():
        (path / name).write_text("text")
    return SnapshotFolder(path)


@pytest.mark.parametrize(
    ("files", "extractor", "options", "borrowed", "abandoned"),
    [
        pytest.param("a.md a.x.md", "x", {}, None, [], id="has its own"),
        pytest.param("a.md", "x", {}, "default", [], id="gained a name"),
        pytest.param("a.x.md", "default", {}, "x", [], id="lost its name"),
        pytest.param("a.y.md", "x", {}, None, ["y"], id="renamed"),
        pytest.param("a.md", "x", {"is_alone": False}, None, ["default"], id="one of several"),
        pytest.param("a.md a.y.md", "x", {}, None, ["default", "y"], id="two to choose from"),
        pytest.param("a.y.md", "x", {"other_names": ["y"]}, None, [], id="another extractor's"),
        pytest.param("a.b.md", "default", {}, None, [], id="a neighbour's"),
    ],
)
def test_the_baseline(tmp_path, files, extractor, options, borrowed, abandoned):
    location = SnapshotLocation((folder_with(tmp_path, files),), "a", neighbours=["a.b"])
    baseline = location.baseline(extractor, **{"is_alone": True, "other_names": []} | options)
    assert (baseline.own.extractor, baseline.in_force.extractor) == (extractor, borrowed or extractor)
    assert [snapshot.extractor for snapshot in baseline.abandoned] == abandoned


@pytest.mark.parametrize(("files", "expected"), [("a.md", "second"), ("b.md", "first")])
def test_a_snapshot_stays_in_its_folder_and_a_new_one_goes_to_the_first(tmp_path, files, expected):
    location = SnapshotLocation((folder_with(tmp_path / "first", ""), folder_with(tmp_path / "second", files)), "a")
    assert location.baseline("default", is_alone=True, other_names=[]).own.folder.name == expected


@pytest.mark.parametrize(
    ("files", "unused"),
    [
        pytest.param("a.md a.x.md b.md b.json", "b.json b.md", id="another case"),
        pytest.param("a.md README.md notes.md .b.md b.png", "", id="the user's own"),
        pytest.param("a.md b.txt", "", id="unlike the rest"),
        pytest.param("a.json b.txt", "b.txt", id="no text to be like"),
    ],
)
def test_unused_snapshots(tmp_path, files, unused):
    assert [path.name for path in folder_with(tmp_path, files).unused({"a"})] == unused.split()


@pytest.mark.parametrize(("folder", "expected"), [("tests/a", "tests/kept/a"), ("data/a", "tests/kept/__/data/a")])
def test_a_snapshot_dir_mirrors_folders_inside_and_outside_its_parent(tmp_path, folder, expected):
    assert relocated(tmp_path / folder, tmp_path / "tests/kept") == tmp_path / expected
    assert mirrored_by(tmp_path / expected, tmp_path / "tests/kept") == tmp_path / folder
