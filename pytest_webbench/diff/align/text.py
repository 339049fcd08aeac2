"""Which stretch of one document is which stretch of the other.

Tables are paired as wholes and equal lines by their hash. Only what is left is cut into tokens, so the work follows the
size of the difference.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import filterfalse, pairwise

from ..budgets import BudgetStatus
from ..characters import is_word
from ..flat import Flat, PlacedTable
from ..ranges import Match, PositionMap, at, by_new, by_old, extent, overlap
from .grids import pair_grids
from .lines import equal_lines, unmatched
from .matching import match_tokens, match_words
from .respellings import is_respelling, match_ignoring_spaces
from .sequences import common_runs, equal_pairs, heaviest_chain
from .tables import SpillDetector, TableComparison
from .tokens import Pairing, Tokens
from .word_breaks import WordBreaks

_LEAST_SHARE = 0.8  # of a table's words that the text opposite it must have


class Alignment:
    """Which text of the old document is which text of the new one.

    `matches` are stretches of identical characters. `holes` are what is left outside paired tables, side by side.
    """

    def __init__(self, old: Flat, new: Flat, *, may_join_words: bool = False) -> None:
        """`may_join_words` says that the new side is free to join the words that the old one breaks at a line's end."""
        self.old, self.new = old, new
        self.word_breaks = WordBreaks(old if may_join_words else None)
        self.budget = BudgetStatus()
        self.tables: list[TableComparison] = []
        self.reflows: list[Match] = []  # tables whose words are all there, in another order
        self._segments: list[Match] = []
        self._match()
        self.respellings = [hole for table in self.tables for hole in table.respellings]  # unequal, but the same
        wholes = [segment for table in self.tables for segment in table.segments]
        self.holes = self._without_respellings(list(self._find_holes()))
        self.matches = list(set(self._segments) - set(wholes))
        for table in self.tables:
            self.matches += table.matches
        self.matches.sort(key=by_old)

    def _match(self) -> None:
        """Pair the tables, and find the segments: those of the tables, then equal lines, then the rest."""
        old, new = self.old, self.new
        tables = [TableComparison(*grids, self.budget, self.word_breaks) for grids in pair_grids(old, new, self.budget)]
        self.tables = list(filterfalse(SpillDetector(old, new, tables).has_spilled, tables))
        wholes = [segment for table in self.tables for segment in table.segments]
        self._segments = wholes + equal_lines(old, new, wholes)
        self._segments += self._match_the_rest()

    def _match_the_rest(self) -> list[Match]:
        """Match, token by token, what tables and equal lines have left."""
        old, new, settled = self.old, self.new, self._segments
        old_rest, new_rest = unmatched(old, new, settled)
        if not old_rest or not new_rest:
            return []
        old_tokens, new_tokens = Tokens(old, old_rest), Tokens(new, new_rest)
        pairing = self.word_breaks.pairing(old_tokens, new_tokens)
        match_tokens(pairing, settled, self.budget)
        paired = {part for table in self.tables for part in (*table.old.parts, *table.new.parts)}
        old_tables = [table for table in old.tables if table not in paired]
        new_tables = [table for table in new.tables if table not in paired]
        self.reflows += _match_reflows(pairing, old_tables, settled, self.budget)
        backwards = _match_reflows(
            Pairing(new_tokens, old_tokens), new_tables, list(map(Match.swapped, settled)), self.budget
        )
        self.reflows += map(Match.swapped, backwards)
        return pairing.matches()

    def _find_holes(self) -> Iterator[Match]:
        """Yield the unmatched stretches, side by side.

        An old one stands opposite the new one that follows, or else precedes, the same segment.
        """
        old, new = self.old, self.new
        start, end = Match.of(0, 0, 0), Match.of(len(old.text), len(new.text), 0)
        after: dict[Match, range] = {}
        precedes: dict[Match, Match] = {}
        for previous, following in pairwise([start, *sorted(self._segments, key=by_new), end]):
            if stretch := new.trimmed(range(previous.new.stop, following.new.start)):
                after[previous], precedes[following] = stretch, previous
        for previous, following in pairwise([start, *sorted(self._segments, key=by_old), end]):
            if stretch := old.trimmed(range(previous.old.stop, following.old.start)):
                opposite = after.pop(previous, None) or after.pop(precedes.get(following, end), None)
                yield Match(stretch, opposite or at(previous.new.stop))
        for previous, stretch in after.items():
            yield Match(at(previous.old.stop), stretch)

    def _without_respellings(self, holes: list[Match]) -> list[Match]:
        """Return the holes that are real. Match those that differ only in white space, and set respellings aside."""
        remaining = []
        for hole in holes:
            pieces = match_ignoring_spaces(self.old, self.new, hole)
            if pieces := pieces or self.word_breaks.match_ignoring_joints(self.old, self.new, hole):
                self._segments += pieces
            elif is_respelling(self.old, self.new, hole) or self.word_breaks.is_respelled(self.old, self.new, hole):
                self.respellings.append(hole)
            else:
                remaining.append(hole)
        return sorted(remaining, key=by_old)

    @cached_property
    def forward(self) -> PositionMap:
        """The map from old positions to new ones."""
        return PositionMap(self.matches)

    @cached_property
    def backward(self) -> PositionMap:
        """The map from new positions to old ones."""
        return PositionMap(map(Match.swapped, self.matches))

    @cached_property
    def shared_gaps(self) -> list[Match]:
        """The white space, if any, between each two matches that follow each other on both sides."""
        shared_gaps = []
        for previous, following in pairwise(self.matches):
            gap = Match(range(previous.old.stop, following.old.start), range(previous.new.stop, following.new.start))
            if (
                previous.new.stop <= following.new.start
                and not self.old.trimmed(gap.old)
                and not self.new.trimmed(gap.new)
            ):
                shared_gaps.append(gap)
        return shared_gaps

    def moves(self) -> list[Match]:
        """Return the stretches that are out of order. Neighbours that moved together are one."""
        reflowed = PositionMap(Match(reflow.old, reflow.old) for reflow in self.reflows)
        segments = [segment for segment in self._segments if all(segment) and not any(reflowed.within(segment.old))]
        segments = sorted(segments + self.reflows, key=by_old)
        in_place = set(heaviest_chain(segments))
        next_on_new_side = dict(pairwise(sorted(segments, key=by_new)))
        moves: list[Match] = []
        previous = None
        for segment in segments:
            if segment in in_place:
                previous = None
                continue
            if previous and next_on_new_side.get(previous) == segment:
                moves[-1] = moves[-1].through(segment)
            else:
                moves.append(segment)
            previous = segment
        return moves


def _match_reflows(
    pairing: Pairing, tables: list[PlacedTable], settled: list[Match], budget: BudgetStatus
) -> Iterator[Match]:
    """Link each of these old tables to the text opposite it, word by word, and yield those whose order changed."""
    if not tables:
        return
    outside = list(settled)
    for match in pairing.matches():
        inside = pairing.old.flat.table_at(match.old.start) or pairing.old.flat.table_at(match.old.stop - 1)
        if inside is None:
            outside.append(match)
        else:  # the text before and after a table may be one match with it
            parts = (range(match.old.start, inside.extent.start), range(inside.extent.stop, match.old.stop))
            for part in filter(None, parts):
                outside += PositionMap([match]).within(part)
    crossing = PositionMap(outside)
    for table in tables:
        start, stop = crossing.neighbours(table.extent.start, len(pairing.new.flat.text))
        gap = Match(pairing.old.tokens_in(table.extent), pairing.new.tokens_in(range(start, max(start, stop))))
        if reflow := _match_reflow(pairing, gap, budget):
            yield reflow


def _match_reflow(pairing: Pairing, gap: Match, budget: BudgetStatus) -> Match | None:
    """Link a table's tokens to those opposite, and return the match if they are its words in another order."""
    old, new = pairing.old, pairing.new
    runs = pairing.runs(gap.old)
    if not gap.new or any(overlap(run.new, gap.new) != run.new for run in runs):  # its text has moved elsewhere
        return None
    opposite = [index for index in gap.new if new.free[index] or new.partner[index] in gap.old]
    old_words = list(filter(is_word, old.texts[gap.old.start : gap.old.stop]))
    new_words = list(filter(is_word, map(new.texts.__getitem__, opposite)))
    shared = (Counter(old_words) & Counter(new_words)).total()
    if not shared or shared < _LEAST_SHARE * len(old_words):
        return None
    for run in runs:
        pairing.unlink(run)
    match_words(pairing, gap, budget)
    if sum(len(run.old) for run in common_runs(old_words, new_words, budget)) == shared:
        return None
    old_rest = {index: old.texts[index] for index in old.free_indexes(gap.old)}
    new_rest = {index: new.texts[index] for index in new.free_indexes(gap.new)}
    for pair in equal_pairs(old_rest, new_rest):
        pairing.link(Match.of(*pair))
    linked = extent(run.new for run in pairing.runs(gap.old))
    return pairing.in_characters(Match(gap.old, linked))
