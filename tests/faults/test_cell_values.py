"""Outputs that write a spreadsheet's values in another way, rightly or not."""

import io

import pytest
import xlsxwriter
from helpers import run_on

import pytest_webbench as wb
from pytest_webbench.diff.addresses import Addresses
from pytest_webbench.document import Document
from pytest_webbench.faults import faults_against_source
from pytest_webbench.sources.conversion import read_file
from pytest_webbench.sources.office_text import OfficeText


def workbook(rows, code, hidden_row=None, **options):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, options) as book:
        sheet, style = book.add_worksheet(), book.add_format({"num_format": code})
        for number, row in enumerate(rows):
            sheet.set_row(number, options={"hidden": number == hidden_row})
            sheet.write_row(number, 0, row, style if number == 2 or len(rows) > 4 else None)
    return stream.getvalue()


def table(rows):
    return "\n".join(f"|{'|'.join(row)}|" for row in [rows[0], ["-"] * len(rows[0]), *rows[1:]])


def lines(rows):
    return "\n\n".join(map(" ".join, rows))


def around(value):
    return [["Route", "Figure"], ["North island", "ample"], ["South island", value], ["Night boat", "scarce"]]


def change(value, code, old, new, layout=table, **options):
    return "source.xlsx", workbook(around(value), code, **options), layout(around(old)), layout(around(new))


FIGURES = [[round(7.3 * row + 1.37 * column, 4) + 0.0001 for column in range(4)] for row in range(5)]
HEAD = ["North", "South", "East", "West"]
STORED = [HEAD, *([f"{figure:.15g}" for figure in row] for row in FIGURES)]
ROUNDED = [HEAD, *([f"{figure:.0f}" for figure in row] for row in FIGURES)]
SHEET = workbook([HEAD, *FIGURES], "0")
TIMES = [
    ["Boat", "Leaves", "Arrives"],
    *([f"Boat {row}", (row + 0.5) / 24, (row + 4.25) / 24] for row in range(10, 15)),
]
TIMETABLE = workbook(TIMES, "hh:mm")
STORED_TIMES = [TIMES[0], *([f"Boat {row}", f"{row}:30:00", f"{row + 4}:15:00"] for row in range(10, 15))]
SHOWN_TIMES = [[text.removesuffix(":00") for text in row] for row in STORED_TIMES]
SWAPPED_TIMES = [TIMES[0], *([boat, arrives, leaves] for boat, leaves, arrives in SHOWN_TIMES[1:])]
CHANGES = {
    "changed-rounded": change(3.14159265, "0.00", "3.14159265", "3.14"),
    "changed-no_longer_rounded": change(3.14159265, "0.00", "3.14", "3.14159265"),
    "changed-rounded_in_a_line": change(3.14159265, "0.00", "3.14159265", "3.14", lines),
    "changed-from_six_decimals": change(5812.01711234, "0", "5812.017112", "5812"),
    "worse-from_six_decimals": change(5812.01711234, "0", "5812.017112", "5813"),
    "changed-general": change(0.7999999999999999, "General", "0.7999999999999999", "0.8"),
    "changed-duration": change(1.5, "[h]:mm:ss", "12:00:00", "36:00:00"),
    "changed-1904": change(45000, 14, "2027-03-16 00:00:00", "3/16/27", date_1904=True),
    "changed-text_section": change("Bay", '"Berth "@', "Bay", "Berth Bay"),
    "changed-not_shown": change(12, ";;;", "12", ""),
    "changed-truth_value": change(True, "General", "TRUE", "1"),
    "better-corrected": change(1.5, "[h]:mm", "36:01", "36:00"),
    "changed-placeholder_gained": change("=6*7", "General", "42", "0"),
    "changed-placeholder_computed": change("=6*7", "General", "0", "42"),
    "changed-placeholder_dropped": change("=6*7", "General", "0", ""),
    "changed-all_rounded": ("source.xlsx", SHEET, table(STORED), table(ROUNDED)),
    "changed-all_rounded_in_lines": ("source.xlsx", SHEET, lines(STORED), lines(ROUNDED)),
    "worse-rounded_and_a_row_lost": ("source.xlsx", SHEET, table(STORED), table(ROUNDED[:-1])),
    "worse-wrongly_rounded": change(3.14159265, "0.00", "3.14159265", "3.15"),
    "worse-digit_of_a_shown_value": change(3.14159265, "0.00", "3.14", "3.15"),
    "worse-wrong_percentage": change(0.256, "0%", "0.256", "27%"),
    "worse-wrong_minute": change(1.5, "[h]:mm", "36:00", "36:01"),
    "worse-wrong_epoch": change(45000, 14, "2027-03-16", "3/15/23", date_1904=True),
    "worse-shown_value_lost": change(3.14159265, "0.00", "3.14", ""),
    "worse-sign_lost": change(-12.5, "0.00", "-12.5", "12.5"),
    "worse-shown_sign_lost": change(-12.5, "0.00", "-12.50", "12.50"),
    "worse-sign_lost_in_a_line": change(-12.5, "0.00", "-12.5", "12.5", lines),
    "worse-unscaled_percentage": change(0.25, "0%", "0.25", "0.25%"),
    "worse-percent_sign_lost": change(1, "0%", "100%", "100"),
    "worse-other_half_day": change(0.4375, "h:mm AM/PM", "10:30 AM", "10:30 PM"),
    "worse-other_half_day_in_a_line": change(0.4375, "h:mm AM/PM", "10:30 AM", "10:30 PM", lines),
    "worse-day_for_month": change(45356, "yyyy-mm-dd", "2024-03-05", "2024-05-03"),
    "worse-other_month_by_name": change(45356, "yyyy-mm-dd", "2024-03-05", "5 April 2024"),
    "worse-other_currency": change(5.5, '"$"0.00', "$5.50", "€5.50"),
    "worse-rounded_too_far": change(3.14159265, "0.00", "3.14", "3"),
    "worse-whole_number_changed": change(1500, "General", "1500.0", "1501.0"),
    "changed-whole_number_as_a_float": change(1500, "General", "1500", "1500.0"),
    "changed-whole_number_in_a_line": change(1500, "General", "1500", "1500.0", lines),
    "changed-more_decimals": change(3.14159265, "0.00", "3.14", "3.1416"),
    "changed-unlisted_date": change(45356, "yyyy-mm-dd", "2024-03-05", "March 5, 2024"),
    "changed-unlisted_date_in_a_line": change(45356, "yyyy-mm-dd", "2024-03-05", "March 5, 2024", lines),
    "changed-unlisted_time": change(0.9375, "hh:mm", "22:30", "10:30 PM"),
    "changed-times_shown": ("source.xlsx", TIMETABLE, table(STORED_TIMES), table(SHOWN_TIMES)),
    "changed-rounded_without_a_row": ("source.xlsx", SHEET, table(STORED[:-1]), table(ROUNDED[:-1])),
    "changed-stored_without_a_row": ("source.xlsx", SHEET, table(ROUNDED[:-1]), table(STORED[:-1])),
    "worse-times_shown_and_swapped": ("source.xlsx", TIMETABLE, table(STORED_TIMES), table(SWAPPED_TIMES)),
    "worse-shown_times_swapped": ("source.xlsx", TIMETABLE, table(SHOWN_TIMES), table(SWAPPED_TIMES)),
    "worse-rounded_row_lost": ("source.xlsx", SHEET, table(ROUNDED), table(ROUNDED[:2] + ROUNDED[3:])),
    "worse-rounded_row_repeated": ("source.xlsx", SHEET, table(ROUNDED), table(ROUNDED[:3] + ROUNDED[2:])),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_value_may_be_written_as_it_is_shown_but_not_wrongly(name):
    _, data, snapshot, output = CHANGES[name]
    assert wb.judge(snapshot, output, wb.Source(".xlsx", lambda: data)).verdict == name.partition("-")[0]


def test_writings_reach_a_run_from_its_worker(project):
    cases = {name: CHANGES[name] for name in ("changed-all_rounded", "worse-sign_lost")}
    assert run_on(project, cases).verdicts == {"changed-all_rounded": "changed", "worse-sign_lost": "worse"}


WITH_A_HIDDEN_ROW = workbook([HEAD, *FIGURES], "0", hidden_row=5)
FAULTS = {
    "all rounded": (SHEET, table(ROUNDED), []),
    "all rounded in lines": (SHEET, lines(ROUNDED), ["table"]),
    "times": (TIMETABLE, table(SHOWN_TIMES), []),
    "stale": (*change("=6*7", "General", "", "42")[1::2], []),
    "stale and left out": (*change("=6*7", "General", "", "")[1::2], []),
    "hidden row": (WITH_A_HIDDEN_ROW, table(ROUNDED), []),
    "hidden row left out": (WITH_A_HIDDEN_ROW, table(ROUNDED[:-1]), []),
    "not shown": (*change(12, ";;;", "", "")[1::2], []),
    "one wrong": (SHEET, table(ROUNDED).replace("|15|", "|51|"), ["text"]),
}


@pytest.mark.parametrize(("data", "output", "aspects"), FAULTS.values(), ids=FAULTS)
def test_the_faults_of_one_output(data, output, aspects):
    source = OfficeText(read_file(data, ".xlsx", None))
    faults = faults_against_source(source, Document(output), Addresses())
    assert sorted({fault.aspect for fault in faults.all}) == aspects
    assert not faults.unchecked
