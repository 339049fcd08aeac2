"""The closing summary in the terminal."""

import pytest
from helpers import case_result

from pytest_webbench.reports import terminal
from pytest_webbench.reports.conclusion import conclude
from pytest_webbench.reports.summary import Plan, Summary
from pytest_webbench.reports.tables import TextTable
from pytest_webbench.run.results import Check


def steps(cases, can_review=True, command="pytest", ok=True, **plan):
    summary = conclude(Plan(**plan), cases, ok=ok)
    without_steps = list(terminal.lines(summary))
    return list(terminal.lines(summary, terminal.Rerun(command, can_review)))[len(without_steps) + 1 :]


@pytest.mark.parametrize(
    ("verdicts", "can_review", "said"),
    [
        ("same", True, []),
        ("new", True, ["To fail only on what changes from here on, store snapshots with: pytest --snapshot-update"]),
        ("new worse changed", True, ["Review the 1 worse and 1 changed with: webbench review"]),
        ("better", True, ["Lock in the 1 better with: webbench accept --better"]),
        ("better changed", False, ["Lock in the 1 changed and 1 better with: pytest --snapshot-update"]),
        (
            "worse",
            False,
            [
                "Fix what is worse, or name a case to accept with: pytest --snapshot-update --webbench-accept-worse -k CASE"
            ],
        ),
    ],
)
def test_the_next_step(verdicts, can_review, said):
    assert steps([case_result(verdict, verdict=verdict) for verdict in verdicts.split()], can_review) == said


def test_no_step_is_offered_for_what_cannot_be_stored():
    cases = [case_result("a", verdict="worse", error="crash"), case_result("b", verdict="new", snapshot="written")]
    assert steps(cases) == ["1 snapshot written."]
    assert steps([case_result(verdict="worse")], against="old") == ["To see a case's diff: webbench show CASE"]


def test_a_failed_run_points_to_the_html_report_unless_it_has_one():
    assert steps([case_result()], ok=False)[0].endswith("add: --webbench-html=report.html")
    assert steps([case_result()], ok=False, command="pytest --webbench-html=r.html") == []


@pytest.mark.parametrize(
    ("number", "every_case", "titles"),
    [(25, False, {"Cases"}), (26, False, {"Worst cases"}), (26, True, {"Cases", "Worst cases"})],
)
def test_a_large_run_lists_only_its_worst_cases(number, every_case, titles):
    summary = conclude(Plan(), [case_result(str(page), verdict="worse") for page in range(number)])
    lines = set(terminal.lines(summary, every_case=every_case))
    assert lines & {"Cases", "Worst cases"} == titles
    assert (f"  … and {number - 5} more" in lines) is ("Worst cases" in titles)


@pytest.mark.parametrize("every_case", [False, True])
def test_further_causes_are_counted(every_case):
    cases = [case_result(f"{cause}-{page}", error=f"error {cause}") for cause in range(13) for page in range(2)]
    assert ("  … and 7 more causes" in terminal.lines(conclude(Plan(), cases), every_case=every_case)) is not every_case


def test_totals():
    summary = conclude(Plan(skipped={"x": "old"}), [case_result(checks=[Check("rule", "present", "xfailed")])])
    assert list(terminal.lines(summary))[-2:] == ["1 case left out: old", "1 case: 1 same; 1 known failure"]


def test_a_problem_is_safe_to_print():
    *_, line = terminal.lines(Summary(ok=False, problems=["red \x1b[31m"]))
    assert line.startswith("ERROR: red") and line.isprintable()


def test_wide_characters_take_two_columns():
    assert terminal.aligned(TextTable("", ["a", "b"], [["漢字", "c"]])) == ["a     b", "漢字  c"]
