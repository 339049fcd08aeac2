"""No case drops out of a run in silence."""

import pytest

TEXT = "Boats sail."
ROW = {"id": "x", "html": TEXT}


def fixture(folder):
    return {f"{folder}/source.md": TEXT, f"{folder}/expected.md": TEXT}


def settings(*lines):
    return {"pyproject.toml": "\n".join(["[tool.webbench]", 'extractor = "builtin"', "isolate = false", *lines])}


@pytest.mark.parametrize("paths", ["", 'paths = ["fx"]'])
@pytest.mark.parametrize("arguments", [[], ["fx"]], ids=["bare", "named"])
def test_cases_are_found_in_folders_that_pytest_skips(project, paths, arguments):
    project.write(settings(paths) | fixture("fx/a") | fixture("fx/build/docs/dist/b") | fixture("fx/venv/c"))
    project.write({"fx/dist/d.jsonl": [ROW | {"content": TEXT}], "fx/build/docs/test_copy.py": "1 / 0"})
    project.write({"fx/build/other/conftest.py": "1 / 0", "fx/env/pyvenv.cfg": ""} | fixture("fx/env/lib/no"))
    run = project.run(*arguments)
    assert (run.code, set(run.verdicts)) == (0, {"a", "b", "c", "x"})


def test_what_is_ignored_on_purpose_or_copied_by_a_tool_stays_out(project):
    project.write({"fx/webbench.yaml": "extractor: builtin", "fx/conftest.py": "collect_ignore = ['dist']"})
    project.write(fixture("fx/build/x/a") | fixture("fx/dist/b") | fixture("fx/venv/c") | fixture("fx/.cache/x/d"))
    project.write({"fx/setup.py": ""} | fixture("fx/build/lib/copy"))
    assert set(project.run("--ignore=fx/venv").verdicts) == {"a"}


@pytest.mark.parametrize("link", ["fx/b", "fx/example.org", "fx/c/source.html", "fx/webbench_snapshots", "html/b.txt"])
def test_a_broken_link_fails_the_run(project, link):
    project.write(settings('cases = [{source = "html/{name}.txt", expected = "md/{name}.md"}]') | fixture("fx/a"))
    project.write({"html/a.txt": TEXT, "md/a.md": TEXT, "fx/c/notes": ""})
    (project.path / "result").symlink_to("not-built")
    (project.path / link).symlink_to("not-fetched")
    assert project.run().summary["problems"] == [f"{link}: is a link to not-fetched, which does not exist"]
    assert project.run(f"--ignore={link}").code == 0


@pytest.mark.parametrize("folder", ["html/", "./html/", "", "../outside/"])
def test_a_template_outside_paths_runs(project, monkeypatch, folder):
    files = settings('paths = ["fx"]', f'cases = [{{source = "{folder}{{name}}.txt"}}]', "[tool.pytest.ini_options]")
    files["pyproject.toml"] += '\ntestpaths = ["tests"]'
    files |= fixture("fx/a") | {f"{folder}x.txt": TEXT, "tests/test_it.py": "def test_it(): pass"}
    project.write({f"repo/{name}": text for name, text in (files | {f"{folder}test_no.py": "1 / 0"}).items()})
    monkeypatch.chdir(project.path / "repo")
    run = project.run("--webbench-items=case")
    assert run.failed == {"x::snapshot"}
    run.result.assert_outcomes(passed=2, failed=1)


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (settings('cases = [{source = "html/{name}.htm"}]'), "no case was found for the template 'html/{name}.htm'"),
        (settings() | {"fx/webbench.yaml": "cases: [{source: '../html/{name}.html'}]"}, "html is outside the folder"),
    ],
    ids=["no file", "outside its folder"],
)
def test_a_template_that_cannot_match_is_an_error(project, files, said):
    project.write(files | fixture("fx/a") | {"html/x.html": TEXT})
    run = project.run()
    assert (run.code != 0, said in run.text) == (True, True)


@pytest.mark.parametrize("kept", ["", 'snapshot_dir = "kept"'])
@pytest.mark.parametrize("gone", ["fx/d.jsonl", "html/b.txt", "html/sub/c.txt"])
def test_snapshots_without_their_file_fail_until_set_aside(project, kept, gone):
    project.write(settings('paths = ["fx"]', 'cases = [{source = "html/{name}.txt"}]', kept) | fixture("fx/a"))
    project.write({"fx/d.jsonl": [ROW], "html/a.txt": TEXT, "html/b.txt": TEXT, "html/sub/c.txt": TEXT})
    assert project.run("--snapshot-update").code == 0
    (project.path / gone).unlink()
    run = project.run("--webbench-score-only")
    assert (run.code, "1 snapshot whose dataset or source is gone" in run.text) == (1, True)
    assert project.run("fx/a").code == 0
    assert "is set aside as" in project.run("--snapshot-update", "-k", "unused").text
    assert project.run("--webbench-strict").code == 0
    assert sum(name.endswith(".bak") for name in project.files()) == 1


def test_a_fixture_whose_snapshot_is_kept_elsewhere_is_missed(project):
    project.write(settings('snapshot_dir = "kept"') | fixture("fx/a") | {"kept/fx/b/snapshot.md": TEXT})
    run = project.run("-n1")
    assert (run.code, "such as kept/fx/b/snapshot.md" in run.text) == (1, True)


@pytest.fixture
def stored(project):
    """Cases of each layout with only a weak rule, whose extractor has since lost a word."""
    weak = {"a/expected.yaml": "rules: [{type: present, text: sail}]"}
    project.write({"a/source.md": TEXT, "d.jsonl": [ROW], "out/a.md": "sail.", "out/x.md": "sail."} | weak)
    return lambda suffix: project.write({f"a/snapshot{suffix}": TEXT, f"webbench_snapshots/d/x{suffix}": TEXT})


@pytest.mark.parametrize(("suffix", "extractor"), [(".md", "mine=recorded:out"), (".mine.md", "recorded:out")])
def test_naming_the_extractor_keeps_its_snapshots(project, stored, suffix, extractor):
    stored(suffix)
    run = project.run(extractor=extractor)
    assert run.failed == {"a::snapshot", "x::snapshot"}
    assert "new" not in run.verdicts.values()
    assert "is judged by the snapshots of" in run.text


def test_renaming_the_extractor_is_reported(project, stored):
    stored(".old.md")
    run = project.run("a", extractor="new=recorded:out")
    assert (run.code, "rename the file to snapshot.new.md" in run.text) == (1, True)
    project.write({"webbench.yaml": "extractor: {old: {spec: 'recorded:out', options: {a: 1}}, new: 'recorded:out'}"})
    assert project.run("a", extractor="new").code == 0


def test_a_new_category_moves_no_snapshot(project):
    row = {"pdf": "docs/b.pdf", "type": "present", "rule": {"text": "sail"}}
    project.write({"docs/b.pdf": "", "out/b.md": TEXT, "text_formatting.jsonl": [row]})
    project.run("--snapshot-update", extractor="recorded:out")
    project.write({"text_content.jsonl": [row]})
    assert project.run(extractor="recorded:out").verdicts == {"text/b": "same"}


def test_without_paths_what_had_snapshots_is_missed_and_strangers_are_not(project):
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:77\n"
    project.write(settings() | fixture("tests/fx/a") | {"models/tokenizer.json": pointer})
    (project.path / "tests/model.bin").symlink_to("nowhere")
    assert project.run().code == 0
    project.write({"pdfs/x/snapshot.md": TEXT})
    assert "pdfs/x/snapshot.md: the folder has no source" in project.run().text
    project.write({"pdfs/x/source.md": TEXT, "data/webbench_snapshots/d/x.md": TEXT})
    (project.path / "data/d.json").symlink_to("nowhere")
    assert "data/d.json: is a link to nowhere" in project.run().text


def test_an_ignored_folder_keeps_its_snapshots(project):
    project.write(settings('snapshot_dir = "kept"') | fixture("fx/a") | {"kept/fx/private/b/snapshot.md": TEXT})
    assert project.run("--ignore=fx/private").code == 0
