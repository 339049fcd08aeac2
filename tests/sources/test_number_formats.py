"""A spreadsheet's values as it shows them, and the verdicts on outputs that write them so."""

import io

import pytest
import xlsxwriter
from helpers import run_on
from hypothesis import given, seed
from hypothesis import strategies as st

from pytest_webbench.sources.office import number_formats, numbers

SHOWN = [
    (2.675, "0.00", "2.68"),
    (0.5, "#.0#", ".5"),
    (0.256, "0.0%", "25.6%"),
    (1234567.891, "#,##0", "1,234,568"),
    (1234567, '0.0,,"M"', "1.2M"),
    (-1234.5, "[$€-407]#,##0.00", "-€1,234.50"),
    (-1234.5, "#,##0_);[Red](#,##0)", "(1,235)"),
    (0, '0;-0;"a;b"', "a;b"),
    (12, ";;;", ""),
    (5551234, "[<=9999999]000-0000;(000) 000-0000", "555-1234"),
    (2125551234, "[<=9999999]000-0000;(000) 000-0000", "(212) 555-1234"),
    (1.75, "# ?/?", "1 3/4"),
    (1.75, "?/8", "14/8"),
    (1.99, "# ?/?", "2 "),
    (99999, "0.00E+00", "1.00E+05"),
    (0.012345, "##0.0E+0", "12.3E-3"),
    (1.5, 'General" kg"', "1.5 kg"),
    (0.4375, "hh:mm", "10:30"),
    (0.5, "h:mm AM/PM", "12:00 PM"),
    (1.5, "[h]:mm:ss", "36:00:00"),
    (61.25 / 86400, "mm:ss.00", "01:01.25"),
    (45000, "dddd, d mmm yy", "Wednesday, 15 Mar 23"),
    (45000.5, "mm/dd/yyyy h:mm", "03/15/2023 12:00"),
]


@pytest.mark.parametrize(("number", "code", "text"), SHOWN, ids=[f"{number} as {code}" for number, code, _ in SHOWN])
def test_a_number_as_it_is_shown(number, code, text):
    assert number_formats.show_number(number, code, counts_from_1904=False) == [text]


@seed(1)
@given(
    st.floats(allow_nan=False, allow_infinity=False),
    st.lists(st.sampled_from([*'0#?.,%/ ;@"\\_*[]8²ſhmsdy', "E+", "[h]", "[<1]", "AM/PM", "General"])).map("".join),
)
def test_any_number_in_any_format_keeps_its_stored_writing(number, code):
    value = numbers.number_value(repr(number), (code,), counts_from_1904=False)
    assert numbers.shortest(number) in (value.text, *value.others)


def test_a_date_that_is_stored_as_text_is_shown_in_its_format():
    assert "15 Mar 10:30" in numbers.iso_date_value("2023-03-15T10:30:00Z", ("d mmm h:mm",)).others


def workbook(rows, code, **options):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, options) as book:
        sheet, style = book.add_worksheet(), book.add_format({"num_format": code})
        for number, row in enumerate(rows):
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
    "changed-corrected": change(1.5, "[h]:mm", "36:01", "36:00"),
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
}


def test_a_value_may_be_written_as_it_is_shown_but_not_wrongly(project):
    assert run_on(project, CHANGES).verdicts == {name: name.partition("-")[0] for name in CHANGES}
