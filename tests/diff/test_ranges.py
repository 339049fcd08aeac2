"""Stretches, and mapping positions between two texts."""

import pytest

from pytest_webbench.diff.ranges import Match, PositionMap, extent, gaps_between, overlap, uncovered_parts

MATCHES = [Match.of(2, 10, 3), Match.of(7, 20, 2)]
MAP = PositionMap(reversed(MATCHES))


def ends(stretch):
    return stretch.start, stretch.stop


def test_positions():
    assert list(map(MAP.position, range(10))) == [None, None, 10, 11, 12, None, None, 20, 21, None]


def test_matched_parts_are_cut_to_the_stretch():
    assert list(MAP.within(range(4, 8))) == [Match.of(4, 12), Match.of(7, 20)]


@pytest.mark.parametrize(
    ("position", "unmatched", "neighbours"),
    [(2, (0, 2), (0, 10)), (3, (3, 3), (11, 11)), (5, (5, 7), (13, 20)), (7, (5, 7), (13, 20)), (9, (9, 30), (22, 30))],
    ids=["at the first match", "inside a match", "after a match", "before a match", "after the last"],
)
def test_what_lies_around_a_position(position, unmatched, neighbours):
    assert ends(MAP.unmatched_around(position, 30)) == unmatched
    assert MAP.neighbours(position, 30) == neighbours


def test_gaps_need_only_one_side():
    gaps = gaps_between(MATCHES, Match(range(2, 9), range(10, 23)))
    assert [tuple(map(ends, gap)) for gap in gaps] == [((5, 7), (13, 20)), ((9, 9), (22, 23))]


def test_uncovered_parts():
    assert uncovered_parts(range(10), [range(6, 9), range(5), range(1, 2)]) == [range(5, 6), range(9, 10)]
    assert uncovered_parts(range(4), [range(2), range(2, 4)]) == []


def test_overlap_and_extent():
    assert overlap(range(1, 5), range(3, 9)) == range(3, 5)
    assert extent([range(4, 9), range(1, 2), range(5, 6)]) == range(1, 9)
