"""What an output may write otherwise than its reference: a word broken at a line's end, and a raised mark."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pytest_webbench as wb

SENTENCE = "The winter {} of the ferry hangs at the pier."
BREAKS = {
    "line end": "time-\ntable",
    "space": "time- \ntable",
    "hard break": "time-  \ntable",
    "crlf": "time-\r\ntable",
    "indented": "time-\n  table",
    "unicode hyphen": "time\u2010\ntable",
    "soft hyphen": "time\u00ad\ntable",
    "next column": "time-\n\ntable",
}
TABLE = "<table><tr><th>Pier</th><th>{}</th></tr><tr><td>North</td><td>{}</td></tr></table>"


def verified(reference, output, format="markdown"):
    return wb.verify(None, output, reference=wb.Extraction(reference, format))


def assert_faultless(result):
    assert [fault.message for fault in result.faults] == []
    assert result.scores["fidelity"] == 1


@pytest.mark.parametrize("format", ["markdown", "text"])
@pytest.mark.parametrize("written", ["timetable", "time-table", "time-\ntable", "time- table", "time-  \ntable"])
@pytest.mark.parametrize("broken", BREAKS.values(), ids=BREAKS)
def test_a_broken_word_may_be_joined_or_kept(broken, written, format):
    assert_faultless(verified(SENTENCE.format(broken), SENTENCE.format(written), format))


RIGHT = {
    "alone": ("Time-\ntable", "Timetable"),
    "twice in a word": ("An in-\nterna-\ntional line", "An international line"),
    "both ways": ("A time-\ntable and a time-\ntable", "A time-table and a timetable"),
    "in a compound": ("A well-estab-\nlished line", "A well-established line"),
    "a range": ("From 1990-\n1995 on", "From 1990-1995 on"),
    "bold": ("The **time-\ntable** hangs here", "The **timetable** hangs here"),
    "a heading": ("Time-\ntable\n=====\n\nIt hangs here.", "# Timetable\n\nIt hangs here."),
    "cells": (TABLE.format("Depar-\nture", "Mid-<br>night"), TABLE.format("Departure", "Midnight")),
    "all cells": ("| Depar-<br>ture | Arri-<br>val |\n|-|-|\n| Mid-<br>night | Morn-<br>ing |",
                  "| Departure | Arrival |\n|-|-|\n| Midnight | Morning |"),
    "cyrillic": ("Зимнее распи-\nсание парома", "Зимнее расписание парома"),
}  # fmt: skip
WRONG = {
    "mid-line hyphen": ("A well-known line", "A wellknown line"),
    "mid-line twin": ("A well-\nknown and well-known line", "A wellknown and wellknown line"),
    "hyphen and space": ("The pre- and postwar line", "The preand postwar line"),
    "two words": ("The time-\ntable hangs", "The time table hangs"),
    "other letters": ("The time-\ntable hangs", "The timetible hangs"),
    "half lost": ("The time-\ntable hangs", "The time hangs"),
    "numbers fused": ("Piers 10-\n12 are shut", "Piers 1012 are shut"),
    "a dash": ("The time -\ntable hangs", "The timetable hangs"),
    "new paragraph": ("Hi.\n\nThe time-\ntable hangs", "Hi.\n\nThe time-\n\ntable hangs"),
    "broken by the output": ("The timetable hangs", "The time-\ntable hangs"),
    "code": ("```\nleft = time-\ntable\n```", "```\nleft = timetable\n```"),
    "items": ("- full time-\n- table seats", "- full timetable seats"),
}


@pytest.mark.parametrize(("reference", "output"), RIGHT.values(), ids=RIGHT)
def test_joining_is_no_fault(reference, output):
    assert_faultless(verified(reference, output))


@pytest.mark.parametrize(("reference", "output"), WRONG.values(), ids=WRONG)
def test_any_other_change_at_a_hyphen_is_a_fault(reference, output):
    result = verified(reference, output)
    assert result.faults
    assert result.scores["fidelity"] < 1


def test_a_loss_beside_a_joined_word_is_only_that_loss():
    (fault,) = verified(SENTENCE.format("time-\ntable"), "The timetable of the ferry hangs at the pier.").faults
    assert fault.message.startswith("'winter' is missing")


def test_a_joined_word_that_is_glued_to_the_next_is_only_glued():
    (fault,) = verified(SENTENCE.format("time-\ntable"), "The winter timetableof the ferry hangs at the pier.").faults
    assert fault.cause == "words glued together"


@pytest.mark.parametrize("new", ["timetable", "time-table", "time-\ntable"])
@pytest.mark.parametrize("old", ["timetable", "time-table", "time-\ntable"])
def test_no_way_of_writing_a_broken_word_is_worse(old, new):
    result = wb.judge(SENTENCE.format(old), SENTENCE.format(new), reference=SENTENCE.format("time-\ntable"))
    assert result.verdict != "worse"


WORD = st.sampled_from(["in", "to", "into", "time", "table", "timetable", "in-to", "pier.", "ferry,"])


@given(st.lists(st.tuples(WORD, st.integers(0, 8), st.sampled_from(["", "-", "-\n"])), min_size=1, max_size=12))
def test_any_words_may_be_broken_and_joined(words):
    reference, output = [], []
    for word, cut, joint in words:
        can_break = re.fullmatch(r"\w\w", word[max(cut - 1, 0) : cut + 1])
        reference.append(f"{word[:cut]}-\n{word[cut:]}" if can_break else word)
        output.append(f"{word[:cut]}{joint}{word[cut:]}" if can_break else word)
    assert_faultless(verified(" ".join(reference), " ".join(output)))


@pytest.mark.parametrize("formula", ["$^{1}$", "$^1$", "${ }^{1}$", r"\(^{1}\)", r"$^{\text{1}}$"])
@pytest.mark.parametrize("raised", ["<sup>1</sup>", "¹"])
def test_a_formula_of_only_a_raised_mark_is_that_mark(formula, raised):
    as_formula, as_mark = (SENTENCE.format(f"timetable{mark}") for mark in (formula, raised))
    assert_faultless(verified(as_mark, as_formula))
    assert_faultless(verified(as_formula, as_mark))
    assert wb.judge(as_mark, as_formula).verdict == "equivalent"


@pytest.mark.parametrize("formula", ["$^{2}$", "$_{1}$", "$x^{1}$"])
def test_another_formula_is_not_that_mark(formula):
    assert verified(SENTENCE.format("timetable<sup>1</sup>"), SENTENCE.format(f"timetable{formula}")).faults


def outline(*levels):
    titles = ("Ferries", "Winter sailings", "Summer sailings", "Fares")
    return "".join(
        f"{'#' * level} {title}\n\nAll about {title} is here.\n\n" for level, title in zip(levels, titles, strict=True)
    )


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        ((1, 2, 2, 2), 1),
        ((2, 3, 3, 3), 0.95),
        ((1, 2, 2, 3), 0.875),
        ((1, 1, 1, 1), 0.83125),
        ((1, 2, 2, 0), 0.75),
        ((0, 0, 0, 0), 0),
    ],
    ids=["right", "shifted", "one level wrong", "flat", "one lost", "all lost"],
)
def test_a_heading_at_another_level_is_worth_more_than_none(levels, expected):
    assert verified(outline(1, 2, 2, 2), outline(*levels)).scores["heading_fidelity"] == pytest.approx(expected)
