"""TableRecordMatch."""

import pytest
from samples import html_table, pipes

import pytest_webbench as wb


@pytest.mark.parametrize(
    ("actual", "score"),
    [
        pytest.param(pipes("Ships Port / . Riga / 1200 Oslo"), 1, id="any order"),
        pytest.param(pipes("PORT Ships. / Oslo. 1,200 / Riga None"), 1, id="other spellings"),
        pytest.param(html_table("Port Ships / Oslo 1200 / Riga -"), 1, id="an unmarked header"),
        pytest.param(pipes("Port Ships / Oslo 1300 / Riga ."), 3 / 4, id="a wrong cell"),
        pytest.param(pipes("Port Ships / Oslo 1200"), 1 / 2, id="a lost row"),
        pytest.param(pipes("Port Ships / Oslo 1200 / Riga . / Kiel 5"), 2 / 3, id="a surplus row"),
        pytest.param(pipes("Port Shops / Oslo 1200 / Riga ."), 1 / 3, id="a renamed column"),
        pytest.param(pipes("Town Boats / Oslo 1200 / Riga ."), 0, id="no column in common"),
    ],
)
def test_the_share_of_cells_that_agree(actual, score):
    scores = wb.score(pipes("Port Ships / Oslo 1200 / Riga ."), actual, ["table_record_match"])
    assert scores["table_record_match"] == pytest.approx(score)


@pytest.mark.parametrize(
    ("expected", "actual", "score"),
    [
        pytest.param(
            "<tr><td colspan=2>Calls<tr><th>Port<th>Ships<tr><td>Oslo<td>12",
            "<tr><th>Calls Port<th>Calls Ships<tr><td>Oslo<td>12",
            1,
            id="a title in the output's keys",
        ),
        pytest.param(
            "<tr><th>Calls Port<th>Calls Ships<tr><td>Oslo<td>12",
            "<tr><td colspan=2>Calls<tr><th>Port<th>Ships<tr><td>Oslo<td>12",
            1,
            id="a title in the reference's keys",
        ),
        pytest.param("<tr><td>Oslo<td>12", "<tr><td>12<td>Oslo", 0, id="no keys, by position"),
        pytest.param(
            "<tr><td>Port<td>Ships<tr><td>Oslo<td>12",
            "<tr><th>Port<th>Ships<tr><td>Oslo<td>12",
            1,
            id="keys only in the output",
        ),
        pytest.param("<tr><th>Port<th>Ships", "<tr><th>Port", 1 / 2, id="no records"),
    ],
)
def test_headers_of_every_kind(expected, actual, score):
    scores = wb.score(f"<table>{expected}</table>", f"<table>{actual}</table>", ["table_record_match"])
    assert scores["table_record_match"] == score
