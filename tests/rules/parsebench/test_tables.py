"""Rules on table cells, their headings where a header is deeper than it is marked, and whole tables."""

import json
from types import SimpleNamespace

import pytest
from helpers import judge_rule
from samples import PORTS, pipes

import pytest_webbench as wb
from pytest_webbench.document.headers import count_header_rows
from pytest_webbench.rules import RULES, build, judge_all

VARIATIONS = {
    "table_variations": [
        {"rows": [{"cells": [{"text": text} for text in row]} for row in (["Port", "Ships"], ["Oslo", "12.0"])]}
    ]
}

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
    ids=[
        "blank above",
        "two headings",
        "repeated spans",
        "blank corner",
        "blank corner and repeats",
        "first column",
        "title row",
        "units",
        "three rows",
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
    ids=["full header", "blank corner", "blank last column", "two header rows"],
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


def test_variations_from_a_file_inside_the_dataset(tmp_path):
    dataset = tmp_path / "dataset"
    dataset.mkdir()
    for folder in (tmp_path, dataset):
        (folder / "table.json").write_text(json.dumps(VARIATIONS))
    rules = [{"type": "tables_values", "json_path": path} for path in ("table.json", "../table.json")]
    specs = [wb.RuleSpec.of(rule, dataset / "rules.jsonl") for rule in rules]
    output = wb.Output(wb.Extraction(pipes("Port Ships / Oslo 12")), SimpleNamespace(rules=specs))
    inside, outside = judge_all(specs, [build(spec, RULES) for spec in specs], output)
    assert (inside.passed, "inside the dataset's folder" in outside.message) == (True, True)


@pytest.mark.parametrize(
    ("name", "fields", "output", "score"),
    [
        pytest.param(
            "table",
            {"cell": "12", "up": "Ships", "down": "34", "left": "Oslo", "right": "timber"},
            PORTS,
            1,
            id="all four neighbours",
        ),
        pytest.param("table", {"cell": "Port", "up": "Riga"}, PORTS, 0, id="past the edge"),
        pytest.param("table", {"cell": "grain", "left_heading": "Riga"}, PORTS, 1, id="a left heading"),
        pytest.param("table", {"cell": "34", "left_heading": "grain"}, PORTS, 0, id="a cell on the right"),
        pytest.param("table", {"cell": "12", "left": "Riga"}, pipes("Oslo 12 / Riga 12"), 1, id="the second copy"),
        pytest.param("table", {"cell": "12", "ignore_markdown_tables": True}, PORTS, 0, id="pipes ignored"),
        pytest.param(
            "tables_values",
            {**VARIATIONS, "table_values_match_threshold": 0.5},
            pipes("Port Ships / 12 Oslo"),
            1,
            id="enough in place",
        ),
        pytest.param("tables_values", VARIATIONS, PORTS + pipes("Port Ships / Oslo 12"), 1, id="the closest table"),
    ],
)
def test_options_and_bounds(name, fields, output, score):
    outcome = judge_rule(name, fields, output)
    assert (outcome.passed, outcome.score) == (score == 1, pytest.approx(score))
    assert "malformed" not in outcome.message


@pytest.mark.parametrize(
    ("name", "fields", "output", "message"),
    [
        pytest.param("tables_values", VARIATIONS, "Oslo", "the output has no table", id="no table"),
        pytest.param(
            "tables_num_rows",
            {"expected_num_rows": 2},
            "Oslo",
            "no table has 2 rows; found no table",
            id="no table to count",
        ),
        pytest.param(
            "table",
            {"cell": "Port", "up": "a"},
            PORTS,
            "the cell 'Port' is there, but its up should be 'a', but is nothing",
            id="no neighbour",
        ),
    ],
)
def test_a_failure_says_what_is_there(name, fields, output, message):
    assert judge_rule(name, fields, output).message == message
