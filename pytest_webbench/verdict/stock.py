"""Whether an output really lacks words of a document, wherever it may have put them.

Parsers lay out columns and tables in their own ways, and an alignment takes a short text that has moved for a lost one.
"""

import unicodedata
from collections import Counter
from functools import cached_property

from ..diff.characters import IS_RIGHT_TO_LEFT, words_in
from ..diff.flat import Flat
from ..sources.model import SourceText, Standing, Survey

_PROSE_LETTERS = 4  # a shorter word may be a part of a formula
_STAND_IN_SHARE = 0.5  # of the size of doubtful words, that other words must have to stand in for them


def _key(word: str) -> str:
    """Right-to-left words come in either direction, and in the shapes that their letters take."""
    if word.isascii():
        return word.lower()
    word = unicodedata.normalize("NFKC", word).lower()
    if IS_RIGHT_TO_LEFT.match(word):
        return "".join(sorted(word))
    return word


def counted(text: str) -> Counter[str]:
    return Counter(map(_key, words_in(text)))


def _size(words: Counter[str]) -> int:
    return sum(len(word) * number for word, number in words.items())


def words_of_output(output: Flat) -> Counter[str]:
    """With those inside its formulas, and the numbers of its list items."""
    formulas = [formula.tex for formula in output.formulas.values()]
    numbers = [str(item.number or "") for _, _, item in output.marked("item", output.whole)]
    return counted(" ".join([output.key, *formulas, *numbers]))


class SourceWords:
    def __init__(self, witness: SourceText, survey: Survey) -> None:
        self.all = counted(witness.flat.key)
        self.sure: Counter[str] = Counter()  # of its body
        self.body: Counter[str] = Counter()
        flat = witness.flat
        for line in flat.lines_in(flat.whole):
            if survey.standing(line) is not Standing.BODY:
                continue
            words = counted(flat.key_of(line))
            self.body.update(words)
            if not witness.is_doubtful(line):
                self.sure.update(words)
                continue
            self.sure.update(_key(flat.key_of(word)) for word in flat.words_in(line) if not witness.is_doubtful(word))


class Stock:
    """The words of the source's body that one output has more often than the other."""

    def __init__(self, source: SourceWords, own: Counter[str], other: Counter[str], *, has_formulas: bool) -> None:
        self._source, self._own, self._other, self._has_formulas = source, own, other, has_formulas

    @cached_property
    def _excess(self) -> Counter[str]:
        """Doubtful words count only if the other output has too little that could be they, written otherwise."""
        source = self._source
        sure, whole = (source.sure & self._own) - self._other, (source.body & self._own) - self._other
        stand_ins = self._other - (source.all | self._own)
        excess = whole if _size(stand_ins) < _STAND_IN_SHARE * _size(whole - sure) else sure
        if self._has_formulas:
            for word in list(excess):
                if len(word) < _PROSE_LETTERS and not (word.isdigit() and sure[word]):
                    del excess[word]
        return excess

    def has_most_of(self, text: str) -> bool:
        words = counted(text)
        missed = sum(min(number, self._excess[word]) for word, number in words.items())
        return bool(words) and 2 * missed > words.total()
