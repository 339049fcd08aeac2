"""The examples do what they say."""

import io
import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml
from helpers import ROOT

from pytest_webbench.cli import main


def copy(project, name):
    shutil.copytree(ROOT / "examples" / name, project.path, dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("old", "new", "verdicts", "said"),
    [
        ("", "", ["same", "same"], "1 known failure"),
        ('"**"', '"__"', ["equivalent", "equivalent"], "2 equivalent"),
        (".newsletter", ".newsletter, .share", ["better", "same"], "Lock in the 1 better"),
        (", .newsletter", "", ["worse", "worse"], "sign-up leaked on 2 pages"),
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


# It notes what it is asked to write, and knows of a comment once it has made one.
FAKE_GH = """#!/bin/sh
case "$*" in
  *--paginate*) if [ -e gh.log ]; then echo 55; fi ;;
  *) echo "$*" >> gh.log ;;
esac
"""


def run_job(project, job, **variables):
    """Its commands as GitHub runs them, but for installing."""
    path = os.pathsep.join([str(project.path / "bin"), f"{sys.prefix}/bin", os.environ["PATH"]])
    for step in job["steps"]:
        command = step.get("run", "")
        assert "${{" not in command  # values reach the shell only as variables
        if command and not command.startswith("pip "):
            environment = os.environ | variables | {"PATH": path}
            subprocess.run(["bash", "-eo", "pipefail", "-c", command], cwd=project.path, env=environment, check=True)


def test_the_workflow_tells_of_damage_that_a_pull_request_has_accepted(project):
    copy(project, "extractor_repo")
    (project.path / "fixtures/ferries/expected.md").unlink()
    project.write({"pyproject.toml": '[tool.webbench]\nextractor = "tidyread:extract"', "bin/gh": FAKE_GH})
    (project.path / "bin/gh").chmod(0o755)
    project.commit()
    project.write({"tidyread.py": (project.path / "tidyread.py").read_text().replace(", .newsletter", "")})
    assert project.run("--snapshot-update", "--webbench-accept-worse").code == 0
    project.commit()

    jobs = yaml.safe_load((ROOT / "examples/ci/webbench.yml").read_bytes())["jobs"]
    shards = jobs["shard"]["strategy"]["matrix"]["shard"]
    for number in shards:
        run_job(project, jobs["shard"], SHARD=str(number), SHARDS=str(len(shards)))
    run_job(project, jobs["merge"], GITHUB_STEP_SUMMARY="summary.md")
    for _ in range(2):
        run_job(project, jobs["comment"], GITHUB_REPOSITORY="me/tidyread", NUMBER="7", RUN="run")

    comment = (project.path / "comment.md").read_text()
    assert "2 worse" in comment
    assert "p.newsletter" in comment
    assert comment.endswith((project.path / "summary.md").read_text())
    assert (project.path / "gh.log").read_text().splitlines() == [
        "api --silent --method POST repos/me/tidyread/issues/7/comments --field body=@comment.md",
        "api --silent --method PATCH repos/me/tidyread/issues/comments/55 --field body=@comment.md",
    ]


def test_the_tutorial(project, capsys, monkeypatch):
    copy(project, "extractor_repo")
    code = (project.path / "tidyread.py").read_text().replace(', "del": "~~"', "")
    project.write({"tidyread.py": code.replace(", .newsletter", "")})
    said = project.run("-q").text
    main(["show", "prices"])
    said += capsys.readouterr().out
    project.write({"tidyread.py": code})
    project.run()
    monkeypatch.setattr("sys.stdin", io.StringIO("a\n"))
    assert main(["review"]) == project.run().code == 0
    said += capsys.readouterr().out
    shown = "".join(re.findall(r"(?s)```console\n.*?\n(.*?)```", (ROOT / "docs/guide/review.md").read_text()))
    assert [line for line in shown.splitlines() if line not in said] == []
