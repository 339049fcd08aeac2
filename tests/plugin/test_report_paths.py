"""A report never replaces a snapshot or another file of the user's, and never outlives a failed start."""

import json

import pytest
from samples import rows

TEXT = "Boats sail."
CASE = {"a/source.md": TEXT, "a/expected.md": TEXT}
REPORTS = {"--webbench-json": "r.json", "--webbench-html": "r.html", "--webbench-markdown": "r.md"}
REPORTS |= {"--webbench-csv": "r.csv", "--junitxml": "r.xml"}


@pytest.mark.parametrize(
    ("flag", "is_voided"), [("--misspelt", True), ("--collect-only", False)], ids=["failed start", "dry run"]
)
def test_an_earlier_report_does_not_stand_for_a_run_that_failed_to_start(project, flag, is_voided):
    project.write({"d.jsonl": rows(1)})
    flags = ["--webbench-extractor=column:html", "--webbench-json=out.json", "--junitxml=out.xml"]
    assert project.pytester.runpytest_inprocess(*flags).ret == 0
    project.pytester.runpytest_inprocess(*flags, flag)
    assert json.loads(project.files()["out.json"])["ok"] is not is_voided
    assert b"row-0" not in project.files()["out.xml"]


@pytest.mark.parametrize("flag", REPORTS)
@pytest.mark.parametrize("path", ["d.jsonl", "a/expected.md", "link", "a"])
def test_a_report_never_overwrites_another_file(project, flag, path):
    project.write(CASE | {"d.jsonl": [{"ok": True, "id": "x", "html": TEXT}], "webbench.yaml": "extractor: builtin"})
    (project.path / "link").symlink_to("a/source.md")
    before = project.files()
    result = project.pytester.runpytest(flag, path)
    assert (result.ret, project.files()) == (4, before)
    assert path == "a" or f"{path}: is not a report" in result.stderr.str()


def test_a_report_never_overwrites_a_snapshot_of_its_own_run(project):
    project.write(CASE)
    assert project.run("--snapshot-update", "--webbench-markdown=a/snapshot.md", extractor="builtin").code == 1
    assert project.files()["a/snapshot.md"] == TEXT.encode()


@pytest.mark.parametrize(
    ("files", "flags"),
    [
        ({"webbench.yaml": "skipp: links"}, []),
        ({"conftest.py": "import nowhere"}, []),
        ({}, ["--webbench-shard=3/2"]),
        ({}, ["--no-such-flag"]),
        ({}, ["no/such/path"]),
    ],
)
def test_no_report_outlives_a_failed_start(project, files, flags):
    def say_passed():
        read = {name: (project.path / name).read_text() for name in REPORTS.values()}
        signs = ['"ok":true', "webbench passed", "webbench passed", "default,", 'name="omission"']
        return [sign in text for sign, text in zip(signs, read.values(), strict=True)]

    first, *others = (f"{flag}={path}" for flag, path in REPORTS.items())
    project.write(CASE | {"pytest.ini": f"[pytest]\naddopts = {first} --webbench-extractor=builtin"})
    assert project.pytester.runpytest(*others).ret == 0
    for dry in ("--collect-only", "--help"):
        assert project.pytester.runpytest(*others[:-1], dry).ret == 0
    assert say_passed() == [True] * 5
    project.write(files)
    assert project.pytester.runpytest(*flags, *others).ret == 4
    assert say_passed() == [False] * 5


def test_junit_spares_a_dataset_whose_settings_are_in_its_own_folder(project):
    project.write({"bench/webbench.yaml": "extractor: builtin", "bench/d.jsonl": [{"id": "x", "html": TEXT}]})
    before = project.files()
    assert (project.pytester.runpytest("--junitxml", "bench/d.jsonl").ret, project.files()) == (4, before)
