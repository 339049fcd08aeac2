"""Which of two headings is higher."""

from faults.judges import cases, certainties, drawn
from pdf_files import block, show
from samples import BARGES, CARTS, text

import pytest_webbench as wb
from pytest_webbench.faults.model import Certainty

SOURCE = drawn(
    show("The Old Mill", y=700, size=22) + block(BARGES, y=670) + show("Bran", y=590, size=16) + block(CARTS, y=570)
)


@cases(
    ("levels", "expected"),
    {
        "as on the page": ((1, 2), []),
        "shifted": ((3, 4), []),
        "a level skipped": ((1, 4), []),
        "on one level": ((2, 2), [("heading level changed", Certainty.MINOR)]),
        "both as deep as can be": ((6, 6), []),
        "inverted": ((2, 1), [("heading level changed", Certainty.SURE)]),
    },
)
def test_a_smaller_heading_stands_below_a_larger_one(levels, expected):
    title, section = ("#" * level for level in levels)
    assert certainties(SOURCE, text(f"{title} The Old Mill", BARGES, f"{section} Bran", CARTS)) == expected


def test_a_larger_heading_is_not_below_the_smaller_one_before_it():
    source = drawn(
        show("Bran", y=700, size=16) + block(BARGES, y=670) + show("Flour", y=590, size=22) + block(CARTS, y=560)
    )
    (fault,) = wb.verify(source, text("## Bran", BARGES, "### Flour", CARTS)).faults
    assert "'Flour' is a higher heading than 'Bran', but their levels are 3 and 2" in fault.message
