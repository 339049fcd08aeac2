"""Reading, writing and naming files."""

import gzip
from pathlib import Path

import pytest

import pytest_webbench as wb
from pytest_webbench.inputs import files, limits


def test_text_loses_its_byte_order_mark_and_carriage_returns():
    assert files.decode_text(Path("a"), b"\xef\xbb\xbfa\r\nb\rc") == "a\nb\nc"


def test_a_file_may_be_as_large_as_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 4)
    path = tmp_path / "a.GZ"
    path.write_bytes(gzip.compress(b"1234"))
    assert files.read_bytes(path) == b"1234"
    path.write_bytes(gzip.compress(b"12345"))
    with pytest.raises(wb.InputError, match="larger than the limit"):
        files.read_bytes(path)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def chunks():
        yield b"new"
        raise OSError(28, "No space left")

    files.write_file(tmp_path / "a", b"old")
    with pytest.raises(wb.InputError, match="cannot be written: No space left"):
        files.write_file(tmp_path / "a", chunks())
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(
    ("replace_link", "in_target"),
    [
        pytest.param(False, b"new", id="followed"),
        pytest.param(True, b"old", id="replaced"),
    ],
)
def test_a_link_is_replaced_only_on_request(tmp_path, replace_link, in_target):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_bytes(b"old")
    link.symlink_to(target)
    files.write_file(link, b"new", replace_link=replace_link)
    assert (link.read_bytes(), target.read_bytes()) == (b"new", in_target)


def test_a_folder_is_written_whole_or_not_at_all(tmp_path):
    with pytest.raises(wb.InputError, match="cannot be written"):
        files.write_folder(tmp_path / "a/b", {"one": b"1", "no/two": b"2"})
    assert not list(tmp_path.iterdir())
    files.write_folder(tmp_path / "a/b", {"one": b"1"})
    assert (tmp_path / "a/b/one").read_bytes() == b"1"


def test_a_backup_never_replaces_an_earlier_one(tmp_path):
    for content in ("first", "second"):
        (tmp_path / "a").write_text(content)
        files.set_aside(tmp_path / "a")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.bak": "first", "a.2.bak": "second"}


@pytest.mark.parametrize(
    ("relative", "expected"),
    [
        pytest.param("a/../b", Path("/set/b"), id="down and up"),
        pytest.param("../set2/b", None, id="up"),
        pytest.param("/b", None, id="absolute"),
        pytest.param("a\0", None, id="a null"),
    ],
)
def test_inside(relative, expected):
    assert files.inside(Path("/set"), relative) == expected


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        pytest.param("a/b", "a_b", id="slash"),
        pytest.param(".a.", "_a_", id="outer dots"),
        pytest.param("Nul.txt", "Nul.txt", id="device"),
        pytest.param("", "", id="empty"),
        pytest.param("é" * 51, "é" * 50, id="long"),
    ],
)
def test_a_name_that_is_unsafe_gets_a_digest(name, stem):
    assert files.file_name(name) == f"{stem}~{files.digest(name)}"


def test_the_digest_in_stored_names_stays_the_same():
    assert files.digest("abc") == "ba7816bf8f"


def test_only_names_that_could_clash_are_changed():
    stems = files.distinct_file_names(["a", "A", "a.b", "B", "c.d"])
    assert [name for name, stem in stems.items() if stem != name] == ["A", "a.b"]
