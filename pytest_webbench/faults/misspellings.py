"""What a misspelt or misplaced text still has of the right one."""

import re

from rapidfuzz.distance import Indel

from ..diff.align.sequences import common_runs, equal_pairs
from ..diff.align.text import Alignment
from ..diff.causes import MISPLACEMENTS
from ..diff.characters import TOKEN
from ..diff.flat import Flat
from ..diff.model import Difference
from ..diff.ranges import Match

_UNIT = re.compile(r"\d+(?:[.,]\d+)*|\S")  # a number is right or wrong as a whole
_LEAST_LIKENESS = 0.6  # below this, two texts share their letters by chance


def nearly_right_text(alignment: Alignment, difference: Difference) -> list[Match]:
    """Return what a difference's two sides share: the letters of misspelt words, or the tokens of misplaced cells."""
    if difference.cause in MISPLACEMENTS:
        return _misplaced_tokens(alignment, difference)
    return [match for hole in difference.holes if all(hole) for match in _shared_letters(alignment, hole)]


def _shared_letters(alignment: Alignment, hole: Match) -> list[Match]:
    """Return the letters and numbers that both sides of a hole have, in order. None at all if the sides are unrelated."""
    old_formula, new_formula = alignment.old.formulas.get(hole.old.start), alignment.new.formulas.get(hole.new.start)
    if old_formula and new_formula and Indel.normalized_similarity(old_formula.tex, new_formula.tex) >= _LEAST_LIKENESS:
        return [Match.of(hole.old.start, hole.new.start)]
    old_units, old_starts = _units(alignment.old.key_of(hole.old), hole.old.start)
    new_units, new_starts = _units(alignment.new.key_of(hole.new), hole.new.start)
    runs = common_runs(list(map(str.lower, old_units)), list(map(str.lower, new_units)), alignment.budget)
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


def _misplaced_tokens(alignment: Alignment, difference: Difference) -> list[Match]:
    """Return the tokens that a difference has both lost and added."""
    lost, added = _tokens(alignment.old, difference.lost), _tokens(alignment.new, difference.added)
    return [Match.of(old_start, new_start, len(lost[old_start])) for old_start, new_start in equal_pairs(lost, added)]


def _tokens(flat: Flat, stretches: list[range]) -> dict[int, str]:
    """Return the tokens of some stretches, by their starts."""
    tokens = {}
    for stretch in stretches:
        for token in TOKEN.finditer(flat.key, stretch.start, stretch.stop):
            tokens[token.start()] = token[0]
    return tokens
