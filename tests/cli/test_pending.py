"""Which output `review` and `accept` take: never that of another case, an older run, or other code."""

import ntpath
import os
import shutil
from pathlib import PureWindowsPath

import pytest

from pytest_webbench.inputs.files import relative_path

TEXT = "Fares will not rise this year, the **operator** said.\n\nThe night boat leaves at ten.\n"
WITHOUT_NOT, WITHOUT_BOLD = TEXT.replace(" not", ""), TEXT.replace("**", "")
EXTRACTOR = """
    import os
    def extract(text):
        return text.replace(os.environ.get("DROP", ""), "")
"""


def fixture(name, text=TEXT):
    return {f"c/{name}/source.md": text, f"c/{name}/snapshot.md": text}


@pytest.fixture
def site(project, monkeypatch):
    """Without `not`, the case `a` is worse and `b` is the same."""

    def run_dropping(words, *arguments, **options):
        monkeypatch.setenv("DROP", words)
        return project.run(*arguments, **options)

    project.write(
        {"ext.py": EXTRACTOR, "webbench.yaml": "extractor: ext:extract\nisolate: false", "pytest.ini": "[pytest]"}
    )
    project.write(fixture("a") | fixture("b", WITHOUT_NOT) | {".gitignore": "__pycache__"})
    project.drop = run_dropping
    project.snapshot = lambda name="a": (project.path / f"c/{name}/snapshot.md").read_text()
    return project


@pytest.mark.parametrize(
    ("meant", "other", "runs"),
    [
        pytest.param("page1", "page10", [[]], id="number"),
        pytest.param("page", "page-two", [[]], id="word"),
        pytest.param("page", "page-two", [["-k", "two"]], id="deselected"),
        pytest.param("page", "page-two", [["c/page-two"]], id="not collected"),
        pytest.param("page", "page-two", [["--ignore=c/page"]], id="ignored"),
        pytest.param("x/page", "y/page-two", [[], ["c/y"]], id="known from an earlier run"),
        pytest.param("x/page1", "y/page10", [["c/y"]], id="never seen"),
        pytest.param("c", "d", [[]], id="also a folder's name"),
    ],
)
def test_a_whole_name_is_not_taken_for_another_case(site, webbench, meant, other, runs):
    shutil.rmtree(site.path / "c")
    site.write(fixture(meant, WITHOUT_NOT) | fixture(other))
    for arguments in runs:
        site.drop(" not", *arguments)
    assert (webbench("accept", "--worse", meant.split("/")[-1])[0], site.snapshot(other)) == (2, TEXT)
    assert (webbench("accept", "--worse", other.split("/")[-1])[0], site.snapshot(other)) == (0, WITHOUT_NOT)


def test_a_skipped_case_keeps_its_name_and_a_unique_start_will_do(site, webbench):
    site.write(fixture("page") | fixture("page-two"))
    site.write({"webbench.yaml": "extractor: ext:extract\nisolate: false\nexclude: {page: later}"})
    site.drop(" not")
    assert [webbench("show", name)[0] for name in ("page", "pa", "")] == [2, 2, 2]
    assert webbench("accept", "--worse", "page-")[1].startswith("Accepted page-two.")


def test_a_second_accept_does_not_go_on_to_another_case(site, webbench):
    site.write(fixture("ab"))
    site.drop(" not")
    assert webbench("accept", "--worse", "a")[0] == 0
    assert webbench("accept", "--worse", "a") == (0, "Already accepted: a.\n0 snapshots written.\n")
    assert site.snapshot("ab") == TEXT
    site.write(fixture("a"))  # as `git restore` would
    assert (webbench("accept", "--worse", "a")[0], site.snapshot()) == (0, WITHOUT_NOT)


def test_reduce_does_not_take_a_case_that_did_not_run_for_another(site, webbench):
    site.write(fixture("ab"))
    site.drop(" not")
    site.drop(" not", "c/ab")
    code, said = webbench("reduce", "a")
    assert (code, "there is no case 'a'" in said) == (2, True)


@pytest.mark.parametrize("has_older_run", [True, False], ids=["after a plain run", "alone"])
@pytest.mark.parametrize(
    ("variables", "flags", "setting"),
    [
        pytest.param({"TOX_ENV_DIR": ".tox/py"}, [], "", id="tox"),
        pytest.param({}, ["-o", "cache_dir=moved"], "", id="flag"),
        pytest.param({"PYTEST_ADDOPTS": "-o cache_dir=moved"}, [], "", id="PYTEST_ADDOPTS"),
        pytest.param({}, [], "cache_dir = moved", id="setting"),
        pytest.param({"WHERE": "moved"}, [], "cache_dir = $WHERE/cache", id="setting with a variable"),
        pytest.param({}, ["--cache-clear"], "", id="cleared"),
    ],
)
def test_the_newest_run_is_found_wherever_its_cache_was(
    site, webbench, monkeypatch, variables, flags, setting, has_older_run
):
    if has_older_run:
        site.drop(" not")
    site.write({"pytest.ini": f"[pytest]\n{setting}"})
    with monkeypatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, value)
        site.drop("**", *flags)
    assert (webbench("accept", "a", "--worse")[0], site.snapshot()) == (0, WITHOUT_BOLD)


def test_a_cache_that_is_off_or_moved_is_not_made_for_a_run_with_nothing_to_review(site):
    site.drop(" not", "-p", "no:cacheprovider")
    site.drop("", "-o", "cache_dir=moved")
    assert not (site.path / ".pytest_cache").exists()


@pytest.mark.parametrize("flags", [["-p", "no:cacheprovider"], ["c", "--rootdir=c"]], ids=["no cache", "other rootdir"])
def test_a_later_run_elsewhere_outdates_the_outputs(site, webbench, flags):
    site.drop(" not")
    site.drop("**", *flags)
    assert (webbench("accept", "a", "--worse")[0], site.snapshot()) == (2, TEXT)
    site.drop("", "c/b")
    assert (webbench("review", typed="a\n")[0], site.snapshot()) == (1, TEXT)


def test_a_newer_run_from_a_folder_above_is_found(site, webbench, monkeypatch):
    site.write({"c/pytest.ini": "[pytest]"})
    site.drop(" not", "c")
    site.drop("**")
    monkeypatch.chdir("c")
    assert (webbench("accept", "a", "--worse")[0], site.snapshot()) == (0, WITHOUT_BOLD)


def test_the_run_of_another_project_in_a_shared_cache_is_refused(site, webbench, monkeypatch, tmp_path):
    site.write({"pytest.ini": f"[pytest]\ncache_dir = {tmp_path}/cache"})
    site.drop(" not")
    monkeypatch.chdir(shutil.copytree(site.path, tmp_path / "copy"))
    assert (webbench("accept", "a", "--worse")[0], site.snapshot()) == (2, TEXT)


@pytest.mark.parametrize(
    ("stop", "code"), [("raise KeyboardInterrupt", 1), ("os._exit(9)", 2)], ids=["interrupted", "killed"]
)
def test_a_run_that_was_stopped_outdates_the_outputs(site, webbench, stop, code):
    hook = f"import os\ndef pytest_runtest_logstart(nodeid):\n    if os.environ['DROP'] == '**' and 'c/a' in nodeid: {stop}"
    site.write({"conftest.py": hook})
    site.drop(" not")
    site.drop("**", "c/b", "c/a", own_process=True)
    assert (webbench("accept", "a", "--worse")[0], webbench("review")[0], site.snapshot()) == (code, code, TEXT)
    site.drop("")
    assert webbench("review")[0] == 0


def test_a_partial_run_leaves_other_cases_failing_but_not_to_be_accepted(site, webbench):
    cause = site.drop(" not").summary["causes"][0]["id"]
    site.drop("", "c/b")
    site.drop("", "c/b")
    code, said = webbench("review", typed="a\na\n")
    assert (code, "1 still failing" in said, "earlier or unfinished run: a." in said) == (1, True, True)
    assert "This may be out of date: its output is that of an earlier run." in webbench("show", "a")[1]
    assert webbench("accept", "--worse", "a")[0] == webbench("accept", "--worse", "--cause", cause)[0] == 1
    assert site.snapshot() == TEXT
    site.drop("", "c/a")
    site.drop("", "c/b")
    assert webbench("review")[0] == 0
    assert len(list(site.path.glob(".pytest_cache/d/webbench/runs/*"))) == 1


def test_a_run_against_another_baseline_does_not_clear_a_failure(site, webbench):
    site.drop(" not")
    assert site.drop(" not", "--webbench-against=ext:extract").verdicts["a"] == "same"
    assert webbench("review")[0] == 1


def test_a_case_that_is_gone_no_longer_fails(site, webbench):
    rows = [{"id": name, "html": "<p>x</p>", "content": TEXT, "old": TEXT, "new": WITHOUT_NOT} for name in "xy"]
    site.write({"d.jsonl": rows})
    site.run("c", "d.jsonl", "--snapshot-update", extractor="column:old")
    site.drop(" not", "c")
    site.run("d.jsonl", extractor="column:new")
    site.run("d.jsonl::x", extractor="column:old")
    assert "2 still failing" in webbench("review")[1]
    shutil.rmtree(site.path / "c/a")
    site.write({"d.jsonl": rows[:1]})
    site.run("d.jsonl", extractor="column:old")
    assert webbench("review")[0] == 0


@pytest.mark.parametrize(
    ("meanwhile", "code", "snapshot"), [("c/b", 0, WITHOUT_NOT), ("c/a", 1, TEXT)], ids=["other case", "same case"]
)
def test_a_run_while_another_is_under_way(site, webbench, meanwhile, code, snapshot):
    hook = f"""
        import os, subprocess, sys, pytest
        @pytest.hookimpl(tryfirst=True)
        def pytest_sessionfinish():
            if os.environ["DROP"]:
                subprocess.run([sys.executable, "-m", "pytest", "{meanwhile}"], env=os.environ | {{"DROP": ""}}, check=True)
    """
    site.write({"conftest.py": hook})
    site.drop(" not", "c/a")
    assert webbench("review")[0] == 1
    assert (webbench("accept", "a", "--worse")[0], site.snapshot()) == (code, snapshot)


def test_a_run_while_review_waits_for_an_answer(site, webbench, monkeypatch):
    def answer_after_a_run(prompt):
        site.drop("")
        return "a"

    site.drop(" not")
    monkeypatch.setattr("builtins.input", answer_after_a_run)
    code, said = webbench("review")
    assert (code, "there has been another run" in said, site.snapshot()) == (1, True, TEXT)


def test_a_damaged_record_is_refused_until_the_next_run(site, webbench):
    site.drop(" not")
    next(site.path.glob(".pytest_cache/d/webbench/runs/*/run")).write_text("{")
    assert "cannot be read" in webbench("review")[1]
    site.drop("")
    assert webbench("review")[0] == 0


@pytest.mark.parametrize(
    ("before", "after", "refusal"),
    [
        pytest.param(["commit -am two"], ["switch main"], "another branch, trial", id="switch"),
        pytest.param(["commit -am two"], ["switch --detach main"], "another branch, trial", id="detach"),
        pytest.param(["commit -am two", "switch --detach"], ["switch main"], "another commit", id="leave a commit"),
        pytest.param(["commit -am two"], ["reset --hard main"], "ext.py has changed", id="reset"),
        pytest.param([], ["stash"], "ext.py has changed", id="stash"),
        pytest.param([], ["add --all", "commit -m two"], None, id="commit"),
        pytest.param(["commit -am two"], ["commit --amend -m three"], None, id="amend"),
        pytest.param([], ["switch -c other"], None, id="new branch"),
        pytest.param(["commit -am two"], ["switch main", "switch trial"], None, id="there and back"),
    ],
)
def test_git_between_the_run_and_the_review(site, webbench, before, after, refusal):
    site.commit()
    site.git("switch", "-c", "trial")
    site.write({"ext.py": "def extract(text): return text.replace(' not', '')"})
    for command in before:
        site.git(*command.split())
    site.run()
    site.write({"README.md": "Notes", "test_new.py": ""})
    for command in after:
        site.git(*command.split())
    said = webbench("review", typed="a\n")[1]
    if refusal:
        assert refusal in said
        assert refusal in webbench("accept", "a", "--worse")[1]
    assert site.snapshot() == (TEXT if refusal else WITHOUT_NOT)


@pytest.mark.parametrize("when", ["after the run", "during the run"])
def test_edited_code_is_noticed_without_git(site, webbench, when):
    site.write({"lib/helper.py": ""})
    if when == "during the run":
        site.write(
            {
                "conftest.py": "def pytest_runtest_logfinish():\n    with open('lib/helper.py', 'w') as file: file.write('x = 1')"
            }
        )
    site.drop(" not")
    site.write({"lib/helper.py": "x = 1"})
    code, said = webbench("accept", "a", "--worse")
    assert (code, "helper.py has changed" in said, site.snapshot()) == (1, True, TEXT)


@pytest.mark.parametrize(
    ("file", "refusal"), [("lib/source.py", "source.py has changed"), ("c/webbench.yaml", "webbench.yaml is new")]
)
def test_code_of_any_name_and_new_settings_are_noticed(site, webbench, file, refusal):
    site.write({"lib/source.py": ""})
    site.drop(" not")
    site.write({file: "# edited"})
    assert (refusal in webbench("accept", "a", "--worse")[1], site.snapshot()) == (True, TEXT)


def test_a_data_file_that_the_tests_write_does_not_block_accepting(site, webbench):
    site.write(
        {"conftest.py": "import pathlib\ndef pytest_runtestloop(): pathlib.Path('made.yaml').write_text('a: 1')"}
    )
    site.drop(" not")
    assert (webbench("accept", "a", "--worse")[0], site.snapshot()) == (0, WITHOUT_NOT)


def test_there_is_no_relative_path_between_drives(monkeypatch):
    monkeypatch.setattr(os.path, "relpath", ntpath.relpath)
    ways = [relative_path(PureWindowsPath(path), PureWindowsPath("C:/cache")) for path in ("C:/cases", "D:/cases")]
    assert ways == [r"..\cases", r"D:\cases"]


def test_cases_on_another_drive_than_the_project(site, webbench, monkeypatch, tmp_path):
    def relpath(path, start=os.curdir, usual=os.path.relpath):
        if str(path).startswith(str(cases)) != str(start).startswith(str(cases)):
            raise ValueError("path is on mount 'D:', start on mount 'C:'")
        return usual(path, start)

    cases = shutil.move(site.path / "c", tmp_path / "drive")
    (cases / "webbench.yaml").write_text("isolate: false\ngates: success_rate>=1")
    site.commit()
    monkeypatch.setattr(os.path, "relpath", relpath)
    arguments = (cases, f"--rootdir={site.path}", "--webbench-extractor=ext:extract")
    assert "must be on the same drive" in site.drop(" not", *arguments, "--webbench-snapshot-dir=kept").text
    assert site.drop(" not", *arguments, "--webbench-against=git:main").verdicts == {"a": "new", "b": "new"}
    assert site.drop(" not", *arguments).verdicts == {"a": "worse", "b": "same"}
    assert (webbench("accept", "a", "--worse")[0], (cases / "a/snapshot.md").read_text()) == (0, WITHOUT_NOT)
