"""Which characters count, and how they form words. Each short cut gives what the long way gives."""

import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_webbench.diff import characters

texts = st.lists(st.sampled_from([*"ab1.,_- \n\t\v\xa0é\u0301水’\U000f0001", "word", "  "]), max_size=20).map("".join)


@settings(max_examples=400)
@given(texts)
def test_words_are_counted_as_they_are_found(text):
    assert characters.word_count(text) == len(characters.words_in(text))


@settings(max_examples=400)
@given(texts)
def test_a_plain_word_is_cut_as_any_other(text):
    without = re.compile(characters.TOKEN.pattern.replace(f"{characters._PLAIN_WORD}|", ""))
    assert without.pattern != characters.TOKEN.pattern
    assert characters.TOKEN.findall(text) == without.findall(text)


@settings(max_examples=400)
@given(texts)
def test_each_run_of_white_space_becomes_its_gap(text):
    expected = re.sub(r"\s+", lambda run: characters.gap_of(run[0], "\r"), text.strip())
    assert characters.with_single_gaps(text, "\r") == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        pytest.param("costs 1,200.50, or so", ["costs", "1,200.50", "or", "so"], id="a number is one word"),
        pytest.param("a.b snake_case", ["a", "b", "snake", "case"], id="signs part words"),
        pytest.param("水車mill", ["水", "車", "mill"], id="each ideograph is a word"),
        pytest.param("हिन्दी x", ["हिन्दी", "x"], id="marks belong to their word"),
    ],
)
def test_words(text, words):
    assert characters.words_in(text) == words


@pytest.mark.parametrize(
    ("text", "in_prose", "in_code"),
    [
        pytest.param("co\xadop", "coop", "co\xadop", id="soft hyphen"),
        pytest.param("ﬁne", "fine", "ﬁne", id="ligature"),
        pytest.param("e\u0301", "é", "é", id="composed"),
        pytest.param("a\u2063b", "ab", "ab", id="masked value"),
        pytest.param("می\u200cرود", "می\u200cرود", "می\u200cرود", id="a joiner that shapes letters"),
    ],
)
def test_visible_characters(text, in_prose, in_code):
    assert (characters.visible(text, is_code=False), characters.visible(text, is_code=True)) == (in_prose, in_code)


def test_a_wrap_is_a_space_except_beside_a_script_that_wraps_anywhere():
    assert characters.with_settled_wraps("a\rb 水\r車") == "a b 水\r車"


def test_the_right_to_left_ranges_agree_with_unicode():
    letters = [character for character in map(chr, range(0x20000)) if character.isalpha()]
    wrong = [
        letter
        for letter in letters
        if bool(characters.IS_RIGHT_TO_LEFT.match(letter)) != (unicodedata.bidirectional(letter) in ("R", "AL"))
    ]
    assert wrong == []
    assert not characters.IS_RIGHT_TO_LEFT.search(f"\ufeff{characters.FOOTNOTE}")
