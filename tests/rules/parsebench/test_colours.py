"""Rules on colours."""

import pytest
from helpers import judge_rule


@pytest.mark.parametrize(
    ("wanted", "colour", "passed"),
    [
        pytest.param("red", "orange", True, id="next hue"),
        pytest.param("red", "purple", True, id="round the wheel"),
        pytest.param("red", "yellow", False, id="two hues away"),
        pytest.param("green", "gold", False, id="yellow for green"),
        pytest.param("blue", "darkblue", True, id="a dark shade"),
        pytest.param("blue", "#1030c0", True, id="six digits"),
        pytest.param("red", "#908080", False, id="nearly grey"),
        pytest.param("red", "#9e8080", True, id="just enough colour"),
    ],
)
def test_a_neighbouring_hue_passes(wanted, colour, passed):
    assert (
        judge_rule("text_color", {"text": "noon", "color": wanted}, f'<span style="color: {colour}">noon</span>').passed
        == passed
    )


def test_a_rule_cannot_ask_for_grey():
    assert (
        "has no hue"
        in judge_rule("text_color", {"text": "a", "color": "grey"}, '<span style="color: red">a</span>').message
    )


def test_the_colour_of_other_text_does_not_count():
    assert not judge_rule(
        "text_color", {"text": "noon", "color": "red"}, '<span style="color: red">at</span> noon'
    ).passed
