"""Metrics, against oracles and against the faults of their home tools."""

import itertools
import re
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from apted import APTED, Config
from apted.helpers import Tree
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

import pytest_webbench as wb
from pytest_webbench.metrics import assignment, teds, text
from pytest_webbench.metrics.shingles import shingle_scores

cells = st.tuples(st.text("ab", max_size=3), st.sampled_from([1, 1, 1, 2]), st.sampled_from([1, 1, 1, 2]))
tables = st.lists(st.lists(cells, max_size=4), min_size=1, max_size=7).filter(any)


def html(rows):
    body = "".join(
        "<tr>" + "".join(f"<td rowspan={r} colspan={c}>{t}</td>" for t, r, c in row) + "</tr>" for row in rows
    )
    return f"<table>{body}</table>"


def table(rows):
    return html([[(cell, 1, 1) for cell in row.split()] for row in rows.split("/")])


class Costs(Config):
    valuecls = float

    def rename(self, a, b):
        if isinstance(a.name, tuple) and isinstance(b.name, tuple) and a.name[1:] == b.name[1:]:
            return Levenshtein.normalized_distance(a.name[0], b.name[0])
        return float(a.name != b.name)


@pytest.mark.parametrize("pairs_at_once", [teds._PAIRS_AT_ONCE, 20], ids=["whole", "in bands"])
@settings(max_examples=max(300, settings().max_examples))
@given(tables, tables)
def test_table_teds_equals_apted(pairs_at_once, first, second):
    trees = [Tree("table", *(Tree("tr", *map(Tree, row)) for row in rows)) for rows in (first, second)]
    size = max(1 + len(rows) + sum(map(len, rows)) for rows in (first, second))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(teds, "_PAIRS_AT_ONCE", pairs_at_once)
        score = wb.score(html(first), html(second), ["table_TEDS"])["table_TEDS"]
    assert score == pytest.approx(max(0, 1 - APTED(*trees, Costs()).compute_edit_distance() / size))


@pytest.mark.parametrize(
    ("expected", "actual", "scores"),
    [
        (table("a b / c d"), table("w x / y z"), {"table_TEDS": 3 / 7, "table_TEDS_structure": 1}),
        (html([[("a", 1, 3)]]), table("a"), {"table_TEDS": 2 / 3}),
        (table("a b") + table("c d"), table("c d"), {"table_TEDS": 0.5}),
        (table("a b"), table("a b") + table("c d"), {"table_TEDS": 0.5, "gtrm": 1}),
        (
            "|a|b|\n|:-:|--|\n|c|d|",
            "<table><thead><tr><th>a</th> <th>b</th></tr></thead><tr><td>c</td><td>d</td></tr></table>",
            {"table_edit": 1, "table_TEDS": 1},
        ),
        ("|a|b|\n|-|-|\n| |1|", "|a|b|\n|-|-|\n|1| |", {"table_TEDS": 5 / 7}),
        ("Hello\n```\naaaa\n```", "Hello\n```\nbbbb\n```", {"text_edit": 14 / 18, "code_edit": 0, "overall": 7 / 18}),
        ("~~~\nx\n~~~", "    x", {"code_edit": 1}),
        ("costs $5. $$x$$", r"costs \$5. \(x\)", {"formula_edit": 1}),
        (" a\r\nb\n", "a\nb", {"text_edit": 1, "overall": 1}),
        ("Hello world", "Hello world", {"rouge5_f1": 1}),
        pytest.param("# a\n## b\n## c", "# a\n## b\n### c", {"outline_TEDS": 0.5}, marks=pytest.mark.floors),
        (wb.Extraction("Title\nsome text", "text"), "# Title\n\nsome **text**", {"text_edit": 1, "shingle_f1": 1}),
        ("a b c d e", "", {"shingle_recall": 0, "shingle_f1": 0, "text_edit": 0}),
    ],
)
def test_scores(expected, actual, scores):
    assert wb.score(expected, actual, scores) == pytest.approx(scores)


def test_a_metric_that_does_not_apply_is_absent():
    assert set(wb.score("It costs $5 or $10", "")) == {"text_edit", "overall", "shingle_recall", "shingle_f1"}
    assert "table_TEDS" not in wb.score(wb.Extraction("a b", "text"), table("a b"))
    with pytest.raises(wb.WebbenchError, match="did you mean 'table_TEDS'"):
        wb.score("a", "a", ["table_teds"])


@pytest.mark.floors
def test_many_tables_pair_by_content():
    many = [table(f"name{number} value / row {number * 7}") for number in range(30)]
    assert wb.score("\n\n".join(many), "\n\n".join(many[:0:-1]), ["table_TEDS", "gtrm"]) == pytest.approx(
        {"table_TEDS": 29 / 30, "gtrm": 29 / 30}
    )


@given(st.text("abc ", max_size=300), st.text("abc ", max_size=300))
def test_the_distance_of_huge_texts_never_flatters(first, second):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "_EXACT_WORK", 100)
        patch.setattr(text, "_PIECE", 40)
        assert text._distance(first, second) >= Levenshtein.distance(first, second)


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


lines = st.lists(st.sampled_from(["a", "b", "é’s", "c_1", "—", "水", "x.y"]), max_size=10).map(" ".join)


@settings(max_examples=300)
@given(st.lists(lines, min_size=1, max_size=4), st.data())
def test_shingles_are_those_of_their_definition(pool, data):
    def shingles(text):
        words = re.findall(r"\w+", text)
        return Counter(tuple(words[start : start + 4]) for start in range(max(len(words) - 3, bool(words))))

    expected, actual = ("\n".join(data.draw(st.lists(st.sampled_from(pool), max_size=5))) for _ in range(2))
    wanted, written = shingles(expected), shingles(actual)
    scores = shingle_scores(expected, actual)
    shared = (wanted & written).total()
    assert scores.get("shingle_recall") == (shared / wanted.total() if wanted else None)
    assert scores.get("shingle_precision") == (shared / written.total() if written else None)


def test_a_row_that_loses_its_favourites_gets_its_next_best():
    gains = np.zeros((4, 9))
    gains[:3, :2], gains[2, 8], gains[3, 2:4] = 9, 5, 9
    assert (2, 8) in assignment.assign(gains)


@pytest.mark.parametrize("shape", [(5, 5), (3, 4), (4, 3), (2, 9)])
def test_of_equally_good_pairings_the_one_in_place_is_taken(shape):
    assert assignment.assign_by_place(np.ones(shape)) == [(index, index) for index in range(min(shape))]
    crossed = np.ones(shape)
    crossed[0, 1] = crossed[1, 0] = 1.001
    assert assignment.assign_by_place(crossed)[:2] == [(0, 1), (1, 0)]
