"""Nothing that a user has stored is lost."""

import pytest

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


def test_no_failed_or_empty_output_replaces_a_recording_without_a_copy(project):
    project.write(CASE)
    outputs = ["echo first", "echo <div></div>", "false", "echo second", "false"]
    runs = [project.run("--webbench-record=rec", extractor=f"cmd:{output}") for output in outputs]
    assert ["is set aside as" in run.text for run in runs] == [False, True, False, False, True]
    second, first = (data for name, data in sorted(project.files().items()) if ".md." in name)
    assert (b"first" in first, b"second" in second) == (True, True)


def test_a_recording_of_another_source_is_an_error(project):
    project.write(CASE | {"a/source.md": f"{TEXT}\n"})
    project.run("--webbench-record=rec", extractor="builtin")
    project.write({"a/source.md": f"\ufeff{TEXT}\r\n".encode()})
    assert project.run(extractor="recorded:rec").code == 0
    for change in ({"a/source.md": "Trains run."}, {"a/source.md": f"{TEXT}\n", "a/expected.yaml": "page: 2"}):
        project.write(change)
        assert "was recorded from another source" in project.run(extractor="recorded:rec").case("a")["error"]


REPORTS = {"--webbench-json": "r.json", "--webbench-html": "r.html", "--webbench-markdown": "r.md"}
REPORTS |= {"--webbench-csv": "r.csv", "--junitxml": "r.xml"}


@pytest.mark.parametrize("flag", REPORTS)
def test_a_report_never_overwrites_another_file(project, flag):
    project.write(CASE | {"d.jsonl": [{"ok": True, "id": "x", "html": TEXT}], "webbench.yaml": "extractor: builtin"})
    (project.path / "link").symlink_to("a/source.md")
    before = project.files()
    for path in ("d.jsonl", "a/expected.md", "link", "a"):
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


def test_an_update_does_not_write_through_a_link(project):
    project.write(CASE | {"a/source.md": "Boats."})
    (project.path / "a/snapshot.md").symlink_to("expected.md")
    project.run("--snapshot-update", "--webbench-accept-worse", extractor="builtin")
    assert [project.files()[f"a/{name}.md"] for name in ("expected", "snapshot")] == [TEXT.encode(), b"Boats."]


def test_a_row_keeps_its_snapshot_when_a_shorter_id_arrives(project):
    project.write({"d.jsonl": [{"id": "report.v2", "html": TEXT}]})
    project.run("--snapshot-update", extractor="builtin")
    project.write({"d.jsonl": [{"id": "report.v2", "html": TEXT}, {"id": "report", "html": "Other."}]})
    assert project.run("--snapshot-update", extractor="builtin").verdicts == {"report.v2": "same", "report": "new"}
    assert project.run("--webbench-strict", extractor="builtin").code == 0
