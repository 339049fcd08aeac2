"""Which matches between a source and an output are real, and counting words where no alignment can pair them."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from ..diff.characters import DISTINCTIVE_WORDS, IS_RIGHT_TO_LEFT, word_count, words_in
from ..diff.flat import Flat
from ..diff.ranges import Match
from ..sources.model import SourceText


def real_matches(source: SourceText, output: Flat, matches: Sequence[Match]) -> tuple[list[Match], list[Match]]:
    """Split matches into the real ones and those by chance, as when an advert and a lost paragraph both have `the`.

    A line of the output and a block of the source really go together if they share a distinctive phrase, or half of
    either one.
    """
    pairs = [(source.block_at(match.old.start), output.line_at(match.new.start)) for match in matches]
    shared: Counter[tuple[range, range]] = Counter()
    distinctive = set()
    for match, pair in zip(matches, pairs, strict=True):
        shared[pair] += len(match.old)
        if pair not in distinctive and word_count(source.flat.key_of(match.old)) >= DISTINCTIVE_WORDS:
            distinctive.add(pair)
    real, by_chance = [], []
    for match, pair in zip(matches, pairs, strict=True):
        is_real = pair in distinctive or 2 * shared[pair] >= min(map(len, pair)) or output.table_at(match.new.start)
        if is_real:
            real.append(match)
        else:
            by_chance.append(match)
    return real, by_chance


def joined(flat: Flat, stretches: Iterable[range]) -> list[range]:
    """Return stretches in order, with those made one that only white space parts."""
    whole: list[range] = []
    for stretch in sorted(filter(None, stretches), key=lambda stretch: stretch.start):
        if whole and not flat.trimmed(range(whole[-1].stop, stretch.start)):
            whole[-1] = range(whole[-1].start, max(whole[-1].stop, stretch.stop))
        else:
            whole.append(stretch)
    return whole


def word_counts(text: str) -> Counter[str]:
    """Count a text's words, whatever their letter case and, in right-to-left scripts, their direction."""
    if text.isascii():
        return Counter(words_in(text.lower()))
    return Counter(map(_comparable, words_in(text)))


def words_of_output(output: Flat) -> Counter[str]:
    """Count an output's words, with those inside its formulas and the numbers of its list items."""
    formulas = [formula.tex for formula in output.formulas.values()]
    numbers = [str(item.number or "") for _, _, item in output.marked("item", output.whole)]
    return word_counts(" ".join([output.key, *formulas, *numbers]))


def _comparable(word: str) -> str:
    word = unicodedata.normalize("NFKC", word).lower()
    if IS_RIGHT_TO_LEFT.match(word):
        return "".join(sorted(word))
    return word
