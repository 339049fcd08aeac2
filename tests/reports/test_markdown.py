"""The Markdown report."""

import pytest
from helpers import case_result

from pytest_webbench.reports import markdown
from pytest_webbench.reports.conclusion import conclude
from pytest_webbench.reports.summary import Plan, Summary


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("a|b <i> &lt;", r"a\|b &lt;i> &amp;lt;"),
        ("_a_ snake_case $x$", r"\_a\_ snake_case \$x\$"),
        ("@team http://www.a", "@&#8203;team http:&#8203;//www.&#8203;a"),
    ],
    ids=["HTML", "Markdown", "links"],
)
def test_text_stays_text(text, cell):
    report = markdown.render(Summary(ok=False, problems=[text]))
    assert report.startswith("## webbench failed\n")
    assert report.endswith(f"\n| {cell} |\n")


@pytest.mark.parametrize("number", [8, 9])
def test_only_the_worst_cases_are_listed(number):
    cases = [case_result(str(page), verdict="changed" if page else "worse") for page in range(number)]
    report = markdown.render(conclude(Plan(), [*cases, case_result("fine")]))
    assert (report.count("| worse |"), report.count("| changed |"), "fine" in report) == (1, 7, False)
    assert ("… and" in report) is (number == 9)
