"""Passages that an output has out of an order which its source is sure of."""

from functools import partial

from faults.judges import cases, certainties, faults_of, html, markdown
from office_files import pptx_of
from samples import PAGE, A, B, C, D, E, article, text

import pytest_webbench as wb
from pytest_webbench.faults.model import Aspect, Certainty

SLIDES = wb.Source(".pptx", partial(pptx_of, [[A, B], [C, D]]))


@cases(("output", "moved"), {"up": (text(C, A, B, D), C), "down": (text(B, C, D, A), A)})
def test_the_passage_that_has_moved_is_the_fault(output, moved):
    faults = faults_of(html(PAGE), output)
    (fault,) = faults.all
    assert (fault.difference.cause, fault.aspect, fault.certainty) == (
        "text out of order",
        Aspect.ORDER,
        Certainty.SURE,
    )
    assert list(map(faults.judge.flat.text_of, fault.difference.moved)) == [moved]


def test_a_short_line_can_be_out_of_order():
    source = html(article(A, "Mind yourself", B, C, D))
    (fault,) = faults_of(source, text(A, B, C, "Mind yourself", D)).all
    assert (fault.difference.cause, fault.difference.words) == ("text out of order", 2)


def test_a_caption_that_has_moved_is_not_listed():
    source = html(article(A, f"<figure><figcaption>{E}</figcaption></figure>", B, C, D))
    assert certainties(source, text(A, B, C, D, E)) == [("text out of order", Certainty.MINOR)]


def test_slides_have_an_order_and_their_shapes_have_none():
    assert certainties(SLIDES, text(C, D, A, B)) == [("text out of order", Certainty.SURE)]
    assert certainties(SLIDES, text(B, A, C, D)) == []


def test_a_footnote_that_the_extractor_has_made_may_stand_anywhere():
    source = html(article(f"{A}<sup>1</sup>", E, B, C, D))
    faults = faults_of(source, text(f"{A}[^1]", B, C, D, f"[^1]: {E}"))
    assert [fault for fault in faults.all if fault.aspect is Aspect.ORDER] == []


def test_a_row_that_has_moved_is_a_fault_of_the_table():
    rows = ["|Grain|Sacks|\n|-|-|", "|Rye|12|", "|Oats|7|", "|Spelt|3|"]
    swapped = [rows[0], *rows[2:], rows[1]]
    (fault,) = faults_of(markdown("\n".join(rows)), "\n".join(swapped)).all
    assert (fault.difference.cause, fault.aspect) == ("table row moved", Aspect.TABLE)
