"""The passes that shorten a page."""

import pytest

from pytest_webbench.probes.reduce import passes
from pytest_webbench.probes.reduce.search import CutSearch

PAGE = "<body><div class=a lang=en><b id=b>keep</b></div><i id=c>too</i><p>drop</p></body>"


def shortened(text, needed, *chosen):
    search = CutSearch(text, lambda smaller: all(word in smaller for word in needed.split()), 200)
    search.repeat(*chosen)
    return search.text


@pytest.mark.parametrize(
    ("policy", "small"),
    [
        pytest.param(passes.MarkupPolicy(), "<body>keeptoo</body>", id="any markup may go"),
        pytest.param(passes.KeepMarkupNear([]), "<body><div>keep</div>too</body>", id="blocks stay"),
        pytest.param(passes.KeepMarkupNear(["keep"]), "<body><div class=a><b id=b>keep</b></div>too</body>", id="near"),
        pytest.param(passes.KeepAllMarkup(), PAGE.replace("<p>drop</p>", ""), id="all stays"),
    ],
)
def test_which_markup_goes(policy, small):
    assert shortened(PAGE, "keep too", *passes.on_markup(policy)) == small


def test_an_element_without_an_end_tag_goes_with_its_content():
    page = "<ul>\r\n<li>a <b>b</b> c<li><br>keep</ul>"
    assert shortened(page, "keep", *passes.on_markup(passes.KeepAllMarkup())) == "<ul>\r\n<li>keep</ul>"


@pytest.mark.parametrize(
    ("shorten", "text", "small"),
    [
        pytest.param(passes.drop_texts, "<!-- a --><p>Go. We keep it. Go.</p>", "<p>We keep it. </p>", id="texts"),
        pytest.param(passes.close_gaps, "a \t\n\n keep  b", "a\nkeep b", id="gaps"),
        pytest.param(passes.drop_lines, "a\n\nkeep\nb", "\nkeep\n", id="lines"),
    ],
)
def test_passes_on_text(shorten, text, small):
    assert shortened(text, "keep", shorten) == small
