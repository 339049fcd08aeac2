"""Matching two sequences within a budget."""

import pytest

from pytest_webbench.diff import budgets
from pytest_webbench.diff.align.sequences import common_runs, equal_pairs, heaviest_chain, pair_equals, similar_pairs
from pytest_webbench.diff.budgets import BudgetStatus
from pytest_webbench.diff.ranges import Match


@pytest.mark.parametrize(
    ("limits", "was_cut_short"),
    [({}, False), ({"EXACT_PAIRS": 0}, False), ({"EXACT_PAIRS": 0, "EDIT_WORK": 0, "PIECE_TOKENS": 4}, True)],
    ids=["exact", "by edit distance", "in pieces"],
)
def test_common_runs(monkeypatch, limits, was_cut_short):
    for name, value in limits.items():
        monkeypatch.setattr(budgets, name, value)
    budget = BudgetStatus()
    runs = common_runs("abcdefghi", "abcdXfghi", budget)
    pairs = [pair for run in runs for pair in zip(*run, strict=True)]
    assert pairs == [(index, index) for index in range(9) if index != 4]
    assert budget.was_cut_short == was_cut_short


def test_keeping_in_step_prefers_replacements_to_a_shift():
    assert common_runs("abcd", "dxyz", BudgetStatus()) == [Match.of(3, 0)]
    assert common_runs("abcd", "dxyz", BudgetStatus(), keep_in_step=True) == []


def test_equal_items_pair_in_order_wherever_they_stand():
    assert list(equal_pairs(dict(enumerate("abaa")), dict(enumerate("baa")))) == [(0, 1), (1, 0), (2, 2)]
    assert pair_equals("axab", "byaz", BudgetStatus()) == {2: 2, 3: 0}


def test_similar_items_pair_with_the_nearest_of_equals(monkeypatch):
    old, new = ["zzzz", "mill race"], ["mill rice", "mill rice", "mill rice"]
    assert similar_pairs(old, new, 80) == [(1, 1)]
    assert similar_pairs(old, new, 95) == []
    monkeypatch.setattr(budgets, "SENTENCE_PAIRS", 5)
    assert similar_pairs(old, new, 80) == []


def test_the_heaviest_chain_is_not_the_longest():
    matches = [Match.of(0, 20, 5), Match.of(5, 0), Match.of(6, 1), Match.of(7, 30)]
    assert heaviest_chain(matches) == [matches[0], matches[3]]
    assert heaviest_chain(matches, [1, 1, 1, 1]) == matches[1:]


def test_a_chain_takes_each_new_item_once():
    assert heaviest_chain([Match.of(0, 0), Match.of(1, 0)], [2, 1]) == [Match.of(0, 0)]
