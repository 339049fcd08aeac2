"""What a judge that is built from a reader's records is sure of."""

import msgspec
import pytest

from pytest_webbench.diff.model import BREAKS, CELLS, SPACING, MarkupChange
from pytest_webbench.sources.model import CellValue, Role
from pytest_webbench.sources.office_text import OfficeText
from pytest_webbench.sources.pdf_text import PdfText
from pytest_webbench.sources.place import Place
from pytest_webbench.sources.records import BoxedLine, Paragraph, Reading, Section, SourceCell, SourceTable, TextRun


def paragraph(*parts, **fields):
    return Paragraph([TextRun(part) if isinstance(part, str) else part for part in parts], **fields)


def line(text, top, page=1):
    return BoxedLine([TextRun(text)], (0.1, top, 0.4, top + 0.02), page)


def row(*cells):
    return SourceTable([[SourceCell(list(blocks)) for blocks in cells]])


def find(source, text):
    start = source.flat.text.index(text)
    return range(start, start + len(text))


def is_sure(source, name, text, old_value=True, new_value=None):
    return source.is_sure_of(MarkupChange(name, find(source, text), range(0), old_value, new_value))


FIRST_SLIDE = [
    paragraph(
        "The ﬁne  ", TextRun("mill", emphasis=("bold",)), " opens ", TextRun("Monday", True), " early", place="Title"
    ),
    row([paragraph("Rye")], [paragraph("0.25", writings=("25%",), place="B1")]),
    paragraph(TextRun("42", True), is_stale=True, knows_digits=False),
    Section([paragraph("Boxed"), paragraph("Framed")], floats=True),
    Section([Section([paragraph("Spoken")], region="notes"), row([paragraph("Oats")], [])], is_optional=True),
]
SLIDES = Reading([Section(FIRST_SLIDE, page=1), Section([Section([paragraph("Last")], floats=True)], page=2)])
OFFICE = OfficeText(SLIDES)
FIRST_PAGE = [
    paragraph(line("Barges came up the river every", 0.2), " ", line("autumn and", 0.22), " ", line("left.", 0.24)),
    paragraph(line("Carts followed.", 0.3)),
    Section([paragraph(line("Mill Trust", 0.95))], is_optional=True),
]
PAGES = Reading([*FIRST_PAGE, paragraph(line("Overleaf", 0.1, page=2))], hidden_text="secret words Carts")
PDF = PdfText(PAGES)


@pytest.mark.parametrize("reading", [SLIDES, PAGES], ids=["office", "pdf"])
def test_records_cross_to_another_process_whole(reading):
    assert msgspec.json.decode(msgspec.json.encode(reading), type=Reading) == reading


def test_ranges_are_those_of_the_flat_text():
    text = OFFICE.flat.text
    assert text.startswith("The fine mill opens Monday early\nRye\t0.25\n42\n")
    assert [position for position in range(len(text)) if OFFICE.is_doubtful(range(position, position + 1))] == [
        *find(OFFICE, "Monday"),
        *find(OFFICE, "42"),
    ]
    assert set(OFFICE.flat.marks) == {"bold", "table"}
    assert OFFICE.cell_values == [
        CellValue(find(OFFICE, "0.25"), frozenset(["0.25", "25%"]), False),
        CellValue(find(OFFICE, "42"), frozenset(["42"]), True),
    ]


@pytest.mark.parametrize(
    ("text", "role", "region", "knows_digits", "place"),
    [
        ("early", Role.CONTENT, None, True, Place("Title", page=1)),
        ("0.25", Role.CONTENT, None, True, Place("B1", page=1)),
        ("42", Role.CONTENT, None, False, Place(page=1)),
        ("Spoken", Role.OPTIONAL, "notes", True, Place(page=1)),
        ("Oats", Role.OPTIONAL, None, True, Place(page=1)),
        ("Last", Role.CONTENT, None, True, Place(page=2)),
    ],
)
def test_a_text_has_what_its_paragraph_and_its_sections_say(text, role, region, knows_digits, place):
    stretch = find(OFFICE, text)
    assert (OFFICE.role_at(stretch.start), OFFICE.regions.at(stretch.start)) == (role, region)
    assert (OFFICE.knows_digits(stretch.start), OFFICE.place(stretch)) == (knows_digits, place)


SURENESS = {
    "own emphasis": (OFFICE, "bold", "mill", True),
    "emphasis that a style may give": (OFFICE, "bold", "opens", False),
    "heading": (OFFICE, "heading", "The", False),
    "space": (OFFICE, SPACING, "opens", True),
    "space after a doubt": (OFFICE, SPACING, "early", False),
    "cell boundary": (OFFICE, CELLS, "0.25", True),
    "optional break": (OFFICE, BREAKS, "Spoken", False),
    "table": (OFFICE, "table", "Rye", True),
    "optional table": (OFFICE, "table", "Oats", False),
}


@pytest.mark.parametrize(("source", "name", "text", "expected"), SURENESS.values(), ids=SURENESS)
def test_markup_that_is_sure(source, name, text, expected):
    assert is_sure(source, name, text) is expected


def test_an_output_may_add_a_table():
    assert not is_sure(OFFICE, "table", "Boxed", None, 1)
    assert not is_sure(OFFICE, "table", "Rye", 1, 2)


ORDERS = {
    "one flow": (OFFICE, "mill", "Rye", True),
    "one float": (OFFICE, "Boxed", "Framed", True),
    "into a float": (OFFICE, "mill", "Boxed", False),
    "two slides": (OFFICE, "Boxed", "Last", True),
    "optional": (OFFICE, "Spoken", "Last", False),
}


@pytest.mark.parametrize(("source", "first", "second", "expected"), ORDERS.values(), ids=ORDERS)
def test_order_that_is_sure(source, first, second, expected):
    assert source.is_sure_of_order(find(source, first).start, find(source, second).start) is expected


TABLES = {
    "two cells": (row([paragraph("a")], [paragraph("b"), paragraph("c")]), ["a\tb\nc"]),
    "one cell": (row([paragraph("a")]), []),
    "long cell": (row([paragraph("a")], [paragraph("b" * 2001)]), []),
    "three paragraphs": (row([paragraph("a")], [paragraph("b")] * 3), []),
    "around a table": (row([paragraph("a")], [row([paragraph("b")], [paragraph("c")])]), ["b\tc"]),
}


@pytest.mark.parametrize(("grid", "tables"), TABLES.values(), ids=TABLES)
def test_a_table_that_only_lays_out_its_text_is_none(grid, tables):
    flat = OfficeText(Reading([grid])).flat
    assert flat.text.startswith("a")
    assert [flat.text_of(table.extent) for table in flat.tables] == tables


def test_a_box_is_around_the_lines_on_the_first_page():
    assert PDF.place(find(PDF, "every autumn")) == Place(page=1, bbox=(0.1, 0.2, 0.3, 0.04))
    assert PDF.place(find(PDF, "Trust\nOverleaf")) == Place(page=1, bbox=(0.1, 0.95, 0.3, 0.02), last_page=2)


def test_a_place_says_where_its_box_is_not_all_of_the_text():
    assert str(PDF.place(find(PDF, "Trust\nOverleaf"))) == "page 1, 95% down, 10% across, and on to page 2"
    assert str(PDF.place(find(PDF, "Carts")[:0])) == "near page 1, 30% down, 10% across"


@pytest.mark.parametrize(("text", "expected"), [("secret words", True), ("secre", False), ("Carts", False)])
def test_only_whole_words_that_are_not_shown_are_hidden(text, expected):
    assert PDF.hides(text) is expected


def test_a_mask_blanks_only_text():
    source = OfficeText(SLIDES, lambda text: text.replace("25", "").replace("Title", ""))
    assert source.cell_values[0].writings == {"0.", "25%"}
    assert source.place(range(1)).element == "Title"
    assert not PdfText(PAGES, lambda text: text.replace("secret", "")).hides("secret")
