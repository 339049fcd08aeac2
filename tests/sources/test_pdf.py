"""The records of a PDF: its paragraphs, its margins and its doubtful words."""

import pymupdf
import pytest
from pdf_files import drawn_pdf, grid, pages, show
from samples import A, B, C, D, E

import pytest_webbench as wb
from pytest_webbench.errors import NoWitnessError
from pytest_webbench.sources.pdf import read
from pytest_webbench.sources.records import Paragraph, Section, walk

pytestmark = pytest.mark.floors

BODY = "".join(show(words, y=500 - 50 * index) for index, words in enumerate((A, B, C, D)))


def paragraphs(content):
    return [block for block in walk(read(drawn_pdf(content), None).blocks) if isinstance(block, Paragraph)]


def optional(data):
    """Return the region of each optional paragraph of the first page, by its text."""
    sections = [block for block in read(data, None).blocks if isinstance(block, Section) and block.is_optional]
    return {section.blocks[0].text: section.region for section in sections if section.blocks[0].parts[0].page == 1}


DEEP_HEADER = show("Mill Trust", y=660)
WATERMARK = show("DRAFT", x=350, y=420, size=40)
MARGINS = {
    "header": ([show("Mill Trust", y=760)], {"Mill Trust": "running header"}),
    "footer": ([show("Mill Trust", y=30)], {"Mill Trust": "running footer"}),
    "page number": ([show("Page 3 of 9", y=130)], {"Page 3 of 9": "page number"}),
    "number below the text": ([show("17", y=200)], {"17": "page number"}),
    "number in the body": ([show("17", y=425)], {}),
    "footnote": ([show("1 As the miller says.", y=30, size=8)], {}),
    "title": ([show("Mill Trust", y=750, size=20)], {}),
    "sentence": ([show("The wheel turns all day and all of the night.", y=760)], {}),
    "deep line on one page": ([DEEP_HEADER, ""], {}),
    "deep line on each page": ([DEEP_HEADER] * 2, {"Mill Trust": "running header"}),
    "deep line at two heights": ([DEEP_HEADER, show("Mill Trust", y=760)], {}),
    "repeated line in the body": ([show("Mill Trust", y=600)] * 2, {}),
    "watermark": ([WATERMARK] * 2, {"DRAFT": "watermark"}),
    "large word on some pages": ([WATERMARK, WATERMARK, ""], {}),
    "large word on the only page": ([WATERMARK], {}),
    "numbered headings": ([show(f"Lesson {number}", y=760, size=14, font="B") for number in (1, 2)], {}),
    "rows of a table": ([grid([["Rye", "12"], ["Oats", "7"], ["Spelt", "3"]], y=760)], {}),
    "line number": ([show("5", x=20, y=450)], {"5": "line number"}),
    "stamp at the side": (["BT /F 12 Tf 0 1 -1 0 30 350 Tm (Received) Tj ET "], {"Received": None}),
    "turned label in the body": (["BT /F 12 Tf 0 1 -1 0 480 350 Tm (Received) Tj ET "], {}),
    "slanted stamp": (["BT /F 12 Tf .8 .6 -.6 .8 300 250 Tm (Copy) Tj ET "], {"Copy": None}),
    "top of a long paragraph": (["".join(show("and the wheel", y=770 - 14 * row) for row in range(8))], {}),
}


@pytest.mark.parametrize(("contents", "expected"), MARGINS.values(), ids=MARGINS)
def test_lines_in_the_margins_are_optional(contents, expected):
    assert optional(pages(*(BODY + content for content in contents))) == expected


LAYOUTS = {
    "wrapped": (show("The wheel") + show("turns", y=286), ["The wheel turns"]),
    "hyphenated": (show("The wind-") + show("mill turns", y=286), ["The windmill turns"]),
    "set off": (
        show("The wheel") + show("turns.", y=286) + show("It stops.", y=262),
        ["The wheel turns.", "It stops."],
    ),
    "side by side": (show("Rye") + show("Oats", x=300), ["Rye", "Oats"]),
    "another size": (show("Grain", size=18) + show("Rye", y=284), ["Grain", "Rye"]),
}


@pytest.mark.parametrize(("content", "texts"), LAYOUTS.values(), ids=LAYOUTS)
def test_lines_make_paragraphs(content, texts):
    assert [paragraph.text for paragraph in paragraphs(content)] == texts


DOUBTS = {
    "prose": (show("The 2 wheels turn"), []),
    "formula": (show("where e = 7"), ["e", "=", "7"]),
    "hyphen": (show("The wind-") + show("mill turns", y=286), ["d"]),
    "scan": (f"3 Tr {show('Two wheels')}", ["Two", "wheels"]),
}


@pytest.mark.parametrize(("content", "words"), DOUBTS.values(), ids=DOUBTS)
def test_doubtful_words(content, words):
    (paragraph,) = paragraphs(content)
    assert [run.text for run in paragraph.runs if run.is_doubtful] == words
    assert paragraph.knows_digits is ("3 Tr" not in content)


def test_a_line_has_its_box():
    (line,) = paragraphs(show("Rye", x=60, y=600))[0].parts
    assert line.box == pytest.approx((0.1, 0.236, 0.135, 0.253), abs=0.003)


def test_a_page_is_read_alone_with_its_hidden_text():
    reading = read(pages(show(A), f"{show(B, y=500)} 3 Tr {show(E)}"), 2)
    (paragraph,) = reading.blocks
    assert (paragraph.parts[0].page, paragraph.text, reading.hidden_text) == (2, B, E)


def test_a_page_whose_crop_box_lies_outside_it_shows_nothing():
    with pytest.raises(NoWitnessError, match="it shows no text"):
        read(drawn_pdf(BODY, page="/CropBox[700 900 800 1000]"), None)


def test_upright_columns_are_read_from_the_right():
    document = pymupdf.open()
    page = document.new_page()
    first, second = "水車は川のそばで二百年も回り続けて", "今も村の人々のために粉をひいている。"
    for x, words in ((282, second), (300, first)):
        for row, letter in enumerate(words):
            page.insert_text((x, 200 + 12 * row), letter, fontname="japan", fontsize=12)
    assert wb.verify(wb.Source(".pdf", document.tobytes), first + second).faults == []
