"""ParseBench's table score, and its options."""

import pytest
from samples import pipes

import pytest_webbench as wb
from pytest_webbench.cases.model import TableOptions
from pytest_webbench.metrics.gtrm import table_scores


def scores(expected, actual, **options):
    return table_scores(wb.Document(expected).tables, wb.Document(actual).tables, TableOptions(**options))


def test_gtrm_is_the_mean_of_both_scores():
    expected = {"table_record_match": 1, "grits_con": 2 / 3, "gtrm": 5 / 6}
    assert scores(pipes("a b / c d / e f"), pipes("a b / e f / c d")) == pytest.approx(expected)


def test_without_records_gtrm_is_grits():
    actual = scores(pipes("a b / c d / e f"), pipes("a b / e f / c d"), trm_unsupported=True)
    assert actual == pytest.approx({"grits_con": 2 / 3, "gtrm": 2 / 3})


@pytest.mark.parametrize(
    ("header", "allowed", "is_split"),
    [
        pytest.param("Port Ships Port Ships", True, True, id="asked for"),
        pytest.param("Port Ships Port Ships", False, False, id="not asked for"),
        pytest.param("Port Ships Port Cargo", True, False, id="other labels"),
    ],
)
def test_tables_side_by_side_are_split_on_request(header, allowed, is_split):
    expected = pipes("Port Ships / Oslo 12") + pipes("Port Ships / Riga 34")
    score = scores(expected, pipes(f"{header} / Oslo 12 Riga 34"), allow_splitting_ambiguous_merged_tables=allowed)[
        "gtrm"
    ]
    assert score == 1 if is_split else score < 0.5
