"""The `chart_data_point` rule."""

import pytest
from helpers import judge_rule
from samples import PORTS, SHORT_PORTS, pipes


@pytest.mark.parametrize(
    ("fields", "output", "passed"),
    [
        pytest.param(
            {"value": 100, "labels": ["Oslo"]}, pipes("Port Ships / Oslo 99"), True, id="within the tolerance"
        ),
        pytest.param({"value": 100, "labels": ["Oslo"]}, pipes("Port Ships / Oslo 98"), False, id="past the tolerance"),
        pytest.param(
            {"value": 41.5, "labels": ["Oslo"]}, "|Port|Wait|\n|-|-|\n|Oslo|41.5 hours|", True, id="with a unit"
        ),
        pytest.param({"value": "12.0", "labels": ["Oslo"], "normalize_numbers": False}, PORTS, False, id="as text"),
        pytest.param(
            {"value": "80 (16%)", "labels": ["Oslo"]}, pipes("Port n share / Oslo 80 16%"), True, id="over two cells"
        ),
        pytest.param({"value": 12, "labels": ["09"]}, pipes("Port 2009 / Oslo 12"), True, id="a short year"),
        pytest.param({"value": 12, "labels": ["200"]}, pipes("Port 2009 / Oslo 12"), False, id="inside a number"),
        pytest.param({"value": 12, "labels": ["Ship"]}, PORTS, True, id="the start of a word"),
        pytest.param({"value": 12, "labels": ["hips"]}, PORTS, False, id="the end of a word"),
        pytest.param({"value": "grain", "labels": ["timber"]}, PORTS, False, id="a row of data above"),
        pytest.param({"value": 12, "labels": ["Summer"]}, f"# Summer calls\n\n{PORTS}", True, id="a heading before"),
        pytest.param(
            {"value": 12, "labels": ["Summer"]},
            f"# Summer\n\nSo.\n\n{'word ' * 70}\n\n{PORTS}",
            False,
            id="a heading far before",
        ),
        pytest.param({"value": 12, "labels": ["Summer"]}, f"**Summer**\n\n{PORTS}", True, id="bold text before"),
        pytest.param(
            {"value": 12, "labels": ["Riga"]}, f"**Riga**\n\n{PORTS}", False, id="bold text that is also a cell"
        ),
        pytest.param(
            {"value": 34, "labels": ["Summer"]},
            f"# Summer\n\n{SHORT_PORTS}{PORTS}",
            False,
            id="the heading of another table",
        ),
    ],
)
def test_a_value_needs_its_labels(fields, output, passed):
    assert judge_rule("chart_data_point", fields, output).passed == passed


@pytest.mark.parametrize(
    ("labels", "rows", "passed"),
    [
        pytest.param(
            ["Winter"],
            "<tr><th><th>Ships<tr><td>Oslo<td>5<tr><td colspan=2>Winter<tr><td><td>Ships<tr><td>Oslo<td>12",
            True,
            id="a repeated header",
        ),
        pytest.param(
            ["Winter"],
            "<tr><th><th>Ships<tr><td>Oslo<td>5<tr><td colspan=2>Winter<tr><td>Riga<td>7<tr><td>Oslo<td>12",
            False,
            id="a section without a header",
        ),
        pytest.param(
            ["55"],
            "<tr><th><th>Ships<tr><td>Oslo<td>55<tr><td><td>Ships<tr><td>Riga<td>12",
            False,
            id="data above a repeated header",
        ),
        pytest.param(
            ["Boats"],
            "<tr><th>Port<th>Ships<tr><td>Oslo<td>5<tr><td>7<th scope=col>Boats<tr><td>Riga<td>12",
            True,
            id="a column scope",
        ),
        pytest.param(
            ["Boats"], "<tr><th>Port<th>Ships<tr><td>Oslo<td>12<tr><td>7<th scope=col>Boats", False, id="a header below"
        ),
        pytest.param(["Ships"], "<tr><td>Oslo<td>12<tr><td>5<td>Ships", True, id="no headers"),
        pytest.param(
            ["Ships"], "<tr><td>Oslo<td>12<tr><td>Riga<td>12<tr><td>5<td>Ships", False, id="no headers and two cells"
        ),
        pytest.param(
            ["Calls"], "<caption>Calls</caption><tr><th>Port<th>Ships<tr><td>Oslo<td>12", True, id="a caption"
        ),
        pytest.param(["%"], "<tr><th>Port<th>%<tr><td>Oslo<td>12", True, id="a sign"),
        pytest.param(["%"], "<tr><th>Port<th>$<tr><td>Oslo<td>12", False, id="another sign"),
        pytest.param(["Ships in port"], "<tr><th>a<th>Ships<tr><td>b<td>12", True, id="a cell within the label"),
        pytest.param(["Ships in port"], "<tr><th>a<th>in<tr><td>b<td>12", False, id="too short a cell"),
    ],
)
def test_which_cells_label_a_value(labels, rows, passed):
    assert judge_rule("chart_data_point", {"value": 12, "labels": labels}, f"<table>{rows}</table>").passed == passed
