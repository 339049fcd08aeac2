"""Exact expectations of text, fields, links, images and tables."""

from types import SimpleNamespace

import pytest
from helpers import judge_rule
from samples import pipes

import pytest_webbench as wb
from pytest_webbench.cases.model import Selector
from pytest_webbench.extraction import Healing
from pytest_webbench.rules import RULES
from pytest_webbench.rules.exact.expectations import same_value


@pytest.mark.parametrize(("url", "internal"), [("https://a.test/tides", True), ("https://b.test/", False)])
def test_a_link_is_internal_or_not(url, internal):
    output = wb.Output(wb.Extraction("[a](/tides) [b](https://b.test/)"), SimpleNamespace(url="https://a.test/"))
    assert RULES["link"](url=url, internal=internal).judge(output).passed
    message = RULES["link"](url=url, internal=not internal).judge(output).message
    assert message.endswith("is internal" if internal else "is external")


@pytest.mark.parametrize(
    ("expected", "actual", "is_same"),
    [
        pytest.param("a  b", " a b", True, id="white space"),
        pytest.param("a", "A", False, id="case"),
        pytest.param("1.50", 1.5, True, id="a number as text"),
        pytest.param("one", 1, False, id="a word for a number"),
        pytest.param("no", False, True, id="a truth value as text"),
        pytest.param("yes", False, False, id="the other truth value"),
        pytest.param(1, True, False, id="one is not true"),
        pytest.param("Müller", "Mu\u0308ller", True, id="a composed letter"),
        pytest.param(None, {}, True, id="an empty mapping"),
        pytest.param(None, [], True, id="both missing"),
        pytest.param("a", None, False, id="a lost value"),
        pytest.param(None, 0, False, id="zero is not missing"),
        pytest.param(["a"], ["a", "b"], False, id="a longer list"),
        pytest.param(["a", "b"], ["a", "c"], False, id="another item"),
        pytest.param({"a": 1}, {"a": 1, "b": 2}, False, id="a surplus key"),
        pytest.param({"a": 1}, {"a": 1, "b": None}, True, id="an empty key"),
    ],
)
def test_same_value(expected, actual, is_same):
    assert same_value(expected, actual) == is_same


@pytest.mark.parametrize(
    ("name", "fields", "output", "score"),
    [
        pytest.param("required_text", {"text": "a *b* c"}, "a *b* c", 1, id="text that reads as Markdown"),
        pytest.param("required_text", {"text": "a *b* c"}, "a b c", 0, id="lost asterisks"),
        pytest.param("table_cells", {"count": 4, "blank": 0}, pipes("a b / c ."), 0, id="padding for a lost cell"),
        pytest.param("table_cells", {"count": 4, "blank": 1}, pipes("a b / c ."), 1, id="a blank of the source"),
        pytest.param(
            "field", {"name": "a", "value": "9", "exact": True}, wb.Extraction(fields={"a": 9}), 0, id="an exact field"
        ),
        pytest.param("image", {"url": "a.png", "title": "Pier"}, "![](a.png)", 0, id="a lost title"),
        pytest.param("table_shape", {"rows": [["a"]], "headers": ["a"]}, pipes("a / b"), 0, id="a surplus row"),
        pytest.param(
            "table_shape", {"rows": [["a"], ["b"]], "headers": ["a"]}, pipes("a / . / b"), 1, id="an empty row"
        ),
    ],
)
def test_options_and_bounds(name, fields, output, score):
    outcome = judge_rule(name, fields, output)
    assert (outcome.passed, outcome.score) == (score == 1, pytest.approx(score))
    assert "malformed" not in outcome.message


def test_a_wrong_field_says_that_it_was_healed():
    output = wb.Extraction(fields={"price": 8}, healed=[Healing("price", ".old", ".new"), Healing("name", "a", "b")])
    message = judge_rule("field", {"name": "price", "value": 9}, output).message
    assert message == "the field price should be 9, but is 8, after '.old' was healed to '.new'"


def test_a_wrong_field_proposes_a_selector():
    source = SimpleNamespace(text=lambda: '<p class="old">8</p><p class="price">nine</p>')
    case = SimpleNamespace(source=source, selectors=[Selector(name="price", selector=".old")])
    output = wb.Output(wb.Extraction(fields={"price": "8"}), case)
    assert RULES["field"](name="price", value="nine").judge(output).message.endswith(".price' finds it")
    assert not RULES["missing_fields"](names=[]).judge(wb.Output(wb.Extraction(), case)).passed


ORDER = {"seller": {"name": "Holm"}, "lines": [{"sum": 12.5}, {"sum": 700}], "a.b": 1}


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        pytest.param("lines", [{"sum": "12.50"}, {"sum": "700"}], "", id="nested"),
        pytest.param("lines[1].sum", 700, "", id="a path"),
        pytest.param("a.b", 1, "", id="a name like a path"),
        pytest.param("lines[2].sum", 3, "the field lines[2].sum should be 3, but is nothing", id="a path to nothing"),
        pytest.param(
            "lines", [{"sum": 12.5}, {"sum": 7}], "the field lines[1].sum should be 7, but is 700", id="wrong"
        ),
        pytest.param(
            "seller",
            {"city": "Kiel"},
            'the field seller.city should be "Kiel", but is nothing; the field seller.name should be nothing, but is "Holm"',
            id="other keys",
        ),
        pytest.param(
            "lines",
            [{"sum": 12.5}],
            'the field lines should have 1 item, but has 2; the field lines[1] should be nothing, but is {"sum": 700}',
            id="a further item",
        ),
    ],
)
def test_a_nested_field_is_named_by_its_path(name, value, message):
    outcome = judge_rule("field", {"name": name, "value": value}, wb.Extraction(fields=ORDER))
    assert (outcome.passed, outcome.message) == (not message, message)
