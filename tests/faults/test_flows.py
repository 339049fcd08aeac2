"""Faults of order in a PDF."""

from faults.judges import cases, drawn
from pdf_files import across, block, column, grid, show
from samples import BARGES, CARTS, FLOODS, STONES, text

import pytest_webbench as wb

TITLE, CAPTION, HEADER = "The Old Mill", "Figure 2. The wheel as it was built.", "Annals of the Mill Trust"
COLUMNS = drawn(column(BARGES, CARTS, x=40, width=40) + column(STONES, FLOODS, x=320, width=40))
CAPTIONED = drawn(show(TITLE, y=700, size=20) + column(BARGES, CAPTION, CARTS))
NOTED = drawn(show(TITLE, y=700, size=20) + column(BARGES, CARTS) + block(STONES, y=200, size=8))
FIRST, REST = BARGES[:77], BARGES[78:]
TURNING = drawn(
    *(show(HEADER, y=770, size=9) + content for content in (column(CARTS, FIRST, width=41), column(REST, STONES)))
)
TABLE = "|Grain|Sacks|\n|-|-|\n|Rye|12|\n|Oats|7|"
WITH_TABLE = drawn(
    column(BARGES) + grid([["Grain", "Sacks"], ["Rye", "12"], ["Oats", "7"]], y=540) + block(CARTS, y=450)
)


def causes(source, output):
    return {fault.cause for fault in wb.verify(source, output).faults if fault.kind in ("order", "margins")}


@cases(
    ("source", "output", "cause"),
    {
        "columns out of turn": (COLUMNS, text(BARGES, STONES, CARTS, FLOODS), "text out of order"),
        "columns read across": (COLUMNS, text(across(BARGES, STONES), CARTS, FLOODS), "text out of order"),
        "two words swapped": (
            COLUMNS,
            text(BARGES.replace("every autumn", "autumn every"), CARTS, STONES, FLOODS),
            "text out of order",
        ),
        "all words backwards": (
            COLUMNS,
            text(BARGES, " ".join(CARTS.split()[::-1]), STONES, FLOODS),
            "text out of order",
        ),
        "a note before the title": (NOTED, text(STONES, f"# {TITLE}", BARGES, CARTS), "text out of order"),
        "a caption in a sentence": (
            CAPTIONED,
            text(f"# {TITLE}", BARGES, CARTS.replace("hill,", f"hill, {CAPTION}")),
            "text inside a sentence",
        ),
        "a header at the turn of a page": (
            TURNING,
            text(CARTS, FIRST, HEADER, REST, STONES),
            "running header inside a sentence",
        ),
    },
)
def test_text_out_of_its_place(source, output, cause):
    assert causes(source, output) == {cause}


@cases(
    ("source", "output"),
    {
        "columns in turn": (COLUMNS, text(BARGES, CARTS, STONES, FLOODS)),
        "a caption between other paragraphs": (CAPTIONED, text(f"# {TITLE}", BARGES, CARTS, CAPTION)),
        "a note after its paragraph": (NOTED, text(f"# {TITLE}", BARGES, STONES, CARTS)),
        "a table at the end": (WITH_TABLE, text(BARGES, CARTS, TABLE)),
        "headers between paragraphs": (TURNING, text(HEADER, CARTS, BARGES, HEADER, STONES)),
        "a break at the turn of a page": (TURNING, text(CARTS, FIRST, REST, STONES)),
    },
)
def test_an_order_that_may_be_right_has_no_fault(source, output):
    assert wb.verify(source, output).faults == []


def test_order_fidelity_is_the_share_of_words_in_their_order():
    scores = wb.verify(COLUMNS, text(STONES, FLOODS, BARGES, CARTS)).scores
    assert 0.45 < scores["order_fidelity"] < 0.55
    assert scores["text_fidelity"] == 1


def test_the_box_of_a_move_covers_the_text_that_has_moved():
    (fault,) = wb.verify(COLUMNS, text(BARGES, CARTS, FLOODS, STONES)).faults[:1]
    x, _, width, height = fault.source.bbox
    assert (x > 0.5, width > 0.3, 0.05 < height < 0.1) == (True, True, True)
