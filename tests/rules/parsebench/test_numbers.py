"""Numbers as charts write them."""

import pytest

from pytest_webbench.rules.parsebench import numbers


@pytest.mark.parametrize(
    ("text", "values"),
    [
        pytest.param("4,750", (4750, 4.75), id="either separator"),
        pytest.param("1.234,5", (1234.5,), id="German"),
        pytest.param("$1 200", (1200,), id="spaced groups"),
        pytest.param("(2k)", (-2000,), id="scale in parentheses"),
        pytest.param("-3bn", (-3e9,), id="minus"),
        pytest.param("5-", (-5,), id="trailing minus"),
        pytest.param("(5", (), id="unclosed"),
        pytest.param("5 hours", (), id="unit"),
    ],
)
def test_readings(text, values):
    assert numbers.readings(text) == values


def test_a_hyphen_between_numbers_is_no_minus():
    assert numbers.numbers_in("1-2, -3 and (4)") == ((1,), (2,), (-3,), (-4,))


@pytest.mark.parametrize(
    ("wanted", "written", "agrees"),
    [
        pytest.param(90, 100, True, id="at the bound"),
        pytest.param(89, 100, False, id="past it"),
        pytest.param(0, 0.05, True, id="near zero"),
        pytest.param(0, 0.1, False, id="at the bound from zero"),
    ],
)
def test_the_tolerance_is_relative_but_for_zero(wanted, written, agrees):
    assert numbers.agree((wanted,), (written,), 0.1) == agrees
