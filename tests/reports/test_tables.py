"""The tables that the reports share."""

import pytest
from helpers import case_result

from pytest_webbench.reports import tables
from pytest_webbench.reports.conclusion import conclude
from pytest_webbench.reports.summary import Plan


@pytest.mark.parametrize(
    ("metric", "value", "shown"),
    [("m", None, "-"), ("m", 0.5, "0.5000"), ("latency_ms", 1234, "1,234.0"), ("cost", 0.5, "0.5")],
)
def test_figures(metric, value, shown):
    assert tables.figure(metric, value) == shown


def test_long_names_and_lists_are_shortened():
    assert tables.list_names(["f" * 40, "b", "c", "d", "e"]) == "ffffffffffff…, b, c and 2 more"


def test_scores_with_their_change_and_the_empty_outputs():
    cases = [case_result(name, metrics={"m": 0.75}, before={"m": 0.5}, empty=name == "a") for name in "ab"]
    table = tables.score_table(conclude(Plan(), cases))
    assert table.header == ["metric", "value", "cases", "before", "change"]
    assert table.rows == [["m", "0.7500", "2", "0.5000", "+0.2500"], ["empty outputs", "1", "2", "", ""]]


@pytest.mark.parametrize(
    ("pages", "score", "said"),
    [(4, 1, "too few cases"), (5, 1, "x leads"), (5, 0, "y leads"), (5, 0.5, "within noise")],
)
def test_when_an_extractor_leads(pages, score, said):
    scores = {"x": score, "y": 0.5}
    cases = [case_result(str(page), name, metrics={"m": scores[name]}) for page in range(pages) for name in scores]
    assert tables.duel_table(conclude(Plan(), cases)).rows[0][-1] == said


@pytest.mark.parametrize(("verdict", "advice"), [("new", "a reference"), ("same", "they have snapshots")])
def test_the_audit_says_what_to_add(verdict, advice):
    cases = [case_result("a", audit={"word lost": True}), case_result("b", verdict=verdict, audit={"word lost": False})]
    ((*cells, given),) = tables.audit_table(conclude(Plan(), cases)).rows
    assert (cells, given.startswith(advice)) == (["word lost", "1/2", "50%", "b"], True)


def test_flaky_causes_come_by_frequency():
    summary = conclude(Plan(), [case_result("a", flaky={"x": 1, "y": 2}), case_result("b", flaky={"y": 3})])
    assert tables.flaky_causes(summary) == ["y: 5 times on 2 pages", "x: 1 time on 1 page"]
