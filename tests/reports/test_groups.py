"""The figures of a group of cases."""

from helpers import case_result

from pytest_webbench.reports.groups import extractor_summaries, progress_of


def test_progress_is_over_the_cases_with_scores_from_before():
    kept = case_result("a", before={"m": 1}, metrics={"m": 0.5, "cost": 3})
    progress = progress_of([kept, case_result("b", before={"m": 0.5}), case_result("c", metrics={"m": 1})])
    assert progress == ({"m": 0.75}, {"m": 0.25}, 2, {"m": 2})


def test_figures_by_extractor_and_tag():
    cases = [case_result("a", tags="zy", empty=True), case_result("b", verdict="worse", tags="y", error="crash")]
    (figures,) = extractor_summaries([*cases, case_result("c", "other")], ["default", "idle"]).values()
    assert (figures.cases, figures.errors, figures.empty, list(figures.verdicts)) == (2, 1, 1, ["worse", "same"])
    assert [(tag, group.cases, group.errors) for tag, group in figures.by_tag.items()] == [("y", 2, 1), ("z", 1, 0)]
