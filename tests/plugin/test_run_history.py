"""The record that a run leaves for the commands."""

import shutil
from itertools import chain

import pytest
from samples import rows

from pytest_webbench.run import last_run
from pytest_webbench.run.history import History


@pytest.mark.parametrize(
    ("arguments", "judged", "whole_files"),
    [
        pytest.param([], ["d.jsonl::row-0", "d.jsonl::row-1"], ["d.jsonl"], id="whole"),
        pytest.param(["-k", "row-1"], ["d.jsonl::row-1"], [], id="deselected"),
        pytest.param(["d.jsonl::row-1"], ["d.jsonl::row-1"], [], id="node id"),
        pytest.param(["--webbench-against=column:html"], [], [], id="against another baseline"),
    ],
)
def test_the_record_says_what_the_run_judged(project, arguments, judged, whole_files):
    project.write({"d.jsonl": rows(2)})
    project.run(*arguments, extractor="column:html")
    (run,) = History(last_run.folder_in(project.path / ".pytest_cache")).runs
    assert (list(chain(*run.record.judged.values())), run.record.whole_files) == (judged, whole_files)
    assert run.record.ended >= run.record.started


def test_a_run_without_a_cache_makes_none(project):
    project.write({"d.jsonl": rows(1)})
    assert project.run("-pno:cacheprovider", extractor="column:html").code == 0
    assert not (project.path / ".pytest_cache").exists()


def test_no_earlier_output_is_offered_after_a_run_in_another_checkout(project, tmp_path, webbench):
    case = {"a/source.html": "<p>The ferry is not late.</p>", "a/snapshot.md": "The ferry is not late."}
    project.write(
        {**case, "pytest.ini": "", "webbench.yaml": "extractor: recorded:out", "out/a.md": "The ferry is late."}
    )
    assert "webbench review" in project.run().text
    shutil.copytree(project.path, tmp_path / "checkout")
    run = project.run("--dist=load", f"--tx=popen//chdir={tmp_path}/checkout", own_process=True)
    assert (run.code, run.verdicts) == (1, {"a": "worse"})
    assert "webbench review" not in run.text
    assert webbench("accept", "a", "--worse")[0] == 2
    assert (project.path / "a/snapshot.md").read_text() == "The ferry is not late."
