"""The examples do what they say."""

import shlex
import shutil
import subprocess
import sys

import pytest
import yaml
from conftest import ROOT


def copy(project, name):
    shutil.copytree(ROOT / "examples" / name, project.path, dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("old", "new", "verdicts", "said"),
    [
        ("", "", ["same", "same"], "1 known failure"),
        ('"**"', '"__"', ["equivalent", "equivalent"], "2 equivalent"),
        (".newsletter", ".newsletter, .share", ["better", "same"], "Lock in the 1 better"),
        (", .newsletter", "", ["worse", "worse"], "text leaked from p.newsletter on 2 pages"),
        (', "del": "~~"', "", ["same", "worse"], "strikeout lost: '$420'"),
    ],
)
def test_extractor_repo(project, old, new, verdicts, said):
    copy(project, "extractor_repo")
    project.write({"tidyread.py": (project.path / "tidyread.py").read_text().replace(old, new)})
    run = project.run()
    assert (list(run.verdicts.values()), run.code) == (verdicts, "worse" in verdicts)
    assert said in run.text


def test_hooks(project):
    shutil.copytree(ROOT / "examples/hooks", project.path / "deep/down")
    run = project.run()
    assert (run.code, run.metrics["length_ratio"], list(run.verdicts)) == (0, 1, ["tides", "notes"])
    assert run.checks("notes")["max_words"]["message"] == "5 words; the limit is 6"


def test_search(project):
    copy(project, "search")
    run = project.run()
    stemmed, exact = (run.summary["extractors"][name]["metrics"] for name in ("stemmed", "exact"))
    assert (run.code, stemmed["retrieval_recall"], stemmed["url_recall"], exact["url_recall"]) == (0, 1, 1, 0.5)


def test_the_workflows_commands(project):
    copy(project, "extractor_repo")
    jobs = yaml.safe_load((ROOT / "examples/ci/webbench.yml").read_bytes())["jobs"]
    shard, merge = (
        next(step["run"] for step in job["steps"] if "webbench" in step.get("run", "")) for job in jobs.values()
    )
    for number in jobs["shard"]["strategy"]["matrix"]["shard"]:
        assert (
            project.pytester.runpytest_subprocess(
                *shlex.split(shard.replace("${{ matrix.shard }}", str(number)))[1:]
            ).ret
            == 0
        )
    subprocess.run(merge, shell=True, cwd=project.path, check=True, env={"PATH": f"{sys.prefix}/bin"})
    assert "webbench passed" in (project.path / "report.md").read_text()
