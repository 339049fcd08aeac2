"""The geometry of the HTML report's plots."""

from itertools import pairwise

from helpers import case_result
from hypothesis import given
from hypothesis import strategies as st

from pytest_webbench.reports.conclusion import conclude
from pytest_webbench.reports.html import plots
from pytest_webbench.reports.summary import Plan


def test_only_scores_from_0_to_1_get_a_histogram():
    scores = enumerate([0, 0.5, 0.99, 1])
    cases = [
        case_result(str(page), metrics={"m": score, "count": page, "cost": 1, "success_rate": 1})
        for page, score in scores
    ]
    (histogram,) = plots.histograms(conclude(Plan(), cases))
    ((_, bins),) = histogram.series
    assert (histogram.metric, histogram.tallest, bins[0], bins[10], bins[19]) == ("m", 2, 1, 1, 2)


def test_a_scatter_spans_the_extractors_figures():
    figures = {"cheap": (1, 0.5), "best": (2, 1), "dear": (4, 0.75)}
    cases = [case_result("a", name, metrics={"cost": cost, "m": score}) for name, (cost, score) in figures.items()]
    (scatter,) = plots.scatters(conclude(Plan(), cases))
    points = [point[:4] for point in scatter.points]
    assert points == [("cheap", 0.25, 0, True), ("best", 0.5, 1, True), ("dear", 1, 0.5, False)]


@given(st.lists(st.floats(0, 1), min_size=1, max_size=10))
def test_labels_are_spread_apart_in_order_and_inside_the_plot(positions):
    moved = plots.spread(positions, 0.1)
    in_order = [moved[index] for index in sorted(range(len(positions)), key=positions.__getitem__)]
    assert all(upper - lower > 0.0999 for lower, upper in pairwise(in_order))
    assert in_order[0] > -1e-9 and in_order[-1] <= 1
