"""Parsing and applying thresholds and gates."""

import pytest

from pytest_webbench.errors import WebbenchError
from pytest_webbench.settings.expressions import parse_gate, parse_threshold


@pytest.mark.parametrize(
    ("text", "spelling", "bound", "tag", "is_relative"),
    [
        pytest.param(" overall >= .9 ", "overall>=.9", 0.9, None, False, id="spaces"),
        pytest.param("cost<1e-3 @ hard pages ", "cost<1e-3@hard pages", 0.001, "hard pages", False, id="tag"),
        pytest.param("overall>=before", "overall>=before", 0, None, True, id="before"),
        pytest.param("overall>=before - 0.1", "overall>=before-0.1", -0.1, None, True, id="below before"),
    ],
)
def test_a_gate_is_parsed(text, spelling, bound, tag, is_relative):
    gate = parse_gate(text)
    assert (gate.text, gate.bound, gate.tag, gate.is_relative) == (spelling, bound, tag, is_relative)


@pytest.mark.parametrize(
    "text", ["overall>=before*0.9", "overall>=before0.1", "overall>=-before", "overall>=BEFORE", "overall=1", "a>=1@"]
)
def test_unreadable_expressions(text):
    with pytest.raises(WebbenchError, match="cannot read"):
        parse_gate(text)


def test_only_a_gate_may_have_a_tag():
    assert parse_threshold("overall>=1") == parse_gate("overall>=1")
    with pytest.raises(WebbenchError, match="only a gate"):
        parse_threshold("overall>=1@hard")


@pytest.mark.parametrize(
    ("sign", "meeting"), [(">=", [2, 3]), (">", [3]), ("<=", [1, 2]), ("<", [1]), ("==", [2])], ids=str
)
def test_each_operator(sign, meeting):
    assert list(filter(parse_gate(f"m{sign}2").holds, [1, 2, 3])) == meeting


def test_floating_point_noise_does_not_miss_a_bound():
    assert parse_gate("m>=before-0.1").holds(0.7, before=0.8)
    assert not parse_gate("m>=before-0.1").holds(0.699999, before=0.8)


@pytest.mark.parametrize(
    ("text", "values", "said"),
    [
        pytest.param("m>=0.5", [2 / 3], "m is 0.6667, which meets m>=0.5", id="score"),
        pytest.param("m<=1000", [1234.5678], "m is 1234.57, which misses m<=1000", id="large"),
        pytest.param("m>=0.9", [0.899999], "m is 0.899999, which misses m>=0.9", id="rounding would meet it"),
        pytest.param("m>=before", [0.5, 0.75], "m is 0.5 and was 0.75, which misses m>=before", id="relative"),
    ],
)
def test_explanations(text, values, said):
    assert parse_gate(text).explain(*values) == said
