"""The tables of a page, found from its words and rules alone."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from ..drawing import are_near, edges_of, joined_rules
from ..words import PdfBox, box_around
from .aligned import aligned_tables
from .cells import PdfCell, cells_of
from .columns import ruled_boundaries
from .kinds import Kind, Setting, kind_of
from .phrases import Line, Phrase, RuledText, box_of, lines_of
from .rules import RULE_SLACK, Rules, middle_y

__all__ = ["PdfCell", "PdfTable", "RuledText", "tables_of"]

_CAPTION_REACH = 5  # from a table's text to the first line of its caption, in sizes of the type
_PAPER_REACH = 3  # within which lined paper has two more rules, likewise
_BULLET_REACH = 1.5  # from a bullet to its item, likewise
_BULLETS = frozenset("•◦▪●■‣\uf0b7\uf0a7")  # the last two as Word writes them
_OVERHANG = 1.0  # points by which an underline may be longer than its words
_MOST_FIGURE_SHARE = 0.3  # of a grid's area; with more in a figure, its rules are those of a chart
_FULL_RULE = 0.7  # of a grid's width or height
_LEAST_FULL_SHARE = 0.45  # of the length of a table's rules is in full ones


@dataclass
class PdfTable:
    cells: list[PdfCell]  # by first row, then first column; no two share a position
    box: PdfBox
    is_sure: bool  # running text is a wrong way to write it, unlike for a form or a table of contents


class _Page(NamedTuple):
    captions: list[Phrase]
    dots: list[PdfBox]  # from top to bottom
    is_typewritten: bool


def tables_of(text: RuledText, figures: list[PdfBox]) -> list[PdfTable]:
    """Return the tables among words of one direction, from top to bottom."""
    drawing, rules, phrases = text.drawing, text.rules, text.phrases
    captions = [phrase for phrase in phrases if phrase.names_table]
    is_typewritten = all(phrase.words[0].font.is_fixed_pitch for phrase in phrases)
    page = _Page(captions, sorted(drawing.dots, key=middle_y), is_typewritten)
    shading = joined_rules([edge for fill in drawing.fills for edge in edges_of(fill)[:2]])
    tables = []
    for grid in text.grids:
        if _is_chart_or_diagram(grid, figures):
            continue
        lines = _grid_lines([phrase for phrase in phrases if phrase.is_in(grid.box)], grid)
        if lines and (table := _table(lines, _with_shading(grid, shading), page)):
            tables.append(table)
            taken = {phrase for line in lines for phrase in line}
            phrases = [phrase for phrase in phrases if phrase not in taken]
    phrases = [phrase for phrase in phrases if not any(map(phrase.is_in, figures))]
    rules = Rules(_without_underlines(rules, phrases) + shading)
    for lines in aligned_tables(phrases, rules):
        if table := _table(lines, rules, page):
            tables.append(table)
    return sorted(tables, key=lambda table: (table.box.top, table.box.left))


def _is_chart_or_diagram(grid: Rules, figures: list[PdfBox]) -> bool:
    """Return whether a grid lies in a figure, or is only boxes and the lines between them."""
    box = grid.box
    if any(box.within(figure).area > _MOST_FIGURE_SHARE * box.area for figure in figures):
        return True
    full = [rule.width for rule in grid.horizontal if rule.width >= _FULL_RULE * box.width]
    full += [rule.height for rule in grid.vertical if rule.height >= _FULL_RULE * box.height]
    length = sum(rule.width for rule in grid.horizontal) + sum(rule.height for rule in grid.vertical)
    return sum(full) < _LEAST_FULL_SHARE * length


def _grid_lines(phrases: list[Phrase], grid: Rules) -> list[Line]:
    """Return the lines of a grid, without a title or notes in its frame. There are none if it has one column."""
    lines = lines_of(phrases)
    ruled = ruled_boundaries(lines, grid)
    if not ruled:
        return []
    divided = [
        index
        for index, line in enumerate(lines)
        if grid.is_between(ruled[0], ruled[-1], line[0].y)
        or (len(line) > 1 and not line[0].opens_caption and not line[0].is_marker)
    ]
    return lines[divided[0] : divided[-1] + 1] if divided else []


def _with_shading(grid: Rules, shading: list[PdfBox]) -> Rules:
    """Add the edges of shaded rows to a grid's rules."""
    box = grid.box
    edges = [edge for edge in shading if edge.within(box).width >= _FULL_RULE * box.width]
    return Rules([*grid.vertical, *grid.horizontal, *edges])


def _without_underlines(rules: Rules, phrases: list[Phrase]) -> list[PdfBox]:
    """Return the horizontal rules that do not just underline words."""
    underlines = {
        rule
        for phrase in phrases
        for rule in rules.across(phrase.y, phrase.bottom)
        if phrase.left <= rule.left + _OVERHANG and rule.right - _OVERHANG <= phrase.right
    }
    return [rule for rule in rules.horizontal if rule not in underlines]


def _table(lines: list[Line], rules: Rules, page: _Page) -> PdfTable | None:
    cells = cells_of(lines, rules)
    kind = kind_of(cells, _setting(lines, rules, page))
    if kind is Kind.TEXT:
        return None
    box = box_around([word.upright for cell in cells for word in cell.words])
    return PdfTable(cells, box, is_sure=kind is Kind.TABLE)


def _rule_count(lines: list[Line], box: PdfBox, rules: Rules) -> int:
    """Return how many of the spaces around lines have a rule. Rules that go on above and below are the paper's."""
    size = lines[0][0].size
    top, bottom = box.top - RULE_SLACK * size, box.bottom + RULE_SLACK * size
    above = rules.ruling(replace(box, top=top - _PAPER_REACH * size, bottom=top), size)
    below = rules.ruling(replace(box, top=bottom, bottom=bottom + _PAPER_REACH * size), size)
    if len(above) > 1 and len(below) > 1:
        return 0
    heights = [line[0].y for line in lines]
    return len({bisect_left(heights, rule.top) for rule in rules.ruling(replace(box, top=top, bottom=bottom), size)})


def _has_bullet(phrase: Phrase, dots: list[PdfBox]) -> bool:
    """Return whether a phrase begins with a bullet, or has one drawn before it."""
    if phrase.words[0].text in _BULLETS:
        return len(phrase.words) > 1
    level = dots[bisect_left(dots, phrase.top, key=middle_y) : bisect_left(dots, phrase.bottom, key=middle_y)]
    return any(0 <= phrase.left - dot.right <= _BULLET_REACH * phrase.size for dot in level)


def _setting(lines: list[Line], rules: Rules, page: _Page) -> Setting:
    phrases = [phrase for line in lines for phrase in line]
    box = box_of(phrases)
    size = lines[0][0].size
    return Setting(
        is_grid=bool(rules.vertical),
        ruled_columns=sum(following.left - rule.right > size for rule, following in pairwise(rules.vertical)),
        rule_count=_rule_count(lines, box, rules),
        has_caption=any(are_near(caption.box, box, _CAPTION_REACH * size) for caption in page.captions),
        bullet_share=sum(_has_bullet(phrase, page.dots) for phrase in phrases) / len(phrases),
        is_typewritten=page.is_typewritten,
    )
