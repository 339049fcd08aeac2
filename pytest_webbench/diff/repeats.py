"""Deciding whether text that only one document has is a further copy of other text."""

import re
from collections import Counter
from functools import cached_property

from ..document.character_classes import non_ascii_matches
from . import budgets
from .characters import DISTINCTIVE_WORDS, SENTENCE, TOKEN, is_word, without_white_space
from .flat import Flat

_SPACE = re.compile(r"\s")
_LEAST_SHARE = 0.8  # of a stretch that must be repeated sentences
_LONGEST_UNIT = 30  # tokens, of a phrase that is repeated over and over


def has_extra_copies(copies: int, other_copies: int) -> bool:
    """Whether a document repeats a text, given how often it has it and how often another document does.

    Text that the other document lacks altogether is no repeat, however often it stands.
    """
    return copies > other_copies > 0


class RepeatDetector:
    """Finds repeats among the stretches that `flat` has and `other` lacks."""

    def __init__(self, flat: Flat, other: Flat) -> None:
        self._flat, self._other = flat, other

    @cached_property
    def _own_sentences(self) -> Counter[bytes]:
        return Counter(_sentences(self._flat.key))

    @cached_property
    def _other_sentences(self) -> Counter[bytes]:
        return Counter(_sentences(self._other.key))

    def is_repeat(self, stretch: range) -> bool:
        """Whether a stretch is a further copy of sentences that both documents have, or of a phrase nearby."""
        return self._repeats_sentences(stretch) or self._repeats_a_phrase(stretch)

    def _repeats_sentences(self, stretch: range) -> bool:
        """Whether most of a stretch is sentences that the other document has too, but less often."""
        keys = _sentences(self._flat.key_of(stretch))
        repeated = [key for key in keys if has_extra_copies(self._own_sentences[key], self._other_sentences[key])]
        return _character_count(repeated) >= _LEAST_SHARE * _character_count(keys)

    def _repeats_a_phrase(self, stretch: range) -> bool:
        """Whether a stretch is copies of a phrase that also stands near it.

        A short phrase counts only right beside its original, since it may recur by chance.
        """
        flat = self._flat
        unit = _shortest_unit(TOKEN.findall(flat.key_of(stretch)))
        phrase = f" {' '.join(unit)} "
        reach = 2 * len(phrase)
        if sum(map(is_word, unit)) < DISTINCTIVE_WORDS:
            before, after = _windows(stretch, reach)
            return self._spaced_tokens(before).endswith(phrase) or self._spaced_tokens(after).startswith(phrase)
        windows = _windows(stretch, reach + budgets.REPEAT_REACH)
        return any("".join(unit) in without_white_space(flat.key_of(window)) for window in windows)

    def _spaced_tokens(self, stretch: range) -> str:
        return f" {' '.join(TOKEN.findall(self._flat.key_of(stretch)))} "


def _windows(stretch: range, reach: int) -> tuple[range, range]:
    """Return the `reach` characters before a stretch, and those after it."""
    return range(max(0, stretch.start - reach), stretch.start), range(stretch.stop, stretch.stop + reach)


def _sentences(text: str) -> list[bytes]:
    """Return the sentences of a text without their white space, which is quickest to remove from all at once."""
    lines = "\n".join(SENTENCE.findall(text))
    for space in non_ascii_matches(_SPACE, lines):  # code keeps those of other scripts
        lines = lines.replace(space, "")
    return lines.encode(errors="replace").translate(None, b" \t\r").split()


def _character_count(sentences: list[bytes]) -> int:
    return len(b"".join(sentences).decode())


def _shortest_unit(tokens: list[str]) -> list[str]:
    """Return the shortest phrase of which these tokens are one or more copies."""
    for size in range(1, min(len(tokens) // 2, _LONGEST_UNIT) + 1):
        if tokens[size] == tokens[0] and tokens[size:] == tokens[:-size]:
            return tokens[:size]
    return tokens
