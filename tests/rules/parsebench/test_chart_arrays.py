"""Rules on a chart's whole data array."""

import pytest
from helpers import judge_rule
from samples import pipes

DATA = [["Port", "Ships"], ["Oslo", 10], ["Riga", 40]]


@pytest.mark.parametrize(
    ("wanted", "written", "passed"),
    [
        ("Q1 2024", "2024-03-01", True),
        ("Q2 2024", "2024-03-01", False),
        ("2024-03-01", "03-2024", True),
        ("2024-03-01", "2024-03-02", False),
        ("2000000", "2", True),
        ("0", "0.0", True),
        (None, "0", True),
    ],
)
def test_periods_and_scales_in_a_chart(wanted, written, passed):
    assert (
        judge_rule("chart_data_array_data", {"data": [["When"], [wanted]]}, f"|When|\n|-|\n|{written}|").passed
        == passed
    )


@pytest.mark.parametrize(
    ("name", "fields", "output", "score"),
    [
        pytest.param(
            "chart_data_array_data", {"data": DATA}, pipes("Port Oslo Riga / Ships 10 40"), 1, id="transposed"
        ),
        pytest.param(
            "chart_data_array_data", {"data": DATA}, pipes("Port Ships / Oslo 10 / Riga 36"), 3.9 / 4, id="a tenth off"
        ),
        pytest.param("chart_data_array_data", {"data": DATA}, pipes("Port Ships / Oslo 10"), 1 / 2, id="a lost row"),
        pytest.param(
            "chart_data_array_data",
            {"data": DATA, "y_axis_shuffle": True},
            pipes("Port Ships / Riga 40 / Oslo 10"),
            1,
            id="rows in any order",
        ),
        pytest.param(
            "chart_data_array_data",
            {"data": DATA, "x_axis_shuffle": True},
            pipes("Ships Port / 10 Oslo / 40 Riga"),
            1,
            id="columns in any order",
        ),
        pytest.param(
            "chart_data_array_labels", {"data": [["abcd"]]}, pipes("ab"), 0.7 * 2 / 3 + 0.3 / 2, id="a part of a label"
        ),
    ],
)
def test_the_score_is_the_mean_of_the_cells(name, fields, output, score):
    outcome = judge_rule(name, fields, output)
    assert (outcome.passed, outcome.score) == (score == 1, pytest.approx(score))
    assert "malformed" not in outcome.message


@pytest.mark.parametrize(
    ("name", "fields", "output", "message"),
    [
        pytest.param(
            "chart_data_array_data",
            {"data": DATA},
            pipes("Port Ships / Oslo 10 / Riga 36"),
            "the closest table has '36 for 40'",
            id="a wrong cell",
        ),
        pytest.param(
            "chart_data_array_data",
            {"data": DATA},
            pipes("Port Ships / Oslo 10 / Riga ."),
            "the closest table has 'nothing for 40'",
            id="an empty cell",
        ),
    ],
)
def test_a_failure_says_what_is_there(name, fields, output, message):
    assert judge_rule(name, fields, output).message == message
