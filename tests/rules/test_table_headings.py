"""The header that a table marks, and `top_heading` where the header is deeper than that."""

import pytest

import pytest_webbench as wb
from pytest_webbench.document.headers import count_header_rows

BODY = ["North|11|12|13|14", "South|21|22|23|24"]


def headings_of(cell, *head):
    """Each text of the table that passes as the cell's top heading."""
    rows = [*head, *BODY]
    table = "".join(f"|{row}|\n" for row in [rows[0], "-|-|-|-|-", *rows[1:]])
    texts = set("|".join(rows).split("|")) - {""}
    rules = {text: {"type": "table", "cell": cell, "top_heading": text} for text in texts}
    return {text for text, rule in rules.items() if wb.check([rule], table)[0].passed}


@pytest.mark.parametrize(
    ("head", "cell", "headings"),
    [
        (["Region|Rail||Road|", "|Q1|Q2|Q3|Q4"], "22", {"Q2"}),
        (["Region|Rail||Road|", "|Q1|Q2|Q3|Q4"], "23", {"Road", "Q3"}),
        (["Region|Rail|Rail|Road|Road", "Region|Q1|Q2|Q3|Q4"], "22", {"Rail", "Q2"}),
        (["|Rail||Road|", "Region|Q1|Q2|Q3|Q4"], "21", {"Rail", "Q1"}),
        (["|Rail|Rail|Road|Road", "|Q1|Q2|Q3|Q4"], "24", {"Road", "Q4"}),
        (["|Rail||Road|", "Region|Q1|Q2|Q3|Q4"], "South", {"Region"}),
        (["Freight||||", "Region|Q1|Q2|Q3|Q4"], "22", {"Q2"}),
        (["Region|Load|Length|Time|Cost", "|t|km|h|EUR"], "22", {"Length", "km"}),
        (["|Tonnes|||", "|Rail||Road|", "|Q1|Q2|Q3|Q4"], "23", {"Road", "Q3"}),
    ],
)
def test_every_row_of_a_pipe_header_holds_headings(head, cell, headings):
    assert headings_of(cell, *head) == headings


@pytest.mark.parametrize(
    ("head", "headings"),
    [
        (["Region|Q1|Q2|Q3|Q4"], {"Q2"}),
        (["|Q1|Q2|Q3|Q4"], {"Q2"}),
        (["Region|Q1|Q2|Q3|"], {"Q2"}),
        (["|Rail|Rail|Rail|Total", "|Q1|Q2|Q3|"], {"Rail", "Q2"}),
    ],
)
def test_a_row_of_data_holds_no_heading(head, headings):
    assert headings_of("22", *head) == headings


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        ("<tr><td>a<td>b<tr><td>1<td>2", 0),
        ("<tr><th>a<th>b<tr><td>1<td>2", 1),
        ("<tr><td><th>b<tr><th>a<td>2", 1),
        ("<tr><th colspan=2>a<tr><th>b<th>c<tr><td>1<td>2<tr><th>d<th>e", 2),
        ("<thead><tr><td>a<td>b</thead><tr><td>1<td>2", 1),
        ("<thead><tr><th>a<th>b<tr><th>c<td>2</thead>", 1),
        ("<tr><th>a<td>1<tr><th>b<td>2", 0),
        ("<tr><th>a<th>b<tr><th>Assets<td><tr><th>Cash<td>2", 1),
    ],
)
def test_the_rows_that_are_marked_as_a_header(rows, count):
    (table,) = wb.Document(f"<table>{rows}</table>", "html").tables
    assert count_header_rows(table.grid) == count
