"""Extractors compared case by case, with an interval that tells a lead from noise."""

from itertools import combinations

import numpy as np

from ..judging.results import CaseResult
from ..metrics.aggregate import LOWER_IS_BETTER
from .summary import Duel

_RESAMPLES = 2000
_AT_ONCE = 100


def duels(cases: list[CaseResult], extractors: list[str]) -> list[Duel]:
    scores = {name: {case.nodeid: case.metrics for case in cases if case.extractor == name} for name in extractors}
    metrics = [
        name for name in dict.fromkeys(name for case in cases for name in case.metrics) if name not in LOWER_IS_BETTER
    ]
    by_size: dict[int, list[tuple[Duel, list[float]]]] = {}
    found = []
    for metric in metrics:
        for first, second in combinations(extractors, 2):
            pairs = ((mine, scores[second].get(nodeid, {})) for nodeid, mine in scores[first].items())
            if leads := [
                mine[metric] - theirs[metric] for mine, theirs in pairs if metric in mine and metric in theirs
            ]:
                wins, losses = sum(lead > 1e-9 for lead in leads), sum(lead < -1e-9 for lead in leads)
                found.append(
                    Duel(metric, first, second, wins, losses, len(leads) - wins - losses, float(np.mean(leads)), 0, 0)
                )
                by_size.setdefault(len(leads), []).append((found[-1], leads))
    for size, group in by_size.items():
        random, leads_by_duel = np.random.default_rng(0), np.array([leads for _, leads in group]).T
        draws = (random.multinomial(size, np.full(size, 1 / size), _AT_ONCE) for _ in range(_RESAMPLES // _AT_ONCE))
        means = np.concatenate([counts.astype(float) @ leads_by_duel / size for counts in draws])
        for (duel, _), (low, high) in zip(
            group, np.quantile(means, [0.025, 0.975], axis=0).T.round(9).tolist(), strict=True
        ):
            duel.low, duel.high = low, high
    return found
