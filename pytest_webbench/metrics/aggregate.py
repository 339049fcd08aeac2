"""From cases' scores to a run's."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import ceil, fsum
from typing import Protocol

WEBMAINBENCH = ("text_edit", "code_edit", "formula_edit", "table_edit", "table_TEDS")
DIMENSIONS = ("gtrm", "chart_pass_rate", "content_faithfulness", "semantic_formatting", "element_pass_rate")
MEANS_OF_METRICS = {"overall": WEBMAINBENCH, "parsebench_overall": DIMENSIONS}
RUN_ONLY = ("latency_p50_ms", "latency_p95_ms")
SUMMED = ("healed_fields",)
LOWER_IS_BETTER = ("latency_ms", "cost", *RUN_ONLY, *SUMMED)

Ratios = dict[str, tuple[float, float]]
"""For a metric that is pooled over a run, its numerator and denominator. `name/part` averages the parts' ratios."""


class Scored(Protocol):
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
    present = [scores[name] for name in names if name in scores]
    return mean(present) if present else None


def from_ratios(ratios: Iterable[Ratios]) -> dict[str, float]:
    pooled: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for ratio in ratios:
        for name, pair in ratio.items():
            pooled[name].append(pair)
    parts: dict[str, list[float]] = defaultdict(list)
    for name, pairs in pooled.items():
        numerator, denominator = map(fsum, zip(*pairs, strict=True))
        parts[name.partition("/")[0]].append(numerator / denominator if denominator else 0.0)
    return {name: mean(values) for name, values in parts.items()}


def aggregate(cases: Sequence[Scored]) -> tuple[dict[str, float], dict[str, int]]:
    """Each metric over these cases, and the number of cases that it applied to."""
    values: dict[str, list[float]] = defaultdict(list)
    ratios = []
    for case in cases:
        ratios.append(case.ratios)
        for name, value in case.metrics.items():
            values[name].append(value)
    for case in (case for case in cases if case.unscored):
        for name in values.keys() - case.metrics.keys() - set(LOWER_IS_BETTER):
            values[name].append(0.0)
    scores = {name: fsum(each) if name in SUMMED else mean(each) for name, each in values.items()}
    scores |= from_ratios(ratios)
    for name, parts in MEANS_OF_METRICS.items():
        if name in scores:
            scores[name] = mean_of(scores, parts) or 0.0
    if "shingle_f1" in scores:  # Zyte's definition: the harmonic mean of the two means
        precision, recall = scores.get("shingle_precision", 0.0), scores.get("shingle_recall", 0.0)
        scores["shingle_f1"] = 2 * precision * recall / (precision + recall or 1)
    sizes = {name: len(each) for name, each in values.items()}
    if latencies := sorted(values.get("latency_ms", ())):
        for name, share in zip(RUN_ONLY, (0.5, 0.95), strict=True):
            scores[name], sizes[name] = latencies[ceil(len(latencies) * share) - 1], len(latencies)
    return scores, sizes
