"""Nothing that a user has stored is lost."""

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
    second, first = (data for name, data in sorted(project.files().items()) if name.endswith(".bak"))
    assert (b"first" in first, b"second" in second) == (True, True)


def test_a_recording_of_another_source_is_an_error(project):
    project.write(CASE | {"a/source.md": f"{TEXT}\n"})
    project.run("--webbench-record=rec", extractor="builtin")
    project.write({"a/source.md": f"\ufeff{TEXT}\r\n".encode()})
    assert project.run(extractor="recorded:rec").code == 0
    for change in ({"a/source.md": "Trains run."}, {"a/source.md": f"{TEXT}\n", "a/expected.yaml": "page: 2"}):
        project.write(change)
        assert "was recorded from another source" in project.run(extractor="recorded:rec").case("a")["error"]
