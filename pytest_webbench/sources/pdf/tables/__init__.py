"""The tables of a page, found from its words and rules alone."""

from dataclasses import dataclass
from functools import reduce

from ..drawing import Drawing, edges_of, joined_rules
from ..words import PdfBox, Word
from .aligned import aligned_tables
from .cells import PdfCell, cells_of
from .columns import ruled_boundaries
from .kinds import Kind, kind_of
from .phrases import Line, Phrase, box_of, lines_of, phrases_of
from .rules import Rules

__all__ = ["PdfCell", "PdfTable", "tables_of"]

_MOST_FIGURE_SHARE = 0.5  # of a grid's area; with more in a figure, its rules are those of a chart
_RULE_REACH = 1.5  # from a table's text to its outer rules, in sizes of the type


@dataclass
class PdfTable:
    cells: list[PdfCell]  # by first row, then first column; no two share a position
    box: PdfBox
    is_sure: bool  # running text is a wrong way to write it, unlike for a form or a table of contents


def tables_of(words: list[Word], drawing: Drawing, figures: list[PdfBox]) -> list[PdfTable]:
    """Return the tables among words of one direction, from top to bottom. The drawing is turned as they are."""
    rules = Rules(drawing.rules)
    phrases = phrases_of(words, rules)
    tables = []
    for grid in rules.grids():
        box = reduce(PdfBox.joined, grid)
        if any(box.within(figure).area > _MOST_FIGURE_SHARE * box.area for figure in figures):
            continue
        grid_rules = Rules(grid)
        lines = _grid_lines([phrase for phrase in phrases if phrase.is_in(box)], grid_rules)
        if lines and (table := _table(lines, grid_rules, is_grid=True)):
            tables.append(table)
            taken = {phrase for line in lines for phrase in line}
            phrases = [phrase for phrase in phrases if phrase not in taken]
    phrases = [phrase for phrase in phrases if not any(map(phrase.is_in, figures))]
    edges = [edge for fill in drawing.fills for edge in edges_of(fill)[:2]]
    rules = Rules(rules.horizontal + joined_rules(edges))
    for lines in aligned_tables(phrases, rules):
        if table := _table(lines, rules, is_grid=False):
            tables.append(table)
    return sorted(tables, key=lambda table: (table.box.top, table.box.left))


def _grid_lines(phrases: list[Phrase], grid: Rules) -> list[Line]:
    """Return the lines of a grid, without a title or notes that its frame holds. There are none if it has one column."""
    lines = lines_of(phrases)
    ruled = ruled_boundaries(lines, grid)
    if not ruled:
        return []

    def is_divided(line: Line) -> bool:
        return grid.is_between(ruled[0], ruled[-1], line[0].y) or (len(line) > 1 and not line[0].opens_caption)

    divided = [index for index, line in enumerate(lines) if is_divided(line)]
    return lines[divided[0] : divided[-1] + 1] if divided else []


def _table(lines: list[Line], rules: Rules, *, is_grid: bool) -> PdfTable | None:
    cells = cells_of(lines, rules)
    box = box_of(phrase for line in lines for phrase in line)
    reach = _RULE_REACH * lines[0][0].size
    near = rules.across(box.top - reach, box.bottom + reach)
    wide = [rule for rule in near if rule.left <= box.left + reach and rule.right >= box.right - reach]
    kind = kind_of(cells, is_grid=is_grid, rule_count=len(wide))
    if kind is Kind.TEXT:
        return None
    box = reduce(PdfBox.joined, (word.upright for cell in cells for word in cell.words))
    return PdfTable(cells, box, is_sure=kind is Kind.TABLE)
