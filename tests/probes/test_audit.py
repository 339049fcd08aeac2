"""The audit, which injects faults into outputs."""

import shutil
from random import Random

import pytest
from helpers import ROOT
from samples import COUNTING

from pytest_webbench.document import Document
from pytest_webbench.probes.audit import FAULTS, Reaction, inject_faults


@pytest.fixture
def bundled(project):
    shutil.copytree(ROOT / "fixtures", project.path / "fixtures")
    return project


def test_builtin_is_robust_and_references_catch_every_fault(bundled):
    run = bundled.run("--webbench-perturb=25", "--webbench-audit", "--webbench-gate=audit_catch_rate>=1")
    assert (run.code, len({check for check in run.having("passed") if check.endswith("robustness")})) == (0, 7)
    assert len({fault for case in run.summary["cases"] for fault in case["audit"]}) == 19


def test_one_present_rule_catches_little(project):
    project.write(
        {
            "ext.py": COUNTING,
            "a/source.md": (ROOT / "fixtures/article/expected.md").read_bytes(),
            "a/expected.yaml": "rules: [{type: present, text: Night ferries}]",
        }
    )
    run = project.run("--webbench-audit", "--webbench-gate=audit_catch_rate>=0.9", extractor="ext:run")
    assert (run.code, run.failed) == (1, set())
    assert run.metrics["audit_catch_rate"] < 0.25
    assert "or `order` rules" in run.text
    assert set(project.files()) == {"ext.py", "a/source.md", "a/expected.yaml", "calls.log"}
    assert project.files()["calls.log"] == b"a\n"


def test_the_audit_does_not_ask_for_a_snapshot_that_is_there(project):
    project.write(
        {
            "a/source.md": "# Ferries\n\nThe night ferry returns.",
            "webbench.yaml": "{skip: [formatting], isolate: false}",
        }
    )
    project.run("a", "--snapshot-update", extractor="builtin")
    run = project.run("a", "--webbench-audit", extractor="builtin")
    run.result.stdout.fnmatch_lines(["*heading lost*0/1*see what `skip` and `mask` hide"])


@pytest.mark.parametrize(
    ("usual", "reaction", "caught"),
    [
        pytest.param(({"old"}, 1, False), ({"old", "new"}, 1, False), True, id="a new complaint"),
        pytest.param(({"old"}, 1, False), ({"old"}, 2, False), False, id="only the usual complaint"),
        pytest.param((set(), 1, False), ({"new"}, 0, False), None, id="nearer to the reference"),
        pytest.param((set(), 0, False), (set(), 0, True), None, id="better than the snapshot"),
        pytest.param((set(), 0, True), (set(), 0, True), False, id="better, as the real output is"),
    ],
)
def test_when_a_fault_counts_as_caught(usual, reaction, caught):
    results = inject_faults(Document("Boats sail."), Reaction(*usual), lambda _: Reaction(*reaction), Random(0))
    assert results.get("word lost") is caught


def test_a_fault_that_changes_nothing_shown_does_not_apply():
    usual = Reaction(set(), 0, False)
    assert "digit changed" not in inject_faults(
        Document("<p id=a1>Boats</p>", "html"), usual, lambda _: usual, Random(0)
    )
    assert inject_faults(Document(" "), usual, lambda _: usual, Random(0)) == {}


@pytest.mark.parametrize(
    ("fault", "content", "variants"),
    [
        (
            "sentence lost",
            "Boats sail at noon. Dogs ride below. Dogs ride below.",
            [" Dogs ride below. Dogs ride below."],
        ),
        ("sentences swapped", "Boats sail at noon. Dogs ride below.", ["Dogs ride below. Boats sail at noon."]),
        ("output cut short", "abcdef", ["abcd"]),
        ("digit changed", "1. Pier 8", ["1. Pier 1"]),
        ("sign lost", "-1.5 a-1", ["1.5 a-1", "-15 a-1"]),
        ("table cells swapped", "|a|b|", ["|b|a|"]),
    ],
)
def test_what_a_fault_does(fault, content, variants):
    assert list(FAULTS[fault].inject(Document(content))) == variants
