"""The HTML report's first page and its plots, in a real browser."""

from itertools import combinations

import pytest
from helpers import case_result

from pytest_webbench.reports import html
from pytest_webbench.reports.conclusion import conclude
from pytest_webbench.reports.summary import Plan
from pytest_webbench.run.results import Check
from pytest_webbench.verdict.notes import Note


@pytest.fixture
def show(project, report):
    """Opens the report of these results."""

    def open_report(cases, address=""):
        (project.path / "r.html").write_text(html.render(conclude(Plan(), cases)), encoding="utf-8")
        report.open(address)

    return open_report


def fidelity(score):
    return {"fidelity": score, "text_fidelity": score, "checked_share": 1}


def test_a_change_opens_with_its_answer_and_every_cause_can_be_ticked(show, report):
    causes = (
        "text lost",
        "text changed",
        "bold lost",
        "link lost",
        "words split",
        "heading lost",
        "image lost",
        "italic lost",
    )
    case = case_result(verdict="worse", metrics=fidelity(0.9), before=fidelity(0.7))
    case.findings = [Note("new", "omission", cause, cause, words=9) for cause in causes]
    case.findings += [Note("repair", "tables", "table lost", "table restored", "table restored", words=90)]
    case.checks = [Check("snapshot", "snapshot", "failed")]
    show([case])
    page = report.page
    assert page.inner_text("#overview > :first-child h2").startswith("Overall better: fidelity 0.70 to 0.90")
    assert report.texts("#causes h3") == ["What broke", "What was mended"]
    assert page.locator(".topic:has-text('table restored') .tick").count() == 0
    page.get_by_role("button", name="2 more causes").click()
    for box in page.locator("#causes .tick").all():
        box.check()
    assert page.inner_text("#command").count("--cause") == len(causes)
    page.get_by_role("link", name="table restored").first.click()
    page.wait_for_selector(".finding[aria-current]:has-text('table restored')")


def test_a_first_run_opens_with_its_faults_which_lead_to_their_findings(show, report):
    faulty = case_result("a", verdict="new", metrics=fidelity(0.5))
    faulty.findings = [
        Note("known", "omission", cause, f"{cause}: here", words=5) for cause in ("text lost", "bold lost")
    ]
    show([faulty, case_result("b", verdict="new", metrics=fidelity(1))])
    assert report.page.inner_text("#answer h2").startswith("Faults in 1 of 2 outputs")
    report.page.locator("#causes").get_by_role("link", name="bold lost").click()
    report.page.wait_for_selector(".finding[aria-current]:has-text('bold lost')")
    assert report.listed == ["a"]


def test_an_extractor_has_one_figure_where_its_pooled_score_ranks_otherwise(show, report):
    def result(name, extractor, **metrics):
        return case_result(name, extractor, "new", metrics=metrics | {"overall": sum(metrics.values()) / len(metrics)})

    cases = [result(name, "prose", text_edit=1) for name in "ab"] + [
        result(name, "code", text_edit=0.6) for name in "ab"
    ]
    show([*cases, result("c", "prose", text_edit=1, code_edit=0), result("c", "code", text_edit=0.6, code_edit=1)])
    assert (report.texts(".headlines b"), report.texts(".headlines dd")) == (["prose", "code"], ["0.8333", "0.6667"])
    report.open("#view=scores")
    report.page.wait_for_selector(".intervals")
    assert (
        report.texts(".intervals .figure")
        == report.texts("#scores tbody tr:first-child td")[:2]
        == ["0.8333", "0.6667"]
    )


@pytest.mark.parametrize("width", [1280, 360], ids=["wide", "narrow"])
def test_plots_have_intervals_and_labels_that_do_not_overlap(show, report, width):
    cases = []
    for page, score in enumerate([0.2, 0.5, 0.9]):
        for number in range(12):
            metrics = {"m": score + number / 10_000, "latency_ms": 100 + number}
            cases.append(case_result(str(page), f"an-extractor-with-a-long-name-{number}", "new", metrics=metrics))
        cases.append(case_result(str(page), "crashes", "new", metrics={"m": 0, "latency_ms": 1}, error="it raised"))
    report.page.set_viewport_size({"width": width, "height": 720})
    show(cases, "#view=scores")
    plot = report.page.locator(".scatter")
    edges = "all => all.map(node => node.getBoundingClientRect().toJSON())"
    labels = plot.locator("text").evaluate_all(edges)
    for first, second in combinations(labels, 2):
        is_beside = first["right"] <= second["left"] or second["right"] <= first["left"]
        assert is_beside or first["bottom"] <= second["top"] or second["bottom"] <= first["top"]
    frame = plot.bounding_box()
    assert all(frame["x"] <= label["left"] and label["right"] <= frame["x"] + frame["width"] for label in labels)
    assert min(label["height"] for label in labels) >= 10
    assert [bar["height"] > frame["height"] / 2 for bar in plot.locator(".interval").evaluate_all(edges)] == [True] * 12
    assert "crashes" not in plot.text_content()
    assert "crashes" in report.page.inner_text(".scatter + .footnote")
