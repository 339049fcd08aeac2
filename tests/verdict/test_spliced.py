"""New faults that lie in no change, because the output is aligned with parts of two copies in the snapshot."""

from faults.judges import cases, html, weighed
from samples import A, C, D, article, text

import pytest_webbench as wb
from pytest_webbench.verdict.notes import Weight

LONG = "Barges came up the river every autumn to carry the flour to the bakers of the town, and went back with coal."
RIGHT, DOUBLED = text(A, LONG, C, D), text(A, LONG, LONG, C, D)
JUDGES = {"source": {"source": html(article(A, LONG, C, D))}, "reference": {"reference": RIGHT}}


@cases("judge", JUDGES)
@cases(
    ("right", "flawed", "cause"),
    {
        "a lost word": ("every autumn", "autumn", "text lost"),
        "a lost phrase": (" to the bakers", "", "text lost"),
        "a doubled word": ("autumn", "autumn autumn", "text repeated"),
        "a doubled phrase": ("the flour", "the flour the flour", "text repeated"),
    },
)
def test_a_doubled_paragraph_that_is_mended_with_a_flaw_is_damage(judge, right, flawed, cause):
    assert weighed(DOUBLED, RIGHT.replace(right, flawed), **judge)[0] == (Weight.DAMAGE, cause)


def test_the_damage_quotes_the_lost_word():
    damage = wb.judge(DOUBLED, RIGHT.replace("every ", ""), **JUDGES["source"]).findings[0]
    assert damage.message.startswith("'every' is missing from")
    assert damage.words == 1


@cases("judge", JUDGES)
@cases(
    ("right", "flawed"),
    {
        "no flaw": ("", ""),
        "a lost word": ("every ", ""),
        "a doubled word": ("autumn", "autumn autumn"),
        "a wrong word": ("coal", "salt"),
    },
)
def test_a_flaw_that_both_copies_had_is_not_new(judge, right, flawed):
    assert wb.judge(DOUBLED.replace(right, flawed), RIGHT.replace(right, flawed), **judge).verdict == "better"
