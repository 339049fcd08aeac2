"""Which characters count, and how they form words. Each short cut gives what the long way gives."""

import re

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
