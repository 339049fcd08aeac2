"""Finding a text on a page by its letters."""

import pytest

from pytest_webbench.probes.reduce.pages import SearchablePage

PAGE = "<p title='Pier nine'>Fish &amp; <b>chips</b>. Fish, chips!</p><script>late <i>boat</i></script>"


@pytest.mark.parametrize(
    ("text", "layer"),
    [("FISH & CHIPS", "shown"), ("late boat", "between tags"), ("pier nine", "anywhere"), ("pier ten", None)],
)
def test_the_first_layer_that_has_a_text(text, layer):
    assert SearchablePage(PAGE).layer_of(text) == layer


def test_counts_and_sentences():
    page = SearchablePage(PAGE)
    assert (page.count("fish chips", "shown"), page.sentences) == (2, ["fishchips", "fishchips"])
