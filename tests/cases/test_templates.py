"""Flat trees: the flag, and a template's expectations and address."""

import pytest

from pytest_webbench.cases.templates import fits
from pytest_webbench.cli import main

PAGE = "<h1>Ferries</h1><p>Boats sail at noon.</p>"
QUICK = {"pyproject.toml": "[tool.webbench]\nisolate = false"}
ABSENT = "rules: [{type: absent, text: noon, id: no-time}]"


def cases(*templates):
    return [f"--webbench-cases={template}" for template in templates]


def tree(keys, folder=""):
    template = f"{{source: 'html/{{name}}.html', {keys}}}"
    return {f"{folder}webbench.yaml": f"extractor: builtin\nisolate: false\ncases: [{template}]"}


def test_the_flag_finds_cases_from_any_folder_and_in_workers(project, monkeypatch):
    project.write({"repo/pytest.ini": "[pytest]\ntestpaths = tests", "repo/tests/test_it.py": "def test_it(): pass"})
    project.write({"repo/docs/sub/a.html": PAGE, "far/b.html": PAGE, "far/test_not_ours.py": "1 / 0"})
    monkeypatch.chdir(project.path / "repo/tests")
    far = f"{project.path}/far/{{name}}.html"
    run = project.run(*cases("../docs/{name}.html", far), "--snapshot-update", extractor="builtin")
    assert (run.code, run.verdicts) == (0, {"sub/a": "new", "b": "new"})
    monkeypatch.chdir(project.path / "repo")
    run = project.run(*cases("docs/{name}.html", far), "-n1", extractor="builtin")
    assert (run.code, run.verdicts) == (0, {"sub/a": "same", "b": "same"})


@pytest.mark.parametrize("typed", ["docs", "./docs/*.html", "docs/**/*.html"])
def test_a_slip_with_one_meaning_is_taken_for_it(project, typed):
    project.write(QUICK | {"docs/a.html": PAGE, "docs/sub/b.HTML": PAGE, "docs/.notes.txt": ""})
    project.write({"docs/webbench_snapshots/a.html.md": "# Ferries\n\nBoats sail at noon.\n"})
    assert project.run(*cases(typed), extractor="builtin").verdicts == {"a": "same", "sub/b": "new"}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["docs"], "choose among 'docs/{name}.html', 'docs/{name}.md'"),
        (["docs/a.html", "docs/b.html"], "the shell expanded; write 'docs/{name}.html'"),
        (["docs/{id}.html"], "has no {name}"),
        (["dcos/{name}.html"], "there is no folder dcos"),
        (["docs/{name}.html", *cases("docs/{name}.pdf")], "no file matches; the folder has 'docs/{name}.html'"),
        (["docs/{name}/../a.html"], "`..` after a placeholder"),
        (["docs/{name}.html"], "no extractor is set"),
        (["docs/{name}.html", "test_it.py", "--webbench-extractor=builtin"], "have none of its files"),
    ],
    ids=["two types", "expanded", "no name", "no folder", "no file", "leaves folder", "no extractor", "other paths"],
)
def test_other_slips_fail_and_say_why(project, arguments, said):
    project.write({"docs/a.html": PAGE, "docs/b.html": PAGE, "docs/a.md": "", "test_it.py": "def test_it(): pass"})
    run = project.run("--webbench-cases", *arguments)
    assert run.code != 0
    assert said in run.text


def test_the_flag_sets_aside_only_snapshots_whose_source_is_gone(project):
    project.write(QUICK | {"docs/a.html": PAGE, "docs/b.txt": "Boats."})
    project.write({"docs/webbench_snapshots/b.txt.md": "Boats.", "docs/webbench_snapshots/gone.html.md": "Gone."})
    project.run(*cases("docs/{name}.html"), "--snapshot-update", extractor="builtin")
    stored = sorted(path.name for path in (project.path / "docs/webbench_snapshots").iterdir())
    assert stored == ["a.html.md", "b.txt.md", "gone.html.md.bak"]


def test_reduce_remembers_the_flag(project):
    project.write(QUICK | {"docs/a.html": PAGE})
    project.write({"ext.py": "def lossy(html): return '# Ferries' if 'h1' in html else ''"})
    project.write({"docs/webbench_snapshots/a.html.md": "# Ferries\n\nBoats sail at noon.\n"})
    assert project.run("--webbench-cases", "docs/{name}.html", extractor="ext:lossy").verdicts == {"a": "worse"}
    assert main(["reduce", "a", "--name=small"]) == 0
    assert b"Boats sail at noon." in project.files()["fixtures/small/source.html"]


def test_expectations_are_optional_promises(project):
    project.write(tree("expectations: 'rules/{name}.yaml'") | {"html/a.html": PAGE, "html/b.html": PAGE})
    project.write({"rules/A.YAML": f"\ufefftags: [sea]\r\n{ABSENT}\r\n".encode(), "rules/lone.yaml": ABSENT})
    project.run("--snapshot-update")
    run = project.run()
    assert run.failed == {"a::no-time", "lone::extract"}
    assert (run.case("a")["tags"], run.verdicts["b"]) == (["sea"], "same")
    assert run.case("lone")["error"] == "rules/lone.yaml has no source html/lone.html"


def test_a_name_is_text_in_the_url(project):
    project.write(tree("expectations: 'html/{name}.yaml', url: 'https://example.org/{name}?v=1'"))
    project.write({"html/news/é #1%.html": PAGE, "html/own.html": PAGE, "html/own.yaml": "url: https://own.example/"})
    project.write({"echo.py": "def address(url): return url"})
    project.run("--snapshot-update", extractor="echo:address")
    stored = sorted(text for name, text in project.files().items() if "webbench_snapshots" in name)
    assert stored == [b"https://example.org/news/%C3%A9%20%231%25?v=1", b"https://own.example/"]


@pytest.mark.parametrize(
    ("keys", "files", "said"),
    [
        ("expectations: '{name}.yaml'", {"a.yml": ABSENT}, "a.yml: would not be read; the template asks for a.yaml"),
        ("expectations: '{name}.yaml'", {"a.yaml": "\nrulse: []"}, "a.yaml:2: unknown key 'rulse'"),
        ("expectations: '{name}.yaml'", {}, "no file was found for the template '{name}.yaml'"),
        ("expectations: '../rules/{name}.yaml'", {}, "rules is outside the folder"),
        ("expectations: rules.yaml", {}, "'rules.yaml' must hold {name}"),
        ("expectations: '{name}.md'", {}, "a reference goes in `expected`"),
        ("url: 'https://example.org/{id}'", {}, "no placeholder that `source` lacks"),
    ],
    ids=["near miss", "unknown key", "none found", "outside", "no name", "a reference", "url"],
)
def test_expectations_are_never_passed_over(project, keys, files, said):
    project.write(tree(keys, "fx/") | {"fx/html/a.html": PAGE} | {f"fx/{name}": text for name, text in files.items()})
    run = project.run("--snapshot-update")
    assert run.code != 0
    assert said in run.text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("html/{name}.html", "txt/{name}.txt"),
        ("{name}.pdf", "{name}.expected.md"),
        ("sources/{name}.{ext}", "groundtruth/{name}.{ext}.md"),
    ],
)
def test_flat_trees(project, source, expected):
    project.write(
        {
            "pyproject.toml": f'[tool.webbench]\nextractor = "cmd:cat"\ncases = [{{source = "{source}", expected = "{expected}"}}]'
        }
    )
    for name, sides in (("whole", (source, expected)), ("no-expected", (source,)), ("no-source", (expected,))):
        project.write({side.format(name=name, ext="csv"): "one two" for side in sides})
    project.run("--snapshot-update")
    run = project.run()
    assert {
        case["name"].removesuffix(".csv"): (case["error"] and case["error"].split(" has ")[1].rpartition(" ")[0])
        or case["verdict"]
        for case in run.summary["cases"]
    } == {
        "whole": "same",
        "no-expected": "no expected file",
        "no-source": "no source",
    }


@pytest.mark.parametrize(
    ("template", "path", "does_fit"),
    [
        pytest.param("./html/{name}.html", "html/sub/a.HTML", True, id="subfolder"),
        pytest.param("{name}.html", "sub/a.html", False, id="the base is not searched in depth"),
        pytest.param("html/{name}/page.html", "html/sub/a/page.html", False, id="a folder's name"),
        pytest.param("html/{name}.html", "html/.a.html", False, id="hidden"),
        pytest.param("{name}/{name}.html", "a/a.html", True, id="twice the same"),
        pytest.param("{name}/{name}.html", "a/b.html", False, id="twice, but unlike"),
        pytest.param("{name}.yaml", "webbench.yaml", False, id="settings"),
    ],
)
def test_which_paths_fit(tmp_path, template, path, does_fit):
    assert fits(tmp_path / path, template, tmp_path) is does_fit
