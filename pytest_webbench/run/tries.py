"""Judging an extractor that varies: a difference counts only if every new try has it against every stored one."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from ..diff.characters import WORD
from ..diff.records.values import leaves
from ..document.rejoining import rejoined
from ..extraction import Extraction
from ..rules import Outcome, Output
from ..snapshots.files import is_identical
from ..verdict import SteadyDifferences
from ..verdict.data_steadiness import DataSteadiness
from ..verdict.steadiness import Steadiness
from .assessment import Assessment, Assessor, Steady
from .checks import Grading


class Tries:
    """Judges an extractor by several tries. `stored` has the snapshot and then its other tries, or nothing."""

    def __init__(self, assessor: Assessor, stored: list[Extraction]) -> None:
        self._assessor = assessor
        self._stored = [Output(extraction, assessor.case) for extraction in stored]
        self._stored_outcomes = list(map(assessor.scorer.outcomes, self._stored))
        self._outputs: list[Extraction] = []
        self._outcomes: list[list[Outcome | None]] = []
        self._documents = [output.document for output in self._stored]  # and then those of the new tries
        self._steadiness: Steadiness | None = None
        self._data = DataSteadiness([])

    def assess(self, first: Extraction, again: Callable[[], Extraction], most: int, *, needs_all: bool) -> Assessment:
        """Try until nothing is left that all tries agree on. The scores are the first try's, so that no mean gains."""
        self._add(first)
        assessment = self._assessment()
        first_scores = assessment.scores
        while len(self._outputs) < most and (needs_all or _has_found_something(assessment)):
            self._add(again())
            assessment = self._assessment()
        assessment.scores.metrics, assessment.scores.ratios = first_scores.metrics, first_scores.ratios
        assessment.tries, assessment.flaky = self._outputs, self._flaky()
        return assessment

    def assess_one(self, output: Extraction) -> Assessment:
        """Assess an output as if it were the only try."""
        self._add(output)
        return self._assessment()

    def _add(self, extraction: Extraction) -> None:
        output = Output(extraction, self._assessor.case)
        output.document.parse()
        self._outputs.append(extraction)
        self._outcomes.append(self._assessor.scorer.outcomes(output))
        self._documents.append(output.document)
        if self._steadiness and not any(document.chunked for document in self._documents):
            self._steadiness.add(self._assessor.masked(output.document))
        else:  # a further try may show how the chunks of the others are joined
            self._steadiness = self._compare_all()

    def _compare_all(self) -> Steadiness | None:
        """Compare each try so far with each stored one, or else with the reference if there is one."""
        standard, stored_count = self._assessor.standard, len(self._stored)
        if not stored_count and not standard.reference:
            return None
        documents = list(map(self._assessor.masked, rejoined(self._documents)))
        steadiness = Steadiness(standard, documents[:stored_count] or list(filter(None, [standard.reference])))
        for document in documents[stored_count:]:
            steadiness.add(document)
        return steadiness

    def _assessment(self) -> Assessment:
        """Return the steady differences of the try that has the least noise in them and around them."""
        steady = Steady(None, self._best_outcomes(), *self._rule_changes(), [])
        number = 0
        if steadiness := self._steadiness:
            found = list(map(steadiness.steady, range(len(self._outputs))))
            sizes = [
                (sum(it.words + 1 for it in differences), sum(it.words + 1 for it in comparison.differences))
                for differences, comparison in zip(found, steadiness.comparisons, strict=True)
            ]
            number = sizes.index(min(sizes))
            steady.differences = SteadyDifferences(
                steadiness.comparisons[number], found[number], steadiness.causes_of_parts()
            )
        self._data = self._data_steadiness(steady.repaired)
        steady.data_changes = self._data.steady(number)
        return self._assessor.assess(self._outputs[number], steady)

    def _best_outcomes(self) -> list[Outcome | None]:
        return [max(outcomes, key=_merit) for outcomes in zip(*self._outcomes, strict=True)]

    def _rule_changes(self) -> tuple[list[int], set[str]]:
        changes = [self._assessor.rule_changes(*pair) for pair in product(self._stored_outcomes, self._outcomes)]
        if not changes:
            return [], set()
        regressed = set.intersection(*(set(indexes) for indexes, _ in changes))
        return sorted(regressed), set.intersection(*(types for _, types in changes))

    def _data_steadiness(self, repaired: set[str]) -> DataSteadiness:
        """Compare the fields, hits and layout of each pair of tries."""
        between = self._assessor.data_changes_between
        notes = []
        for stored in self._stored:
            notes.append([list(between(stored.extraction, output, repaired)) for output in self._outputs])
        return DataSteadiness(notes)

    def _flaky(self) -> dict[str, int]:
        causes: Counter[str] = Counter(self._data.flaky_causes())
        if steadiness := self._steadiness:
            for number, comparison in enumerate(steadiness.comparisons):
                unsteady = set(self._assessor.standard.counted(comparison)).difference(steadiness.steady(number))
                causes.update(difference.cause for difference in unsteady)
        for spec, outcomes in zip(self._assessor.case.rules, zip(*self._outcomes, strict=True), strict=True):
            if len({outcome.passed for outcome in outcomes if outcome}) > 1:
                causes[f"{spec.type} rules failed"] += 1
        return dict(sorted(causes.items(), key=lambda item: (-item[1], item[0])))


def _merit(outcome: Outcome | None) -> tuple[bool, float]:
    return (outcome.passed, outcome.score) if outcome else (False, -1)


def _has_found_something(assessment: Assessment) -> bool:
    if assessment.verdict != "new":
        return assessment.verdict not in ("same", "equivalent")
    return bool(assessment.judgement.reference_findings) or any(
        outcome and not outcome.passed for outcome in assessment.scores.outcomes
    )


class TriesToStore(NamedTuple):
    """The outputs that an update or an acceptance stores, the snapshot first."""

    outputs: list[Extraction]
    left_out: int = 0  # for damage of their own
    damage: Sequence[str] = ()  # that of the outputs, if no try is free of it


def tries_to_store(assessment: Assessment) -> TriesToStore:
    """Choose the assessed output and then the other tries, whatever damage they have."""
    return TriesToStore(_without_the_short(_distinct_tries(assessment)))


def undamaged_tries_to_store(assessor: Assessor, stored: list[Extraction], assessment: Assessment) -> TriesToStore:
    """Choose the tries that, each judged alone, are no worse than the stored ones.

    A fault that only one try has passes as noise. Once stored, it would excuse that fault in every later run.
    """
    outputs = _distinct_tries(assessment)
    if not stored or len(outputs) == 1:
        return tries_to_store(assessment)
    undamaged = []
    damage: list[str] = []
    for output in outputs:
        alone = Tries(assessor, stored).assess_one(output)
        if alone.is_safe_to_store:
            undamaged.append(output)
        else:
            damage += Grading(assessor, alone).damage()[:1] or ["it could not be compared in full"]
    if not undamaged:
        return TriesToStore(_without_the_short(outputs), damage=damage)
    return TriesToStore(_without_the_short(undamaged), left_out=len(damage))


def _distinct_tries(assessment: Assessment) -> list[Extraction]:
    tries = [assessment.output.extraction]
    for other in assessment.tries:
        if not any(is_identical(other, known) for known in tries):
            tries.append(other)
    return tries


def _without_the_short(tries: list[Extraction]) -> list[Extraction]:
    """Drop each try that has under half the text and values of the longest, since it would excuse any later loss."""
    if len(tries) == 1:
        return tries
    sizes = [_unrepeated_size(extraction.content) + _distinct_values(extraction) for extraction in tries]
    return [extraction for extraction, size in zip(tries, sizes, strict=True) if 2 * size >= max(sizes)]


def _distinct_values(extraction: Extraction) -> int:
    return len({value for _, value in leaves(extraction.fields)})


def _unrepeated_size(content: str) -> int:
    """Count a text's distinct pairs of words, so that a try which repeats itself without end is not the longest."""
    return len(set(pairwise(["", *WORD.findall(content)])))
