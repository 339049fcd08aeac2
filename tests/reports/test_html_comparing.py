"""The HTML report of a run with several extractors, in a real browser."""

import json
import shutil
import subprocess
import sys

import pytest

BOATS = [f"Boat number {number} leaves from pier {number + 100} on every weekday." for number in range(60)]
BOATS[1] = "Boats 🚢🚢🚢 with a formula $x^2 + y^2$ shift no position."
QUIZ = "Try the harbour quiz on Sunday evening."
SIGN_UP = "Join our newsletter for the best offers."


def text(*paragraphs):
    return "\n\n".join(paragraphs)


def without(*numbers):
    return [boat for number, boat in enumerate(BOATS) if number not in numbers]


PAGE = f"<article>{''.join(f'<p>{boat}</p>' for boat in BOATS)}</article><nav>{QUIZ}</nav><aside>{SIGN_UP}</aside>"
RULES = [
    {"type": "present", "text": BOATS[3]},
    {"type": "present", "text": BOATS[50]},
    {"type": "absent", "text": QUIZ},
]
REFERENCE = {"expected.md": text(*BOATS)}
# By page: what judges it, and the outputs of `good` and `poor`.
PAGES = {
    "shared": (REFERENCE, without(3, 4, 5), without(3, 4, 5, 50)),
    "larger": (REFERENCE, without(41), without(40, 41, 42, 43)),
    "leak": (REFERENCE, [*BOATS, SIGN_UP], [*BOATS, QUIZ, QUIZ.upper()]),
    "bare": ({"expected.yaml": "tags: [bare]"}, without(3, 4, 5), without(3, 4, 5, 50)),
    "tie": (REFERENCE, BOATS, BOATS),
    "rules": ({"expected.yaml": json.dumps({"rules": RULES})}, without(3), [*without(3, 50), QUIZ]),
}


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    """The report on three extractors. The run has a process of its own, since `pytester` cannot outlast a test."""
    files = {"ext.py": "def crash(html): raise ValueError('out of order')", "webbench.yaml": "isolate: false"}
    for name, (expectations, good, poor) in PAGES.items():
        files |= {f"cases/{name}/{file}": content for file, content in {"source.html": PAGE, **expectations}.items()}
        files |= {f"first/{name}.md": text(*good), f"second/{name}.md": text(*poor)}
    folder = tmp_path_factory.mktemp("compared")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")
    specs = ("poor=recorded:second", "good=recorded:first", "broken=ext:crash")
    flags = [
        *(f"--webbench-extractor={spec}" for spec in specs),
        "--webbench-html=r.html",
        "--webbench-gate=fidelity>=0",
    ]
    subprocess.run([sys.executable, "-m", "pytest", "-p", "no:randomly", *flags], cwd=folder, capture_output=True)
    return folder / "r.html"


@pytest.fixture
def report(report, project, compared):
    shutil.copy(compared, project.path)
    return report


def open_loss(report, name):
    report.open(f"#view=compare&case=cases/{name}/source.html")
    report.page.wait_for_selector(f"#case h2:text-is('{name}')")


@pytest.mark.parametrize("name", ["shared", "bare"], ids=["against a reference", "against the source"])
def test_a_loss_opens_on_the_fault_that_only_the_loser_has(report, name):
    open_loss(report, name)
    (fault,) = report.texts(".faults .message")
    assert "number 50" in fault
    assert "1 fault that both have" in report.page.inner_text(".faults header")
    assert report.texts(".output.right .current") == [BOATS[50]]
    (around_the_gap,) = report.texts(".output.wrong .block:has(.point.current)")
    assert around_the_gap in (BOATS[49], BOATS[51])
    assert report.is_in_sight(".output.right .current") and report.is_in_sight(".output.wrong .current")
    assert f"<p>{BOATS[50]}</p>" in report.texts(".beside .quotation")
    report.page.wait_for_selector("#list [aria-current] .lead:has-text('number 50')")


def test_a_loss_that_is_larger_than_the_winners_is_not_shared_and_not_folded(report):
    open_loss(report, "larger")
    assert report.texts(".output.right .current") == [BOATS[40], BOATS[42], BOATS[43]]
    assert text(*BOATS[39:45]).replace("\n\n", "\n") in report.texts(".beside .quotation")[0]


def test_another_leak_at_the_same_place_is_not_shared(report):
    open_loss(report, "leak")
    assert QUIZ in report.texts(".output.wrong mark")
    assert "both have" not in report.page.inner_text(".faults header")


def test_rules_that_only_the_loser_fails_are_marked(report):
    open_loss(report, "rules")
    assert report.texts(".faults .badge")[:2] == ["present rule", "absent rule"]
    assert report.texts(".output.right .current") == report.texts(".beside .focus") == [BOATS[50]]
    assert report.texts(".output.wrong .block:has(.current)")[0] in (BOATS[49], BOATS[51])
    report.press("n")
    assert report.texts(".output.wrong .current") == report.texts(".beside .focus") == [QUIZ]
    assert report.texts(".output.right .block:has(.point.current)") == [BOATS[-1]]
    assert report.is_in_sight(".output.wrong .current")


def test_a_crash_is_shown_beside_the_winners_output(report):
    report.open("#view=compare&loser=broken")
    assert "out of order" in report.page.inner_text(".faults")
    assert BOATS[0] in report.page.inner_text(".output.right")


@pytest.mark.parametrize(
    ("address", "says"),
    [
        pytest.param("loser=good&winner=good", "Choose two different extractors", id="the same extractor twice"),
        pytest.param(
            "case=cases/tie/source.html", "tie is not among the pages where poor loses to good", id="not lost"
        ),
        pytest.param("case=gone", "no page at that address", id="no such page"),
        pytest.param("loser=other", "no extractor named other", id="no such extractor"),
        pytest.param("loser=good&winner=broken", "good scores below broken on none of the 6 pages", id="no loss"),
    ],
)
def test_an_address_with_nothing_to_compare_says_why(report, address, says):
    report.open(f"#view=compare&{address}")
    report.page.wait_for_selector(f"#case .nothing:has-text('{says}')")
    assert report.texts(".output") == []


def test_choosing_the_other_extractor_swaps_the_two(report):
    report.open("#view=compare")
    report.page.select_option("#winner", "poor")
    report.settle()
    assert [report.page.input_value(choice) for choice in ("#loser", "#winner")] == ["good", "poor"]


def test_the_first_page_names_the_winner_each_tool_and_the_aspects(report):
    report.open()
    assert report.page.inner_text("#answer h2").startswith("good leads")
    assert report.texts(".headlines b") == ["good", "poor", "broken"]
    assert report.texts(".headlines .tool") == ["recorded:first", "recorded:second", "ext:crash"]
    aspects, rule_types = report.page.locator("#overview table").all()
    assert aspects.locator("thead").inner_text().split()[:2] == ["extractor", "text"]
    assert aspects.locator("tbody th").all_inner_texts() == ["good", "poor", "broken"]
    assert rule_types.locator("tr:has-text('present')").inner_text().split() == [
        "present",
        "50.0%",
        "0.0%",
        "0.0%",
        "2",
    ]
    assert report.texts("#verdicts a") == ["6 errors", "12 new"]


def test_causes_name_their_extractor_and_follow_the_filters(report):
    report.open()
    assert report.texts("#causes h3") == [f"Commonest faults of {name}" for name in ("good", "poor", "broken")]
    report.page.select_option("#only", "poor")
    report.settle()
    assert report.texts("#causes h3") == ["Commonest faults of poor"]
    report.page.select_option("#tag", "bare")
    report.settle()
    assert set(report.texts("#causes .figure:has-text('page')")) == {"1 page"}
    report.page.locator("#causes .topic a").first.click()
    report.page.wait_for_selector(".banner:has-text('of poor')")
    assert (report.listed, report.texts("#list .lead b")) == (["bare"], ["poor "])
