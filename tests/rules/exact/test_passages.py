"""The `passage` rule."""

import pytest
from helpers import judge_rule
from samples import PORTS, SHORT_PORTS


@pytest.mark.parametrize(
    ("name", "fields", "output", "score"),
    [
        pytest.param("passage", {"text": SHORT_PORTS}, PORTS, 1, id="other rows"),
        pytest.param("passage", {"text": PORTS}, SHORT_PORTS, 0, id="a lost row"),
        pytest.param("passage", {"text": "It is **not** free."}, "It is not free.", 0, id="lost bold"),
        pytest.param(
            "passage", {"text": "The ferry is free today."}, "The ferry is not free today.", 0, id="a word inside"
        ),
    ],
)
def test_only_findings_within_the_passage_count(name, fields, output, score):
    outcome = judge_rule(name, fields, output)
    assert (outcome.passed, outcome.score) == (score == 1, pytest.approx(score))
    assert "malformed" not in outcome.message


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        pytest.param({"text": "a", "skip": ["link lots"]}, "did you mean 'link lost'", id="unknown cause"),
        pytest.param({"text": "<!-- a -->"}, "shows nothing", id="no text"),
    ],
)
def test_a_faulty_passage_is_named(fields, said):
    assert said in judge_rule("passage", fields, "a").message
