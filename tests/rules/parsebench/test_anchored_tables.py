"""The `table_*` rules, and how anchors choose their table."""

import pytest
from helpers import judge_rule
from samples import ANCHORED_RULES, NARROW_PORTS, PORTS, pipes


def labelled(table, label):
    """The table with a last row that holds the label, after an empty one that keeps it from being a neighbour."""
    if table.startswith("<"):
        return table.replace("</table>", f"<tr><td><tr><td>{label}</table>\n\n")
    return f"{table.rstrip()}\n| |\n|{label}|\n\n"


@pytest.mark.parametrize("step", [1, -1], ids=["right one first", "right one last"])
@pytest.mark.parametrize("name", ANCHORED_RULES)
def test_anchors_choose_the_table(name, step):
    fields, right, wrong, *_ = ANCHORED_RULES[name]
    output = "".join([labelled(right, "Summer"), labelled(wrong, "Winter")][::step])
    passed = {
        anchor: judge_rule(name, {**fields, "table_anchor_cells": [anchor]}, output).passed
        for anchor in ("Summer", "Winter", "Autumn")
    }
    assert passed == {"Summer": True, "Winter": False, "Autumn": False}


@pytest.mark.parametrize(
    ("anchors", "passed"),
    [
        (["Port"], False),
        (["Port", "timber"], True),
        (["coal", "timber", "grain"], True),
        (["timber", "coal", "salt"], False),
    ],
    ids=["in both tables", "one decides", "the majority", "the majority for the other"],
)
def test_only_anchors_in_a_single_table_vote(anchors, passed):
    output = PORTS + pipes("Port Ships Cargo / Riga 12 coal / Oslo 34 salt")
    fields = {"cell_a": "Oslo", "cell_b": "12", "table_anchor_cells": anchors}
    outcome = judge_rule("table_same_row", fields, output)
    assert outcome.passed == passed
    assert ("no single table" in outcome.message) == (anchors == ["Port"])


@pytest.mark.parametrize(
    ("name", "fields", "output", "passed"),
    [
        ("table_same_row", {"cell_a": "Oslo", "cell_b": "coal"}, NARROW_PORTS + pipes("Cargo / coal"), False),
        ("table_same_row", {"cell_a": "Harbour", "cell_b": "34"}, pipes("Harbor 12 / Harbour 34"), True),
        ("table_adjacent_right", {"anchor_cell": "Oslo", "expected_neighbor": "34"}, pipes("Oslo 12 / Oslo 34"), True),
        ("table_no_right", {"cell": "Oslo"}, pipes("Oslo 12 / Oslo ."), False),
    ],
    ids=["not across tables", "the best match", "any match", "the first match"],
)
def test_which_of_several_cells_is_judged(name, fields, output, passed):
    assert judge_rule(name, fields, output).passed == passed


@pytest.mark.parametrize(
    ("written", "passed"), [("Harbour 12", True), ("Harbor 12", True), ("Harbour 13", False), ("Haven 12", False)]
)
def test_a_cell_may_have_a_typo_but_no_other_digit(written, passed):
    assert judge_rule("table_no_below", {"cell": "Harbour 12"}, f"|Port|\n|-|\n|{written}|").passed == passed


@pytest.mark.parametrize(
    ("name", "fields", "output", "score"),
    [
        pytest.param(
            "table_header_chain", {"data_cell": "34", "column_headers": ["Ships", "12"]}, PORTS, 1, id="outside in"
        ),
        pytest.param(
            "table_header_chain", {"data_cell": "34", "column_headers": ["12", "Ships"]}, PORTS, 0, id="inside out"
        ),
        pytest.param(
            "table_header_chain", {"data_cell": "34", "column_headers": ["Ships"]}, PORTS, 0, id="only its start"
        ),
    ],
)
def test_a_header_chain_is_whole_and_in_order(name, fields, output, score):
    outcome = judge_rule(name, fields, output)
    assert (outcome.passed, outcome.score) == (score == 1, pytest.approx(score))
    assert "malformed" not in outcome.message


@pytest.mark.parametrize(
    ("name", "fields", "output", "message"),
    [
        pytest.param(
            "table_header_chain",
            {"data_cell": "Port", "row_headers": ["a"]},
            PORTS,
            "the cell 'Port' has nothing left of it, not 'a'",
            id="no headers",
        ),
        pytest.param(
            "table_no_below",
            {"cell": "Oslo"},
            PORTS,
            "the cell 'Oslo' has 'Riga' below it, where nothing belongs",
            id="a neighbour",
        ),
    ],
)
def test_a_failure_says_what_is_there(name, fields, output, message):
    assert judge_rule(name, fields, output).message == message
