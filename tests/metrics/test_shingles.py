"""Zyte's shingle scores."""

import re
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_webbench.metrics.shingles import shingle_scores

lines = st.lists(st.sampled_from(["a", "b", "é’s", "c_1", "—", "水", "x.y"]), max_size=10).map(" ".join)


@settings(max_examples=300)
@given(st.lists(lines, min_size=1, max_size=4), st.data())
def test_shingles_are_those_of_their_definition(pool, data):
    def shingles(text):
        words = re.findall(r"\w+", text)
        return Counter(tuple(words[start : start + 4]) for start in range(max(len(words) - 3, bool(words))))

    expected, actual = ("\n".join(data.draw(st.lists(st.sampled_from(pool), max_size=5))) for _ in range(2))
    wanted, written = shingles(expected), shingles(actual)
    scores = shingle_scores(expected, actual)
    shared = (wanted & written).total()
    assert scores.get("shingle_recall") == (shared / wanted.total() if wanted else None)
    assert scores.get("shingle_precision") == (shared / written.total() if written else None)


def test_f1_is_the_harmonic_mean():
    scores = shingle_scores("a b c d e f g", "a b c d")
    assert scores == {"shingle_precision": 1, "shingle_recall": 1 / 4, "shingle_f1": 2 / 5}


def test_equal_texts_without_words_have_no_score():
    assert shingle_scores("—", "—") == {}
