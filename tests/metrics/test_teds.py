"""The tree edit distance of tables, against a general tree algorithm."""

import pytest
from apted import APTED, Config
from apted.helpers import Tree
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

import pytest_webbench as wb
from pytest_webbench.metrics import teds

cells = st.tuples(st.text("ab", max_size=3), st.sampled_from([1, 1, 1, 2]), st.sampled_from([1, 1, 1, 2]))
tables = st.lists(st.lists(cells, max_size=4), min_size=1, max_size=7).filter(any)


def html(rows):
    body = "".join(
        "<tr>" + "".join(f"<td rowspan={down} colspan={across}>{text}</td>" for text, down, across in row) + "</tr>"
        for row in rows
    )
    return f"<table>{body}</table>"


class Costs(Config):
    valuecls = float

    def rename(self, old, new):
        if isinstance(old.name, tuple) and isinstance(new.name, tuple) and old.name[1:] == new.name[1:]:
            return Levenshtein.normalized_distance(old.name[0], new.name[0])
        return float(old.name != new.name)


@settings(max_examples=max(300, settings().max_examples))
@given(tables, tables)
def test_table_teds_equals_apted_whole_and_in_bands(first, second):
    trees = [Tree("table", *(Tree("tr", *map(Tree, row)) for row in rows)) for rows in (first, second)]
    size = max(1 + len(rows) + sum(map(len, rows)) for rows in (first, second))
    expected = {"table_TEDS": pytest.approx(max(0, 1 - APTED(*trees, Costs()).compute_edit_distance() / size))}
    assert wb.score(html(first), html(second), ["table_TEDS"]) == expected
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(teds, "_PAIRS_AT_ONCE", 20)
        assert wb.score(html(first), html(second), ["table_TEDS"]) == expected
