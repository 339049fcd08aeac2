"""Which rows a table marks as its header."""

import pytest

from pytest_webbench.document import Document

CASES = {
    "no marks": ("<tr><td>a<td>b<tr><td>1<td>2", 0),
    "two rows of th": ("<tr><th>a<th>b<tr><th>c<th>d<tr><td>1<td>2", 2),
    "an empty corner": ("<tr><td><th>b<tr><th>1<td>2", 1),
    "a thead of td": ("<thead><tr><td>a<td>b<tbody><tr><td>1<td>2", 1),
    "a th beside data": ("<tr><th>a<td>b<tr><th>1<td>2", 0),
    "a th beside data in a thead": ("<thead><tr><th>a<td>b<tbody><tr><td>1<td>2", 0),
    "a row that opens a section": ("<tr><th>a<th>b<tr><th>Assets<td><tr><th>1<td>2", 1),
    "marks after data": ("<tr><td>1<td>2<tr><th>a<th>b", 0),
}


@pytest.mark.parametrize(("rows", "count"), CASES.values(), ids=CASES)
def test_header_rows(rows, count):
    (table,) = Document(f"<table>{rows}</table>", "html").tables
    assert table.header_rows == count
