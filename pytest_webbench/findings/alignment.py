"""Which token of one document is which token of the other.

Whole sentences are matched first, wherever they stand, then words in the gaps that remain. So the work follows the
size of the difference, and a moved passage is not mistaken for a lost and an invented one.
"""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from .sequences import LARGE, Match, common_runs, equal_pairs, gaps_between, heaviest_chain, similar_pairs
from .stream import Stream, is_word

_FREE = re.compile(b"\x01+")
_PHRASE = 4  # tokens
_LONG_RUN = 12


class _Side:
    def __init__(self, stream: Stream) -> None:
        self.stream, self.tokens = stream, stream.tokens
        self.partner = [-1] * len(stream)
        self.free = bytearray(b"\x01" * len(stream))

    def take(self, tokens: range, partners: range | None = None) -> None:
        self.free[tokens.start : tokens.stop] = bytes(len(tokens))
        if partners is not None:
            self.partner[tokens.start : tokens.stop] = partners

    def release(self, tokens: range) -> None:
        self.free[tokens.start : tokens.stop] = b"\x01" * len(tokens)
        self.partner[tokens.start : tokens.stop] = [-1] * len(tokens)

    def is_free(self, tokens: range) -> bool:
        return tokens.start >= 0 and self.free.count(1, tokens.start, tokens.stop) == len(tokens)

    def free_ranges(self, within: range | None = None) -> list[range]:
        start, stop = (0, len(self.free)) if within is None else (within.start, within.stop)
        return [range(*found.span()) for found in _FREE.finditer(self.free, start, stop)]

    def free_sentences(self, within: range) -> list[range]:
        starts = self.stream.sentence_starts
        near = self.stream.sentences[bisect_left(starts, within.start) : bisect_left(starts, within.stop)]
        return [sentence for sentence in near if sentence.stop <= within.stop and self.is_free(sentence)]

    def matched_share(self, sentence: range) -> float:
        words = [index for index in sentence if is_word(self.tokens[index])] or sentence
        return sum(not self.free[index] for index in words) / len(words)


class Alignment:
    """`tables` are stretches that are already paired as wholes, and are matched cell by cell elsewhere."""

    def __init__(self, a: Stream, b: Stream, tables: list[Match], *, with_markup: bool) -> None:
        self.a, self.b = _Side(a), _Side(b)
        self._tables, self._with_markup = [table for table in tables if table.a and table.b], with_markup
        self._whole = Match(range(len(a)), range(len(b)))
        for table in tables:
            self.a.take(table.a)
            self.b.take(table.b)
        if not self._match_if_equal(self._whole):
            self._match_sentences()
            gaps = self._gaps()
            if any(len(gap.a) * len(gap.b) > LARGE for gap in gaps):
                self._match_phrases()
                gaps = self._gaps()
            for gap in gaps:
                self._match_gap(gap)
            self._match_phrases()
            self._slide(self.a, self.b)
            self._slide(self.b, self.a)
        self._segments = sorted([*self.runs(), *self._tables], key=lambda match: match.a.start)

    def link(self, match: Match) -> None:
        self.a.take(match.a, match.b)
        self.b.take(match.b, match.a)

    def _unlink(self, match: Match) -> None:
        self.a.release(match.a)
        self.b.release(match.b)

    def runs(self, within: range | None = None) -> list[Match]:
        """The longest stretches that are matched token for token."""
        within = self._whole.a if within is None else within
        partner = self.a.partner[within.start : within.stop]
        edges = [at for at, (x, y) in enumerate(pairwise(partner), 1) if (y != x + 1 or x < 0) and x != y]
        edges = [0, *edges, len(partner)] if partner else []
        return [Match.of(within.start + at, partner[at], end - at) for at, end in pairwise(edges) if partner[at] >= 0]

    def _gaps(self) -> list[Match]:
        chain = heaviest_chain(sorted([*self.runs(), *self._tables], key=lambda match: match.a.start))
        return [gap for gap in gaps_between(chain, *self._whole) if gap.a and gap.b]

    def _match_if_equal(self, gap: Match) -> bool:
        left, right = self.a.free_ranges(gap.a), self.b.free_ranges(gap.b)
        if list(map(len, left)) != list(map(len, right)) or list(map(self.a.stream.key, left)) != list(
            map(self.b.stream.key, right)
        ):
            return False
        for pair in zip(left, right, strict=True):
            self.link(Match(*pair))
        return True

    def _match_sentences(self) -> None:
        left, right = self.a.free_sentences(self._whole.a), self.b.free_sentences(self._whole.b)
        a_keys, b_keys = list(map(self.a.stream.key, left)), list(map(self.b.stream.key, right))
        for run in common_runs(
            self._told_apart(self.a, left, a_keys), self._told_apart(self.b, right, b_keys), keep_in_step=True
        ):
            pairs = [Match(left[x], right[y]) for x, y in zip(*run, strict=True)]
            if len(pairs) > 1 or self._is_telling(pairs[0]):
                for pair in pairs:
                    self.link(pair)
        a_rest = {index: key for index, key in enumerate(a_keys) if self.a.free[left[index].start]}
        b_rest = {index: key for index, key in enumerate(b_keys) if self.b.free[right[index].start]}
        for x, y in equal_pairs(a_rest, b_rest):
            pair = Match(left[x], right[y])
            if self._is_telling(pair) and any(map(is_word, a_keys[x].split())):
                self.link(pair)
        for run in self.runs():  # a short sentence, such as the "b." of a list, goes with the rest of its line
            if run.a.start not in self.a.stream.line_starts and run.b.start not in self.b.stream.line_starts:
                pair = Match(self.a.stream.sentence_at(run.a.start - 1), self.b.stream.sentence_at(run.b.start - 1))
                if (
                    self.a.is_free(pair.a)
                    and self.b.is_free(pair.b)
                    and self.a.stream.key(pair.a) == self.b.stream.key(pair.b)
                ):
                    self.link(pair)

    def _told_apart(self, side: _Side, sentences: list[range], keys: list[str]) -> list[str]:
        """A heading is often repeated as plain text, and should pair with the heading."""
        levels = side.stream.properties.get("heading") if self._with_markup else None
        return (
            [f"#{key}" if levels[it.start] else key for it, key in zip(sentences, keys, strict=True)]
            if levels
            else keys
        )

    def _is_telling(self, match: Match) -> bool:
        return len(match.a) >= _PHRASE or (self.a.stream.is_line(match.a) and self.b.stream.is_line(match.b))

    def _match_gap(self, gap: Match) -> None:
        if self._match_if_equal(gap):
            return
        before = set(self.runs(gap.a))
        left, right = self.a.free_sentences(gap.a), self.b.free_sentences(gap.b)
        if len(left) > 1 or len(right) > 1:
            alike = similar_pairs(list(map(self.a.stream.key, left)), list(map(self.b.stream.key, right)), 75)
            pairs = [Match(left[x], right[y]) for x, y in alike]
        else:
            pairs = []
        # Each pair takes in the unpaired text after it, since a sentence may have been split or joined.
        edges = [Match.of(gap.a.start, gap.b.start, 0), *pairs, Match.of(gap.a.stop, gap.b.stop, 0)]
        for first, second in pairwise(edges):
            self._match_words(Match(range(first.a.start, second.a.start), range(first.b.start, second.b.start)))
        found = [run for run in self.runs(gap.a) if run not in before]
        self._drop_coincidences(self._gather(found, gap))

    def _match_words(self, gap: Match) -> None:
        left = [index for tokens in self.a.free_ranges(gap.a) for index in tokens]
        right = [index for tokens in self.b.free_ranges(gap.b) for index in tokens]
        if left and right:
            for run in common_runs([self.a.tokens[index] for index in left], [self.b.tokens[index] for index in right]):
                for x, y in zip(*run, strict=True):
                    self.a.partner[left[x]], self.b.partner[right[y]] = right[y], left[x]
                    self.a.free[left[x]] = self.b.free[right[y]] = 0

    def _gather(self, runs: list[Match], gap: Match) -> list[Match]:
        """Move a short run next to a neighbour where the same tokens stand there too, so that one hole stays one."""
        for step in (1, -1):
            done = [Match.of(gap.a.start, gap.b.start, 0) if step == 1 else Match.of(gap.a.stop, gap.b.stop, 0)]
            for run in runs[::step]:
                last, size = done[-1], len(run.a)
                beside = (
                    Match.of(last.a.stop, last.b.stop, size)
                    if step == 1
                    else Match.of(last.a.start - size, last.b.start - size, size)
                )
                if (beside.a == run.a) != (beside.b == run.b) and (size <= len(last.a) or not last.a):
                    self._unlink(run)
                    fits = self.a.is_free(beside.a) and self.b.is_free(beside.b)
                    if fits and self.a.stream.key(beside.a) == self.b.stream.key(beside.b):
                        self.link(beside)
                        ends = (last, beside)[::step]
                        done[-1] = Match(range(ends[0].a.start, ends[1].a.stop), range(ends[0].b.start, ends[1].b.stop))
                        continue
                    self.link(run)
                done.append(run)
            runs = [run for run in done[::step] if run.a]
        return runs

    def _drop_coincidences(self, runs: list[Match]) -> None:
        """Unrelated sentences share small words and punctuation."""
        shares: dict[tuple[_Side, range], float] = {}

        def share(side: _Side, tokens: range) -> float:
            sentences = {side.stream.sentence_at(tokens[0]), side.stream.sentence_at(tokens[-1])}
            for sentence in sentences:
                if (side, sentence) not in shares:
                    shares[side, sentence] = side.matched_share(sentence)
            return max(shares[side, sentence] for sentence in sentences)

        def is_real(run: Match) -> bool:
            low, high = sorted((share(self.a, run.a), share(self.b, run.b)))
            return low >= 0.5 or (high > 0.6 and low >= 0.25) or high >= 0.9

        for run in [run for run in runs if len(run.a) < _LONG_RUN and not is_real(run)]:
            self._unlink(run)

    def _match_phrases(self) -> None:
        """Stretches that moved and are not whole sentences."""
        a, b = self.a, self.b
        if not (holes := [hole for hole in a.free_ranges() if len(hole) >= _PHRASE]):
            return
        places: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
        for hole in b.free_ranges():
            for index in hole[: 1 - _PHRASE]:
                places[tuple(b.tokens[index : index + _PHRASE])].append(index)
        for hole in holes:
            x = hole.start
            while x <= hole.stop - _PHRASE:
                candidates = places.get(tuple(a.tokens[x : x + _PHRASE]))
                while candidates and not b.is_free(range(candidates[0], candidates[0] + _PHRASE)):
                    candidates.popleft()
                if candidates:
                    y, size = candidates[0], _PHRASE
                    while (
                        x + size < hole.stop
                        and y + size < len(b.free)
                        and b.free[y + size]
                        and a.tokens[x + size] == b.tokens[y + size]
                    ):
                        size += 1
                    sentence = max(len(a.stream.sentence_at(x)), len(b.stream.sentence_at(y)))
                    is_whole = (
                        size == len(hole)
                        and not b.is_free(range(y - 1, y))
                        and not b.is_free(range(y + size, y + size + 1))
                    )
                    if size >= _LONG_RUN or 2 * size >= sentence or is_whole:
                        self.link(Match.of(x, y, size))
                        x += size - 1
                x += 1

    def _slide(self, side: _Side, other: _Side) -> None:
        """A hole whose edges repeat can stand in several places: choose the one that starts and ends with a sentence."""
        stream, tokens, partner = side.stream, side.tokens, side.partner

        def neatness(start: int, size: int) -> int:
            edges = (start, start + size)
            return sum(2 if edge in stream.line_starts else stream.sentence_at(edge).start == edge for edge in edges)

        for start, stop in ((hole.start, hole.stop) for hole in side.free_ranges()):
            before, after = (
                partner[start - 1] if start else -1,
                partner[stop] if stop < len(tokens) else len(other.tokens),
            )
            size = stop - start
            if (
                after != before + 1
                or (start and before < 0)
                or not side.is_free(range(start, stop))
                or neatness(start, size) == 4
            ):
                continue
            low = high = start
            while (
                low > max(0, start - 20)
                and partner[low - 1] == before - (start - low) >= 0
                and tokens[low - 1] == tokens[low - 1 + size]
            ):
                low -= 1
            while (
                high + size < min(len(tokens), stop + 20)
                and partner[high + size] == after + high - start
                and tokens[high] == tokens[high + size]
            ):
                high += 1
            best = max(range(low, high + 1), key=lambda at: (neatness(at, size), at == start))
            if best != start:
                partners = range(after + min(best - start, 0), after + max(best - start, 0))
                kept = range(start, best) if best > start else range(best + size, stop)
                side.release(range(best, best + size))
                side.take(kept, partners)
                other.take(partners, kept)

    @cached_property
    def _in_place(self) -> set[Match]:
        return set(heaviest_chain(self._segments))

    def moves(self) -> list[Match]:
        """The stretches that are out of order."""
        next_in_b = dict(pairwise(sorted(self._segments, key=lambda match: match.b.start)))
        moved: list[Match] = []
        for previous, segment in pairwise([None, *self._segments]):
            if segment and segment not in self._in_place:
                if previous and previous not in self._in_place and next_in_b.get(previous) == segment:
                    moved[-1] = Match(
                        range(moved[-1].a.start, segment.a.stop), range(moved[-1].b.start, segment.b.stop)
                    )
                else:
                    moved.append(segment)
        return moved

    def holes(self) -> Iterator[Match]:
        """The unmatched stretches, each beside what stands in its place on the other side."""
        edges = [Match.of(0, 0, 0), *self._segments]
        after = {segment.a.stop: segment.b.stop for segment in edges}
        before = {segment.a.start: segment.b.start for segment in self._segments} | {
            len(self._whole.a): len(self._whole.b)
        }
        by_start = {hole.start: hole for hole in self.b.free_ranges()}
        start_of = {hole.stop: hole.start for hole in by_start.values()}
        for hole in self.a.free_ranges():
            position = after.get(hole.start, before.get(hole.stop, 0))
            other = by_start.pop(position, None) or by_start.pop(start_of.get(before.get(hole.stop, -1), -1), None)
            yield Match(hole, other or range(position, position))
        back = {segment.b.stop: segment.a.stop for segment in edges}
        for hole in by_start.values():
            yield Match(range(back.get(hole.start, 0), back.get(hole.start, 0)), hole)
