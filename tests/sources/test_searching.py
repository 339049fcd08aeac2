"""Searching a source by its letters."""

import sys
import unicodedata

import pytest

from pytest_webbench.sources.searching import letters_of


@pytest.mark.parametrize(
    ("text", "letters"),
    [
        pytest.param("The ferry, at 10!", "theferryat10", id="ASCII"),
        pytest.param("渡轮，（十点）＋１！", "渡轮十点１", id="full-width signs"),
        pytest.param("नौका है।", "नौकाहै", id="vowel signs stay"),
        pytest.param("Straße ΟΔΟΣ οδος", "strasseοδοσοδοσ", id="casefolded"),
        pytest.param("\U0001e922\U0001e95e", "\U0001e922", id="astral letters stay"),
        pytest.param("a\ud800b", "ab", id="a lone surrogate"),
    ],
)
def test_the_letters_of_a_text(text, letters):
    assert letters_of(text) == letters


def test_no_punctuation_of_any_script_stays():
    punctuation = [char for char in map(chr, range(sys.maxunicode + 1)) if unicodedata.category(char)[0] == "P"]
    assert letters_of("a" + "".join(punctuation)) == "a"
