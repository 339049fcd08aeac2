"""Which words of a PDF's page belong to a figure."""

from contextlib import closing

import pypdfium2
import pytest
from pdf_files import drawn_pdf, show

from pytest_webbench.sources.pdf.drawing import drawing_of
from pytest_webbench.sources.pdf.figures import figures_of
from pytest_webbench.sources.pdf.objects import objects_of
from pytest_webbench.sources.pdf.tables import RuledText
from pytest_webbench.sources.pdf.words import Appearance, Characters, words_of

SENTENCE = "The harvest of this year was sold at the market in the town by the river."
PROSE = "".join(show(SENTENCE, 60, y) for y in range(600, 700, 14))
LABELS = show("0", 85, 300) + show("50", 80, 390) + show("May", 120, 285) + show("Month", 170, 268)
CAPTION = show("Figure 1", 100, 412)
AXES = "100 400 m 100 300 l 300 300 l S "
BARS = "110 300 30 40 re f 170 300 30 95 re f 230 300 30 70 re f "
POINTS = "".join(f"{x} {x + 190} 3 3 re f " for x in range(120, 200, 20))
SHADED_CELLS = "".join(
    f".8 g {x} {y} 58 18 re f 0 g " + show("12", x + 5, y + 5) for x in (100, 160) for y in (300, 320, 340)
)


def words_in_figures(content):
    with closing(pypdfium2.PdfDocument(drawn_pdf(content))) as document:
        page = document[0]
        text_page = page.get_textpage()
        characters = Characters(text_page)
        words = words_of(characters, characters.text(), Appearance({}, {}))
        figures = figures_of(RuledText(words, drawing_of(objects_of(page))))
    return [{word.text for word in words if word.upright.within(figure).area} for figure in figures]


@pytest.mark.parametrize(
    "shapes",
    [
        pytest.param(AXES + BARS, id="bars"),
        pytest.param(AXES + "100 310 m 180 390 l 290 340 l S ", id="line"),
        pytest.param(AXES + POINTS, id="points"),
        pytest.param("q 200 0 0 100 100 300 cm /Picture Do Q ", id="picture"),
    ],
)
def test_a_figure_has_its_labels_but_not_its_caption(shapes):
    assert words_in_figures(PROSE + shapes + LABELS + CAPTION) == [{"0", "50", "May", "Month"}]


@pytest.mark.parametrize(
    "content",
    [
        pytest.param("q 600 0 0 800 0 0 cm /Picture Do Q " + show("Thank you"), id="background of a slide"),
        pytest.param("q 420 0 0 130 50 585 cm /Picture Do Q " + PROSE + LABELS, id="ground of a sidebar"),
        pytest.param("q 12 0 0 12 40 600 cm /Picture Do Q " + PROSE, id="icon"),
        pytest.param(SHADED_CELLS + PROSE, id="shaded cells"),
    ],
)
def test_other_shapes_are_no_figure(content):
    assert words_in_figures(content) == []
