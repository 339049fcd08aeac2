"""Repairing and proposing CSS selectors."""

import contextlib

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import pytest_webbench as wb
from pytest_webbench.cases.model import Selector
from pytest_webbench.extractors.healing import heal, propose, select
from pytest_webbench.inputs.html_trees import parse_html
from pytest_webbench.settings.expressions import parse_gate

PAGE = '<span>Menu</span><span class="price-v2">9</span>'


@pytest.mark.parametrize(
    ("css", "html", "healed"),
    [
        ("span.price", PAGE, 'span[class*="price"]'),
        (
            "div.card .price",
            '<div><b class="price">1</b></div><div class="card"><b class="price-x">9</b></div>',
            'div.card [class*="price"]',
        ),
        (
            "div.card > .price",
            '<b class="price">1</b><div class="card-x"><b class="price">9</b></div>',
            'div[class*="card"] > .price',
        ),
        ("span.price", '<span>Menu</span><b class="price">9</b>', ".price"),
        ('[data-v2="a"]', '<b data-v="a">1</b><b data-v2="b">9</b>', "[data-v2]"),
        ("my-card.x", "<my>1</my><my-card>9</my-card>", "my-card"),
        ("#price", PAGE, None),
        ("#box .price", PAGE, None),
    ],
    ids=[
        "partial class",
        "in its context",
        "partial context",
        "without the tag",
        "bare attribute",
        "tag alone",
        "an id",
        "under an id",
    ],
)
@pytest.mark.floors
def test_the_narrowest_repair_wins(css, html, healed):
    repair = heal(parse_html(html), css)
    assert (repair and (repair[0], repair[1][0].text)) == (healed and (healed, "9"))


@example(":is(a")
@given(
    st.lists(
        st.sampled_from(
            [*"a.#[]=\"' >,:*()|~\\1-", "span", ":not(", ":nth-child(", "::before", ".price", ":is(", ":has("]
        ),
        max_size=8,
    ).map("".join)
)
def test_any_selector_or_expression_is_used_or_refused(text):
    root = parse_html(PAGE)
    with contextlib.suppress(wb.WebbenchError):
        assert select(root, text) or (repair := heal(root, text)) is None or repair[1]
    with contextlib.suppress(wb.WebbenchError):
        assert parse_gate(text).metric in text


@pytest.mark.parametrize(
    ("value", "css"),
    [
        pytest.param("7", "b", id="tag"),
        pytest.param("2", "p.cost i", id="named ancestor"),
        pytest.param("9", "body:nth-child(2) > ul:nth-child(1) > li:nth-child(2)", id="position"),
        pytest.param("5", None, id="absent"),
    ],
)
def test_a_proposal_finds_the_value(value, css):
    html = "<head></head><ul><li>1</li><li>9</li></ul><b>7</b><i>3</i><p class='cost'><i>2</i></p>"
    assert propose(html, Selector("x"), value) == css
    assert not css or select(parse_html(html), css)[0].xpath("string()") == value
