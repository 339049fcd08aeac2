"""Counting words, for where no alignment can pair them."""

import unicodedata
from collections import Counter

from ..diff.characters import IS_RIGHT_TO_LEFT, words_in
from ..diff.flat import Flat


def word_counts(text: str) -> Counter[str]:
    """Count a text's words, whatever their letter case and, in right-to-left scripts, their direction."""
    if text.isascii():
        return Counter(words_in(text.lower()))
    counts: Counter[str] = Counter()
    for word, copies in Counter(words_in(text)).items():
        comparable = _comparable(word)
        counts[comparable] = counts.get(comparable, 0) + copies  # a missing key would cost a call
    return counts


def words_of_output(output: Flat) -> Counter[str]:
    """Count an output's words, with those inside its formulas and the numbers of its list items."""
    formulas = [formula.tex for formula in output.formulas.values()]
    numbers = [str(item.number or "") for _, _, item in output.marked("item", output.whole)]
    return word_counts(" ".join([output.key, *formulas, *numbers]))


def _comparable(word: str) -> str:
    if word.isascii():
        return word.lower()
    word = unicodedata.normalize("NFKC", word).lower()
    if IS_RIGHT_TO_LEFT.match(word):
        return "".join(sorted(word))
    return word
