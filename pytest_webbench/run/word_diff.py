"""Comparing two texts as they are written, word by word, for `webbench show` and the report's raw diff."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..diff.align.sequences import common_runs
from ..diff.budgets import BudgetStatus
from ..diff.ranges import Match


class Tokenised:
    """A text, or a part of it, cut into the matches of a pattern. What the pattern passes over is not compared."""

    def __init__(self, text: str, pattern: re.Pattern[str], part: range | None = None) -> None:
        if part is None:
            part = range(len(text))
        self.text = text
        self._matches = list(pattern.finditer(text, part.start, part.stop))
        self.tokens = [match[0] for match in self._matches]

    def extent(self, tokens: range) -> range:
        """Return the characters of the text from the first of these tokens to the last. There must be at least one."""
        return range(self._matches[tokens[0]].start(), self._matches[tokens[-1]].end())


def changed_parts(old: Sequence[str], new: Sequence[str]) -> Iterator[Match]:
    """Yield the indexes of what each list has between the stretches that both share. One side may be empty."""
    shared = [Match.of(0, 0, 0), *common_runs(old, new, BudgetStatus()), Match.of(len(old), len(new), 0)]
    for before, after in pairwise(shared):
        change = Match(range(before.old.stop, after.old.start), range(before.new.stop, after.new.start))
        if change.old or change.new:
            yield change
