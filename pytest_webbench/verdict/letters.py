"""What a misspelt text still has of the right one."""

import re

from ..diff.alignment import Alignment
from ..diff.ranges import Match
from ..diff.sequences import common_runs

_UNIT = re.compile(r"\d+(?:[.,]\d+)*|\S")  # a number is right or wrong as a whole
_LEAST_LIKENESS = 0.6  # below this, two texts share their letters by chance


def shared_letters(alignment: Alignment, hole: Match) -> list[Match]:
    """The letters and numbers that both sides of a hole have, in order. None at all if the sides are unrelated."""
    old_units, old_starts = _units(alignment.old.key_of(hole.old), hole.old.start)
    new_units, new_starts = _units(alignment.new.key_of(hole.new), hole.new.start)
    runs = common_runs(list(map(str.lower, old_units)), list(map(str.lower, new_units)), alignment.effort)
    shared = sum(len(run.old) for run in runs)
    if 2 * shared < _LEAST_LIKENESS * (len(old_units) + len(new_units)):
        return []
    matches: list[Match] = []
    for run in runs:
        for old_index, new_index in zip(run.old, run.new, strict=True):
            match = Match.of(old_starts[old_index], new_starts[new_index], len(old_units[old_index]))
            if matches and (matches[-1].old.stop, matches[-1].new.stop) == (match.old.start, match.new.start):
                matches[-1] = matches[-1].through(match)
            else:
                matches.append(match)
    return matches


def _units(text: str, origin: int) -> tuple[list[str], list[int]]:
    return _UNIT.findall(text), [origin + unit.start() for unit in _UNIT.finditer(text)]
