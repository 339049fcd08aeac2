"""What the reader of a PDF makes of its paragraphs: their order, their kinds and their words."""

import pymupdf
import pytest
from pdf_files import block, column, drawn_pdf, grid, pages, picture, show
from samples import BARGES, CARTS, FLOODS, STONES, A

from pytest_webbench.sources.pdf import read
from pytest_webbench.sources.pdf_text import PdfText
from pytest_webbench.sources.records import Paragraph, walk

pytestmark = pytest.mark.floors

BULLET = "\\225"


def paragraphs(data):
    return [block for block in walk(read(data, None).blocks) if isinstance(block, Paragraph)]


def main_text(*contents):
    """Return the first word of each paragraph of the main text, in order."""
    source = PdfText(read(pages(*contents), None))
    lines = source.flat.lines_in(source.flat.whole)
    return [source.flat.text_of(line).split()[0] for line in lines if source.flow_at(line.start) == 0]


def two_columns(left, right, **options):
    return column(*left, x=40, width=40, **options) + column(*right, x=320, width=40, **options)


ORDERS = {
    "columns drawn backwards": (
        [column(STONES, FLOODS, x=320, width=40) + column(BARGES, CARTS, x=40, width=40)],
        ["Barges", "Carts", "The", "Floods"],
    ),
    "a paragraph across both": (
        [
            two_columns([BARGES], [CARTS])
            + block(STONES, x=40, y=560, width=95)
            + two_columns([FLOODS], [BARGES], y=500)
        ],
        ["Barges", "Carts", "The", "Floods", "Barges"],
    ),
    "a narrow sidebar": (
        [column(BARGES, CARTS, width=60) + block(STONES, x=450, y=650, width=20)],
        ["Barges", "Carts"],
    ),
    "a box": ([column(BARGES, CARTS, STONES) + "55 545 280 58 re S "], ["Barges", "The"]),
    "a caption": ([column(BARGES, "Figure 2. The wheel as it was built.", CARTS)], ["Barges", "Carts"]),
    "a footnote": ([column(BARGES, CARTS) + block(STONES, y=200, size=8)], ["Barges", "Carts"]),
    "small print amid the text": (
        [block(BARGES) + block(STONES, y=530, size=9) + block(CARTS, y=460)],
        ["Barges", "The", "Carts"],
    ),
    "a grid of cards": (
        [two_columns([BARGES], [CARTS]) + two_columns([FLOODS], [STONES], y=450)],
        ["Carts", "The"],
    ),
    "two pages": ([block(BARGES), block(CARTS)], ["Barges", "Carts"]),
}


@pytest.mark.parametrize(("contents", "expected"), ORDERS.values(), ids=ORDERS)
def test_the_main_text_and_its_order(contents, expected):
    assert main_text(*contents) == expected


def test_a_sentence_goes_on_in_the_next_column_and_on_the_next_page():
    first, second = BARGES[:77], BARGES[78:]
    for data in (
        drawn_pdf(block(first, x=40, width=41) + block(second, x=320, width=38)),
        pages(block(first, width=41), block(second)),
    ):
        assert [paragraph.text for paragraph in paragraphs(data)] == [BARGES]


KINDS = {
    "a large line": (show("Grain", y=630, size=18), "heading"),
    "a bold line": (show("Grain", y=630, font="B"), "heading"),
    "a plain line": (show("Grain", y=630), None),
    "a bold sentence": (show("Grain is dear.", y=630, font="B"), None),
    "a bold caption": (show("Table 1 Grain", y=630, font="B"), None),
    "a sentence": (show(A, y=630), "prose"),
    "a bullet": (show(f"{BULLET} Grain", y=630), "item"),
    "a drawn bullet": ("50 632 4 4 re f " + show("Grain", y=630), "item"),
    "a white bullet": ("0 g 40 620 200 30 re f 1 g 50 632 4 4 re f " + show("Grain", y=630) + "0 g ", "item"),
    "a lone number": (show("3. Grain", y=630), None),
    "numbers that count on": (show("3. Grain", y=650) + show("4. Flour", y=630), "item"),
    "a poem": (
        block(
            "The wheel goes round and round all day,\nThe stones go round below,\nThe miller takes his tenth away,\nAnd lets the farmer go.",
            y=690,
        ),
        None,
    ),
    "an address": (block("The Secretary of the Mill Trust\n12 Weir Lane\nLower Stoke", y=680), None),
}


@pytest.mark.parametrize(("content", "kind"), KINDS.values(), ids=KINDS)
def test_the_kind_of_a_paragraph(content, kind):
    assert paragraphs(drawn_pdf(content + column(BARGES, CARTS, y=600)))[0].kind == kind


def test_a_bold_line_above_a_table_may_be_its_caption():
    content = (
        column(BARGES)
        + show("Grain in store", y=435, font="B")
        + grid([["Grain", "Sacks"], ["Rye", "12"], ["Oats", "7"]])
    )
    assert "heading" not in [paragraph.kind for paragraph in paragraphs(drawn_pdf(content))]


def test_larger_headings_stand_higher():
    content = (
        show("Mill", y=700, size=22)
        + show("Grain", y=670, size=16)
        + column(BARGES)
        + show("Bran", y=570, size=16)
        + block(CARTS, y=550)
    )
    assert [(it.text, it.level) for it in paragraphs(drawn_pdf(content)) if it.kind == "heading"] == [
        ("Mill", 1),
        ("Grain", 2),
        ("Bran", 2),
    ]


def test_items_nest_by_their_indents_and_lose_their_markers():
    lines = [("9. Grain", 66), (f"{BULLET} Rye", 90), (f"{BULLET} Oats", 90), ("10. Flour", 60)]
    content = column(BARGES) + "".join(show(words, x, 580 - 16 * row) for row, (words, x) in enumerate(lines))
    assert [(it.text.strip(), it.lists, it.number) for it in paragraphs(drawn_pdf(content))[1:]] == [
        ("Grain", (True,), 9),
        ("Rye", (True, False), None),
        ("Oats", (True, False), None),
        ("Flour", (True,), 10),
    ]


HYPHENS = {
    "whole elsewhere": ("wind-", "mill", "A windmill stood here.", "windmill", False),
    "another form elsewhere": ("wind-", "mill", "Two windmills stood here.", "windmill", False),
    "hyphenated elsewhere": ("wind-", "mill", "A wind-mill stood here.", "wind-mill", False),
    "nowhere else": ("wind-", "mill", A, "windmill", True),
    "before a name": ("anti-", "Corn", A, "anti-Corn", True),
    "suspended": ("wind-", "and", A, "wind- and", True),
}


@pytest.mark.parametrize(("first", "second", "other", "word", "is_doubtful"), HYPHENS.values(), ids=HYPHENS)
def test_a_hyphen_at_the_end_of_a_line(first, second, other, word, is_doubtful):
    paragraph, _ = paragraphs(drawn_pdf(block(f"They came to see the {first}\n{second} on the hill.") + show(other)))
    assert paragraph.text == f"They came to see the {word} on the hill."
    assert any(run.is_doubtful for run in paragraph.runs) is is_doubtful


WORDS = {
    "a raised mark": ("(It costs $640) Tj /F 7 Tf 4 Ts (1) Tj /F 12 Tf 0 Ts ( a year.) Tj", "It costs $640¹ a year."),
    "an accent on its letter": ("[(Ren) -110 (\\264) 445 (e was here.)] TJ", "René was here."),
    "an accent beside letters": ("(The `wheel` turns.) Tj", "The `wheel` turns."),
    "a wide justified space": ("[(The) -2500 (wheel turns.)] TJ", "The wheel turns."),
}


@pytest.mark.parametrize(("operators", "expected"), WORDS.values(), ids=WORDS)
def test_the_words_of_a_line(operators, expected):
    assert [paragraph.text for paragraph in paragraphs(drawn_pdf(f"BT /F 12 Tf 60 500 Td {operators} ET"))] == [
        expected
    ]


def test_emphasis_is_what_the_body_has_not():
    content = (
        column(BARGES)
        + "BT 60 500 Td /F 12 Tf (It is ) Tj /B 12 Tf (never) Tj /F 12 Tf (, or ) Tj /I 12 Tf (seldom) Tj ET"
    )
    runs = paragraphs(drawn_pdf(content))[1].runs
    assert [(run.text, run.emphasis[-1]) for run in runs if run.emphasis] == [("never", "bold"), ("seldom", "italic")]
    assert not any("bold" in run.emphasis for it in paragraphs(drawn_pdf(column(BARGES, font="B"))) for run in it.runs)


def annotated(add):
    document = pymupdf.open(stream=drawn_pdf(column(BARGES) + show("Read the rules, then sign.", y=500)))
    add(document[0])
    return document.tobytes()


def test_a_link_lies_on_the_letters_below_it():
    data = annotated(
        lambda page: page.insert_link(
            {"kind": pymupdf.LINK_URI, "from": page.search_for("the rules")[0], "uri": "https://example.org/r"}
        )
    )
    assert [(run.text, run.link) for run in paragraphs(data)[1].runs if run.link] == [
        ("the rules", "https://example.org/r")
    ]


@pytest.mark.parametrize(
    ("flags", "is_text"), [(0, True), (pymupdf.PDF_TX_FIELD_IS_PASSWORD, False)], ids=["shown", "password"]
)
def test_the_value_of_a_text_field_is_text(flags, is_text):
    widget = pymupdf.Widget()
    widget.field_type, widget.field_name, widget.field_value = pymupdf.PDF_WIDGET_TYPE_TEXT, "name", "Ada Miller"
    widget.rect, widget.field_flags = pymupdf.Rect(60, 320, 260, 340), flags
    texts = [paragraph.text for paragraph in paragraphs(annotated(lambda page: page.add_widget(widget)))]
    assert ("Ada Miller" in texts) is is_text


def test_the_labels_of_a_picture_are_optional():
    source = PdfText(
        read(drawn_pdf(column(BARGES, CARTS) + picture(60, 200, 300, 200) + "1 g " + show("Weir", x=100)), None)
    )
    assert [source.flat.text_of(stretch) for stretch in source.content] == [f"{BARGES}\n{CARTS}"]
