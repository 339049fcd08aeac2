"""What the text that only one of two outputs has is worth."""

from faults.judges import cases, html, pdf
from samples import ALL, PAGE, A, B, C, D, E, article, text

import pytest_webbench as wb


def both_ways(first, second, source=None, reference=None):
    """Return the verdicts on a change and on its reverse."""
    return wb.judge(first, second, source, reference).verdict, wb.judge(second, first, source, reference).verdict


@cases(
    ("page", "verdicts"),
    {
        "content": (article(A, B, C, D, E), ("better", "worse")),
        "furniture": (article(A, B, C, D, after=f"<div class=newsletter-signup><p>{E}</p></div>"), ("worse", "better")),
        "a caption": (
            article(A, B, C, D, after=f"<figure><figcaption>{E}</figcaption></figure>"),
            ("changed", "changed"),
        ),
        "a reader's comment": (
            article(A, B, C, D, after=f"<div class=comments><p>{E}</p></div>"),
            ("worse", "changed"),
        ),
    },
)
def test_a_block_that_comes_and_goes(page, verdicts):
    assert both_ways(ALL, text(ALL, E), html(page)) == verdicts


def test_an_optional_block_like_its_kept_neighbours_is_a_weak_sign():
    source = html(article(A, B, C, after=f"<aside><p>{D}</p><p>{E}</p></aside>"))
    assert both_ways(text(ALL, E), ALL, source) == ("worse", "changed")


@cases("judge", {"page": {"source": html(PAGE)}, "PDF": {"source": pdf(A, B, C, D)}, "reference": {"reference": ALL}})
def test_a_wrong_number_where_the_snapshot_had_a_gap_is_damage(judge):
    assert both_ways(ALL.replace("25 ", ""), ALL.replace("25", "52"), **judge) == ("worse", "changed")


@cases(
    ("first", "second"),
    {
        "a wrong word for a gap": (ALL.replace("sacks ", ""), ALL.replace("sacks", "tubs")),
        "a wrong number for another": (ALL.replace("25", "26"), ALL.replace("25", "52")),
    },
)
def test_other_wrong_text_is_no_worse_than_what_it_replaces(first, second):
    assert both_ways(first, second, html(PAGE)) == ("changed", "changed")


@cases(
    ("first", "second", "verdicts"),
    {
        "more right letters but not all": ("millst", "millston", ("changed", "worse")),
        "more right letters and a wrong one": ("millstxxes", "millstoxes", ("changed", "worse")),
        "the same right letters": ("millstoxes", "millstozes", ("changed", "changed")),
    },
)
def test_a_reference_weighs_misspellings_by_their_letters(first, second, verdicts):
    assert both_ways(ALL.replace("millstones", first), ALL.replace("millstones", second), reference=ALL) == verdicts


def test_unchecked_text_may_stand_for_what_the_other_output_lacks():
    source = html(PAGE.replace("25", "2<sup>5</sup>"))
    assert both_ways(ALL.replace("25", "2^5"), ALL.replace("25 ", ""), source) == ("worse", "changed")


def test_a_short_line_that_moves_is_weighed_by_its_order():
    right = text(A, B, "Map", C, D)
    assert both_ways(right, text("Map", ALL), reference=right) == ("worse", "better")
