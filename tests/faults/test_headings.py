"""Which of two headings is higher."""

from faults.judges import cases, certainties, drawn
from pdf_files import block, show
from samples import BARGES, CARTS, text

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
