"""Weights, notes, their order, and the verdict that they add up to."""

import msgspec
from faults.judges import cases, html
from samples import ALL, PAGE

import pytest_webbench as wb
from pytest_webbench.verdict.notes import EMPTIED, Note, Weight, Words, by_harm, for_reports, verdict_of

DAMAGE, UNJUDGED, REPAIR, KNOWN = Weight.DAMAGE, Weight.UNJUDGED, Weight.REPAIR, Weight.KNOWN


def note(status, cause="text lost", words=1, label="", message="a word is missing"):
    return Note(status, "omission", cause, message, label, words)


@cases(
    ("weights", "verdict"),
    {
        "damage among all others": (set(Weight), "worse"),
        "unjudged beside a repair": ({UNJUDGED, REPAIR}, "changed"),
        "a repair beside a known fault": ({REPAIR, KNOWN}, "better"),
        "only a known fault": ({KNOWN}, "equivalent"),
        "nothing": (set(), "equivalent"),
    },
)
def test_the_gravest_weight_gives_the_verdict(weights, verdict):
    assert verdict_of(weights) == verdict


@cases(
    ("worse", "milder"),
    {
        "an empty output before any loss": (note(DAMAGE, EMPTIED, 0), note(DAMAGE, words=900)),
        "the larger loss": (note(DAMAGE, words=3), note(DAMAGE, words=2)),
        "text before markup": (note(DAMAGE), note(DAMAGE, "bold lost", 900)),
        "a loss before a somewhat larger leak": (note(DAMAGE, words=5), note(DAMAGE, "text leaked", 10)),
        "damage before somewhat more unjudged text": (note(DAMAGE), note(UNJUDGED, words=5)),
        "a large unjudged loss before slight damage": (note(UNJUDGED, words=200), note(DAMAGE)),
        "damaged markup before an unjudged move": (note(DAMAGE, "bold lost"), note(UNJUDGED, "text out of order", 900)),
        "an unjudged move before unjudged markup": (
            note(UNJUDGED, "text out of order"),
            note(UNJUDGED, "bold lost", 900),
        ),
        "anything unjudged before a repair": (note(UNJUDGED, "bold lost"), note(REPAIR, words=900)),
        "a repair before a known fault": (note(REPAIR, "bold lost"), note(KNOWN, words=900)),
    },
)
def test_the_worse_note_comes_first(worse, milder):
    assert by_harm(worse) < by_harm(milder)


def test_only_damage_and_unjudged_changes_fail_and_every_change_has_a_group():
    assert [weight for weight in Weight if note(weight).fails] == [DAMAGE, UNJUDGED]
    assert [weight for weight in Weight if note(weight).group] == [DAMAGE, UNJUDGED, Weight.REPAIR]


def test_notes_of_one_weight_and_label_are_one_group():
    group = note(DAMAGE).group
    assert note(DAMAGE, words=9, message="a paragraph is missing").group == group
    assert note(UNJUDGED).group != group
    assert note(DAMAGE, label="comments lost").group != group


def test_a_line_says_that_a_change_is_unjudged():
    assert [note(weight).line for weight in (DAMAGE, UNJUDGED)] == ["a word is missing", "unjudged: a word is missing"]


def test_a_note_for_reports_has_no_documents():
    (traced,) = wb.verify(html(PAGE), ALL.replace("25", "52")).faults
    stored = msgspec.json.decode(msgspec.json.encode(for_reports(traced)))
    assert stored.keys() == {"status", "kind", "cause", "message", "label", "words", "source", "group"}
    assert (stored["status"], stored["message"], stored["source"]["line"]) == ("new", traced.message, 4)


def test_words_are_summed_by_weight():
    words = Words.of([note(DAMAGE, words=1000), note(DAMAGE, words=200), note(REPAIR, words=3), note(KNOWN, words=50)])
    assert str(words) == "1,200 damaged, 3 repaired"
    assert msgspec.to_builtins(words) == {"new": 1200, "changed": 0, "repair": 3}
