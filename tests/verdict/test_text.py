"""Weighing text that is lost, gained or replaced."""

from faults.judges import cases, html, weighed
from samples import ALL, PAGE, A, B, C, D, E, article, text

import pytest_webbench as wb
from pytest_webbench.verdict.notes import Weight

DAMAGE, UNJUDGED, REPAIR = Weight.DAMAGE, Weight.UNJUDGED, Weight.REPAIR
OTTERS = "Otters were seen to file their taxes here."
FOOTED = article(A, B, C, D, after=f"<footer>{E}</footer>")
BOLD = html(article(A.replace("wheel", "<b>wheel</b>"), B.replace("sold", "<b>sold</b>"), C, D))
BOLD_A = A.replace("wheel", "**wheel**")


@cases(
    ("snapshot", "output"),
    {
        "in the same sentence": (ALL.replace("25", "52"), ALL.replace(" never", "")),
        "in the next word": (ALL.replace("25", "52"), ALL.replace("pounds", "ounces")),
        "in the next paragraph": (text(A, C, D), text(A, B, C.replace("not ", ""), D)),
        "the next paragraph is lost": (text(A, C, D), text(A, B, D)),
        "gone with an invented paragraph": (text(A, B, OTTERS, C, D), text(A, B, D)),
    },
)
@cases("judge", {"source": {"source": html(PAGE)}, "reference": {"reference": ALL}})
def test_a_repair_never_excuses_damage(snapshot, output, judge):
    assert wb.judge(snapshot, output, **judge).verdict == "worse"


def test_a_lost_passage_is_cut_into_its_damage_and_its_repair():
    damage, repair = wb.judge(text(ALL, E), text(A, B, C), html(FOOTED)).findings
    assert (damage.status, damage.words, repair.status, repair.words) == (DAMAGE, 9, REPAIR, 7)
    assert repr(D) in damage.message
    assert repr(E) in repair.message


@cases(
    ("source", "snapshot", "output", "verdict"),
    {
        "all of it": (BOLD, text(BOLD_A, C, D), text(BOLD_A, B.replace("sold", "**sold**"), C, D), "better"),
        "without the bold that it writes elsewhere": (BOLD, text(BOLD_A, C, D), text(BOLD_A, B, C, D), "changed"),
        "by an extractor that writes no bold": (BOLD, text(A, C, D), ALL, "better"),
        "without a word": (html(PAGE), text(A, C, D), ALL.replace(" never", ""), "changed"),
        "in the wrong place": (html(PAGE), text(A, B, D), text(C, A, B, D), "changed"),
    },
)
def test_a_restored_passage_passes_only_if_all_of_it_is_right(source, snapshot, output, verdict):
    assert wb.judge(snapshot, output, source).verdict == verdict


@cases(
    ("gained", "verdict"),
    {
        "reworded": (OTTERS.replace("seen", "heard"), "changed"),
        "unrelated": ("Badgers hold a raffle every other week.", "worse"),
        "over twice as long": (
            "Badgers hold a raffle every other week, with prizes from local weasels, stoats or polecats.",
            "worse",
        ),
    },
)
def test_one_invented_text_in_place_of_another(gained, verdict):
    assert wb.judge(text(ALL, OTTERS), text(ALL, gained), html(PAGE)).verdict == verdict


@cases(
    ("navigation", "weight"), {"content extractor": ("", REPAIR), "converter of whole pages": ("[Home](/)", UNJUDGED)}
)
def test_the_loss_of_furniture_is_no_repair_for_a_converter(navigation, weight):
    assert weighed(text(navigation, ALL, E), text(navigation, ALL), html(FOOTED)) == [(weight, "text lost")]


def test_content_that_is_back_has_not_leaked():
    (finding,) = wb.judge(text(A, C, D), ALL.replace(" never", ""), html(PAGE)).findings
    assert "leaked" not in finding.cause + finding.message


@cases(
    ("snapshot", "source"),
    {
        "a paragraph": (text(A, B, C, D, B), html(PAGE)),
        "the first of two copies": (text(C, A, B, C, D), html(PAGE)),
        "a word": (ALL.replace("full", "full full"), html(PAGE)),
        "without a source": (text(A, B, B, C, D), None),
    },
)
def test_a_removed_repeat_is_never_missing(snapshot, source):
    (finding,) = wb.judge(snapshot, ALL, source).findings
    assert (finding.cause, finding.status) == ("repeat removed", REPAIR if source else UNJUDGED)
    assert "missing" not in finding.message
