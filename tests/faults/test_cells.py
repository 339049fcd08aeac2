"""Faults in how an output keeps the cells of a PDF's table together."""

import pytest
from faults.judges import cases, drawn
from pdf_files import column, grid, show
from samples import BARGES, text

import pytest_webbench as wb

ROWS = [["Grain", "Sacks", "Price"], ["Winter rye", "12", "4.50"], ["Oats", "7", "3.25"], ["Spelt", "30", "6.75"]]
SOURCE = drawn(column(BARGES) + grid(ROWS))
REPEATS = drawn(
    column(BARGES)
    + grid([["Grain", "Dry", "Sold"], ["Rye", "yes", "no"], ["Oats", "no", "yes"], ["Spelt", "yes", "yes"]])
)
SPANNED = drawn(
    column(BARGES) + "60 422 110 22 re S 170 422 220 22 re S " + show("In the store", x=245, y=429) + grid(ROWS)
)


def table(written):
    head, *rows = (f"|{row}|" for row in written.split(" / "))
    return text(BARGES, "\n".join([head, "|-" * (head.count("|") - 1) + "|", *rows]))


RIGHT = "Grain|Sacks|Price / Winter rye|12|4.50 / Oats|7|3.25 / Spelt|30|6.75"


def causes(source, output):
    return {fault.cause for fault in wb.verify(source, output).faults}


def test_a_table_that_is_also_running_text_is_repeated_and_not_flattened():
    twice = table(RIGHT).replace(BARGES, text(BARGES, *map(" ".join, ROWS)))
    assert causes(SOURCE, twice) == {"text repeated"}
    assert wb.verify(SOURCE, twice).scores["table_fidelity"] == 1


@cases(
    ("output", "cause"),
    {
        "flattened": (text(BARGES, *map(" ".join, ROWS)), "table flattened into text"),
        "read by columns": (text(BARGES, *map(" ".join, zip(*ROWS, strict=True))), "table reflowed into text"),
        "values swapped": (table(RIGHT.replace("7|3.25", "3.25|7")), "table cells out of place"),
        "a value in the next column": (
            table("Grain|Sacks|Price| / Winter rye|12|4.50| / Oats|7||3.25 / Spelt|30|6.75|"),
            "table cells out of place",
        ),
        "rows swapped": (
            table("Grain|Sacks|Price / Oats|7|3.25 / Winter rye|12|4.50 / Spelt|30|6.75"),
            "table cells out of place",
        ),
        "rows packed": (
            table("Grain|Sacks|Price / Winter rye Oats|12 7|4.50 3.25 / Spelt|30|6.75"),
            "table rows merged",
        ),
        "columns packed": (
            table("Grain|Sacks Price / Winter rye|12 4.50 / Oats|7 3.25 / Spelt|30 6.75"),
            "table columns merged",
        ),
        "a cell cut in two": (
            table("Grain||Sacks|Price / Winter|rye|12|4.50 / Oats||7|3.25 / Spelt||30|6.75"),
            "table column split",
        ),
        "split": (
            table("Grain|Sacks|Price / Winter rye|12|4.50") + "\n\n|Oats|7|3.25|\n|-|-|-|\n|Spelt|30|6.75|",
            "table split",
        ),
    },
)
def test_neighbours_that_are_parted(output, cause):
    verification = wb.verify(SOURCE, output)
    assert cause in {fault.cause for fault in verification.faults}
    assert verification.scores["text_fidelity"] == 1 > verification.scores["table_fidelity"]


@cases(
    ("source", "output"),
    {
        "as it is": (SOURCE, table(RIGHT)),
        "with an empty column": (SOURCE, table(RIGHT.replace("|", "||"))),
        "equal cells": (REPEATS, table("Grain|Dry|Sold / Rye|yes|no / Oats|no|yes / Spelt|yes|yes")),
        "a wide head in its first column": (SPANNED, table(f" |In the store|  / {RIGHT}")),
        "a wide head in each column": (SPANNED, table(f" |In the store|In the store / {RIGHT}")),
        "two heads in one row": (SPANNED, table(RIGHT.replace("Sacks", "In the store Sacks"))),
    },
)
def test_a_table_that_may_be_right_has_no_fault(source, output):
    assert causes(source, output) == set()


def test_equal_cells_are_placed_by_their_neighbours():
    assert causes(REPEATS, table("Grain|Dry|Sold / Rye|no|yes / Oats|no|yes / Spelt|yes|yes")) == {
        "table cells out of place"
    }


def test_table_fidelity_is_the_share_of_neighbours_that_hold():
    outputs = table(RIGHT), table(RIGHT.replace(" / Spelt|30|6.75", "")), text(BARGES, *map(" ".join, ROWS))
    assert [wb.verify(SOURCE, output).scores["table_fidelity"] for output in outputs] == pytest.approx([1, 12 / 17, 0])


def test_a_page_without_a_table_has_no_table_fidelity():
    assert "table_fidelity" not in wb.verify(drawn(column(BARGES)), table(RIGHT)).scores


def test_the_head_that_a_table_repeats_on_the_next_page_is_optional():
    source = drawn(column(BARGES) + grid(ROWS[:3], y=150), grid([ROWS[0], ROWS[3], ["Barley", "9", "2.10"]], y=700))
    whole = table(f"{RIGHT} / Barley|9|2.10")
    assert causes(source, whole) == set()
    assert causes(source, whole.replace("|Spelt|30|6.75|\n", "")) == {"table text lost"}


def test_values_that_change_rows_are_out_of_place():
    assert causes(SOURCE, table(RIGHT.replace("12", "\0").replace("|7|", "|12|").replace("\0", "7"))) == {
        "table cells out of place"
    }
