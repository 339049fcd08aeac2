"""Thresholds such as `text_edit>=before-0.05`, which hold an output's score against its snapshot's."""

from ..inputs.quoting import printable
from ..metrics.aggregate import lost_scores
from ..settings.expressions import Expression
from .checklist import THRESHOLD
from .results import CaseResult, Check


def relative_check(threshold: Expression, result: CaseResult) -> Check:
    """A miss is a difference from the snapshot, so `xfail` does not excuse it."""
    value, before = result.metrics.get(threshold.metric), result.before.get(threshold.metric)
    if before is None:
        return Check(threshold.text, THRESHOLD, "skipped", value, f"there is no {threshold.metric} from before")
    if threshold.metric in lost_scores(result.before, result.metrics):
        value = 0.0
    if value is None:
        message = f"{threshold.metric} was {before:.4g}, and no longer applies to this output"
        return Check(threshold.text, THRESHOLD, "skipped", None, message)
    if threshold.holds(value, before):
        return Check(threshold.text, THRESHOLD, "passed", value)
    return Check(threshold.text, THRESHOLD, "failed", value, printable(threshold.explain(value, before)))
