"""A table as ParseBench's metrics see it."""

import pytest

import pytest_webbench as wb
from pytest_webbench.metrics.prepared_table import PreparedTable, cell_text


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        pytest.param("✓", "yes", id="tick"),
        pytest.param("[ X ]", "yes", id="ticked box"),
        pytest.param("[ ]", "no", id="empty box"),
        pytest.param("[ Yes ]", "yes", id="longest tick"),
        pytest.param("m²", "m2", id="script"),
        pytest.param("Total . . . 5", "Total 5", id="leader"),
        pytest.param("a---b", "a-b", id="dashes"),
    ],
)
def test_cell_text(text, folded):
    assert cell_text(text) == folded


@pytest.mark.parametrize(
    ("rows", "most_titles", "titles", "header_rows"),
    [
        pytest.param("<tr><td colspan=2>T<tr><th>a<th>b", 1, ["T"], 1, id="unmarked"),
        pytest.param("<tr><th colspan=2>T<tr><th>a<th>b", 1, ["T"], 1, id="marked"),
        pytest.param("<tr><th colspan=2>T<tr><th>a<th>b", 0, [], 2, id="none allowed"),
        pytest.param("<tr><th colspan=2>T<tr><th colspan=2>U<tr><th>a<th>b", 1, ["T"], 2, id="more than allowed"),
        pytest.param("<tr><th>a<th>b<tr><th colspan=2>T", 1, [], 1, id="under the header"),
        pytest.param("<tr><th colspan=2>T", 1, [], 1, id="the only header row"),
    ],
)
def test_titles_are_taken_from_above_the_header(rows, most_titles, titles, header_rows):
    (table,) = wb.Document(f"<table>{rows}<tr><td>1<td>2</table>", "html").tables
    prepared = PreparedTable.of(table, most_titles)
    assert (prepared.titles, prepared.header_rows) == (titles, header_rows)
