"""Text that became a table, or the reverse, and whose words now come in another order."""

from collections import Counter
from collections.abc import Iterator

from .budgets import Effort
from .characters import is_word
from .flat import PlacedTable
from .matching import match_words
from .ranges import Crossing, Match, extent, overlap
from .sequences import common_runs, equal_pairs
from .tokens import Pairing

_LEAST_SHARE = 0.8  # of a table's words that the text opposite it must have


def match_reflows(pairing: Pairing, tables: list[PlacedTable], settled: list[Match], effort: Effort) -> Iterator[Match]:
    """Link each of these old tables to the text opposite it, word by word. Give those whose order has changed."""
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
                outside += Crossing([match]).within(part)
    crossing = Crossing(outside)
    for table in tables:
        start, stop = crossing.neighbours(table.extent.start, len(pairing.new.flat.text))
        gap = Match(pairing.old.tokens_in(table.extent), pairing.new.tokens_in(range(start, max(start, stop))))
        if reflow := _match_reflow(pairing, gap, effort):
            yield reflow


def _match_reflow(pairing: Pairing, gap: Match, effort: Effort) -> Match | None:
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
    match_words(pairing, gap, effort)
    if sum(len(run.old) for run in common_runs(old_words, new_words, effort)) == shared:
        return None
    old_rest = {index: old.texts[index] for index in old.free_indexes(gap.old)}
    new_rest = {index: new.texts[index] for index in new.free_indexes(gap.new)}
    for pair in equal_pairs(old_rest, new_rest):
        pairing.link(Match.of(*pair))
    linked = extent(run.new for run in pairing.runs(gap.old))
    return pairing.in_characters(Match(gap.old, linked))
