"""Rules that count words, sentences and digits."""

import pytest
from helpers import judge_rule

SENTENCES = {"The ferry left": 1, "Gulls followed": 1}


@pytest.mark.parametrize(
    ("name", "fields", "output", "score"),
    [
        pytest.param(
            "missing_word_percent", {"bag_of_word": {"tide": 3, "Wind": 1}}, "tide tide wind", 3 / 4, id="a lost copy"
        ),
        pytest.param(
            "missing_word", {"bag_of_word": {"tide": 3, "wind": 1}}, "tide tide wind", 0, id="no partial credit"
        ),
        pytest.param(
            "missing_word_percent", {"bag_of_word": {"tide": 1, "a": 1}}, "tide", 1, id="a letter among words"
        ),
        pytest.param("missing_word_percent", {"bag_of_word": {"a": 1, "b": 1}}, "a", 1 / 2, id="only letters"),
        pytest.param(
            "unexpected_word_percent", {"bag_of_word": {"tide": 1}}, "tide tide x wind", 2 / 3, id="an unexpected word"
        ),
        pytest.param(
            "too_many_word_occurence_percent",
            {"bag_of_word": {"tide": 1}},
            "tide tide tide",
            1 / 3,
            id="surplus copies",
        ),
        pytest.param(
            "too_many_word_occurence_percent",
            {"bag_of_word": {"渡轮": 1, "夜间渡轮": 1}},
            "渡轮 夜间渡轮",
            1,
            id="a CJK word inside another",
        ),
        pytest.param(
            "missing_sentence_percent",
            {"bag_of_sentence": SENTENCES},
            "The ferry leftover. Gulls followed.",
            1 / 2,
            id="a sentence that ends in a word",
        ),
        pytest.param(
            "too_many_sentence_occurence_percent",
            {"bag_of_sentence": {"The ferry left": 1, "The ferry left early": 1}},
            "The ferry left. The ferry left early.",
            1,
            id="a sentence inside another",
        ),
        pytest.param(
            "unexpected_sentence_percent",
            {"bag_of_sentence": SENTENCES},
            "The ferry left. Share this page.",
            1 / 2,
            id="an unexpected sentence",
        ),
        pytest.param(
            "unexpected_sentence_percent",
            {"bag_of_sentence": SENTENCES, "original_md": "Share this page."},
            "Share this page.",
            1,
            id="known from the original",
        ),
        pytest.param("extra_content", {"bag_of_sentence": SENTENCES}, "Ferry left.", 1, id="a part once"),
        pytest.param("extra_content", {"bag_of_sentence": SENTENCES}, "Ferry left. Ferry left.", 0, id="a part twice"),
        pytest.param(
            "bag_of_digit_percent", {"bag_of_digit": {"2": 1, "3": 1}}, "m<sup>2</sup>", 1 / 2, id="a raised digit"
        ),
    ],
)
def test_the_score_is_the_share_that_is_right(name, fields, output, score):
    outcome = judge_rule(name, fields, output)
    assert (outcome.passed, outcome.score) == (score == 1, pytest.approx(score))
    assert "malformed" not in outcome.message
