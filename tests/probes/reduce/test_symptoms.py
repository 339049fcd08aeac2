"""The rules that state a finding, and what must stay true while its page shrinks."""

import pytest
from samples import A, B, C, D, article, text

from pytest_webbench import Case, Document, Extraction
from pytest_webbench.diff import Comparison
from pytest_webbench.extractors.calling import Attempt
from pytest_webbench.probes.reduce.claims import PageFinding, as_output, rule_passes
from pytest_webbench.probes.reduce.pages import SearchablePage
from pytest_webbench.probes.reduce.passes import KeepAllMarkup
from pytest_webbench.probes.reduce.symptoms import CrashSymptom, FindingSymptom
from pytest_webbench.probes.reduce.text_claims import rule_on

CASE = Case(name="a")
BOLD = B.replace("never", "**never**")
BOLD_HTML = B.replace("never", "<b>never</b>")


def page_of(*blocks):
    return SearchablePage(article(*blocks))


def symptom_of(expected, output, page=(A, B, C, D)):
    output = Document(text(*output))
    comparison = Comparison(Document(text(*expected)), output)
    finding = PageFinding(CASE, page_of(*page), as_output(output, CASE), comparison, comparison.differences[0])
    return FindingSymptom(finding)


def shows(symptom, output, page=(A, B, C, D)):
    return symptom.shows_in(Attempt(Extraction(text(*output))), page_of(*page))


@pytest.mark.parametrize(
    ("expected", "output", "rule"),
    [
        pytest.param([A, B, C], [A, C], {"type": "present", "text": B}, id="lost"),
        pytest.param([A, C], [A, B, C], {"type": "absent", "text": B}, id="added"),
        pytest.param([A, B], [A, B, A], {"type": "present", "text": A, "count": 1}, id="repeated"),
        pytest.param([A, B, C, D], [D, A, B, C], {"type": "order", "before": C, "after": D}, id="moved"),
        pytest.param([C], [C.replace("not", "now")], {"type": "present", "text": C}, id="changed"),
        pytest.param([A, BOLD, C], [A, B, C], {"type": "passage", "text": BOLD}, id="markup"),
    ],
)
def test_the_rule_that_states_a_finding(expected, output, rule):
    symptom = symptom_of(expected, output)
    assert symptom.rules[0] == rule
    assert (shows(symptom, output), shows(symptom, expected)) == (True, False)


def test_the_text_and_its_neighbours_must_stay():
    symptom = symptom_of([A, B, C, D], [A, C, D])
    assert symptom.rules[1:] == [rule_on("present", A), rule_on("present", C)]
    pages = [[A, B, C], [A, C], [B, C]]
    assert [symptom.is_possible_on(page_of(*page)) for page in pages] == [True, False, False]


@pytest.mark.parametrize(
    ("output", "page", "is_shown"),
    [
        pytest.param([A, C], [A, B, C], True, id="as before"),
        pytest.param([A, C], [A, B, C, D], False, id="another sentence is lost"),
        pytest.param([A], [A, B], False, id="a neighbour is lost"),
        pytest.param([], [A, B, C], False, id="emptied"),
    ],
)
def test_a_smaller_page_may_have_no_other_fault(output, page, is_shown):
    assert shows(symptom_of([A, B, C, D], [A, C, D]), output, page) is is_shown


@pytest.mark.parametrize(
    ("expected", "output", "other"),
    [
        pytest.param([A, B], [A, B, A], [A, B, A, A], id="more copies"),
        pytest.param([C], [C.replace("not", "now")], [C.replace("not", "all")], id="another word"),
        pytest.param([BOLD], [B], [B.replace("25", "52")], id="another difference in the passage"),
    ],
)
def test_the_rule_must_fail_in_the_same_way(expected, output, other):
    assert not shows(symptom_of(expected, output), other, page=[])


def test_a_passages_markup_must_stay_on_the_page():
    symptom = symptom_of([BOLD], [B], page=[A, BOLD_HTML])
    assert (symptom.is_possible_on(page_of(BOLD_HTML)), symptom.is_possible_on(page_of(B))) == (True, False)


def test_a_pages_text_stays_text_in_a_rule():
    assert rule_on("present", "1. a *b* <c>")["text"] == r"1\. a \*b\* \<c>"
    assert rule_passes({"type": "no such rule"}, as_output(Document(A), CASE)) is None


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        pytest.param(
            ("the extractor raised KeyError 12", "a"), ("the extractor raised KeyError 7", "b"), True, id="position"
        ),
        pytest.param(("the extractor raised at a.py:3", ""), ("the extractor raised at a.py:4", ""), False, id="line"),
        pytest.param(("exit code 1", "no table"), ("exit code 1", "no body"), False, id="a program's last words"),
    ],
)
def test_which_crashes_are_the_same(first, second, is_same):
    crash = CrashSymptom(Attempt(error=first[0], printed=first[1]), page_of(A), None)
    assert crash.shows_in(Attempt(error=second[0], printed=second[1]), page_of(A)) is is_same


def test_a_page_does_not_shrink_across_a_length_threshold():
    sentences = [f"Boat {number} {'x' * 45}." for number in range(7)]  # 50 letters each
    crash = CrashSymptom(Attempt(error="crash"), page_of(*sentences), None)
    assert [crash.is_possible_on(page_of(*sentences[:number])) for number in (4, 5)] == [False, True]


@pytest.mark.parametrize(("page", "keeps_all"), [([A, B, C], False), ([A, C], True)], ids=["shown", "not on the page"])
def test_all_markup_stays_if_the_lost_text_cannot_be_traced_to_the_page(page, keeps_all):
    assert isinstance(symptom_of([A, B, C], [A, C], page).markup_policy, KeepAllMarkup) is keeps_all


@pytest.mark.parametrize(("expected", "output"), [([A, B, C], [A, C]), ([A, C], [A, B, C])], ids=["lost", "added"])
def test_an_extractor_that_crashes_does_not_show_a_finding(expected, output):
    assert not symptom_of(expected, output).shows_in(Attempt(error="crash"), page_of(A, B, C))
