"""Extractors compared case by case, with an interval that tells a lead from noise."""

from itertools import chain, combinations

import numpy as np

from ..metrics.aggregate import LOWER_IS_BETTER, mean
from ..run.results import CaseResult
from .standings import case_scores, matches
from .summary import Duel

_RESAMPLES = 2000
_AT_ONCE = 100  # resamples that are in memory together
_TIE = 1e-9  # a smaller lead is neither a win nor a loss
_QUANTILES = (0.025, 0.975)  # the ends of the 95% interval
_DECIMALS = 9  # further ones differ from machine to machine


def duels(cases: list[CaseResult], extractors: list[str]) -> list[Duel]:
    """One for each pair of extractors, on each metric where more is better."""
    played = matches(cases, extractors)
    all_duels = []
    by_size: dict[int, list[tuple[Duel, list[float]]]] = {}  # duels on equally many cases are resampled together
    for metric in dict.fromkeys(chain.from_iterable(case.metrics for case in cases)):
        rows = case_scores(played, metric)
        if metric in LOWER_IS_BETTER or not rows:
            continue
        for first, second in combinations(range(len(extractors)), 2):
            leads = [row[first] - row[second] for row in rows]
            duel = _duel(metric, extractors[first], extractors[second], leads)
            all_duels.append(duel)
            by_size.setdefault(len(leads), []).append((duel, leads))
    for group in by_size.values():
        intervals = _intervals([leads for _, leads in group])
        for (duel, _), interval in zip(group, intervals, strict=True):
            duel.low, duel.high = interval
    return all_duels


def _duel(metric: str, first: str, second: str, leads: list[float]) -> Duel:
    """A duel without its interval. `leads` has, for each case, the first extractor's score minus the second's."""
    wins = sum(lead > _TIE for lead in leads)
    losses = sum(lead < -_TIE for lead in leads)
    ties = len(leads) - wins - losses
    return Duel(metric, first, second, wins, losses, ties, difference=mean(leads), low=0, high=0)


def _intervals(samples: list[list[float]]) -> list[list[float]]:
    """The low and high end for the mean of each of these equally long samples, by a bootstrap with a fixed seed."""
    size = len(samples[0])
    columns = np.array(samples).T
    random = np.random.default_rng(0)
    means = []
    for _ in range(_RESAMPLES // _AT_ONCE):
        times_drawn = random.multinomial(size, np.full(size, 1 / size), _AT_ONCE)
        means.append(times_drawn.astype(float) @ columns / size)
    ends = np.quantile(np.concatenate(means), _QUANTILES, axis=0)
    intervals: list[list[float]] = ends.T.round(_DECIMALS).tolist()
    return intervals
