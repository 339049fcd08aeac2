"""The first step of an alignment: lines, and then sentences, that are equal and in order are matched by their hash."""

import re
from collections.abc import Iterable

from .budgets import Effort
from .characters import SENTENCE
from .flat import Flat
from .ranges import Match
from .sequences import common_runs

_LINE = re.compile(r"\S[^\n]*")
_TELLING_CHARS = 60  # a shorter run of equal lines may be a coincidence, so the next steps decide on it


def without(whole: range, taken: Iterable[range]) -> list[range]:
    """The parts of a stretch that none of the taken ones covers."""
    parts, position = [], whole.start
    for stretch in sorted(taken, key=lambda stretch: stretch.start):
        if stretch.start > position:
            parts.append(range(position, stretch.start))
        position = max(position, stretch.stop)
    if position < whole.stop:
        parts.append(range(position, whole.stop))
    return parts


def _units(flat: Flat, pattern: re.Pattern[str], taken: Iterable[range]) -> tuple[list[range], list[str]]:
    """Each line or sentence that is not taken, and its key. A heading has its own, since its text often stands elsewhere too."""
    units, keys = [], []
    headings = {start for start, _, _ in flat.marked("heading", flat.whole)}
    for stretch in without(flat.whole, taken):
        for unit in pattern.finditer(flat.key, stretch.start, stretch.stop):
            start, stop = unit.span()
            units.append(range(start, stop))
            keys.append(f"\n{unit[0]}" if start in headings else unit[0])
    return units, keys


def equal_lines(old: Flat, new: Flat, tables: list[Match]) -> list[Match]:
    """The equal stretches outside the paired tables. What a budget hides here, the next steps find."""
    matches: list[Match] = []
    for pattern in (_LINE, SENTENCE):
        taken = tables + matches
        old_units, old_keys = _units(old, pattern, (match.old for match in taken))
        new_units, new_keys = _units(new, pattern, (match.new for match in taken))
        for run in common_runs(old_keys, new_keys, Effort(), keep_in_step=True):
            pairs = list(map(Match, old_units[run.old.start : run.old.stop], new_units[run.new.start : run.new.stop]))
            if sum(len(pair.old) for pair in pairs) >= _TELLING_CHARS:
                matches += _joined(old, new, pairs)
    return matches


def _joined(old: Flat, new: Flat, pairs: list[Match]) -> list[Match]:
    """Lines that follow each other with the same white space, as one match."""
    joined = [pairs[0]]
    for pair in pairs[1:]:
        last = joined[-1]
        between = old.key[last.old.stop : pair.old.start]
        if between.isspace() and between == new.key[last.new.stop : pair.new.start]:
            joined[-1] = last.through(pair)
        else:
            joined.append(pair)
    return joined
