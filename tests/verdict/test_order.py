"""Weighing text that has moved."""

from functools import partial

from faults.judges import cases, html, weighed
from office_files import pptx_of
from samples import ALL, PAGE, ROWS, A, B, C, D, E, article, text

import pytest_webbench as wb
from pytest_webbench.verdict.notes import Weight

DAMAGE, UNJUDGED, REPAIR = Weight.DAMAGE, Weight.UNJUDGED, Weight.REPAIR
MOVED_ROW = ROWS.replace("|Rye|12|\n", "") + "\n|Rye|12|"


@cases(
    ("snapshot", "output", "weight"),
    {
        "moved up": (ALL, text(C, A, B, D), DAMAGE),
        "moved down": (ALL, text(B, C, D, A), DAMAGE),
        "moved back": (text(C, A, B, D), ALL, REPAIR),
        "moved nearer to its place": (text(B, C, D, A), text(B, A, C, D), REPAIR),
        "moved further from its place": (text(B, A, C, D), text(B, C, D, A), DAMAGE),
        "moved past its place": (text(C, A, B, D), text(A, B, D, C), DAMAGE),
    },
)
def test_the_weight_of_a_move(snapshot, output, weight):
    assert weighed(snapshot, output, html(PAGE)) == [(weight, "text out of order")]


def test_a_move_of_text_that_the_source_has_not_is_unjudged():
    assert weighed(text(E, ALL), text(ALL, E), html(PAGE)) == [(UNJUDGED, "text out of order")]


def test_a_move_is_unjudged_where_the_source_has_no_order():
    slide = wb.Source(".pptx", partial(pptx_of, [[A, B, C, D]]))
    assert weighed(ALL, text(C, A, B, D), slide) == [(UNJUDGED, "text out of order")]


def test_a_move_into_a_footnote_is_unjudged():
    source = html(article(A, E, B, C, D))
    findings = weighed(text(A, E, B, C, D), text(f"{A}[^1]", B, C, D, f"[^1]: {E}"), source)
    assert (UNJUDGED, "text out of order") in findings


def test_a_passage_that_is_back_in_place_without_its_markup_is_damage():
    source = html(article(A, B, f"<blockquote>{C}</blockquote>", D))
    assert wb.judge(text(f"> {C}", A, B, D), ALL, source).verdict == "worse"


@cases(("snapshot", "output", "weight"), {"moved": (ROWS, MOVED_ROW, DAMAGE), "moved back": (MOVED_ROW, ROWS, REPAIR)})
def test_the_weight_of_a_moved_row(snapshot, output, weight):
    assert weighed(snapshot, output, reference=ROWS) == [(weight, "table row moved")]
