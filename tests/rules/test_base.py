"""Outcomes, and the views of an output that rules share."""

import pytest

import pytest_webbench as wb
from pytest_webbench.rules.base import graded


@pytest.mark.parametrize(
    ("score", "passing", "expected"),
    [
        pytest.param(1.0, 1.0, wb.Outcome(True, 1.0), id="full"),
        pytest.param(0.7 + 0.1, 0.8, wb.Outcome(True, 0.7 + 0.1), id="rounded"),
        pytest.param(0.79, 0.8, wb.Outcome(False, 0.79, "why"), id="below"),
    ],
)
def test_a_graded_outcome_passes_from_its_bound(score, passing, expected):
    assert graded(score, lambda: "why", passing) == expected


@pytest.mark.parametrize(
    ("parts", "is_empty"),
    [
        pytest.param({"content": " "}, True, id="blank"),
        pytest.param({"fields": {"a": None, "b": "", "c": [], "d": {}}}, True, id="empty fields"),
        pytest.param({"content": "a"}, False, id="text"),
        pytest.param({"fields": {"a": 0}}, False, id="zero"),
        pytest.param({"hits": [wb.Hit(id="a")]}, False, id="hit"),
        pytest.param({"elements": [wb.Element("Text", (0, 0, 1, 1))]}, False, id="element"),
    ],
)
def test_an_output_is_empty_without_text_or_data(parts, is_empty):
    assert wb.Output(wb.Extraction(**parts)).is_empty == is_empty


def test_a_view_is_built_once_for_each_argument():
    calls = []

    def view(output, argument):
        calls.append(argument)
        return argument

    output = wb.Output(wb.Extraction("a"))
    assert [output.view(view, number) for number in (1, 2, 1)] == [1, 2, 1]
    assert calls == [1, 2]


def test_only_a_cjk_word_counts_inside_others():
    output = wb.Output(wb.Extraction("ferry ferryman 夜间渡轮 渡轮"))
    assert (output.count_word("ferry"), output.count_word("渡轮")) == (1, 2)
