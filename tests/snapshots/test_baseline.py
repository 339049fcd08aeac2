"""Judging against a commit's snapshots, or against another extractor."""

import hashlib
import json
import re
import shutil
import subprocess
from importlib import metadata
from types import SimpleNamespace

import pytest

from pytest_webbench.cli import main
from pytest_webbench.errors import WebbenchError
from pytest_webbench.extraction import Extraction
from pytest_webbench.extractors.calling import Attempt
from pytest_webbench.snapshots.baseline import BaselineExtractor

TEXT = "The ferry leaves the harbour at nine and returns before dark."
HARMED = TEXT.replace("nine", "five")
PAGE = f"<html><body><p>{TEXT}</p></body></html>"
EXTRACTORS = f"""
    import pytest_webbench as wb
    def good(case, says={TEXT!r}, token=None):
        with open("calls.log", "a") as log:
            print(case.name, file=log)
        return says
    def bad(html): return {HARMED!r}
    def empty(html): return ""
    def titled(html, title="Ferry"): return wb.Extraction({TEXT!r}, fields={{"title": title}})
    def picky(case):
        assert case.name != "b", "no b"
        return {TEXT!r}
"""


@pytest.fixture
def suite(project):
    """Two fixtures with snapshots and no references."""
    project.write({"ext.py": EXTRACTORS, "webbench.yaml": "isolate: false", ".gitignore": "*.log\n__pycache__"})
    for name in "ab":
        project.write({f"{name}/source.html": PAGE, f"{name}/snapshot.md": TEXT})
    return project


def snapshots(project):
    return {name: data for name, data in project.files().items() if "snapshot" in name}


@pytest.mark.parametrize("flags", [[], ["--webbench-snapshot-dir=stored"]])
def test_every_layout_in_a_subfolder(project, monkeypatch, flags):
    project.write(
        {
            "sub/pytest.ini": "",
            "sub/ext.py": EXTRACTORS,
            "sub/webbench.yaml": "{isolate: false, extractor: {one: 'ext:good', two: 'ext:titled'}, cases: [{source: 'flat/{name}.html'}]}",
            "sub/夜 a/source.html": PAGE,
            "sub/夜 a/expected.yaml": "tags: [x]",
            "sub/flat/page.html": PAGE,
            "sub/data.jsonl": [{"track_id": "row", "html": PAGE, "groundtruth_content": TEXT}],
        }
    )
    monkeypatch.chdir("sub")
    assert project.run("--snapshot-update", *flags).code == 0
    base = project.commit()
    changed = [*flags, f"--webbench-option=one.says={HARMED}", "--webbench-option=two.title=harbour"]
    assert project.run("--snapshot-update", "--webbench-accept-worse", *changed).code == 0
    head = project.commit()
    stored = snapshots(project)

    run = project.run("--webbench-against=git:HEAD~", *changed)
    verdicts = [(case["extractor"], case["verdict"]) for case in run.summary["cases"]]
    assert (run.code, verdicts) == (1, [("one", "worse"), ("two", "changed")] * 3)
    assert (run.summary["plan"]["against"], run.summary["plan"]["against_commit"]) == ("git:HEAD~", base)
    assert run.summary["environment"]["commit"] == head
    assert snapshots(project) == stored


def test_added_and_deleted_snapshots(suite, monkeypatch):
    suite.write(
        {"b/snapshot.md": f"\ufeff{TEXT}".replace(" and ", "\r\nand ").encode(), "webbench_snapshots/gone/row.md": TEXT}
    )
    suite.commit()
    for name in "ab":
        (suite.path / name / "snapshot.md").unlink()
    suite.write({"c/source.html": PAGE, "c/expected.md": TEXT, "c/snapshot.md": HARMED})
    started, popen = [], subprocess.Popen.__init__
    monkeypatch.setattr(
        subprocess.Popen, "__init__", lambda self, words, **rest: started.append(words[1]) or popen(self, words, **rest)
    )
    wrapped = TEXT.replace(" and ", "\nand ")
    run = suite.run("--webbench-against=git:main", f"--webbench-option=says={wrapped}", extractor="ext:good")
    assert (run.code, run.verdicts) == (0, {"a": "equivalent", "b": "same", "c": "new"})
    assert "no readable snapshot for them: 1 case ('c')" in run.text
    assert "unused" not in run.text
    assert "--snapshot-update" not in run.text
    assert (started.count("ls-tree"), started.count("cat-file")) == (1, 1)


@pytest.mark.parametrize("names", [["GIT_DIR"], ["GIT_DIR", "GIT_WORK_TREE"]])
def test_the_variables_of_a_hook_in_a_linked_worktree_do_not_move_the_top(project, monkeypatch, names):
    project.write({"sub/pytest.ini": "", "sub/a/source.html": PAGE, "sub/a/snapshot.md": TEXT})
    project.commit()
    project.git("worktree", "add", "tree")
    of_a_hook = {"GIT_DIR": str(project.path / ".git/worktrees/tree"), "GIT_WORK_TREE": "."}
    for name in names:
        monkeypatch.setenv(name, of_a_hook[name])
    monkeypatch.chdir("tree/sub")
    run = project.run("--webbench-against=git:HEAD", extractor="builtin")
    assert (run.code, run.verdicts["a"] in ("same", "equivalent")) == (0, True)


def test_lfs_pointers_and_links(suite):
    oid = hashlib.sha256(TEXT.encode()).hexdigest()
    suite.write({"a/snapshot.md": f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {len(TEXT)}\n"})
    (suite.path / "b/snapshot.md").rename(suite.path / "kept.md")
    (suite.path / "b/snapshot.md").symlink_to("../kept.md")
    commit = suite.commit()
    suite.write({"kept.md": HARMED})
    run = suite.run("--webbench-against=git:main", extractor="ext:good")
    assert (run.code, run.failed, run.verdicts["b"]) == (1, {"a::snapshot"}, "same")
    assert f"a/snapshot.md: is a Git LFS pointer; fetch its content with `git lfs fetch origin {commit}`" in run.text
    suite.write({f".git/lfs/objects/{oid[:2]}/{oid[2:4]}/{oid}": TEXT})
    assert suite.run("--webbench-against=git:main", extractor="ext:good").verdicts == {"a": "same", "b": "same"}


def test_a_commit_without_snapshots_fails_the_run(project):
    project.commit()
    project.write({"a/source.txt": TEXT, "a/expected.txt": TEXT, "a/snapshot.txt": TEXT})
    run = project.run("--webbench-against=git:main", extractor="builtin")
    assert (run.code, run.failed) == (1, set())
    assert run.summary["problems"] == ["nothing was compared: git:main has no readable snapshot for any case"]


def test_usage_errors(suite, monkeypatch):
    def refusal(*flags):
        run = suite.run(*flags, extractor="ext:good")
        assert run.code == pytest.ExitCode.USAGE_ERROR
        return run.text

    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(suite.path.parent))
    assert "--webbench-against git:main: git says: " in refusal("--webbench-against=git:main")
    suite.commit()
    suite.commit()
    assert "cannot go with --snapshot-update" in refusal("--webbench-against=git:main", "--snapshot-update")
    assert "needs git:REV or an extractor's spec" in refusal("--webbench-against=")
    assert "write git: and a branch" in refusal("--webbench-against=git:--all")
    assert "has no commit 'mian'\n" in refusal("--webbench-against=git:mian")
    suite.git("clone", "--depth=1", suite.path.as_uri(), "shallow")
    monkeypatch.chdir("shallow")
    assert "has no commit 'HEAD~'; it is a shallow clone" in refusal("--webbench-against=git:HEAD~")
    monkeypatch.setenv("PATH", str(suite.scratch))
    assert "git cannot be run" in refusal("--webbench-against=git:main")


def test_an_extractor_runs_once_for_a_case_and_gets_only_its_own_options(suite):
    stored = snapshots(suite)
    run = suite.run(
        *("--webbench-extractor=one=ext:good", "--webbench-extractor=two=ext:bad", "--webbench-against=ext:good"),
        *(f"--webbench-option=one.says={HARMED}", "--webbench-option=against.token=hunter2hunter2"),
    )
    assert (run.code, [case["verdict"] for case in run.summary["cases"]]) == (1, ["worse"] * 4)
    assert (suite.path / "calls.log").read_text().split() == ["a", "a", "b", "b"]
    assert run.summary["plan"]["against"] == "ext:good (token=[against.token])"
    assert "hunter2" not in run.text + json.dumps(run.summary)
    assert snapshots(suite) == stored
    run = suite.run("--webbench-against=ext:good", f"--webbench-option=says={HARMED}", extractor="ext:good")
    assert run.verdicts == {"a": "worse", "b": "worse"}


def test_nothing_can_be_accepted_afterwards(suite, capsys):
    """The output is better than the baseline's, but worse than the snapshot that it would replace."""
    stored = snapshots(suite)
    suite.run("--webbench-against=ext:good", f"--webbench-option=against.says={HARMED} Zork.", extractor="ext:bad")
    assert main(["accept", "a", "--worse"]) != 0
    assert "was not against the snapshots" in "".join(capsys.readouterr())
    assert snapshots(suite) == stored


def test_recordings_are_read_before_they_are_replaced(suite):
    suite.run("--webbench-record=old", "--webbench-extractor=one=ext:good", "--webbench-extractor=two=ext:bad")
    flags = ["--webbench-record=old", "--webbench-against=recorded:old/"]
    run = suite.run(*flags, "--webbench-extractor=one=ext:bad", "--webbench-extractor=two=ext:good")
    assert [case["verdict"] for case in run.summary["cases"]] == ["worse", "better"] * 2
    assert not re.search("--snapshot-update|webbench accept", run.text + json.dumps(run.summary))


@pytest.mark.parametrize(
    ("against", "said"),
    [
        ("ext:picky", "ext:picky gave no output for 1 case ('b')"),
        ("recorded:old", "recorded:old gave no output for 1 case ('b')"),
        ("ext:empty", "ext:empty has only empty outputs"),
        ("trafilature", "--webbench-against trafilature: unknown extractor 'trafilature'; did you mean"),
    ],
)
def test_a_broken_baseline_fails_even_a_run_that_only_scores(suite, against, said):
    suite.write({"old/a.md": TEXT})
    run = suite.run(
        f"--webbench-against={against}",
        "--webbench-score-only",
        "--webbench-items=check",
        "-k",
        "extract",
        extractor="ext:good",
    )
    assert run.code != 0
    assert said in run.text


def test_xdist_and_shards(suite, capsys):
    suite.commit()
    flags = ["--webbench-against=git:main", "--webbench-gate=success_rate>=before"]
    alone, spread = (json.dumps(suite.run(*flags, *more, extractor="ext:bad").summary) for more in ([], ["-n1"]))
    timing = re.compile(r'"latency\w+": [\d.e-]+')
    assert timing.sub("", alone) == timing.sub("", spread)

    def shard(number):
        suite.run(*flags, f"--webbench-shard={number}/2", extractor="ext:bad")
        return str(shutil.copy(suite.scratch / "summary.json", suite.scratch / f"{number}.json"))

    assert main(["merge", shard(1), shard(2), "--json=all.json"]) == 1
    assert timing.sub("", json.dumps(json.loads((suite.path / "all.json").read_bytes()))) == timing.sub("", alone)
    moved_to = suite.commit()
    assert main(["merge", str(suite.scratch / "1.json"), shard(2)]) == 2
    assert f"2.json was judged against git:main (commit {moved_to}), but" in capsys.readouterr().err


def test_the_environment_has_the_version_of_an_adapter_behind_a_name(suite):
    suite.write({"webbench.yaml": "{isolate: false, extractor: {old: html2text, new: 'ext:good'}}"})
    environment = suite.run("--webbench-against=old", extractor="new").summary["environment"]
    assert environment["html2text"] == metadata.version("html2text")
    assert re.fullmatch(r"\d{4}-\d\d-\d\d", environment["date"])


def test_an_attempt_is_held_until_its_case_is_dropped():
    outputs = iter(["first", "second"])
    baseline = BaselineExtractor(SimpleNamespace(run=lambda *arguments: Attempt(Extraction(next(outputs)))))
    for nodeid in "aab":
        baseline.run(None, nodeid, 1, None)
    baseline.keep_only({"b"})
    assert baseline.output("b").content == "second"
    with pytest.raises(WebbenchError, match="it did not run"):
        baseline.output("a")
