"""GriTS-Con."""

import pytest
from samples import html_table

import pytest_webbench as wb


def grits(expected, actual):
    return wb.score(expected, actual, ["grits_con"])["grits_con"]


@pytest.mark.parametrize("limit", [None, "_FEW_CELL_PAIRS", "_MOST_CELL_PAIRS"], ids=["difflib", "LCS", "whole rows"])
@pytest.mark.parametrize(
    ("actual", "score"),
    [
        pytest.param("a b / ef gh", 2 * 4 / 10, id="a lost row"),
        pytest.param("b / d / gh", 2 * 3 / 9, id="a lost column"),
        pytest.param("a b / c d / ef gx", 5.5 / 6, id="half a cell"),
    ],
)
def test_each_method_gives_the_share_that_agrees(monkeypatch, limit, actual, score):
    if limit:
        monkeypatch.setattr(f"pytest_webbench.metrics.grits.{limit}", 0)
    assert grits(html_table("a b / c d / ef gh"), html_table(actual)) == pytest.approx(score)


@pytest.mark.parametrize(
    ("actual", "score"),
    [
        pytest.param("a b / c d", 0.8, id="two thirds as high"),
        pytest.param("a b", 0, id="a third as high"),
        pytest.param("a / c / e", 0, id="half as wide"),
    ],
)
def test_large_grids_of_unlike_shapes_score_0(monkeypatch, actual, score):
    monkeypatch.setattr("pytest_webbench.metrics.grits._LARGE_GRID", 6)
    assert grits(html_table("a b / c d / e f"), html_table(actual)) == pytest.approx(score)


def test_a_first_row_may_be_the_other_tables_caption():
    captioned = "<table><caption>Calls</caption><tr><td>a<td>b</table>"
    assert grits(captioned, "<table><tr><th colspan=2>Calls<tr><td>a<td>b</table>") == 1


def test_an_only_row_is_not_taken_for_a_caption():
    captioned = "<table><caption>Calls</caption><tr><td>Calls<td>b</table>"
    assert grits(captioned, "<table><tr><th colspan=2>Calls</table>") == 1 / 2
