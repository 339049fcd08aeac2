"""The first step of an alignment: whole lines that are equal and in order are matched by their hash."""

from collections.abc import Iterable

from .budgets import Effort
from .flat import Flat
from .ranges import Match
from .sequences import common_runs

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


def _lines(flat: Flat, stretches: list[range]) -> tuple[list[range], list[str]]:
    """Each line, and its key. A heading has a key of its own, since its text often stands elsewhere too."""
    lines, keys = [], []
    headings = {start for start, _, _ in flat.marked("heading", flat.whole)}
    for stretch in stretches:
        start = stretch.start
        for key in flat.key_of(stretch).split("\n"):
            if key:
                lines.append(range(start + len(key) - len(key.lstrip()), start + len(key)))
                keys.append(f"\n{key}" if start in headings else key)
            start += len(key) + 1
    return lines, keys


def equal_lines(old: Flat, new: Flat, tables: list[Match]) -> list[Match]:
    """The stretches of equal lines outside the paired tables. What a budget hides here, the next steps find."""
    old_lines, old_keys = _lines(old, without(old.whole, (table.old for table in tables)))
    new_lines, new_keys = _lines(new, without(new.whole, (table.new for table in tables)))
    matches: list[Match] = []
    for run in common_runs(old_keys, new_keys, Effort(), keep_in_step=True):
        pairs = list(map(Match, old_lines[run.old.start : run.old.stop], new_lines[run.new.start : run.new.stop]))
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
