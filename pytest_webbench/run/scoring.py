"""The rules' outcomes and the metrics of one output."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..cases.model import Case
from ..document import Document
from ..extraction import Extraction
from ..metrics import gtrm_metrics, measure, usual
from ..metrics.aggregate import DIMENSIONS, Ratios, mean_of
from ..rules import Outcome, Output, Rule, build, judge_all
from ..rules.base import fail
from ..rules.scores import rule_metrics
from .toolbox import Toolbox

_TABLE_METRICS = ("table_record_match", "grits_con", "gtrm")
_TEXT_METRICS = ("text_edit", "overall", "shingle_recall", "shingle_f1")


@dataclass
class Scores:
    """`outcomes` has one for each of the case's rules, or None where it does not apply."""

    outcomes: list[Outcome | None]
    metrics: dict[str, float]
    ratios: Ratios


class Scorer:
    """`asked` are the metrics that settings name. The rule types in `skip` are judged only if they can be."""

    def __init__(self, case: Case, toolbox: Toolbox, asked: Sequence[str], skip: Sequence[str]) -> None:
        self._case, self._toolbox, self._skip = case, toolbox, skip
        self.asked = asked
        self.rules = [build(spec, toolbox.rules) for spec in case.rules]

    def outcomes(self, output: Output) -> list[Outcome | None]:
        return judge_all(self._case.rules, self.rules, output)

    def score(self, output: Output, reference: Document | None) -> Scores:
        return self.score_outcomes(output, self.outcomes(output), reference)

    def score_failure(self, reference: Document | None) -> Scores:
        """The scores of an empty output that fails every rule."""
        output = Output(Extraction(), self._case)
        outcomes = [outcome and fail("there is no output") for outcome in self.outcomes(output)]
        scores = self.score_outcomes(output, outcomes, reference)
        if not reference:
            scores.metrics |= dict.fromkeys(self._metrics_of_the_reference(), 0.0)
        return scores

    def _metrics_of_the_reference(self) -> Sequence[str]:
        """The main ones that the case would have if its reference could be read."""
        case = self._case
        if case.reference and case.reference.covers != "tables":
            return _TEXT_METRICS
        if case.reference or (case.table_options and not case.rules):
            return (*_TABLE_METRICS, "parsebench_overall")
        return ()

    def score_outcomes(self, output: Output, outcomes: list[Outcome | None], reference: Document | None) -> Scores:
        """The scores of an output whose rules are judged already."""
        scores = Scores(outcomes, {}, {})
        if self.rules:
            scores.metrics, scores.ratios = rule_metrics(self._case.rules, self.rules, self._counted(outcomes), output)
        if reference:
            scores.metrics = self._measure(reference, output.document) | scores.metrics
        overall = mean_of(scores.metrics, DIMENSIONS)
        if overall is not None:
            scores.metrics["parsebench_overall"] = overall
        return scores

    def _counted(self, outcomes: list[Outcome | None]) -> list[Outcome | None]:
        """A skipped rule that cannot be judged has no part in the scores."""
        if not self._skip:
            return outcomes
        counted = outcomes.copy()
        for index, (spec, rule) in enumerate(zip(self._case.rules, self.rules, strict=True)):
            if spec.type in self._skip and not isinstance(rule, Rule):
                counted[index] = None
        return counted

    def _measure(self, reference: Document, output: Document) -> dict[str, float]:
        case, registry = self._case, self._toolbox.metrics
        if case.table_options:
            registry = registry | gtrm_metrics(case.table_options, costly=False)
        names: Sequence[str] = usual(registry)
        if case.reference and case.reference.covers == "tables":
            names = _TABLE_METRICS
        return measure(reference, output, list(dict.fromkeys([*names, *self.asked])), registry)
