"""A hang or a crash costs one case."""

import json
import subprocess
import sys
import textwrap
from types import SimpleNamespace

import pytest
from helpers import is_gone
from samples import dataset

FAULTY = """
    import ctypes, os, pathlib, subprocess, sys, time
    def run(html):
        if html == "raises": raise ValueError("boom")
        if html == "exits": sys.exit(0)
        if html == "hangs": ctypes.PyDLL(None).sleep(600)
        if html == "segfaults": ctypes.string_at(0)
        if html == "vanishes": os._exit(0)
        if html == "mistypes": return {html}
        while html == "floods": print("x" * 10000)
        if html == "spawns":
            pathlib.Path("child.pid").write_text(str(subprocess.Popen(["sleep", "600"]).pid))
            ctypes.PyDLL(None).sleep(600)
        return html
"""


ERRORS = {
    "raises": "raised ValueError: boom (ext.py:4)",
    "exits": "raised SystemExit",
    "hangs": "timed out after 1 s",
    "segfaults": "signal 11",
    "vanishes": "exited with code 0",
    "mistypes": "returned set",
    "floods": "timed out",
    "spawns": "timed out",
}


@pytest.fixture(scope="module")
def faulty_run(tmp_path_factory):
    """One run of pytest on a case for each fault, between two sound cases."""
    folder = tmp_path_factory.mktemp("faults")
    (folder / "ext.py").write_text(textwrap.dedent(FAULTY))
    (folder / "d.jsonl").write_text("\n".join(map(json.dumps, dataset("first", *ERRORS, "last"))))
    flags = [
        "--webbench-extractor=ext:run",
        "--webbench-timeout=1",
        "--webbench-score-only",
        "--webbench-json=out.json",
    ]
    command = [sys.executable, "-m", "pytest", "-pno:randomly", "--webbench-jobs=3", *flags]
    printed = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
    summary = json.loads((folder / "out.json").read_bytes())
    cases = {case["name"]: case for case in summary["cases"]}
    return SimpleNamespace(folder=folder, printed=printed, summary=summary, cases=cases)


@pytest.mark.parametrize("name", ERRORS)
def test_a_fault_fails_its_case_and_says_what_happened(faulty_run, name):
    case = faulty_run.cases[name]
    assert ERRORS[name] in case["error"].partition("\n")[0]
    assert [check["name"] for check in case["checks"] if check["outcome"] in ("failed", "error")] == ["extract"]


def test_a_fault_costs_one_case_and_stays_in_the_mean(faulty_run):
    (extractor,) = faulty_run.summary["extractors"].values()
    assert {name for name, case in faulty_run.cases.items() if not case["error"]} == {"first", "last"}
    assert (extractor["metrics"]["text_edit"], extractor["metrics"]["success_rate"]) == (0.2, 0.2)
    assert faulty_run.cases["hangs"]["metrics"]["latency_ms"] >= 1000


def test_only_the_end_of_a_flood_is_shown(faulty_run):
    assert "x" * 1000 in faulty_run.printed
    assert len(faulty_run.printed) < 30_000


def test_a_timeout_kills_the_extractors_children(faulty_run):
    assert is_gone((faulty_run.folder / "child.pid").read_text())


def test_a_fault_fails_whichever_check_is_selected(project):
    project.write({"ext.py": FAULTY, "d.jsonl": dataset("raises")})
    assert project.run("d.jsonl::raises::omission", extractor="ext:run").code == 1
