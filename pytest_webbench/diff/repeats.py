"""Whether a stretch of text only repeats what its document has anyway."""

import re
from collections import Counter
from functools import cached_property

from ..document.scripts import found_in
from . import budgets
from .characters import SENTENCE, TOKEN, is_word, squeezed
from .flat import Flat

_SPACE = re.compile(r"\s")
_LEAST_SHARE = 0.8  # of a stretch that must be repeated sentences
_TELLING_WORDS = 4  # fewer are a repeat only right beside their original
_LONGEST_UNIT = 30  # tokens, of a phrase that is repeated over and over


class Repeats:
    """`flat` has the stretch, and `other` lacks it."""

    def __init__(self, flat: Flat, other: Flat) -> None:
        self._flat, self._other = flat, other

    @cached_property
    def _own_sentences(self) -> Counter[bytes]:
        return Counter(_sentences(self._flat.key))

    @cached_property
    def _other_sentences(self) -> Counter[bytes]:
        return Counter(_sentences(self._other.key))

    def holds(self, stretch: range) -> bool:
        return self._repeats_sentences(stretch) or self._repeats_a_phrase(stretch)

    def _repeats_sentences(self, stretch: range) -> bool:
        keys = _sentences(self._flat.key_of(stretch))
        repeated = [key for key in keys if 0 < self._other_sentences[key] < self._own_sentences[key]]
        return _size(repeated) >= _LEAST_SHARE * _size(keys)

    def _repeats_a_phrase(self, stretch: range) -> bool:
        flat = self._flat
        unit = _shortest_unit(TOKEN.findall(flat.key_of(stretch)))
        phrase = f" {' '.join(unit)} "
        reach = 2 * len(phrase)
        if sum(map(is_word, unit)) < _TELLING_WORDS:
            before, after = _windows(stretch, reach)
            return self._spaced_tokens(before).endswith(phrase) or self._spaced_tokens(after).startswith(phrase)
        windows = _windows(stretch, reach + budgets.REPEAT_REACH)
        return any("".join(unit) in squeezed(flat.key_of(window)) for window in windows)

    def _spaced_tokens(self, stretch: range) -> str:
        return f" {' '.join(TOKEN.findall(self._flat.key_of(stretch)))} "


def _windows(stretch: range, reach: int) -> tuple[range, range]:
    """The characters before and after a stretch."""
    return range(max(0, stretch.start - reach), stretch.start), range(stretch.stop, stretch.stop + reach)


def _sentences(text: str) -> list[bytes]:
    """Each without its white space, which is quickest to take out of them all at once."""
    lines = "\n".join(SENTENCE.findall(text))
    for space in found_in(_SPACE, lines):  # code keeps those of other scripts
        lines = lines.replace(space, "")
    return lines.encode(errors="replace").translate(None, b" \t\r").split()


def _size(sentences: list[bytes]) -> int:
    return len(b"".join(sentences).decode())


def _shortest_unit(tokens: list[str]) -> list[str]:
    """The phrase of which these tokens are one or more copies."""
    for size in range(1, min(len(tokens) // 2, _LONGEST_UNIT) + 1):
        if tokens[size] == tokens[0] and tokens[size:] == tokens[:-size]:
            return tokens[:size]
    return tokens
