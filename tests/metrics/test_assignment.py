"""Pairing two sequences, in order or freely."""

import itertools
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import html_table

import pytest_webbench as wb
from pytest_webbench.metrics import assignment


@pytest.mark.floors
def test_many_tables_pair_by_content():
    many = [html_table(f"name{number} value / row {number * 7}") for number in range(30)]
    assert wb.score("\n\n".join(many), "\n\n".join(many[:0:-1]), ["table_TEDS", "gtrm"]) == pytest.approx(
        {"table_TEDS": 29 / 30, "gtrm": 29 / 30}
    )


@settings(max_examples=300)
@given(st.integers(1, 4), st.integers(1, 10), st.sampled_from([1, 3, 1000]), st.integers(0, 2**32), st.booleans())
@pytest.mark.floors
def test_a_free_pairing_is_the_best_of_all(rows, columns, levels, seed, is_turned):
    random = np.random.default_rng(seed)
    gains = random.integers(0, levels + 1, (rows, columns)) + random.integers(0, 2 * levels, columns) * 1.0
    if columns < rows:
        gains = gains.T
    choices = np.array(list(itertools.permutations(range(gains.shape[1]), len(gains))))
    best = gains[np.arange(len(gains)), choices].sum(axis=1).max()
    if is_turned:
        gains = gains.T
    pairs = assignment.assign(gains)
    assert len({left for left, _ in pairs}) == len({right for _, right in pairs}) == min(rows, columns)
    assert sum(gains[pair] for pair in pairs) == best


def test_a_few_rows_against_very_many_need_no_square_matrix():
    gains = np.tile(np.arange(10_000.0), (3, 1))
    tracemalloc.start()
    pairs = assignment.assign(gains)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert {right for _, right in pairs} == {9_997, 9_998, 9_999}
    assert peak < 10 * gains.nbytes


def test_a_row_that_loses_its_favourites_gets_its_next_best():
    gains = np.zeros((4, 9))
    gains[:3, :2], gains[2, 8], gains[3, 2:4] = 9, 5, 9
    assert (2, 8) in assignment.assign(gains)


@pytest.mark.parametrize("shape", [(5, 5), (3, 4), (4, 3), (2, 9)], ids=["square", "wide", "tall", "very wide"])
def test_of_equally_good_pairings_the_one_in_place_is_taken(shape):
    assert assignment.assign_by_place(np.ones(shape)) == [(index, index) for index in range(min(shape))]
    crossed = np.ones(shape)
    crossed[0, 1] = crossed[1, 0] = 1.001
    assert assignment.assign_by_place(crossed)[:2] == [(0, 1), (1, 0)]


@pytest.mark.parametrize(
    ("gains", "pairs"),
    [
        pytest.param([[0, 2], [3, 0]], [(1, 0)], id="crossed"),
        pytest.param([[1, 0, 0], [0, 0, 1]], [(0, 0), (1, 2)], id="a skipped column"),
        pytest.param([[1, 1]], [(0, 1)], id="a tie"),
    ],
)
def test_an_alignment_keeps_both_orders(gains, pairs):
    assert assignment.align(np.array(gains, dtype=float)) == pairs
