"""Extractors compared case by case, with an interval that tells a lead from noise."""

from itertools import combinations

import numpy as np

from ..metrics.aggregate import LOWER_IS_BETTER, mean
from ..run.results import CaseResult
from .standings import case_scores, matches
from .summary import Duel

_RESAMPLES = 2000
_AT_ONCE = 100
_TIE = 1e-9


def duels(cases: list[CaseResult], extractors: list[str]) -> list[Duel]:
    played = matches(cases, extractors)
    by_size: dict[int, list[tuple[Duel, list[float]]]] = {}
    found = []
    for metric in dict.fromkeys(name for case in cases for name in case.metrics):
        rows = case_scores(played, metric)
        if metric in LOWER_IS_BETTER or not rows:
            continue
        for first, second in combinations(range(len(extractors)), 2):
            leads = [row[first] - row[second] for row in rows]
            wins, losses = sum(lead > _TIE for lead in leads), sum(lead < -_TIE for lead in leads)
            ties = len(leads) - wins - losses
            found.append(Duel(metric, extractors[first], extractors[second], wins, losses, ties, mean(leads), 0, 0))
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
