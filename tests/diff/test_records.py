"""The differences between two records, and the pairing of their lists' items."""

import random

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from pytest_webbench.diff.records import field_changes, pairing
from pytest_webbench.diff.records.pairing import ItemPairing
from pytest_webbench.diff.records.values import path_name, read_path, show_both

ROPE, TAR, OAK = {"name": "Rope", "sum": 12.5}, {"name": "Pine tar", "sum": 700}, {"name": "Oak plank", "sum": 3}


def changes(old, new):
    return [f"{change.cause} {path_name(change.path)}" for change in field_changes({"a": old}, {"a": new})]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        pytest.param("a  b\n", "a b", [], id="white space"),
        pytest.param("Café ‘x’", "Cafe\u0301 'x'", [], id="forms and quotes"),
        pytest.param(12, 12.0, [], id="a whole float"),
        pytest.param({"b": None, "c": [], "d": " "}, None, [], id="ways to give no value"),
        pytest.param([{"b": 1, "c": 2}], [{"c": 2, "b": 1}], [], id="the order of keys"),
        pytest.param("10²", "102", ["field changed a"], id="a raised digit"),
        pytest.param("a", "A", ["field changed a"], id="case"),
        pytest.param("0", 0, ["field type changed a"], id="a text becomes a number"),
        pytest.param([1], [True], ["field type changed a[0]"], id="true is not 1"),
        pytest.param("b", ["b"], ["field type changed a"], id="a text becomes a list"),
        pytest.param(0, None, ["field lost a"], id="zero is a value"),
        pytest.param(None, {"b": False}, ["field added a.b"], id="false is a value"),
        pytest.param([None], [], ["item lost a[0]"], id="an empty item"),
        pytest.param([ROPE, TAR], None, ["item lost a[0]", "item lost a[1]"], id="a whole list"),
        pytest.param([ROPE, TAR, OAK], [TAR, OAK], ["item lost a[0]"], id="later items only shift"),
        pytest.param([ROPE, TAR, ROPE], [TAR, ROPE], ["item lost a[0]"], id="the first of two copies"),
        pytest.param([9, 1, 2, 1], [2, 1, 2, 1], ["field changed a[0]"], id="a value that others have"),
        pytest.param([ROPE, TAR, OAK], [OAK, TAR, ROPE], ["items reordered a"], id="reversed"),
        pytest.param(
            [ROPE, TAR],
            [{**TAR, "sum": 701}, ROPE],
            ["field changed a[0].sum", "items reordered a"],
            id="moved and changed",
        ),
        pytest.param([ROPE, TAR], [TAR, OAK], ["item lost a[0]", "item added a[1]"], id="unlike items"),
        pytest.param([["a", 1], ["b", 2]], [["a", 1], ["b", 3]], ["field changed a[1][1]"], id="rows"),
    ],
)
def test_changes(old, new, expected):
    assert changes(old, new) == expected


@pytest.mark.parametrize(
    ("path", "name"),
    [
        (("lines", 1, "net total"), "lines[1].net total"),
        (("a", 0, 2), "a[0][2]"),
        (("größe",), "größe"),
        (("totals", 'VAT (19%) "a.b"', 0), r'totals["VAT (19%) \"a.b\""][0]'),
        (("a[01]",), '["a[01]"]'),
    ],
)
def test_a_path_is_read_as_it_is_written(path, name):
    assert (path_name(path), read_path(name)) == (name, path)


def test_a_key_with_a_dot_is_not_taken_for_a_path():
    assert path_name(("a", "b.c")) == 'a["b.c"]'


def test_long_values_are_shown_where_they_differ():
    old, new = show_both(*(f"{'tide ' * 60}{number}{' tide' * 60}" for number in (25285, 25286)))
    assert "25285" in old
    assert "25286" in new


ITEMS = st.lists(st.dictionaries(st.sampled_from("ab"), st.integers(0, 2) | st.none()) | st.integers(0, 2), max_size=6)


@seed(1)
@settings(max_examples=100)
@given(ITEMS, ITEMS)
def test_each_item_is_paired_once_or_not_at_all(old, new):
    paired = ItemPairing(old, new)
    assert sorted([*paired.pairs, *paired.lost]) == list(range(len(old)))
    assert sorted([*paired.pairs.values(), *paired.added]) == list(range(len(new)))


@seed(2)
@settings(max_examples=60)
@given(st.permutations(range(7)), st.sets(st.integers(0, 6)), st.sets(st.integers(0, 6)))
def test_items_find_their_own_through_moves_changes_and_losses(order, changed, lost):
    old = [{"name": f"part {letter * 5}", "unit": "kg", "sum": 100 + index} for index, letter in enumerate("abcdefg")]
    kept = [index for index in order if index not in lost]
    new = [{**old[index], "sum": 999} if index in changed else old[index] for index in kept]
    paired = ItemPairing(old, new)
    assert paired.pairs == {old_index: new_index for new_index, old_index in enumerate(kept)}
    assert paired.is_reordered == (kept != sorted(kept))


def test_thousands_of_shuffled_and_changed_items_are_paired():
    old = [{"name": f"part {index}", "sum": index} for index in range(5000)]
    order = random.Random(0).sample(range(5000), 5000)
    paired = ItemPairing(old, [{**old[index], "sum": -1} for index in order])
    assert paired.pairs == {old_index: new_index for new_index, old_index in enumerate(order)}


def test_lists_that_are_too_unlike_say_so(monkeypatch):
    monkeypatch.setattr(pairing, "MOST_PAIRS", 3)
    assert changes([1, 2], [3, 4]) == ["field changed a[0]", "field changed a[1]", "items paired by their places a"]
