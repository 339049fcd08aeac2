"""The note of the last run's command line, and finding pytest's cache."""

import pytest

from pytest_webbench.run import last_run
from pytest_webbench.run.last_run import Flag, LastRun


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--webbench-extractor a=b", ["--webbench-extractor=a=b"]),
        ("--webbench-option=a=b", ["--webbench-option=a=b"]),
        ("-pplugin -o a=b", ["-p", "plugin", "-o", "a=b"]),
        ("cases -k ferry --snapshot-update --webbench-json=s.json", []),
    ],
)
def test_only_defining_flags_are_kept(line, words):
    assert [word for flag in last_run.defining_flags(line.split()) for word in flag.words] == words


def test_the_note_is_found_from_below_after_the_project_has_moved(tmp_path):
    (tmp_path / "old/cases").mkdir(parents=True)
    last_run.save(last_run.folder_in(tmp_path / "old/.pytest_cache"), tmp_path / "old", ["cases"], ["-pmine"])
    moved = (tmp_path / "old").rename(tmp_path / "new")
    assert last_run.load(moved / "cases") == LastRun(str(moved), ["cases"], [Flag("-p", "mine")])


@pytest.mark.parametrize(
    ("setting", "with_variables", "expected"),
    [
        pytest.param("", False, [], id="usual"),
        pytest.param("cache_dir = 'kept'", False, ["kept"], id="moved"),
        pytest.param("cache_dir = $WHERE", False, [], id="variable passed over"),
        pytest.param("cache_dir = $WHERE", True, ["there"], id="variable expanded"),
    ],
)
def test_caches_are_sought_up_to_pytests_settings(tmp_path, monkeypatch, setting, with_variables, expected):
    monkeypatch.setenv("WHERE", "there")
    (tmp_path / "tox.ini").write_text(f"[pytest]\n{setting}")
    folders = set(map(last_run.cache_dir_of, last_run.caches(tmp_path / "sub", with_variables=with_variables)))
    assert folders == {tmp_path / name for name in (*expected, ".pytest_cache", "sub/.pytest_cache")}


def test_only_a_run_with_cases_leaves_a_note(project):
    project.write({"test_plain.py": "def test(): pass", "cases/a/source.html": "<p>A</p>", "cases/a/expected.md": "A"})
    assert project.pytester.runpytest_inprocess("test_plain.py").ret == 0
    assert project.run("cases", "-p", "no:cacheprovider", extractor="builtin").code == 0
    assert not list(project.path.rglob("last-run.json"))
