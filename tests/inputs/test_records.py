"""Typed data against the record that it fills."""

import pytest
from msgspec import Struct

from pytest_webbench.inputs import records


class Inner(Struct):
    flag: bool | None = None
    text: str = ""


class Outer(Struct):
    items: list[Inner]


def test_words_become_truth_values_only_where_one_is_asked_for():
    typed = {"items": [{"flag": "No", "text": "no"}, {"flag": "perhaps"}]}
    assert records.with_booleans(typed, Outer) == {"items": [{"flag": False, "text": "no"}, {"flag": "perhaps"}]}


def test_stray_keys_are_found_at_any_depth():
    strays = records.stray_keys({"item": 1, "items": [{"flag": 1, "txt": 1}]}, Outer)
    assert list(strays) == [("item", ["items"]), ("txt", ["flag", "text"])]


def test_only_nulls_are_dropped():
    assert records.without_nulls({"a": None, "b": 0, "c": ""}) == {"b": 0, "c": ""}


def test_a_single_item_is_listed():
    assert records.listed("ab") == records.listed(["ab"]) == ["ab"]


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        pytest.param(None, None, id="absent"),
        pytest.param("no", None, id="no"),
        pytest.param(0, None, id="zero"),
        pytest.param("Yes", records.NO_REASON, id="yes"),
        pytest.param("", records.NO_REASON, id="empty"),
        pytest.param("too slow", "too slow", id="a reason"),
    ],
)
def test_excuse_of(value, reason):
    assert records.excuse_of(value) == reason
