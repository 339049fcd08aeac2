"""A spreadsheet's values as it shows them."""

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from pytest_webbench.sources.office import number_formats, xlsx_values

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
    value = xlsx_values.number_value(repr(number), (code,), counts_from_1904=False)
    assert xlsx_values.shortest(number) in (value.text, *value.others)


def test_a_date_that_is_stored_as_text_is_shown_in_its_format():
    assert "15 Mar 10:30" in xlsx_values.iso_date_value("2023-03-15T10:30:00Z", ("d mmm h:mm",)).others
