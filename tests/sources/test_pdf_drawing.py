"""How a PDF page's shapes are sorted."""

from contextlib import closing

import pypdfium2
import pytest
from pdf_files import drawn_pdf, show

from pytest_webbench.sources.pdf.drawing import drawing_of
from pytest_webbench.sources.pdf.objects import objects_of
from pytest_webbench.sources.pdf.words import PdfBox

ROUNDED = (
    "110 100 m 290 100 l 296 100 300 104 300 110 c 300 190 l 300 196 296 200 290 200 c "
    "110 200 l 104 200 100 196 100 190 c 100 110 l 100 104 104 100 110 100 c "
)
CIRCLE = (
    "100 120 m 100 131 109 140 120 140 c 131 140 140 131 140 120 c 140 109 131 100 120 100 c 109 100 100 109 100 120 c "
)


def drawing(content, **forms):
    with closing(pypdfium2.PdfDocument(drawn_pdf(content, **forms))) as document:
        page = document[0]
        return drawing_of(objects_of(page))


@pytest.mark.parametrize(
    ("content", "counts"),
    [
        pytest.param("100 100 m 300 100 l S", {"rules": 1}, id="stroked line"),
        pytest.param("100 100 200 .5 re f", {"rules": 1}, id="thin rectangle"),
        pytest.param("q 200 0 0 .5 100 100 cm /Picture Do Q", {"rules": 1}, id="stretched picture"),
        pytest.param("".join(f"{x} 100 2 .5 re f " for x in range(100, 200, 4)), {"rules": 1}, id="dashes"),
        pytest.param("100 100 50 .5 re f 160 100 50 .5 re f", {"rules": 2}, id="rules apart"),
        pytest.param("100 100 m 300 100 l 100 150 m 300 150 l 200 90 m 200 160 l S", {"rules": 3}, id="one path"),
        pytest.param("100 100 200 100 re S", {"rules": 4, "frames": 1}, id="frame"),
        pytest.param(ROUNDED + "S", {"rules": 4, "frames": 1}, id="rounded frame"),
        pytest.param("100 100 200 100 re 101 101 198 98 re f*", {"rules": 4, "frames": 1}, id="filled border"),
        pytest.param(".8 g 100 100 200 100 re f", {"fills": 1}, id="fill"),
        pytest.param(".8 g 100 100 200 12 re f 100 112 200 12 re f", {"fills": 1}, id="shaded line by line"),
        pytest.param(".8 g 100 100 200 12 re f .6 g 100 112 200 12 re f", {"fills": 2}, id="two shades"),
        pytest.param(".9 g 0 0 600 800 re f", {}, id="ground of the page"),
        pytest.param("1 g 100 100 200 100 re f 100 300 200 1 re f", {}, id="white"),
        pytest.param("100 100 200 100 re f 1 g 100 150 200 1 re f", {"fills": 1, "rules": 1}, id="white on a fill"),
        pytest.param("/Clear gs 100 100 200 100 re f", {}, id="transparent"),
        pytest.param("0 0 50 50 re W n 100 100 200 100 re f", {}, id="clipped away"),
        pytest.param("q .1 0 0 .1 0 0 cm " + CIRCLE + "f Q", {"dots": 1}, id="bullet"),
        pytest.param(CIRCLE + "S", {"curves": 1}, id="circle"),
        pytest.param("100 100 m 200 180 l S", {"curves": 1}, id="slope"),
        pytest.param("q 200 0 0 100 100 100 cm /Picture Do Q", {"pictures": 1}, id="picture"),
    ],
)
def test_shapes_are_sorted(content, counts):
    assert {kind: len(boxes) for kind, boxes in drawing(content)._asdict().items() if boxes} == counts


def test_a_shape_in_a_form_is_placed_on_the_page():
    form = (".8 g 10 10 50 20 re f", "/BBox[0 0 600 800]/Matrix[2 0 0 2 100 100]")
    assert drawing(show("Title") + "/Outer Do", outer=form).fills == [PdfBox(120, -160, 220, -120)]


def test_a_picture_is_clipped():
    assert drawing("100 100 50 40 re W n 200 0 0 100 100 100 cm /Picture Do").pictures == [PdfBox(100, -140, 150, -100)]


def test_turning_makes_a_vertical_rule_horizontal():
    (rule,) = drawing("100 100 1 200 re f").turned(1).rules
    assert (rule.width, rule.height) == (200, 1)
