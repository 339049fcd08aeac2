"""What a reader sees of a PDF's text, and what follows for a change of output."""

import pytest
from helpers import run_on
from pdf_files import OFF, PAGE_BOX, drawn_pdf, show
from samples import ALL, FAULTS, A, B, C, D, E, text

from pytest_webbench.errors import WebbenchError
from pytest_webbench.sources import pdf
from pytest_webbench.sources.pdf import read_pages
from pytest_webbench.sources.records import Paragraph, walk

pytestmark = pytest.mark.floors

BODY = "".join(show(words, y=600 - 50 * index) for index, words in enumerate((A, B, C, D)))
LINE = show(E)
BAR = "50 290 400 30 re f "  # where the line is
OTHER = "Quite different words stand in the very same place."
FILLS_THE_PAGE = "600 0 0 800 0 0 cm "


def page(content, **options):
    return drawn_pdf(f"{BODY} q {content} Q", **options)


HIDDEN = {
    "mode_3": page(f"3 Tr {LINE}"),
    "mode_7": page(f"7 Tr {LINE}"),
    "layer_off": page(f"/OC /Off BDC {LINE} EMC"),
    "layer_off_around_other_marks": page(f"/OC /Off BDC /Span BMC {LINE} EMC EMC"),
    "layer_off_around_a_form": page("/OC /Off BDC /Outer Do EMC", outer=(LINE, PAGE_BOX)),
    "layer_off_below_one_that_is_on": page(f"/OC /Off BDC {LINE} EMC /OC /On BDC {show(OTHER)} EMC"),
    "form_on_a_layer": page("/Outer Do", outer=(LINE, PAGE_BOX + OFF)),
    "outside_its_form": page("/Outer Do", outer=(LINE, "/BBox[0 0 600 200]")),
    "outside_the_outer_form": page("/Outer Do", outer=("/Inner Do", "/BBox[0 0 600 200]"), inner=(LINE, PAGE_BOX)),
    "outside_a_clip": page(f"0 0 600 200 re W n {LINE}"),
    "in_the_hole_of_a_clip": page(f"0 0 600 800 re 50 290 400 30 re W* n {LINE}"),
    "outside_the_crop_box": page(LINE, page="/CropBox[0 400 600 800]"),
    "off_the_page": page(show(E, y=-50)),
    "alpha_0": page(f"/Clear gs {LINE}"),
    "form_with_alpha_0": page("/Clear gs /Outer Do", outer=(LINE, PAGE_BOX)),
    "white_on_white": page(f"1 g {LINE}"),
    "white_in_cmyk": page(f"0 0 0 0 k {LINE}"),
    "white_outline": page(f"1 G 1 Tr {LINE}"),
    "white_on_a_turned_page": page(f"1 g {LINE}", page="/Rotate 90/CropBox[20 100 580 700]"),
    "black_on_black": page(BAR + LINE),
    "blue_on_blue": page(f"0 0 1 rg {BAR} {LINE}"),
    "below_a_white_bar": page(f"{LINE} 1 g {BAR}"),
    "below_a_black_bar": page(LINE + BAR),
    "below_a_bar_in_a_form": page(f"{LINE} /Outer Do", outer=(f"1 0 0 rg {BAR}", PAGE_BOX)),
    "below_a_thick_line": page(f"{LINE} 30 w 50 305 m 450 305 l S"),
    "below_a_correction": page(f"{LINE} 1 g {BAR} 0 g {show(OTHER)}"),
    "size_near_zero": page(show(E, size=0.05)),
    "shrunk_by_a_form": page(".005 0 0 .005 60 300 cm /Outer Do", outer=(LINE, PAGE_BOX)),
}
VISIBLE = {
    "white_on_black": page(f"{BAR} 1 g {LINE}"),
    "white_on_a_picture": page(f"q 400 0 0 30 50 290 cm /Picture Do Q 1 g {LINE}"),
    "light_grey": page(f".85 g {LINE}"),
    "half_alpha": page(f"/Half gs {LINE}"),
    "outline": page(f"1 g 1 Tr {LINE}"),
    "layer_on": page(f"/OC /On BDC {LINE} EMC"),
    "in_a_moved_form": page("1 0 0 1 0 200 cm /Outer Do", outer=(show(E, y=50), f"{PAGE_BOX}/Matrix[1 0 0 1 0 50]")),
    "in_a_form_on_a_turned_page": page("/Outer Do", outer=(LINE, PAGE_BOX), page="/Rotate 270/CropBox[20 100 580 700]"),
    "half_clipped": page(f"0 303 600 100 re W n {LINE}"),
    "below_a_highlight": page(f"{LINE} /Half gs 1 1 0 rg {BAR}"),
    "below_a_bar_on_a_layer_that_is_off": page(f"{LINE} /OC /Off BDC {BAR} EMC"),
    "in_a_frame": page(f"{LINE} 3 w 50 290 400 30 re S"),
    "small_print": page(show(E, size=3)),
}
UNSURE = {
    "invisible_on_a_figure": page(f"q 400 0 0 30 50 290 cm /Picture Do Q 3 Tr {LINE}"),
    "below_a_figure": page(f"{LINE} 400 0 0 30 50 290 cm /Picture Do"),
    "clip_that_is_filled": page(f"7 Tr {LINE} {BAR}"),
    "white_halo_of_black_text": page(f"1 g {LINE} 0 g {LINE}"),
    "faint": page(f".96 g {LINE}"),
    "tiny": page(show(E, size=1)),
}
SCANS = {
    "invisible_on_it": drawn_pdf(f"q {FILLS_THE_PAGE} /Picture Do Q 3 Tr {BODY}"),
    "transparent_on_it": drawn_pdf(f"q {FILLS_THE_PAGE} /Picture Do Q /Clear gs {BODY}"),
    "invisible_on_a_part_of_the_page": drawn_pdf(f"q 500 0 0 300 0 400 cm /Picture Do Q 3 Tr {BODY}"),
    "text_only_layer": drawn_pdf(f"3 Tr {BODY}"),
    "behind_it": page(f"{FILLS_THE_PAGE} /Picture Do"),
    "form_enlarged": page(f"{FILLS_THE_PAGE} /Outer Do", outer=("/Picture Do", "/BBox[0 0 1 1]")),
    "form_with_a_matrix": page("/Outer Do", outer=("/Picture Do", "/BBox[0 0 1 1]/Matrix[600 0 0 800 0 0]")),
    "nested_forms": page(
        "20 0 0 20 0 0 cm /Outer Do", outer=("30 0 0 40 0 0 cm /Inner Do", PAGE_BOX), inner=("/Picture Do", PAGE_BOX)
    ),
}
LARGE_PICTURE = f"{FILLS_THE_PAGE} /Picture Do"
NO_SCANS = {
    "form_shrunk": page(".1 0 0 .1 0 0 cm /Outer Do", outer=(LARGE_PICTURE, PAGE_BOX)),
    "form_with_a_matrix": page("/Outer Do", outer=(LARGE_PICTURE, f"{PAGE_BOX}/Matrix[.1 0 0 .1 0 0]")),
    "nested_forms": page(".1 0 0 .1 0 0 cm /Outer Do", outer=("/Inner Do", PAGE_BOX), inner=(LARGE_PICTURE, PAGE_BOX)),
    "cut_by_its_form": page("/Outer Do", outer=(LARGE_PICTURE, "/BBox[0 0 100 100]")),
    "cut_by_the_outer_form": page(
        "/Outer Do", outer=("/Inner Do", "/BBox[0 0 99 99]"), inner=(LARGE_PICTURE, PAGE_BOX)
    ),
    "cut_by_a_clip": page(f"0 0 100 100 re W n {LARGE_PICTURE}"),
    "mostly_off_the_page": page(f"1 0 0 1 0 -700 cm {LARGE_PICTURE}"),
    "background": drawn_pdf(f"q {LARGE_PICTURE} Q {BODY}"),
    "mostly_invisible_text": page("3 Tr " + "".join(show(f"{E} {y}", y=y) for y in range(150, 400, 20))),
}


def table(cases):
    return pytest.mark.parametrize("data", cases.values(), ids=cases)


def read(data):
    """Return the lines of a page's body, and its hidden text."""
    reading = pdf.read(data, None)
    content = [block for block in reading.blocks if not getattr(block, "is_optional", False)]
    return [block.text for block in walk(content) if isinstance(block, Paragraph)], reading.hidden_text


@table(HIDDEN)
def test_text_that_leaves_no_ink_is_hidden(data):
    body, hidden = read(data)
    assert set(body) == {words for words in (A, B, C, D, OTHER) if words.encode() in data}
    assert hidden.replace(" ", "") == E.replace(" ", "")


@table(VISIBLE)
def test_text_that_leaves_ink_is_body(data):
    assert read(data) == ([A, B, C, D, E], "")


@table(UNSURE)
def test_text_that_may_be_seen_is_neither(data):
    assert read(data) == ([A, B, C, D], "")


@table(SCANS)
def test_the_text_of_a_scan_is_recognised(data):
    assert read_pages(data, None)[0].is_recognised
    assert read(data) == ([A, B, C, D], "")


@table(NO_SCANS)
def test_a_page_is_no_scan_unless_a_picture_stands_for_its_text(data):
    assert not read_pages(data, None)[0].is_recognised
    assert read(data)[0] == [A, B, C, D]


@pytest.mark.parametrize(
    ("content", "body", "hidden"),
    [
        pytest.param(f"0 0 170 800 re W n {LINE}", "Swallows nest under", "the roof in summer.", id="clipped"),
        pytest.param("BT /F 12 Tf 60 300 Td (Swallows) Tj 3 Tr (tail) Tj ET", "Swallows", "tail", id="touching"),
    ],
)
def test_a_part_of_a_line_is_hidden(content, body, hidden):
    assert read(page(content)) == ([A, B, C, D, body], hidden)


def test_a_file_with_only_white_text_is_no_witness():
    with pytest.raises(WebbenchError, match="it shows no text"):
        read(drawn_pdf(f"1 g {BODY}"))


def test_verdicts_follow_what_a_reader_sees(project):
    with_line = text(ALL, E)
    one_word = page(
        "BT /F 12 Tf 60 300 Td (Swallows nest ) Tj 3 Tr (rarely ) Tj 0 Tr (under the roof in summer.) Tj ET"
    )
    cases = {
        "worse-leaked": (HIDDEN["layer_off"], ALL, with_line),
        "worse-leaked_into_a_sentence": (one_word, with_line, with_line.replace("nest", "nest rarely")),
        "worse-leaked_copy": (page(f"3 Tr {show(B)}"), ALL, text(ALL, B)),
        "better-leak_mended": (HIDDEN["mode_3"], with_line, ALL),
        "better-regained_beside_a_hidden_copy": (page(f"3 Tr {show(D)}"), text(A, B, C), ALL),
        "worse-size_zero_gained": (page(show(E, size=0)), ALL, with_line),
        "changed-unsure_gained": (UNSURE["invisible_on_a_figure"], ALL, with_line),
        "changed-unsure_lost": (UNSURE["invisible_on_a_figure"], with_line, ALL),
        "worse-white_on_black_lost": (VISIBLE["white_on_black"], with_line, ALL),
        "worse-misspelt_beside_a_thumbnail": (NO_SCANS["form_shrunk"], ALL, FAULTS["misspelt"]),
        "changed-misspelt_on_a_scan": (SCANS["form_enlarged"], ALL, FAULTS["misspelt"]),
    }
    run = run_on(project, {name: ("source.pdf", *case) for name, case in cases.items()})
    assert run.verdicts == {name: name.partition("-")[0] for name in cases}


def test_a_ligature_inside_a_moved_form_is_seen_in_its_word():
    ligature = "/Span<</ActualText(fi)>> BDC (\\256) Tj EMC"
    form = f"BT /B 12 Tf 60 100 Td (The ground is ) Tj {ligature} (rm enough for ladders.) Tj ET"
    data = drawn_pdf("q 1 0 0 1 100 300 cm /Outer Do Q", outer=(form, PAGE_BOX))
    assert read(data) == (["The ground is firm enough for ladders."], "")
