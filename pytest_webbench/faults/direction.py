"""Right-to-left text that an output has backwards, in the order in which a PDF draws it."""

import unicodedata
from collections.abc import Iterator

from ..diff.characters import DISTINCTIVE_WORDS, IS_RIGHT_TO_LEFT, word_count, words_in
from ..diff.flat import Flat
from ..diff.model import Difference
from ..diff.ranges import Match, at, extent
from .holes import Holes
from .model import Fault

_LEAST_LETTERS = 3  # a shorter word may be another one backwards


def reversed_text(holes: Holes) -> Fault | None:
    """Return the fault of the output's lines whose words are the source's unmatched ones, read from their ends."""
    source, output = holes.source.flat, holes.output
    if not IS_RIGHT_TO_LEFT.search(source.text):
        return None
    lost, added = list(_lines(source, holes.lost)), list(_lines(output, holes.added))
    on_page = {word for line in lost for word in _words(source, line)}
    backwards = [line for line in added if _is_backwards(_words(output, line), on_page)]
    written = [word for line in backwards for word in _words(output, line)]
    originals = [line for line in lost if _is_backwards(_words(source, line), set(written))]
    if len(written) < DISTINCTIVE_WORDS or not originals:
        return None
    old, new = extent(originals), extent(backwards)
    parts = [*(Match(line, at(new.start)) for line in originals), *(Match(at(old.start), line) for line in backwards)]
    words = word_count(" ".join(map(source.key_of, originals)))
    values = output.text_of(backwards[0]), ""
    return Fault(Difference(cause="text reversed", old=old, new=new, holes=parts, words=words, values=values))


def _lines(flat: Flat, stretches: list[range]) -> Iterator[range]:
    return (flat.trimmed(line) for stretch in stretches for line in flat.lines_in(stretch))


def _words(flat: Flat, line: range) -> list[str]:
    """Return the right-to-left words of a line, with plain letters for the forms that they take in a word."""
    words = words_in(unicodedata.normalize("NFKC", flat.key_of(line)))
    return [word for word in words if len(word) >= _LEAST_LETTERS and IS_RIGHT_TO_LEFT.match(word)]


def _is_backwards(words: list[str], others: set[str]) -> bool:
    return 2 * sum(word[::-1] in others and word not in others for word in words) > len(words)
