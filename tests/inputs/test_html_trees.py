"""HTML as an lxml tree."""

import pytest

from pytest_webbench.errors import LimitError
from pytest_webbench.inputs import html_trees


@pytest.mark.parametrize(
    ("html", "text"),
    [
        pytest.param("<p>a</p></body></html> <p>b", "a b", id="after the end"),
        pytest.param("<p>a<!-- x -->\n b", "a b", id="comments"),
        pytest.param("", "", id="empty"),
    ],
)
def test_all_visible_text_is_kept(html, text):
    assert html_trees.collapsed_text(html_trees.parse_html(html)) == text


def test_a_node_is_without_the_text_after_it():
    node = html_trees.parse_html("<p><b>a</b>b").find(".//b")
    assert (html_trees.text_of(node), html_trees.markup_of(node)) == ("a", "<b>a</b>")


def test_nesting_past_the_limit_is_refused():
    with pytest.raises(LimitError):
        html_trees.parse_html("<div>" * 3000 + "a")
