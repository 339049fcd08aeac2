"""Scores before and after, and the gates and thresholds that compare them."""

import re

import pytest
from helpers import case_result

from pytest_webbench.faults.fidelity import METRICS as FIDELITY_METRICS
from pytest_webbench.reports.gates import judge_gates
from pytest_webbench.reports.summary import Plan, Scope

REFERENCE = "abcde fghi"
EXTRACTOR = """
    def run(text):
        assert text != "crash"
        return text
"""


@pytest.fixture
def suite(project):
    """`text_edit` goes from 0.9 to 0.7 in `fell`, stays 1 in `kept`, and is 0.5 in `added`, which has no snapshot."""
    project.write({"ext.py": EXTRACTOR, "webbench.yaml": "{extractor: 'ext:run', isolate: false, score_only: true}"})
    for name, output in {"fell": "abcde fXXX", "kept": REFERENCE, "added": "XXXXX fghi"}.items():
        project.write({f"{name}/source.txt": output, f"{name}/expected.md": REFERENCE})
        project.write({f"{name}/expected.yaml": f"tags: [{name}]"})
    project.write({"fell/snapshot.md": "abcde fghX", "kept/snapshot.md": REFERENCE})
    return project


def gates(run):
    return {gate["expression"]: (gate["outcome"], gate["message"]) for gate in run.summary["gates"]}


def test_both_sides_are_over_the_cases_with_a_snapshot(suite):
    run = suite.run("--webbench-markdown=r.md")
    before = {case["name"]: case["before"].get("text_edit") for case in run.summary["cases"]}
    assert before == pytest.approx({"added": None, "fell": 0.9, "kept": 1})
    figures = run.summary["extractors"]["default"]
    assert [figures[side]["overall"] for side in ("before", "after", "metrics")] == pytest.approx([0.95, 0.85, 2.2 / 3])
    assert not any("latency" in name for name in (*figures["before"], *figures["after"]))
    assert re.search(r"text_edit +0.7333 +3 +0.9500 +0.8500 +-0.1000 +2\n", run.text)
    assert "| success_rate | 1.0000 | 3 |  |  |  |  |" in (suite.path / "r.md").read_text()
    assert re.search(r"cases +before +change\n +overall +0.7000 +1 +0.9000 +-0.2000\n", suite.run("fell").text)
    assert "before" not in suite.run("kept").text.partition("Scores")[2].partition("\n\n")[0]


def test_before_is_what_the_earlier_run_scored(project):
    """Pooled metrics too, and a crash weighs only on the side that had it."""
    project.write({"ext.py": EXTRACTOR, "webbench.yaml": "{extractor: 'ext:run', isolate: false}"})
    for name, words in {"a": ["one"], "b": ["one", "two", "three"]}.items():
        rules = [{"type": "required_text", "text": word} for word in words]
        project.write({f"{name}/source.txt": "one", f"{name}/expected.yaml": {"rules": rules}})
    earlier = project.run("--snapshot-update").metrics
    project.write({"a/source.txt": "crash", "b/source.txt": "one two three"})
    run = project.run()
    figures = run.summary["extractors"]["default"]
    assert run.case("b")["before_ratios"]
    before = {name: value for name, value in figures["before"].items() if name not in FIDELITY_METRICS}
    assert before == {name: value for name, value in earlier.items() if "latency" not in name}
    assert (figures["before"]["success_rate"], figures["after"]["success_rate"]) == (1, 0.5)


def test_relative_gates(suite):
    texts = ["overall >= before - 0.1", "overall>=before-0.09", "overall>=before@kept", "overall>before+0.01@kept"]
    suite.write(
        {"pyproject.toml": f"[tool.webbench]\ngates = {[*texts, 'overall>=before@added', 'latency_ms<=before']}"}
    )
    run = suite.run()
    judged = gates(run)
    assert [outcome for outcome, _ in judged.values()] == ["passed", "failed", "passed", "failed", "failed", "failed"]
    assert judged["overall>=before-0.09"][1] == (
        "overall is 0.85 and was 0.95, which misses overall>=before-0.09"
        " (2 cases compared, and 1 left out for lack of a snapshot)"
    )
    assert judged["overall>=before@added"][1].endswith("has nothing to compare with: no case has a snapshot")
    assert "latency_ms is not known from before" in judged["latency_ms<=before"][1]
    run = suite.run("--webbench-against=ext:run", "--webbench-gate=latency_ms<=before+60000")
    assert (run.code, run.summary["gates"][0]["outcome"]) == (0, "passed")


def test_relative_thresholds(suite):
    threshold = "text_edit>=before-0.1"
    run = suite.run(f"--webbench-threshold={threshold}")
    outcomes = {name: run.checks(name)[threshold]["outcome"] for name in run.verdicts}
    assert (run.code, outcomes) == (1, {"added": "skipped", "fell": "failed", "kept": "passed"})
    assert run.checks("fell")[threshold]["message"] == f"text_edit is 0.7 and was 0.9, which misses {threshold}"
    run = suite.run("added", f"--webbench-threshold={threshold}")
    assert run.summary["problems"] == [f"the threshold {threshold} applies to no case of this run"]


LENGTH = """
    def pytest_webbench_metrics():
        return {"length": lambda reference, output: 1.0 if output.content.strip(".") else None}
"""


@pytest.mark.parametrize("emptied", ["", "...", "crash"])
@pytest.mark.parametrize("expression", ["shingle_precision>=before", "shingle_precision>=0.9", "length>=before"])
def test_a_case_that_loses_its_score_counts_as_0(suite, expression, emptied):
    suite.write({"conftest.py": LENGTH, "fell/source.txt": emptied, "fell/snapshot.md": REFERENCE})
    run = suite.run("fell", "kept", f"--webbench-gate={expression}", f"--webbench-threshold={expression}")
    (gate,) = run.summary["gates"]
    assert (gate["outcome"], gate["value"], "(2 cases" in gate["message"]) == ("failed", 0.5, True)
    assert ("fell::extract" if emptied == "crash" else f"fell::{expression}") in run.failed
    assert re.search(r"shingle_precision +1.0000 +1 +1.0000 +0.5000 +-0.5000", run.text)


def test_a_wrong_table_that_is_gone_is_no_loss(suite):
    suite.write({"kept/snapshot.md": "| a | b |\n|---|---|\n| 1 | 2 |"})
    run = suite.run("kept", "--webbench-threshold=table_TEDS>=before")
    assert run.checks("kept")["table_TEDS>=before"]["outcome"] == "skipped"


def test_a_snapshot_that_breaks_a_metric_can_still_be_replaced(suite):
    metric = "def pytest_webbench_metrics(): return {'brittle': lambda reference, output: 1 / ('fghX' not in output.content)}"
    suite.write({"conftest.py": metric, "fell/source.txt": REFERENCE})
    run = suite.run("fell", "--snapshot-update", "--webbench-metric=brittle")
    assert (run.code, run.case("fell")["snapshot"], run.case("fell")["before"]) == (0, "written", {})
    assert "fell has no scores before: " in run.text


@pytest.mark.parametrize(
    ("text", "outcome", "said"),
    [
        ("m>=0.75", "passed", "(2 cases; 1 more have gates of their own folder, or none)"),
        ("m>=0.75@hard", "failed", "m is 0.5, which misses"),
        ("m>=0@easy", "failed", "no case has the tag 'easy'"),
        ("other>=0", "failed", "other applies to no case that ran"),
    ],
)
def test_which_cases_a_gate_counts(text, outcome, said):
    cases = [case_result("a", metrics={"m": 1}), case_result("b", metrics={"m": 0.5}, tags=["hard"])]
    cases += [case_result("c", metrics={"m": 0}, scope="sub"), case_result("a", "rival", metrics={"m": 0})]
    (gate,) = judge_gates(Plan(scopes={"": Scope([text], ["default"])}), cases, None)
    assert gate.outcome == outcome
    assert said in gate.message


@pytest.mark.parametrize(
    ("shard", "why_incomplete", "scope", "outcome"),
    [
        pytest.param(None, None, {"strict": True}, "passed", id="whole"),
        pytest.param((1, 2), None, {}, "skipped", id="shard"),
        pytest.param(None, "a worker died", {}, "failed", id="incomplete"),
        pytest.param(None, None, {"partial": "-k"}, "skipped", id="selected"),
        pytest.param(None, None, {"partial": "-k", "strict": True}, "failed", id="selected and strict"),
    ],
)
def test_a_gate_is_met_only_by_a_whole_run(shard, why_incomplete, scope, outcome):
    plan = Plan(shard=shard, scopes={"": Scope(["m>=1"], ["default"], **scope)})
    (gate,) = judge_gates(plan, [case_result(metrics={"m": 1})], why_incomplete)
    assert (gate.outcome, gate.value) == (outcome, 1)
