"""A document as one string with marks."""

import pytest

from pytest_webbench.diff.flat import Marks
from pytest_webbench.diff.flattening import flatten
from pytest_webbench.document import Document


def test_an_inner_mark_holds_over_an_outer_one():
    marks = Marks.of([(2, 4, "inner"), (8, 9, "last"), (0, 6, "outer")])
    assert marks.stretches == [(0, 2, "outer"), (2, 4, "inner"), (4, 6, "outer"), (8, 9, "last")]
    assert [marks.at(position) for position in (2, 4, 6, 9)] == ["inner", "outer", None, None]
    assert [marks.before(position) for position in (1, 4, 8)] == [None, "inner", "outer"]
    assert marks.around(2) == range(2, 4)
    assert marks.within(range(3, 5)) == [(0, 1, "inner"), (1, 2, "outer")]
    assert marks.within(range(6, 8)) == []


TEXTS = {
    "blocks and gaps": ("# A\n\nb   c\nd<br>e", "A\nb c d\ne"),
    "cells": ("|a||b|\n|-|-|-|\n|1|2||\n\nc", "a\tb\n1\t2\nc"),
    "a caption": ("<table><caption>c</caption><tr><td>a</table>", "c\na"),
    "code": ("```\na  \n\n  b\n```", "a\n  b"),
    "spaces at the edge of a style": ("a<b> b </b>c", "a b c"),
    "footnotes in the order of their marks": ("[^x]: X\n\n[^y]: Y\n\na[^y][^x]", "a\ufdd5\ufdd5\nY\nX"),
}


@pytest.mark.parametrize(("markdown", "text"), TEXTS.values(), ids=TEXTS)
def test_the_text(markdown, text):
    assert flatten(Document(markdown)).text == text


def test_a_mark_leaves_out_the_gaps_around_it():
    flat = flatten(Document("a<b> b </b>c"))
    assert flat.marked("bold", flat.whole) == [(2, 3, True)]


def test_a_formula_is_one_character_and_is_shown_as_written():
    flat = flatten(Document("a $x^2$ b"))
    assert (len(flat.text), flat.shown(flat.whole)) == (5, "a x^2 b")


def test_lines_and_cells():
    flat = flatten(Document("a b\n\n|c|d|\n|-|-|\n\ne"))
    assert [flat.text_of(flat.line_at(position)) for position in (0, 6, 8)] == ["a b", "c\td", "e"]
    assert list(map(flat.text_of, flat.lines_in(flat.whole))) == ["a b", "c", "d", "e"]
    assert list(map(flat.is_line, (range(3), range(1), range(2, 3), range(0)))) == [True, False, False, False]
    cells = map(flat.cell_at, (3, 4, 5, 6, 7))
    assert [cell and cell[1].text for cell in cells] == [None, "c", "c", "d", None]


def test_only_elements_of_unknown_style_are_told_apart():
    flat = flatten(Document("<span class=x>ab</span><span class=y>c</span>d", "html", is_page=True))
    assert [flat.are_in_different_elements(position, position + 1) for position in range(3)] == [False, True, False]
