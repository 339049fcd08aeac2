"""Rules on presence, absence, order and sanity."""

import pytest
from helpers import judge_rule

import pytest_webbench as wb


@pytest.mark.parametrize(
    ("name", "fields", "output", "score"),
    [
        pytest.param("present", {"text": "Tide", "case_sensitive": True}, "tide", 0, id="case"),
        pytest.param("present", {"text": "harbour", "max_diffs": 1}, "harbxur", 1, id="a typo"),
        pytest.param("present", {"text": "harbour", "max_diffs": 3}, "hxrbxux", 0, id="more edits than the cap"),
        pytest.param("present", {"text": "tide", "count": 2}, "tide tide", 1, id="the count"),
        pytest.param("present", {"text": "tide", "count": 1}, "tide tide", 0, id="over the count"),
        pytest.param("present", {"text": "high", "first_n": 4}, "high tide", 1, id="in the first characters"),
        pytest.param("present", {"text": "high", "first_n": 3}, "high tide", 0, id="past them"),
        pytest.param("present", {"text": "tide", "last_n": 4}, "high tide", 1, id="in the last characters"),
        pytest.param("absent", {"text": "high", "last_n": 4}, "high tide", 1, id="before them"),
        pytest.param("absent", {"text": "harbour", "max_diffs": 1}, "harbxur", 0, id="a near match is not absent"),
        pytest.param("order", {"before": "ebb", "after": "flow"}, "flow ebb flow ebb", 1, id="first before last"),
        pytest.param("order", {"before": "ebb", "after": "ebb"}, "ebb", 0, id="the same place"),
        pytest.param(
            "order",
            {"before": "the ferry left at dawn", "after": "end"},
            "the ferry lxft at dawn, the end",
            1,
            id="a typo in a long anchor",
        ),
        pytest.param(
            "order",
            {"before": "the ferry left", "after": "end"},
            "the ferry lxft, the end",
            0,
            id="a typo in a short anchor",
        ),
        pytest.param("baseline", {"max_length": 4}, "ti-de", 1, id="at max_length"),
        pytest.param("baseline", {"max_length": 3}, "ti-de", 0, id="past max_length"),
        pytest.param("baseline", {"max_length": 3}, "![tide](a.png)", 0, id="alt text counts"),
        pytest.param("baseline", {"max_repeats": 3}, "high tide " * 3, 1, id="at max_repeats"),
        pytest.param("baseline", {"max_repeats": 3}, "high tide " * 4, 0, id="past max_repeats"),
        pytest.param("baseline", {}, "ab" * 26, 0, id="monotonous"),
        pytest.param("baseline", {}, "ab" * 25, 1, id="too short to be monotonous"),
        pytest.param("baseline", {}, "你好", 1, id="Chinese"),
        pytest.param("baseline", {"check_disallowed_characters": True}, "你好", 0, id="Chinese banned"),
        pytest.param("baseline", {"check_disallowed_characters": False}, "tide 😀", 1, id="emoji allowed"),
        pytest.param("missing_specific_word", {"word": "don't"}, "I dont", 1, id="a lost apostrophe"),
        pytest.param(
            "missing_specific_sentence", {"sentence": "The ferry left."}, "The ferry left", 1, id="a lost full stop"
        ),
    ],
)
def test_options_and_bounds(name, fields, output, score):
    outcome = judge_rule(name, fields, output)
    assert (outcome.passed, outcome.score) == (score == 1, pytest.approx(score))
    assert "malformed" not in outcome.message


@pytest.mark.parametrize(
    ("name", "fields", "output", "score"),
    [
        pytest.param(
            "order",
            {"before": "**ebb**", "after": "flow", "keep_formatting_text_normalisation": True},
            "**ebb** flow",
            1,
            id="markup in order",
        ),
        pytest.param(
            "order",
            {"before": "**ebb**", "after": "flow", "keep_formatting_text_normalisation": True},
            "ebb flow",
            0,
            id="markup lost",
        ),
        pytest.param("missing_specific_word", {"word": "渡轮"}, "夜间渡轮时间", 1, id="a CJK word inside a clause"),
    ],
)
def test_what_is_searched(name, fields, output, score):
    outcome = judge_rule(name, fields, output)
    assert (outcome.passed, outcome.score) == (score == 1, pytest.approx(score))
    assert "malformed" not in outcome.message


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        pytest.param("present", {"text": "<br>", "keep_formatting_text_normalisation": True}, id="only a line break"),
        pytest.param("order", {"before": "ebb", "after": "flow", "max_diffs": 2}, id="a loose anchor"),
    ],
)
def test_a_rule_that_would_be_too_weak_is_malformed(name, fields):
    assert judge_rule(name, fields, "ebb flow").message.startswith("malformed")


def test_the_context_of_unwanted_text_is_whole_words():
    output = "Bicycles travel free on every route. Share this story with everybody aboard tonight."
    (outcome,) = wb.check([{"type": "absent", "text": "Share this story"}], output)
    assert outcome.message.endswith("has 'on every route. share this story with everybody'")
