"""Matching an output's words to a source's in any order."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import A, B, C, D, E

from pytest_webbench.diff.align.free import FreeAlignment
from pytest_webbench.diff.flattening import flatten
from pytest_webbench.diff.ranges import by_new
from pytest_webbench.document import Document

WORDS = " ".join((A, B, C, D, E)).split()


def aligned(source_lines, output):
    old, new = (Document(content, "text").view(flatten) for content in ("\n".join(source_lines), output))
    return FreeAlignment(old, new, old.lines_in(old.whole))


def holes(source_lines, output):
    alignment = aligned(source_lines, output)
    return [(alignment.old.text_of(hole.old), alignment.new.text_of(hole.new)) for hole in alignment.holes]


CASES = {
    "lines in another order": ([A, B, C], f"{C} {A} {B}", []),
    "glued and split words": ([A, B], f"{A.replace(' ', '')} {B.replace('sacks', 'sa cks')}", []),
    "cells in another order": ([A, "Rye", "12", "Oats", "7"], f"{A}\n7\nOats\n12\nRye", []),
    "a wrong digit": ([A, B], f"{A} {B.replace('25', '26')}", [("25", "26")]),
    "a part of a word": ([A], A.replace("sluice", "sluices"), [("sluice", "sluices")]),
    "unrelated sentences share no word": ([B, A, C], f"{B} {E} {C}", [(A[:-1], E[:-1])]),
    "a second copy": ([A, B], f"{A} {B} {B}", [("", B)]),
}


@pytest.mark.parametrize(("source", "output", "expected"), CASES.values(), ids=CASES)
def test_what_is_left_unmatched(source, output, expected):
    assert holes(source, output) == expected


def test_a_repeated_line_is_matched_with_the_copy_beside_its_neighbours():
    alignment = aligned([E, A, E, B, E, C], f"{A}\n{B}\n{E}\n{C}")
    assert alignment.backward.position(alignment.new.text.index(E)) == alignment.old.text.rindex(E)


@given(
    st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=9).map(" ".join), min_size=1, max_size=8),
    st.text("ab .\n", max_size=9),
    st.randoms(),
)
def test_matches_are_identical_and_never_overlap(lines, noise, random):
    alignment = aligned(lines, " ".join(random.sample([*lines, noise], len(lines))))
    for match in alignment.matches:
        assert alignment.old.key_of(match.old) == alignment.new.key_of(match.new) != ""
    for side in zip(*alignment.matches, strict=True):
        positions = [position for stretch in side for position in stretch]
        assert len(positions) == len(set(positions))


@given(st.permutations([A, B, C, D, E]), st.sampled_from([" ", "\n", ""]))
def test_all_of_any_order_is_matched(lines, gap):
    assert holes([A, B, C, D, E], gap.join(lines)) == []


@given(st.lists(st.sampled_from(["no page break", "number dropped", "number kept"]), min_size=2, max_size=5))
def test_the_copies_of_a_passage_are_matched_in_their_order(copies):
    """A page's number parts some copies, so that the longest match may be with another one."""
    source, output = [], []
    for number, copy in enumerate(copies):
        source += [A, B, *[f"{number}"] * (copy != "no page break"), C, D, "Signed"]
        output += [A, B, *[f"{number}"] * (copy == "number kept"), C, D]
    matches = sorted(aligned(source, " ".join(output)).matches, key=by_new)
    starts = [match.old.start for match in matches]
    assert starts == sorted(starts)
