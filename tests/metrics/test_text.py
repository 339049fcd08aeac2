"""Scores of one string against another."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from pytest_webbench.metrics import text


@given(st.text("abc ", max_size=300), st.text("abc ", max_size=300))
def test_the_distance_of_huge_texts_never_flatters(first, second):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "_EXACT_WORK", 100)
        patch.setattr(text, "_PIECE", 40)
        assert text._distance(first, second) >= Levenshtein.distance(first, second)


@pytest.mark.parametrize(
    ("expected", "actual", "score"),
    [
        pytest.param("ab", "abcd", 1 / 2, id="longer output"),
        pytest.param("abcd", "abc", 3 / 4, id="shorter output"),
        pytest.param("", "", None, id="both empty"),
    ],
)
def test_edit_similarity(expected, actual, score):
    assert text.edit_similarity(expected, actual) == score


def test_huge_texts_are_cut_where_they_agree(monkeypatch):
    monkeypatch.setattr(text, "_EXACT_WORK", 100)
    monkeypatch.setattr(text, "_PIECE", 400)
    numbers = " ".join(map(str, range(500)))
    assert text._distance(numbers, "x" * 50 + numbers) == 50


def test_rouge5_counts_runs_of_five_tokens(monkeypatch):
    monkeypatch.setattr(text, "_jieba", lambda: str.split)
    assert text.rouge5_f1("a b c d e f g", "a b c d e") == 1 / 2
    assert (text.rouge5_f1("", " "), text.rouge5_f1("a", "")) == (1, 0)
