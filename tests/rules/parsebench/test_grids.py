"""Walking a table whose cells span."""

import pytest

import pytest_webbench as wb
from pytest_webbench.rules.parsebench.grids import NormalizedTable, is_close

TABLE = "<table><tr><td>a<td>b<td>c<td>d<tr><td>e<td>f<td rowspan=2>X<td>g<tr><td>h<td>i<td>j<tr><td>k<td>l<td>m<td>n</table>"


@pytest.mark.parametrize(
    ("direction", "neighbours", "beyond"),
    [
        pytest.param("up", "c", "c", id="up"),
        pytest.param("down", "m", "m", id="down"),
        pytest.param("left", "fi", "feih", id="left"),
        pytest.param("right", "gj", "gj", id="right"),
    ],
)
def test_the_cells_on_each_side_of_a_span(direction, neighbours, beyond):
    table = NormalizedTable(wb.Document(TABLE, "html").tables[0])
    cell = table.at(2, 2)
    assert table.texts_of(table.neighbours(cell, direction)) == list(neighbours)
    assert table.texts_of(table.beyond(cell, direction)) == list(beyond)


@pytest.mark.parametrize(
    ("written", "max_diffs", "expected"),
    [
        pytest.param("abcx", 0, False, id="none allowed"),
        pytest.param("abcx", 1, True, id="one allowed"),
        pytest.param("abxx", 1, False, id="one too many"),
        pytest.param("axxx", 4, False, id="never under half"),
    ],
)
def test_max_diffs_sets_the_similarity(written, max_diffs, expected):
    assert is_close("abcd", written, max_diffs) == expected
