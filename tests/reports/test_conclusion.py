"""What fails a run, beside its checks."""

import pytest
from helpers import case_result

from pytest_webbench.reports.conclusion import conclude
from pytest_webbench.reports.summary import Plan, Scope
from pytest_webbench.run.results import Check

SAME, NEW, EMPTY = case_result("a"), case_result("b", verdict="new"), case_result("c", empty=True)
SKIPPED = [Check("m>=1", "threshold", "skipped")]
GIT = {"against": "git:main", "against_commit": "0123456789"}


@pytest.mark.parametrize(
    ("plan", "cases", "problem"),
    [
        pytest.param({"expected": 2}, [SAME], "1 case of 2 gave no result", id="missing result"),
        pytest.param({"expected": 2, "problems": ["stopped"]}, [SAME], "stopped", id="its reason is known"),
        pytest.param({}, [EMPTY], "every output is empty", id="all empty"),
        pytest.param({}, [SAME, case_result("a", "x", empty=True)], "every output of x is empty", id="one extractor"),
        pytest.param({}, [case_result(checks=SKIPPED)], "the threshold m>=1 applies to no case", id="threshold"),
        pytest.param({"against": "old"}, [SAME, NEW], "old gave no output for 1 case ('b')", id="old extractor"),
        pytest.param(GIT, [NEW], "nothing was compared: git:main has no readable", id="commit without snapshots"),
        pytest.param(
            GIT, [case_result(was_empty=True)], "nothing was compared: git:main has only empty", id="were empty"
        ),
    ],
)
def test_what_fails_a_run(plan, cases, problem):
    summary = conclude(Plan(**plan), cases)
    assert (summary.ok, [text[: len(problem)] for text in summary.problems]) == (False, [problem])


@pytest.mark.parametrize(
    ("plan", "cases"),
    [
        pytest.param({"expected": 2}, [SAME, EMPTY], id="some empty"),
        pytest.param({}, [case_result(empty=True, expects_nothing=True)], id="rightly empty"),
        pytest.param(GIT, [case_result(was_empty=True, expects_nothing=True)], id="were rightly empty"),
        pytest.param({"partial": "-k"}, [case_result(checks=SKIPPED)], id="threshold in a selection"),
        pytest.param({}, [case_result(checks=SKIPPED, error="crash")], id="threshold of a crash"),
        pytest.param(GIT, [SAME, NEW], id="case added since the commit"),
        pytest.param(GIT | {"shard": (1, 2)}, [case_result(verdict="new", empty=True, checks=SKIPPED)], id="shard"),
    ],
)
def test_what_does_not_fail_a_run(plan, cases):
    assert conclude(Plan(**plan), cases).ok


def test_a_failed_check_or_gate_fails_the_run():
    assert not conclude(Plan(), [SAME], ok=False).ok
    assert not conclude(Plan(scopes={"": Scope(["m>=1"], ["default"])}), [SAME]).ok


def test_no_gate_is_met_while_results_are_missing():
    plan = Plan(expected=2, scopes={"": Scope(["m>=1"], ["default"])})
    assert conclude(plan, [case_result(metrics={"m": 1})]).gates[0].outcome == "failed"


def test_notices_are_given_once():
    cases = [NEW, case_result("c", reused=True, notices=["moved"]), case_result("d", reused=False, notices=["moved"])]
    assert conclude(Plan(**GIT), cases).notices == [
        "Judged against the snapshots of git:main (commit 0123456).",
        "Not compared, since it has no readable snapshot for them: 1 case ('b')",
        "moved",
        "1 of 3 outputs reused from recordings",
    ]
