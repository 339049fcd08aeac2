"""The leaderboard as CSV."""

import csv

from helpers import case_result

from pytest_webbench.reports import leaderboard
from pytest_webbench.reports.conclusion import conclude
from pytest_webbench.reports.summary import Plan


def test_a_row_for_each_extractor_best_first():
    cases = [case_result("a", "x", metrics={"m": 0}), case_result("a", "-y", metrics={"m": 1})]
    for case in cases:
        case.nodeid = "fixtures/a/source.html"
    plan = Plan(extractors={"x": "jina", "-y": "docling"}, environment={"python": "3", "docling": "2.1"})
    rows = csv.DictReader(leaderboard.render(conclude(plan, cases)).splitlines())
    columns = ("extractor", "extractor_version", "dataset", "overall", "mean_m")
    assert [[row[column] for column in columns] for row in rows] == [
        ["'-y", "2.1", "fixtures", "", "1.0000"],
        ["x", "", "fixtures", "", "0.0000"],
    ]
