"""All that is wrong with one output, by position in the document that judges it.

Two outputs' faults are then in the same coordinates, and can be compared character by character.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

from ..diff import Comparison
from ..diff.causes import DOUBTFUL_CAUSES, MISPLACEMENTS
from ..diff.characters import BREAK, CELL, TOKEN, is_word
from ..diff.flat import MarkedRange, Marks
from ..diff.model import BREAKS, CELLS, SPACING, Difference, MarkupChange
from ..diff.ranges import Match, PositionMap
from .letters import misplaced_tokens, shared_letters

TEXT = "text"  # the aspect of a character that is its being there; each other aspect is the name of a fact
RIGHT, FLAWED, WRONG = 0, 1, 2  # flawed: a letter of a misspelt word, a misplaced cell, a heading of another level
GAPS = {SPACING: re.compile(f"[ {BREAK}{CELL}]"), BREAKS: re.compile(BREAK), CELLS: re.compile(CELL)}


class _Aspect:
    """How wrong each character of the judge is in one respect, and which difference says so."""

    def __init__(self, size: int) -> None:
        self.grades = bytearray(size)
        self._stretches: list[MarkedRange] = []

    def add(self, stretch: range, grade: int, fault: Difference) -> None:
        self.regrade(stretch, grade)
        self._stretches.append((stretch.start, stretch.stop, fault))

    def regrade(self, stretch: range, grade: int) -> None:
        self.grades[stretch.start : stretch.stop] = bytes([grade]) * len(stretch)

    @cached_property
    def faults(self) -> Marks:
        return Marks.of(self._stretches)


class Faults:
    """`comparison` leads from the judge to the output. `is_blind` says of a fact that the judge cannot know it."""

    def __init__(
        self, comparison: Comparison, is_blind: Callable[[Difference, MarkupChange], bool] | None = None
    ) -> None:
        self.comparison, self._is_blind = comparison, is_blind
        self.judge, self.output, self.alignment = comparison.old, comparison.new, comparison.alignment

    def evidence(self, fault: Difference) -> list[MarkupChange]:
        """Those of a fault's facts that the judge can vouch for."""
        if fault.cause in DOUBTFUL_CAUSES:
            return []
        return [fact for fact in fault.markup_changes if not (self._is_blind and self._is_blind(fault, fact))]

    def _aspect(self, name: str) -> _Aspect:
        if name == TEXT:
            return self._text
        return self._markup[name]

    @cached_property
    def _markup(self) -> dict[str, _Aspect]:
        aspects: dict[str, _Aspect] = defaultdict(lambda: _Aspect(len(self.judge.text)))
        for fault in self.comparison.differences:
            for fact in self.evidence(fault):
                aspects[fact.name].add(fact.old, _grade(fact), fault)
        return aspects

    @cached_property
    def _text(self) -> _Aspect:
        aspect = _Aspect(len(self.judge.text))
        for fault in self.comparison.differences:
            for stretch in fault.lost:
                aspect.add(stretch, WRONG, fault)
        for match in self._letters:
            aspect.regrade(match.old, FLAWED)
        return aspect

    @cached_property
    def _letters(self) -> list[Match]:
        letters = []
        for fault in self.comparison.differences:
            if fault.cause in MISPLACEMENTS:
                letters += misplaced_tokens(self.alignment, fault)
                continue
            for hole in filter(all, fault.holes):
                letters += shared_letters(self.alignment, hole)
        return letters

    @cached_property
    def moves(self) -> Marks:
        """The judge's text that the output has out of order."""
        return Marks.of(
            [(part.start, part.stop, True) for fault in self.comparison.differences for part in fault.moved]
        )

    @cached_property
    def additions(self) -> Marks:
        """The output's unmatched text, but for what only spells the judge's otherwise."""
        return Marks.of(
            [(part.start, part.stop, True) for fault in self.comparison.differences for part in fault.added]
        )

    @cached_property
    def text_to_judge(self) -> PositionMap:
        """Leads from all that the output has of the judge, be it misspelt or respelt, to its place there."""
        respellings = [Match.of(hole.old.start, hole.new.start) for hole in self.alignment.respellings]
        return PositionMap(map(Match.swapped, [*self.alignment.matches, *respellings, *self._letters]))

    def located(self, name: str, stretch: range) -> Iterator[tuple[range, Difference]]:
        """Each fault of one aspect in a stretch of the judge, after the part that it covers."""
        for start, stop, fault in self._aspect(name).faults.within(stretch):
            yield stretch[start:stop], fault

    def worse_than(self, other: "Faults", name: str, stretch: range) -> Iterator[Difference]:
        """The faults by which some character in a stretch of the judge is more wrong here than in the other output."""
        grades, other_grades = self._aspect(name).grades, other._aspect(name).grades
        for part, fault in self.located(name, stretch):
            if any(grades[at] > other_grades[at] and not self.judge.text[at].isspace() for at in part):
                yield fault

    @cached_property
    def surplus(self) -> Marks:
        """The tokens of the output that the judge has nothing of, each with its fault."""
        stretches: list[MarkedRange] = []
        for fault in self.comparison.differences:
            if fault.added:
                stretches += [(token.start, token.stop, fault) for token in self._surplus_of(fault)]
        return Marks.of(stretches)

    def _surplus_of(self, fault: Difference) -> Iterator[range]:
        """A token is none if it is only misplaced, misspelt, or a sign in place of another."""
        misplaced = Counter(token for stretch in fault.lost for token in TOKEN.findall(self.judge.key_of(stretch)))
        for hole in fault.holes:
            for token in TOKEN.finditer(self.output.key, hole.new.start, hole.new.stop):
                stretch = range(*token.span())
                if misplaced[token[0]]:
                    misplaced[token[0]] -= 1
                elif not hole.old or (is_word(token[0]) and not self._is_misspelt(stretch)):
                    yield stretch

    def _is_misspelt(self, word: range) -> bool:
        return 2 * sum(len(part.old) for part in self.text_to_judge.within(word)) >= len(word)


def _grade(fact: MarkupChange) -> int:
    """Markup of the right kind is better than none. A link to the wrong place is not."""
    if fact.old_value and fact.new_value and fact.name != "link":
        return FLAWED
    return WRONG
