"""Comparing two texts as they are written."""

import re

import pytest

from pytest_webbench.run.word_diff import Tokenised, changed_parts


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        pytest.param("abc", "abc", [], id="equal"),
        pytest.param("abc", "xbcd", [("a", "x"), ("", "d")], id="both ends"),
        pytest.param("abc", "ac", [("b", "")], id="lost"),
        pytest.param("ab", "", [("ab", "")], id="emptied"),
    ],
)
def test_changed_parts(old, new, expected):
    parts = changed_parts(old, new)
    assert [(old[part.old.start : part.old.stop], new[part.new.start : part.new.stop]) for part in parts] == expected


def test_the_tokens_of_a_part_have_their_places_in_the_whole_text():
    words = Tokenised("one two  three four", re.compile(r"\w+"), range(4, 14))
    assert (words.tokens, words.extent(range(2))) == (["two", "three"], range(4, 14))
