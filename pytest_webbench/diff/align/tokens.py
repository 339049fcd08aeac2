"""The tokens of those parts of a text that are still unmatched, and which of them have found a partner."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, compress, repeat

from .. import characters
from ..flat import Flat
from ..ranges import Match

_FREE = re.compile(b"\x01+")


class Tokens:
    """The tokens of some stretches of a flat text, each either free or linked to a partner on the other side.

    Ranges here count tokens, unless they are called stretches.
    """

    def __init__(self, flat: Flat, stretches: list[range]) -> None:
        self.flat = flat
        self._stretches = stretches
        self.texts, self.starts, self.ends, self.openings = flat.find_units(characters.TOKEN, stretches)
        self.partner = array("i", [-1]) * len(self.texts)
        self.free = bytearray(b"\x01" * len(self.texts))

    def __len__(self) -> int:
        return len(self.texts)

    def join(self, words: list[tuple[str, range]]) -> None:
        """Make one token of the parts of each word, before any is linked. Of words that overlap, the longest first wins."""
        is_kept = bytearray(b"\x01" * len(self))
        done = 0
        for word, parts in sorted(words, key=lambda pair: (pair[1].start, -len(pair[1]))):
            if parts.start >= done:
                self.texts[parts.start], self.ends[parts.start] = word, self.ends[parts[-1]]
                is_kept[parts.start + 1 : parts.stop] = bytes(len(parts) - 1)
                done = parts.stop
        new_indexes = list(accumulate(is_kept, initial=0))
        self.openings = {new_indexes[index] for index in self.openings}
        self.texts = list(compress(self.texts, is_kept))
        self.starts = array("i", compress(self.starts, is_kept))
        self.ends = array("i", compress(self.ends, is_kept))
        del self.partner[len(self) :], self.free[len(self) :]

    def stretch_of(self, tokens: range) -> range:
        return range(self.starts[tokens.start], self.ends[tokens.stop - 1])

    def gaps_in(self, tokens: range) -> Iterator[str]:
        """Yield the white space, which may be empty, between each two of these tokens."""
        gaps = map(slice, self.ends[tokens.start : tokens.stop - 1], self.starts[tokens.start + 1 : tokens.stop])
        return map(self.flat.key.__getitem__, gaps)

    def tokens_in(self, stretch: range) -> range:
        """Return the tokens that start in a stretch."""
        return range(bisect_left(self.starts, stretch.start), bisect_left(self.starts, stretch.stop))

    def key(self, tokens: range) -> str:
        return " ".join(self.texts[tokens.start : tokens.stop])

    @cached_property
    def sentence_starts(self) -> list[int]:
        """The index of each sentence's first token, and last the number of tokens."""
        starts = set(self.openings)
        for stretch in self._stretches:
            sentences = characters.SENTENCE.finditer(self.flat.text, stretch.start, stretch.stop)
            starts.update(map(bisect_left, repeat(self.starts), map(re.Match.start, sentences)))
        return sorted(starts)

    @cached_property
    def sentences(self) -> list[range]:
        return list(map(range, self.sentence_starts, self.sentence_starts[1:]))

    def sentence_at(self, index: int) -> range:
        return self.sentences[bisect_right(self.sentence_starts, index) - 1]

    def opens_line(self, index: int) -> bool:
        return index in self.openings or self.flat.opens_line(self.starts[index])

    def is_line(self, tokens: range) -> bool:
        return self.opens_line(tokens.start) and self.opens_line(tokens.stop)

    def take(self, tokens: range, partners: range) -> None:
        """Give tokens their partners, on this side only."""
        self.free[tokens.start : tokens.stop] = bytes(len(tokens))
        self.partner[tokens.start : tokens.stop] = array("i", partners)

    def release(self, tokens: range) -> None:
        self.free[tokens.start : tokens.stop] = b"\x01" * len(tokens)
        self.partner[tokens.start : tokens.stop] = array("i", [-1]) * len(tokens)

    def is_free(self, tokens: range) -> bool:
        """Whether all these tokens exist and have no partner."""
        return tokens.start >= 0 and self.free.count(1, tokens.start, tokens.stop) == len(tokens)

    def free_ranges(self, within: range) -> list[range]:
        return [range(*run.span()) for run in _FREE.finditer(self.free, within.start, within.stop)]

    def free_indexes(self, within: range) -> list[int]:
        indexes: list[int] = []
        for tokens in self.free_ranges(within):
            indexes += tokens
        return indexes

    def free_sentences(self, within: range) -> list[range]:
        """Return the sentences that lie wholly in a range and have no linked token."""
        first, last = bisect_left(self.sentence_starts, within.start), bisect_right(self.sentence_starts, within.stop)
        return list(filter(self.is_free, self.sentences[first : max(first, last - 1)]))

    def matched_share(self, sentence: range) -> float:
        """Return the share of a sentence's words that have a partner, or of its tokens if it has no word."""
        words = [index for index in sentence if characters.is_word(self.texts[index])] or sentence
        return 1 - sum(map(self.free.__getitem__, words)) / len(words)


class Pairing:
    """The tokens of both sides, and the links between them."""

    def __init__(self, old: Tokens, new: Tokens) -> None:
        self.old, self.new = old, new
        self.whole = Match(range(len(old)), range(len(new)))

    def link(self, match: Match) -> None:
        self.old.take(match.old, match.new)
        self.new.take(match.new, match.old)

    def unlink(self, match: Match) -> None:
        self.old.release(match.old)
        self.new.release(match.new)

    def is_free(self, match: Match) -> bool:
        return self.old.is_free(match.old) and self.new.is_free(match.new)

    def is_equal(self, match: Match) -> bool:
        return self.old.texts[match.old.start : match.old.stop] == self.new.texts[match.new.start : match.new.stop]

    def runs(self, within: range) -> list[Match]:
        """Return the longest ranges that are linked token for token, among these old tokens."""
        runs, partner = [], self.old.partner
        old_openings, new_openings = self.old.openings, self.new.openings
        index = within.start
        while (start := self.old.free.find(0, index, within.stop)) >= 0:
            index, expected = start + 1, partner[start] + 1
            while index < within.stop and partner[index] == expected:
                if index in old_openings or expected in new_openings:
                    break
                index += 1
                expected += 1
            runs.append(Match.of(start, partner[start], index - start))
        return runs

    def in_characters(self, run: Match) -> Match:
        """Return the stretches of text that a run of tokens takes up."""
        return Match(self.old.stretch_of(run.old), self.new.stretch_of(run.new))

    def matches(self) -> list[Match]:
        """Return all that is linked, as stretches of identical characters."""
        matches: list[Match] = []
        for run in self.runs(self.whole.old):
            matches += self._identical_stretches(run)
        return matches

    def _identical_stretches(self, run: Match) -> Iterator[Match]:
        """Yield the stretches of a run, cut wherever the gaps between its tokens differ."""
        stretches = self.in_characters(run)
        if self.old.flat.key_of(stretches.old) == self.new.flat.key_of(stretches.new):
            yield stretches
            return
        first = 0
        gaps = zip(self.old.gaps_in(run.old), self.new.gaps_in(run.new), strict=True)
        for offset, (old_gap, new_gap) in enumerate(gaps, 1):
            if old_gap != new_gap:
                yield from self._without_joints(Match(run.old[first:offset], run.new[first:offset]))
                first = offset
        yield from self._without_joints(Match(run.old[first:], run.new[first:]))

    def _without_joints(self, run: Match) -> Iterator[Match]:
        """Yield the stretches of a run with equal gaps, cut wherever the parts of a joined token are set apart otherwise."""
        stretches = self.in_characters(run)
        old, new = self.old.flat.key_of(stretches.old), self.new.flat.key_of(stretches.new)
        if old == new:
            yield stretches
            return
        start = old_offset = new_offset = 0  # `start` is that of the stretch so far, on the old side
        while old_offset < len(old):
            if old[old_offset] != new[new_offset]:
                size = old_offset - start
                yield Match.of(stretches.old[start], stretches.new[new_offset - size], size)
                while not old[old_offset].isalpha():
                    old_offset += 1
                while not new[new_offset].isalpha():
                    new_offset += 1
                start = old_offset
            old_offset += 1
            new_offset += 1
        yield Match(stretches.old[start:], stretches.new[start - len(old) :])
