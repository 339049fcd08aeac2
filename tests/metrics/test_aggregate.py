"""From cases' scores to a run's."""

from types import SimpleNamespace

import pytest

from pytest_webbench.metrics.aggregate import aggregate, case_score, lost_scores


def case(unscored=False, ratios=None, **metrics):
    return SimpleNamespace(metrics=metrics, ratios=ratios or {}, unscored=unscored)


@pytest.mark.parametrize(
    ("cases", "metric", "score", "count"),
    [
        pytest.param(
            [case(text_edit=1), case(text_edit=0.5), case()], "text_edit", 0.75, 2, id="only where it applies"
        ),
        pytest.param([case(text_edit=1), case(unscored=True)], "text_edit", 0.5, 2, id="an unscored case is 0"),
        pytest.param(
            [case(text_edit=1), case(unscored=True, text_edit=1)], "text_edit", 1, 2, id="but keeps its own scores"
        ),
        pytest.param([case(cost=4), case(unscored=True)], "cost", 4, 1, id="and has no free cost"),
        pytest.param([case(healed_fields=2), case(healed_fields=3)], "healed_fields", 5, 2, id="a sum"),
        pytest.param(
            [case(overall=1, text_edit=1), case(overall=0.5, text_edit=1, code_edit=0)],
            "overall",
            0.5,
            2,
            id="a mean of means",
        ),
        pytest.param(
            [case(shingle_f1=0, shingle_precision=1, shingle_recall=0.25)],
            "shingle_f1",
            0.4,
            1,
            id="the harmonic mean of means",
        ),
        pytest.param([case(latency_ms=time) for time in (40, 10, 30, 20)], "latency_p50_ms", 20, 4, id="the median"),
        pytest.param([case(latency_ms=time) for time in range(1, 11)], "latency_p95_ms", 10, 10, id="the nearest rank"),
        pytest.param([case(ratios={"a": (1, 1)}, a=1), case(ratios={"a": (0, 3)}, a=0)], "a", 0.25, 2, id="pooled"),
        pytest.param(
            [case(ratios={"a/x": (1, 1)}, a=1), case(ratios={"a/y": (0, 3)}, a=0)], "a", 0.5, 2, id="pooled in parts"
        ),
        pytest.param([case(ratios={"a": (0, 0)}, a=0)], "a", 0, 1, id="pooled without counts"),
    ],
)
def test_the_score_of_a_run(cases, metric, score, count):
    scores, counts = aggregate(cases)
    assert (scores[metric], counts[metric]) == (pytest.approx(score), count)


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        pytest.param({"shingle_recall": 0}, 0, id="emptied"),
        pytest.param({"shingle_recall": 0, "shingle_precision": 0.5}, 0.5, id="scored"),
        pytest.param({}, None, id="no reference"),
    ],
)
def test_an_emptied_output_has_no_precision_to_meet_a_bound(scores, expected):
    assert case_score(scores, "shingle_precision") == expected


def test_only_a_score_above_0_can_be_lost():
    assert lost_scores({"gone": 0.5, "zero": 0, "kept": 1, "cost": 3}, {"kept": 0}) == ["gone"]
