"""Combining the scores of cases into the scores of a run."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import ceil, fsum
from typing import Protocol

WEBMAINBENCH = ("text_edit", "code_edit", "formula_edit", "table_edit", "table_TEDS")
DIMENSIONS = ("gtrm", "chart_pass_rate", "content_faithfulness", "semantic_formatting", "element_pass_rate")
MEANS_OF_METRICS = {"overall": WEBMAINBENCH, "parsebench_overall": DIMENSIONS}
_LATENCY_PERCENTILES = {"latency_p50_ms": 0.5, "latency_p95_ms": 0.95}
FIRST_CALL_LATENCY = "latency_first_ms"  # only the first case of each of an extractor's processes has it
RUN_ONLY = (*_LATENCY_PERCENTILES, FIRST_CALL_LATENCY)
SUMMED = ("healed_fields",)
LOWER_IS_BETTER = ("latency_ms", "cost", *RUN_ONLY, *SUMMED)

Ratios = dict[str, tuple[float, float]]
"""For a metric that is pooled over a run, its numerator and denominator. `name/part` averages the parts' ratios."""


class Scored(Protocol):
    """What aggregation reads of a case's result. A case is `unscored` if its reference or one of its metrics failed."""

    @property
    def metrics(self) -> Mapping[str, float]: ...
    @property
    def ratios(self) -> Ratios: ...
    @property
    def unscored(self) -> bool: ...


def mean(values: Iterable[float]) -> float:
    values = list(values)
    return fsum(values) / len(values)


def mean_of(scores: Mapping[str, float], names: Iterable[str]) -> float | None:
    """Return the mean of the named scores that exist, or None if none does."""
    present = [scores[name] for name in names if name in scores]
    if not present:
        return None
    return mean(present)


def case_score(scores: Mapping[str, float], metric: str) -> float | None:
    """Return a case's score as thresholds and gates see it, or None if the metric does not apply.

    Zyte leaves an output without words out of shingle precision. Here it scores 0, or emptying it would meet any bound.
    """
    if metric == "shingle_precision" and "shingle_recall" in scores:
        return scores.get(metric, 0.0)
    return scores.get(metric)


def lost_scores(before: Mapping[str, float], after: Mapping[str, float]) -> list[str]:
    """Return the names of the scores above 0 that a snapshot has and its output lacks. They have fallen to 0."""
    return [name for name, score in before.items() if score > 0 and name not in after and name not in LOWER_IS_BETTER]


def from_ratios(ratios: Iterable[Ratios]) -> dict[str, float]:
    """Return each pooled metric: the sum of the cases' numerators over the sum of their denominators."""
    numerators: dict[str, list[float]] = defaultdict(list)
    denominators: dict[str, list[float]] = defaultdict(list)
    for case_ratios in ratios:
        for name, (numerator, denominator) in case_ratios.items():
            numerators[name].append(numerator)
            denominators[name].append(denominator)
    parts: dict[str, list[float]] = defaultdict(list)
    for name in numerators:
        metric, _, _ = name.partition("/")
        parts[metric].append(_ratio(fsum(numerators[name]), fsum(denominators[name])))
    return {metric: mean(values) for metric, values in parts.items()}


def _ratio(numerator: float, denominator: float) -> float:
    """Divide, giving 0 if the denominator is 0."""
    if not denominator:
        return 0.0
    return numerator / denominator


def aggregate(cases: Sequence[Scored]) -> tuple[dict[str, float], dict[str, int]]:
    """Return each metric's score over these cases, and the number of cases that each metric applied to."""
    values_by_metric = _values_by_metric(cases)
    scores, case_counts = {}, {}
    for name, values in values_by_metric.items():
        scores[name] = fsum(values) if name in SUMMED else mean(values)
        case_counts[name] = len(values)
    scores |= from_ratios(case.ratios for case in cases)
    for name, parts in MEANS_OF_METRICS.items():
        if name in scores:
            scores[name] = mean_of(scores, parts) or 0.0
    if "shingle_f1" in scores:  # Zyte's definition: the harmonic mean of the two means
        precision = scores.get("shingle_precision", 0.0)
        recall = scores.get("shingle_recall", 0.0)
        scores["shingle_f1"] = _ratio(2 * precision * recall, precision + recall)
    if latencies := sorted(values_by_metric.get("latency_ms", ())):
        for name, share in _LATENCY_PERCENTILES.items():
            nearest_rank = ceil(len(latencies) * share)
            scores[name] = latencies[nearest_rank - 1]
            case_counts[name] = len(latencies)
    return scores, case_counts


def _values_by_metric(cases: Sequence[Scored]) -> dict[str, list[float]]:
    """Return the cases' scores, grouped by metric.

    An unscored case has 0 for each score that it lacks, so that a crash cannot raise a mean. Nor does a crash count as
    speed.
    """
    values: dict[str, list[float]] = defaultdict(list)
    for case in cases:
        for name, value in case.metrics.items():
            if name not in ("latency_ms", FIRST_CALL_LATENCY) or _gave_an_output(case):
                values[name].append(value)
    for case in cases:
        if case.unscored:
            for name in values.keys() - case.metrics.keys() - set(LOWER_IS_BETTER):
                values[name].append(0.0)
    if latencies := _latencies_once_loaded(list(filter(_gave_an_output, cases))):
        values["latency_ms"] = latencies
    return values


def _gave_an_output(case: Scored) -> bool:
    return case.metrics.get("success_rate") != 0


def _latencies_once_loaded(cases: Sequence[Scored]) -> list[float]:
    """Return the latencies of all but the first call of each process, in which many tools load models or modules."""
    later_calls = [case.metrics for case in cases if FIRST_CALL_LATENCY not in case.metrics]
    return [metrics["latency_ms"] for metrics in later_calls if "latency_ms" in metrics]
