"""A whole output with the places of its faults, for the report's comparison of two extractors.

A case is judged without knowing what the other extractors gave. So it keeps all of its text, and its alignment with the
reference or source, by which the report finds in it the place of another's fault.
"""

import re
from collections.abc import Iterator

from ...diff import Comparison
from ...diff.flat import Flat, PlacedTable
from ...diff.flattening import flatten
from ...document.model import Block
from ...errors import WebbenchError
from ...inputs.quoting import printable
from ...verdict.notes import Note
from ...verdict.verification import verify
from ..assessment import Assessment, Assessor
from ..results import Excerpts, Picture, PlacedBlock, PlacedOutput, Spot
from .spots import SpotFinder

MOST_CHARS = 200_000  # of an output; the rest is only counted
MOST_SPOTS = 300  # of its faults, and as many of its rules; the rest are only counted
_STYLES = ("bold", "italic", "strikeout", "underline", "sup", "sub", "link", "inline code")
_UNUSUAL = re.compile(r"[^ -~\n\t\r]")
_REPLACEMENT = "\ufffd"


def add_placed_output(shown: Excerpts, assessor: Assessor, assessment: Assessment) -> None:
    """Add the output with its faults and rules, and a picture of a PDF's page if its text shows none of them."""
    flat = flatten(assessment.document)
    comparison, faults = _faults(assessor, assessment)
    finder = SpotFinder(assessor, flat)
    rules = finder.judged_rules(assessment)
    spots = [finder.of_rule(rule) for rule in rules[:MOST_SPOTS]]
    spots += map(finder.of_fault, faults[:MOST_SPOTS])
    shown.placed = PlacedOutput(
        text=_printable_in_place(flat.text[:MOST_CHARS]),
        blocks=list(_blocks(flat)),
        styles=_styles(flat),
        spelled=_spelled(flat),
        characters_left_out=len(flat.text[MOST_CHARS:]),
        matches=_matches(comparison),
        spots=spots,
        spots_left_out=len(rules[MOST_SPOTS:]) + len(faults[MOST_SPOTS:]),
    )
    shown.pictures = shown.pictures or _picture_for(assessor, spots)


def _faults(assessor: Assessor, assessment: Assessment) -> tuple[Comparison | None, list[Note]]:
    """Return the comparison with the reference or source that the scores rest on, and its faults, the worst first."""
    if assessment.verification:
        verification = verify(assessor.standard, assessment.document)
        return verification.comparison, verification.faults
    return assessment.judgement.from_reference, assessment.judgement.reference_findings


def _matches(comparison: Comparison | None) -> list[tuple[int, int, int]]:
    if not comparison:
        return []
    return [(match.old.start, match.new.start, len(match.new)) for match in comparison.alignment.matches]


def _printable_in_place(text: str) -> str:
    """Return the text with one sign for each character that cannot be printed. An escape would shift the positions."""
    return _UNUSUAL.sub(lambda match: match[0] if printable(match[0]) == match[0] else _REPLACEMENT, text)


def _blocks(flat: Flat) -> Iterator[PlacedBlock]:
    for block, stretch in flat.blocks:
        if not stretch or stretch.start >= MOST_CHARS:
            continue
        placed = PlacedBlock(_tag(block), (stretch.start, stretch.stop))
        if block.table and (table := flat.table_at(stretch.start)):
            placed.tag, placed.rows = "table", _rows(table)
        elif block.item:
            placed.marker = printable(block.prefix or "• ")
        yield placed


def _tag(block: Block) -> str:
    if block.level:
        return f"h{block.level}"
    if block.kind in ("code", "front matter"):
        return "pre"
    return "quote" if block.quote else "p"


def _rows(table: PlacedTable) -> list[list[tuple[int, int, int, int]]]:
    rows: list[list[tuple[int, int, int, int]]] = []
    for row in table.table.rows:
        cells = []
        for cell in row:
            stretch = table.cells.get(cell, range(0))
            if stretch.start >= MOST_CHARS:
                return rows
            cells.append((stretch.start, stretch.stop, cell.rowspan, cell.colspan))
        rows.append(cells)
    return rows


def _styles(flat: Flat) -> dict[str, list[tuple[int, int]]]:
    styles = {}
    for name in _STYLES:
        if stretches := flat.marked(name, range(MOST_CHARS)):
            styles[name.removeprefix("inline ")] = [(start, stop) for start, stop, _ in stretches]
    return styles


def _spelled(flat: Flat) -> dict[int, str]:
    positions = [position for position in (*flat.formulas, *flat.footnote_marks) if position < MOST_CHARS]
    return {position: printable(flat.shown(range(position, position + 1))) for position in positions}


def _picture_for(assessor: Assessor, spots: list[Spot]) -> list[Picture]:
    """Return a picture of a PDF's page if there are faults and its text has the place of none, as with a scan."""
    case = assessor.case
    faults = [spot for spot in spots if spot.message]
    if not faults or any(spot.source for spot in faults) or not case.source or case.source.suffix != ".pdf":
        return []
    page = case.page or 1
    try:
        return [Picture(page, assessor.converter.as_picture(case, page, assessor.settings.timeout))]
    except WebbenchError as error:
        return [Picture(page, problem=printable(str(error)))]
