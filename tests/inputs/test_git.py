"""Reading files as a commit has them."""

from contextlib import closing

import pytest

import pytest_webbench as wb
from pytest_webbench.inputs import git

OID = "7" * 64


def test_files_are_read_from_the_commit(project, monkeypatch):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{OID}\nsize 5\n"
    project.write({"a/one": "old\n", "b/large": pointer})
    (project.path / "b/link").symlink_to("../a/one")
    (project.path / "b/loop").symlink_to("loop")
    commit = project.commit()
    project.write({"a/one": "new", "a/two": "new"})
    monkeypatch.setenv("GIT_DIR", ".git")  # as in a hook
    with closing(git.Revision(project.path / "a", "main")) as revision:
        assert (revision.commit, revision.names_in(project.path / "a")) == (commit, ["one"])
        assert revision.read(project.path / "a/one") == revision.read(project.path / "b/link") == b"old\n"
        with pytest.raises(wb.InputError, match="is a link to a file"):
            revision.read(project.path / "b/loop")
        with pytest.raises(wb.InputError, match="git lfs fetch"):
            revision.read(project.path / "b/large")
        project.write({f".git/lfs/objects/77/77/{OID}": "large"})
        assert revision.read(project.path / "b/large") == b"large"


def test_the_state_of_a_checkout(project):
    project.write({".gitignore": "ignored", "a/one": ""})
    commit = project.commit()
    project.write({"a/two": "", "a/ignored": ""})
    folder = project.path / "a"
    assert (git.current_commit(folder), git.current_branch(folder)) == (commit, "main")
    assert sorted(git.checkout_files(folder)) == ["../.gitignore", "one", "two"]
    with pytest.raises(wb.WebbenchError, match=r"has no commit 'other'$"):
        git.Revision(folder, "other")


def test_outside_a_repository_there_is_nothing(tmp_path):
    assert (git.current_commit(tmp_path), git.current_branch(tmp_path), git.checkout_files(tmp_path)) == (
        None,
        None,
        [],
    )


@pytest.mark.parametrize("name", ["", "--all"], ids=["empty", "an option"])
def test_a_revision_needs_a_name(tmp_path, name):
    with pytest.raises(wb.WebbenchError, match="write git: and a branch"):
        git.Revision(tmp_path, name)
