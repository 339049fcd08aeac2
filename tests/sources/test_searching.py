"""Searching a source by its letters."""

import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_webbench.sources import searching
from pytest_webbench.sources.searching import letters_of

PARTS = [
    "ferry ",
    "is ",
    "late, ",
    "amp ",
    "&amp; ",
    "€ ",
    "<b>",
    "</b>",
    "<a title='",
    "'>",
    "<!-- ",
    " -->",
    "\\nis ",
]
pages = st.lists(st.sampled_from(PARTS), max_size=14)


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


@settings(max_examples=500)
@given(pages, st.integers(0, 10), st.integers(1, 9), st.integers(0, 3))
def test_a_leak_is_found_alike_in_the_markup_and_in_its_letters(parts, start, size, cut):
    page, text = "<p>" + "".join(parts), "".join(parts[start : start + size])[cut:]
    thorough = searching.HtmlHaystack(page)
    thorough._has_at_a_glance = lambda words: False
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(searching, "_GLANCE_CHARS", 3)
        assert searching.HtmlHaystack(page).has_most_of(text) == thorough.has_most_of(text)
