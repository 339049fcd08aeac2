"""Aligning an output with a source whose words a parser may lay out in any order, as those of a PDF.

Both sides are compared without their white space, so that glued and split words stay matched. Phrases that each side has
once are matched first, then passages that both have equally often, then other repeated phrases, then words that are in step with
their neighbours, then lone lines, and last words that are shuffled.
"""

import re
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

from rapidfuzz.distance import Postfix, Prefix

from ..characters import TOKEN, has_words
from ..flat import Flat
from ..ranges import Match, uncovered_parts
from .sequences import common_runs, equal_pairs
from .text import Alignment

# In characters without white space:
_PHRASE = 20  # a shorter text may be in two places by chance
_SHORT_PHRASE = 10  # if each side has it once
_COPY = 60  # so long a text is the same passage again, and no mere turn of phrase
_OVERRUN = 12  # a match that reaches no further into a line may do so by chance
_NEAR = 60  # from where its neighbours would put it, a short text is still theirs
_LONGEST_SIGN = 3  # such as a page's number, which is also the start of a list item
_SAME_BLOCK = 1000
_STEP = 256  # that are compared at once

_MOST_OF_A_SHUFFLE = 0.7  # of the shorter of two holes; unrelated texts share less
_SPARE_SHARE = 0.25  # of a table; if more is unmatched, its text may be matched with another copy
_CANDIDATES = 12  # on either side of its expected place, among which a repeated text is looked for
_FREE = re.compile(b"\x01\x01*")  # `re` looks quickly only for a first character that is not repeated


class FreeAlignment(Alignment):
    """Pairs no tables, and finds no moves: what is out of place is for the source to say."""

    def __init__(self, old: Flat, new: Flat, lines: list[range]) -> None:
        """`lines` are the old text's lines as they are set."""
        self._lines = lines
        super().__init__(old, new)

    def _match(self) -> None:
        old = _Letters(self.old, self._lines)
        new = _Letters(self.new, self.new.lines_in(self.new.whole))
        matches = _Matcher(old, new, self).run()
        if self.old.tables and new.has_a_spare_table():
            # An output may have a table twice, and then the copy that is running text is the spare one.
            others = _Matcher(old, new, self).run_tables_first()
            if _size_in_tables(old, new, others) > _size_in_tables(old, new, matches) + _PHRASE:
                matches = others
        self._segments = [piece for match in matches for piece in _identical_pieces(old, new, match)]

    def moves(self) -> list[Match]:
        return []


def _size_in_tables(old: "_Letters", new: "_Letters", matches: list[Match]) -> int:
    """Return the size of the matches that start in a table on both sides."""
    return sum(
        len(match.old) for match in matches if old.is_in_a_table(match.old.start) and new.is_in_a_table(match.new.start)
    )


def _script_edges(flat: Flat) -> list[int]:
    return [
        edge for name in ("sup", "sub") for start, stop, _ in flat.marked(name, flat.whole) for edge in (start, stop)
    ]


class _Letters:
    """A flat text without its white space. Offsets count its characters."""

    def __init__(self, flat: Flat, lines: list[range]) -> None:
        self.flat = flat
        tokens = flat.find_units(TOKEN, [flat.whole])
        self.text = "".join(tokens.texts)
        self._positions = tokens.starts.tolist()  # a search in an array makes a number at each step
        self._offsets = list(accumulate(map(len, tokens.texts), initial=0))
        self._is_line_edge = {
            0,
            len(self.text),
            *self._offsets_of(edge for line in lines for edge in (line.start, line.stop)),
        }
        self.line_edges = sorted(self._is_line_edge)
        self._is_edge = {*self._offsets, *self._is_line_edge, *self._offsets_of(_script_edges(flat))}
        self.edges = sorted(self._is_edge)  # where a match may start or end
        self._tables = [range(*self._offsets_of((table.extent.start, table.extent.stop))) for table in flat.tables]
        self.free = bytearray(len(self.text))  # 1 for each character that may still be matched

    def _offsets_of(self, positions: Iterable[int]) -> Iterator[int]:
        """Yield how many characters stand before each position of the flat text."""
        starts, offsets = self._positions, self._offsets
        for position in positions:
            if following := bisect_right(starts, position):
                offset = offsets[following - 1] + position - starts[following - 1]
                yield offset if offset < offsets[following] else offsets[following]
            else:
                yield 0

    def position(self, offset: int) -> int:
        """Return where the flat text has a character."""
        index = bisect_right(self._offsets, offset) - 1
        return self._positions[index] + offset - self._offsets[index]

    def stretch_of(self, offsets: range) -> range:
        return range(self.position(offsets.start), self.position(offsets.stop - 1) + 1)

    def is_in_a_table(self, offset: int) -> bool:
        return self.flat.table_at(self.position(offset)) is not None

    def has_a_spare_table(self) -> bool:
        """Whether much of some table is unmatched."""
        return any(
            self.free.count(1, table.start, table.stop) > max(_PHRASE, _SPARE_SHARE * len(table))
            for table in self._tables
        )

    def set_all_free(self) -> None:
        self.free = bytearray(b"\x01") * len(self.text)

    def set_free_outside_tables(self, *, is_free: bool) -> None:
        for part in uncovered_parts(range(len(self.text)), self._tables):
            self.free[part.start : part.stop] = bytes([is_free]) * len(part)

    def is_edge(self, offset: int) -> bool:
        return offset in self._is_edge

    def is_lines(self, offsets: range) -> bool:
        return offsets.start in self._is_line_edge and offsets.stop in self._is_line_edge

    def stands_apart(self, offsets: range) -> bool:
        """Whether a text is long, or has white space on both sides."""
        stretch, flat = self.stretch_of(offsets), self.flat
        is_spaced = (
            not flat.text[stretch.start - 1 : stretch.start].strip()
            and not flat.text[stretch.stop : stretch.stop + 1].strip()
        )
        return is_spaced or len(offsets) > _LONGEST_SIGN

    def edges_in(self, offsets: range) -> list[int]:
        return self.edges[bisect_left(self.edges, offsets.start) : bisect_left(self.edges, offsets.stop)]

    def tokens_in(self, offsets: range) -> list[range]:
        """Return the tokens that lie wholly within some offsets."""
        return [range(*edges) for edges in pairwise(self.edges_in(range(offsets.start, offsets.stop + 1)))]

    def tokens_by_start(self, offsets: range) -> dict[int, str]:
        return {token.start: self.text[token.start : token.stop] for token in self.tokens_in(offsets)}

    def holes(self) -> list[range]:
        return [range(*hole.span()) for hole in _FREE.finditer(self.free)]

    def hole_at(self, offset: int) -> range:
        """Return the free characters around a place between two characters."""
        stop = self.free.find(0, offset)
        return range(self.free.rfind(0, 0, offset) + 1, len(self.free) if stop < 0 else stop)

    def starts_by_text(self, size: int) -> dict[str, list[int]]:
        """Return where each free text of this size starts, at the start of a token."""
        starts = defaultdict(list)
        for start, text in zip(*self._free_texts(size), strict=True):
            starts[text].append(start)
        return starts

    def unique_starts(self, size: int) -> dict[str, int]:
        """The same for the texts that are free only once, in their order."""
        starts, texts = self._free_texts(size)
        unique = dict(zip(texts, starts, strict=True))
        for text, start in zip(texts, starts, strict=True):
            if unique.get(text, start) != start:
                del unique[text]
        return unique

    def _free_texts(self, size: int) -> tuple[list[int], list[str]]:
        starts: list[int] = []
        for hole in self.holes():
            starts += self.edges_in(range(hole.start, hole.stop - size + 1))
        text = self.text
        return starts, [text[start : start + size] for start in starts]


class _Matcher:
    """Matches the letters of two sides. Here a `Match` counts offsets."""

    def __init__(self, old: _Letters, new: _Letters, alignment: Alignment) -> None:
        self._old, self._new, self._budget = old, new, alignment.budget
        # The new start, the old start and the size of each match, in order.
        self._taken: list[tuple[int, int, int]] = []
        old.set_all_free()
        new.set_all_free()

    def run(self) -> list[Match]:
        self._match_unique(_PHRASE)
        in_old = self._old.starts_by_text(_PHRASE)
        self._match_copies(in_old)
        self._match_repeated_phrases(in_old)
        self._match_unique(_SHORT_PHRASE)
        self._match_lines(needs_both=True)
        for old_hole, new_hole in self._opposite_holes():
            self._match_common_tokens(old_hole, new_hole)
        self._match_lines(needs_both=False)
        self._match_shuffled()
        return [Match.of(old, new, size) for new, old, size in self._taken]

    def run_tables_first(self) -> list[Match]:
        """Match the tables of both sides with each other, and then all that is left."""
        for is_free in (False, True):
            self._old.set_free_outside_tables(is_free=is_free)
            self._new.set_free_outside_tables(is_free=is_free)
            matches = self.run()
        return matches

    def _take(self, match: Match) -> None:
        for side, offsets in zip((self._old, self._new), match, strict=True):
            side.free[offsets.start : offsets.stop] = bytes(len(offsets))
        insort(self._taken, (match.new.start, match.old.start, len(match.old)))

    def _neighbours(self, offset: int) -> tuple[int, int]:
        """Return the old end of the match before a new offset, and the old start of the one after it."""
        index = bisect_left(self._taken, (offset, 0, 0))
        _, before, size = self._taken[index - 1] if index else (0, 0, 0)
        return before + size, self._taken[index][1] if index < len(self._taken) else len(self._old.text)

    def _grown(self, old_start: int, new_start: int) -> Match:
        """Return the equal free text around two offsets, cut to whole tokens."""
        old, new = self._old, self._new
        after = before = 0
        while (size := Prefix.similarity(_free_after(old, old_start + after), _free_after(new, new_start + after))) > 0:
            after += size
        while (
            size := Postfix.similarity(_free_before(old, old_start - before), _free_before(new, new_start - before))
        ) > 0:
            before += size
        while after and not (old.is_edge(old_start + after) and new.is_edge(new_start + after)):
            after -= 1
        while before and not (old.is_edge(old_start - before) and new.is_edge(new_start - before)):
            before -= 1
        return Match.of(old_start - before, new_start - before, before + after)

    def _without_overruns(self, match: Match) -> Match:
        """Cut off the few words by which a match reaches into another line. They may start a line that the output has elsewhere."""
        edges = self._old.line_edges
        first, last = bisect_left(edges, match.old.start), bisect_right(edges, match.old.stop) - 1
        if first >= last:
            return match
        head, tail = edges[first] - match.old.start, match.old.stop - edges[last]
        start = head if head <= _OVERRUN and self._new.is_edge(match.new.start + head) else 0
        stop = len(match.old) - (tail if tail <= _OVERRUN and self._new.is_edge(match.new.stop - tail) else 0)
        return Match(match.old[start:stop], match.new[start:stop])

    def _match_unique(self, size: int) -> None:
        """Match the texts of a size that each side has once, with all that is equal around them."""
        in_old = self._old.unique_starts(size)
        for text, start in self._new.unique_starts(size).items():
            if self._new.free[start] and text in in_old:
                match = self._grown(in_old[text], start)
                if len(match.old) >= _PHRASE or (len(match.old) >= size and self._belongs(match)):
                    self._take(self._without_overruns(match))

    def _match_copies(self, in_old: dict[str, list[int]]) -> None:
        """Match the passages that both sides have equally often, the first copy with the first, and so on.

        Going by neighbours would not do where those repeat too, since all would follow one wrong choice.
        """
        for text, starts in self._new.starts_by_text(_PHRASE).items():
            if len(starts) != len(in_old.get(text, [])):
                continue
            for old_start, new_start in zip(in_old[text], starts, strict=True):
                if self._new.free[new_start] and len((match := self._grown(old_start, new_start)).old) >= _COPY:
                    self._take(self._without_overruns(match))

    def _match_repeated_phrases(self, in_old: dict[str, list[int]]) -> None:
        for start in self._free_edges():
            match = self._best(in_old.get(self._new.text[start : start + _PHRASE], []), start)
            if match and len(match.old) >= _PHRASE:
                self._take(self._without_overruns(match))

    def _free_edges(self) -> Iterator[int]:
        """Yield each start of a new token that is still free when its turn comes."""
        new = self._new
        return (start for hole in new.holes() for start in new.edges_in(hole) if new.free[start])

    def _best(self, candidates: list[int], start: int) -> Match | None:
        """Return the longest match of a new text among the copies that are nearest to where its neighbours are."""
        if not candidates:
            return None
        expected = self._neighbours(start)
        nearest: set[int] = set()
        for place in expected:
            index = bisect_left(candidates, place)
            nearest.update(candidates[max(0, index - _CANDIDATES) : index + _CANDIDATES])
        matches = [self._grown(candidate, start) for candidate in sorted(nearest) if self._old.free[candidate]]
        return min(matches, key=lambda match: (-len(match.old), self._distance(match)), default=None)

    def _distance(self, match: Match) -> int:
        """Return how far the old text of a match is from that of its nearer neighbour on the new side."""
        before, after = self._neighbours(match.new.start)
        return min(abs(match.old.start - before), abs(after - match.old.stop))

    def _belongs(self, match: Match) -> bool:
        """Whether a short match is none by chance: a line or a cell, near its neighbours, or most of what is unmatched there."""
        old, new = self._old, self._new
        if (old.is_lines(match.old) and new.stands_apart(match.new)) or new.is_lines(match.new):
            return True
        holes = sorted((len(old.hole_at(match.old.start)), len(new.hole_at(match.new.start))))
        if len(match.old) == holes[-1] or len(match.old) >= max(_SHORT_PHRASE, holes[0] / 2):
            return self._distance(match) <= _SAME_BLOCK
        return self._distance(match) <= _NEAR and (len(match.old) >= _SHORT_PHRASE or holes[0] <= _PHRASE)

    def _opposite_holes(self) -> Iterator[tuple[range, range]]:
        """Yield each new hole with the old text that follows its predecessor, and then with that before its successor."""
        for side in (0, 1):
            for hole in self._new.holes():
                opposite = self._old.hole_at(self._neighbours(hole.start)[side])
                reach = 2 * len(hole) + _NEAR
                yield opposite[-reach:] if side else opposite[:reach], hole

    def _holes_around_neighbours(self) -> Iterator[tuple[range, range]]:
        """Yield each new hole with each old one that touches the match before it, or the one after it."""
        for hole in self._new.holes():
            index = bisect_left(self._taken, (hole.start, 0, 0))
            neighbours = self._taken[max(0, index - 1) : index + 1]
            for edge in [edge for _, start, size in neighbours for edge in (start + size, start)] or [0]:
                opposite = self._old.hole_at(edge)
                if self._new.free.count(1, hole.start, hole.stop) == len(hole):
                    reach = 2 * len(hole) + _NEAR
                    yield opposite[:reach] if opposite.start == edge else opposite[-reach:], hole

    def _match_shuffled(self) -> None:
        """Match the tokens of opposite holes in any order, if nearly all of one are in the other."""
        for holes in self._holes_around_neighbours():
            old_texts, new_texts = (
                side.tokens_by_start(hole) for side, hole in zip((self._old, self._new), holes, strict=True)
            )
            pairs = list(equal_pairs(old_texts, new_texts))
            shared = sum(len(old_texts[start]) for start, _ in pairs)
            if shared >= max(_SHORT_PHRASE, _MOST_OF_A_SHUFFLE * min(map(len, holes))):
                for old_start, new_start in pairs:
                    self._take(Match.of(old_start, new_start, len(old_texts[old_start])))

    def _match_common_tokens(self, old_hole: range, new_hole: range) -> None:
        """Match the tokens that two holes have in one order, if those are half of either. Unrelated texts share fewer."""
        old, new = self._old, self._new
        old_tokens, new_tokens = old.tokens_in(old_hole), new.tokens_in(new_hole)
        if not old_tokens or not new_tokens:
            return
        old_texts = [old.text[token.start : token.stop] for token in old_tokens]
        new_texts = [new.text[token.start : token.stop] for token in new_tokens]
        runs = common_runs(old_texts, new_texts, self._budget)
        shared = sum(len(text) for run in runs for text in old_texts[run.old.start : run.old.stop])
        are_related = 2 * shared >= min(len(old_hole), len(new_hole))
        for run in runs:
            old_start, new_start = old_tokens[run.old.start].start, new_tokens[run.new.start].start
            match = Match.of(old_start, new_start, old_tokens[run.old.stop - 1].stop - old_start)
            if are_related or self._goes_on_from_a_match(match):
                self._take(match)

    def _goes_on_from_a_match(self, match: Match) -> bool:
        is_first, is_last = (self._new.free[edge : edge + 1] == b"\0" for edge in (match.new.start - 1, match.new.stop))
        before, after = self._neighbours(match.new.start)
        return (is_first and before == match.old.start) or (is_last and after == match.old.stop)

    def _match_lines(self, *, needs_both: bool) -> None:
        """Match the texts that are a line or a cell on the old side, and with `needs_both` also on the new one."""
        old, new = self._old, self._new
        in_old = defaultdict(list)
        for hole in old.holes():
            for token in old.tokens_in(hole):
                in_old[old.text[token.start : token.stop]].append(token.start)
        for start in self._free_edges():
            stop = new.edges[bisect_right(new.edges, start)]
            candidates = in_old.get(new.text[start:stop], [])
            if needs_both and len(candidates) > 1:
                continue
            match = self._best(candidates, start)
            if not match or not match.old:
                continue
            if needs_both:
                is_right = old.is_lines(match.old) and new.is_lines(match.new)
            else:
                is_right = self._belongs(match)
            if is_right and (has_words(new.text[match.new.start : match.new.stop]) or old.is_lines(match.old)):
                self._take(match)


def _free_after(side: _Letters, offset: int) -> str:
    stop = side.free.find(0, offset, offset + _STEP)
    return side.text[offset : offset + _STEP if stop < 0 else stop]


def _free_before(side: _Letters, offset: int) -> str:
    start = offset - _STEP if offset > _STEP else 0
    taken = side.free.rfind(0, start, offset)
    return side.text[start if taken < 0 else taken + 1 : offset]


def _identical_pieces(old: _Letters, new: _Letters, match: Match) -> list[Match]:
    """Return a match as stretches of the flat texts, cut wherever their white space differs."""
    whole = Match(old.stretch_of(match.old), new.stretch_of(match.new))
    old_text, new_text = old.flat.key_of(whole.old), new.flat.key_of(whole.new)
    pieces = []
    old_start = new_start = 0
    while old_start < len(old_text):
        size = 0
        while step := Prefix.similarity(
            old_text[old_start + size : old_start + size + _STEP], new_text[new_start + size : new_start + size + _STEP]
        ):
            size += step
        size = len(old_text[old_start : old_start + size].rstrip())
        pieces.append(Match.of(whole.old.start + old_start, whole.new.start + new_start, size))
        old_start = old.flat.next_character(whole.old.start + old_start + size) - whole.old.start
        new_start = new.flat.next_character(whole.new.start + new_start + size) - whole.new.start
    return pieces
