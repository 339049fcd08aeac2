"""What is wrong with one output, in words."""

from faults.judges import cases, html
from samples import ALL, PAGE, A, B, C, D, E, article, text

import pytest_webbench as wb
from pytest_webbench.diff import budgets
from pytest_webbench.verdict.notes import CUT_SHORT, EMPTIED, Weight

THREE_BOLD = PAGE.replace("wheel", "<b>wheel</b>").replace("sold", "<b>sold</b>").replace("guide", "<b>guide</b>")


def causes(result):
    return [fault.cause for fault in result.faults]


def test_a_right_output_passes():
    result = wb.verify(html(PAGE), ALL)
    assert (result.passed, result.faults, result.no_witness) == (True, [], None)


def test_faults_come_worst_first_each_with_its_place():
    result = wb.verify(html(PAGE), text(A.replace("wheel", "**wheel**"), B.replace("25", "52"), C))
    assert not result.passed
    assert [(fault.status, fault.cause, fault.words, fault.source.line) for fault in result.faults] == [
        (Weight.DAMAGE, "text lost", 9, 6),
        (Weight.DAMAGE, "text changed", 1, 4),
        (Weight.DAMAGE, "bold added", 1, 3),
    ]
    assert result.faults[0].message.startswith(f"{D!r} is missing")


def test_a_weak_sign_is_no_fault():
    assert wb.verify(html(article(A, B, C, D, after=f"<div class=comments><p>{E}</div>")), text(ALL, E)).passed


def test_the_reference_judges_where_there_is_one():
    assert wb.verify(html(PAGE), text(A, B), reference=text(A, B)).passed
    assert causes(wb.verify(html(PAGE), ALL, reference=text(A, B, C))) == ["text leaked"]


def test_an_empty_output_is_the_first_fault():
    assert causes(wb.verify(html(PAGE), "")) == [EMPTIED, "text lost"]


def test_an_empty_output_is_right_if_the_reference_is_empty():
    assert wb.verify(None, "", reference="").passed


@cases(
    ("source", "reason"),
    {
        "no source": (None, "there is neither a source nor a reference"),
        "a picture": (wb.Source(".png", "picture".encode), "it is a .png file"),
        "a page without content": (
            html("<nav>Home</nav>"),
            "it has no text that is surely content, so a loss cannot be seen",
        ),
    },
)
def test_what_cannot_be_checked_does_not_pass(source, reason):
    result = wb.verify(source, "Welcome")
    assert (result.passed, result.no_witness) == (False, reason)
    assert "fidelity" not in result.scores


def test_a_comparison_that_is_cut_short_does_not_pass(monkeypatch):
    monkeypatch.setattr(budgets, "EXACT_PAIRS", 1)
    monkeypatch.setattr(budgets, "EDIT_WORK", 1)
    assert CUT_SHORT in causes(wb.verify(None, ALL.replace("e", "ë"), reference=ALL))


def test_markup_that_the_output_never_has_is_one_fault():
    (fault,) = wb.verify(html(THREE_BOLD), ALL).faults
    assert (fault.cause, fault.words) == ("bold lost", 3)
    assert fault.message.endswith(", and 2 more; the output has none at all")


def test_markup_that_the_output_has_elsewhere_is_a_fault_each_time():
    assert causes(wb.verify(html(THREE_BOLD), ALL.replace("sold", "**sold**"))) == ["bold lost"] * 2


def test_each_lost_heading_is_a_fault():
    source = html(article(A, "<h2>Our flour</h2>", B, "<h2>Your visit</h2>", C))
    assert causes(wb.verify(source, text(A, "Our flour", B, "Your visit", C))) == ["heading lost"] * 2
