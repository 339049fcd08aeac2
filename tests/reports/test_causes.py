"""Grouping findings by cause, and ordering by harm."""

import pytest
from helpers import case_result

from pytest_webbench.reports.causes import causes_of, families, families_to_review, first_line, worst_first
from pytest_webbench.run.results import Check, Note


def losing(name, words, label="", status="new", cause="text lost"):
    note = Note(status, "omission", cause, f"{words} words are lost\nhere", label, words)
    return case_result(name, verdict="worse", findings=[note])


def test_a_cause_adds_up_its_findings():
    (cause,) = causes_of([losing("a", 2), losing("b", 5), losing("c", 3), losing("d", 9, status="known")])
    assert (cause.words, cause.example) == (10, "5 words are lost")
    assert [nodeid[-1] for nodeid in cause.cases] == ["b", "c", "a"]


def test_causes_come_worst_first():
    missed = case_result("t", checks=[Check("m>=1", "threshold", "failed"), Check("n>=1", "threshold", "passed")])
    cases = [losing("a", 2, "unsure", "changed"), missed, losing("b", 5), case_result("c", error="crash\nat line 1")]
    assert [(str(family), family.weight) for family in families(causes_of(cases))] == [
        ("crash on 1 page", "error"),
        ("text lost on 1 page", "5 words damaged"),
        ("m>=1 missed on 1 page", "damage"),
        ("unsure on 1 page", "2 words unjudged"),
    ]


def test_cases_come_worst_first():
    cases = [
        case_result("crash", error="crash"),
        case_result("failing", checks=[Check("rule", "present", "failed")]),
        losing("much", 9),
        losing("little", 1),
        case_result("low", metrics={"m": 0.1}),
        case_result("high", metrics={"m": 0.9}),
    ]
    assert worst_first(cases[::-1], "m") == cases


@pytest.mark.parametrize(("width", "line"), [(16, "2 words are lost"), (9, "2 words…")])
def test_a_cases_first_line(width, line):
    assert first_line(losing("a", 2), width) == line


@pytest.mark.parametrize(("number", "labels"), [(3, ["0", "1", "2"]), (4, ["text lost"])])
def test_many_forms_on_single_pages_are_one_family(number, labels):
    causes = causes_of([losing(str(page), 1, str(page)) for page in range(number)])
    assert [family.label for family in families(causes)] == labels


@pytest.mark.parametrize(("most", "sizes"), [(3, [1, 1, 1]), (2, [2, 1]), (1, [3])])
def test_a_review_groups_causes_until_they_are_few_enough(most, sizes):
    causes = causes_of([losing("a", 3, "x"), losing("b", 2, "y"), losing("c", 1, cause="table lost")])
    assert [len(family.causes) for family in families_to_review(causes, most)] == sizes


def test_a_review_puts_the_least_harmful_kinds_together():
    causes = causes_of([losing(str(size), size, cause=f"cause {size}") for size in range(1, 7)])
    for cause in causes:
        cause.kind = cause.cause
    assert [family.words for family in families_to_review(causes, 3)] == [6, 5, 4 + 3 + 2 + 1]


def test_an_unjudged_change_without_words_comes_after_damaged_markup():
    cases = [
        losing("a", 0, "no words", "changed"),
        losing("b", 1, "words", "changed"),
        losing("c", 1, cause="bold lost"),
    ]
    assert [cause.label for cause in causes_of(cases)] == ["words", "bold lost", "no words"]
