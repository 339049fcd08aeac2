"""Finding a string within some edits."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from pytest_webbench.rules import search


@given(st.text("abc", min_size=4, max_size=9), st.text("abc", max_size=20), st.integers(0, 2))
def test_fuzzy_search_equals_brute_force(needle, text, edits):
    stretches = (text[start:end] for start in range(len(text) + 1) for end in range(start, len(text) + 1))
    assert search.contains(needle, text, edits) == any(
        Levenshtein.distance(needle, stretch) <= edits for stretch in stretches
    )


@pytest.mark.parametrize(
    ("needle", "text", "edits", "starts"),
    [
        pytest.param("aa", "aaaaa", 0, [0, 2], id="exact"),
        pytest.param("ferry", "ferry or farry", 1, [0, 9], id="with a typo"),
        pytest.param("ferry", "fairy", 1, [], id="too many typos"),
    ],
)
def test_matches_do_not_overlap(needle, text, edits, starts):
    assert list(search.find_all(needle, text, edits)) == starts


@pytest.mark.parametrize(
    ("needle", "text", "hint"),
    [
        pytest.param("harbour", "the harbxur wall", "; the closest is 'harbxur'", id="short"),
        pytest.param(
            "the ferry left at dawn today",
            "so the ferry left at dawn toxay",
            "; the closest is 'the ferry left at dawn toxay'",
            id="long, by its start",
        ),
        pytest.param(
            "the ferry left at dawn today",
            "so thx ferry left at dawn today",
            "; the closest is 'thx ferry left at dawn today'",
            id="long, by its end",
        ),
        pytest.param("the ferry left at dawn today", "the ferry 000000000000000000", "", id="same start only"),
        pytest.param("harbour", "nothing like it", "", id="unlike"),
    ],
)
def test_a_hint_quotes_only_a_near_miss(needle, text, hint):
    assert search.closest_hint(needle, text) == hint


def test_a_short_text_is_not_looked_for_in_the_needle():
    assert search.partial_similarity("ab", "abcdef") == 1
    assert search.partial_similarity("abcdef", "ab") == 0.5


@pytest.mark.parametrize(
    ("text", "is_found"),
    [
        pytest.param("the haxrbour wall", True, id="an insertion early on"),
        pytest.param("the harboxur wall", True, id="an insertion late"),
        pytest.param("the harbur wall", True, id="a deletion"),
        pytest.param("the harbxoxur wall", False, id="two insertions"),
    ],
)
def test_an_edit_may_change_the_length_of_a_match(text, is_found):
    assert search.contains("harbour", text, 1) == is_found
