"""An output's faults as figures. Each is the share that is right of what the judge is sure of in one aspect."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..diff.causes import WRITTEN_NUMBER
from ..diff.characters import BREAK, word_count
from ..diff.flat import NO_MARKS, Flat, Marks
from ..diff.model import BREAKS, SPACING, MarkupChange
from ..diff.ranges import at, uncovered_parts
from ..sources.model import ReferenceText, Role, SourceText
from ..sources.pdf_text import PdfText
from .cells import MERGES
from .holes import joined
from .model import ITEM_NUMBER, Aspect, Fault, Faults, marked_parts, marks_of, marks_on

# How much each aspect weighs in `fidelity`, by the harm that its faults do to a reader.
_WEIGHTS = {Aspect.TEXT: 6, Aspect.ORDER: 2, Aspect.TABLE: 2, Aspect.HEADING: 2, Aspect.MARKUP: 1}
METRICS = (*(f"{aspect}_fidelity" for aspect in Aspect), "fidelity", "checked_share")

# Against a reference, a heading at another level is still worth more than one that is lost.
_WORTH_AT_A_WRONG_LEVEL = 0.5
_WORTH_OF_A_SHIFTED_OUTLINE = 0.95

_MARKUP = ("bold", "italic", "strikeout", "sup", "sub", "link", "inline code", "code block", "item", "quote")
_MARK_OF_BLOCK = {"item": "list"}  # a list item is marked by its first character, and lost with its list


class _Share(NamedTuple):
    right: float
    total: float


def fidelity_of(faults: Faults) -> dict[str, float]:
    """Return an output's figures by metric. An aspect of which the judge is sure of nothing has none."""
    figures = {"checked_share": _checked_share(faults)} if faults.output.text.strip() else {}
    judge = faults.judge
    if isinstance(judge, ReferenceText) and judge.document.is_empty:  # it says that nothing is to be extracted
        score = float(faults.output.document.is_empty)
        return figures | {"text_fidelity": score, "fidelity": score}
    if not judge.content:
        return figures
    by_aspect: dict[Aspect, list[Fault]] = {aspect: [] for aspect in Aspect}
    for fault in faults.listed:
        by_aspect[fault.aspect].append(fault)
    shares = {
        Aspect.TEXT: _text(faults, by_aspect[Aspect.TEXT]),
        Aspect.ORDER: _order(faults, by_aspect[Aspect.ORDER]),
        Aspect.TABLE: _tables(faults, by_aspect[Aspect.TABLE]),
        Aspect.HEADING: _units(faults, "heading", _marked(judge, "heading"), by_aspect[Aspect.HEADING]),
        Aspect.MARKUP: _markup(faults, by_aspect[Aspect.MARKUP]),
    }
    scores = {aspect: max(0.0, share.right / share.total) for aspect, share in shares.items() if share and share.total}
    if Aspect.TEXT not in scores:
        return figures
    figures |= {f"{aspect}_fidelity": score for aspect, score in scores.items()}
    if Aspect.ORDER in scores:  # the order of a few words must not make up for the loss of the rest
        scores[Aspect.ORDER] *= scores[Aspect.TEXT]
    weighted = sum(_WEIGHTS[aspect] * score for aspect, score in scores.items())
    figures["fidelity"] = weighted / sum(_WEIGHTS[aspect] for aspect in scores)
    return figures


def _words(flat: Flat, stretches: Iterable[range]) -> int:
    return word_count(" ".join(map(flat.key_of, stretches)))


def _checked_share(faults: Faults) -> float:
    output = faults.output
    unchecked = _words(output, faults.unchecked)
    return 1 - unchecked / word_count(output.key) if unchecked else 1.0


def _content_words(judge: SourceText) -> int:
    return _words(judge.flat, judge.content)


def _text(faults: Faults, text_faults: list[Fault]) -> _Share:
    """Count the content's right words, of all its words and those that should not be there."""
    judge, output = faults.judge, faults.output
    content = marks_on(judge.content)
    total = judge.view(_content_words)
    if not output.text.strip():
        return _Share(0, total)
    wrong = 0
    surplus = _words(output, faults.unchecked) if faults.is_search_cut_short else 0
    for fault in text_faults:
        difference = fault.difference
        in_content = (part for stretch in difference.lost for part, _ in marked_parts(content, stretch))
        lost = _words(judge.flat, in_content)
        lost += sum(
            change.name == SPACING and bool(content.at(change.old.start)) for change in difference.markup_changes
        )
        added = _words(output, difference.added)
        if difference.cause == "text garbled" and lost:  # a stray sign makes two words of one
            added = lost
        wrong += lost
        surplus += max(0, added - lost)
        if not lost and not added:  # a sign, or a word outside the content
            surplus += 1
    return _Share(total - wrong, total + surplus)


def _order(faults: Faults, order_faults: list[Fault]) -> _Share | None:
    """Count the words that are in their order, of the content's words that the output has."""
    judge = faults.judge
    first, last = judge.content[0].start, judge.content[-1].stop - 1
    if isinstance(judge, ReferenceText):
        is_judged = "order" in judge.kinds
    else:
        is_judged = judge.has_boxes or judge.is_sure_of_order(first, last)
    if not is_judged:
        return None
    moved = _words(judge.flat, (stretch for fault in order_faults for stretch in fault.difference.moved))
    return _Share(faults.kept_content_words - moved, faults.kept_content_words or 1)


def _is_sure_of(judge: SourceText, name: str, stretch: range, value: object) -> bool:
    """Whether the content has some markup on a stretch, and an output would be wrong to lack it."""
    is_content = judge.role_at(stretch.start) is Role.CONTENT
    return is_content and judge.is_sure_of(MarkupChange(name, stretch, at(0), value, None))


def _marked(judge: SourceText, name: str) -> list[range]:
    """Return the stretches of the content, each in one line, that surely have this markup."""
    flat = judge.flat
    marks = flat.marks.get(name, NO_MARKS)
    marked = (part for content in judge.content for part in marked_parts(marks, content)) if marks.stretches else ()
    units = []
    for stretch, value in marked:
        for line in [stretch] if name == "code block" else flat.lines_in(stretch):
            if _is_sure_of(judge, name, line, value):
                units.append(line)
    return units


def _tables(faults: Faults, table_faults: list[Fault]) -> _Share:
    """Count the right cells or, in a PDF, the right pairs of neighbours. Cells that the output has made up count against."""
    judge = faults.judge
    if not isinstance(judge, PdfText):
        return _units(faults, "table", judge.view(_cells), table_faults)
    if not judge.cell_pairs:
        return _Share(0, 0)
    # A cell that is packed with others is no longer the neighbour of any.
    packed = {
        cell
        for pair, fault in faults.cell_pairs.items()
        if fault and fault.difference.cause in MERGES
        for cell in (pair.first, pair.second)
    }
    right = sum(
        not fault and pair.first not in packed and pair.second not in packed
        for pair, fault in faults.cell_pairs.items()
    )
    return _Share(right, len(judge.cell_pairs) + _made_up_units(faults, table_faults))


def _made_up_units(faults: Faults, own_faults: list[Fault]) -> int:
    """Count the output's cells or headings whose text is none in the judge."""
    made_up = [
        change.new
        for fault in own_faults
        for change in fault.difference.markup_changes
        if change.new_value and not change.old_value and change.name in ("table", "heading")
    ]
    return sum(len(faults.output.lines_in(stretch)) for stretch in joined(faults.output, made_up))


def _cells_as_headings(faults: Faults) -> int:
    """Count the output's headings that are cells of a PDF's table, whose fault is listed as one of that table."""
    judge, output = faults.judge, faults.output
    starts = (faults.to_judge.position(start) for start, _, _ in output.marked("heading start", output.whole))
    return sum(start is not None and bool(judge.flat.table_at(start)) for start in starts) if judge.has_boxes else 0


def _cells(judge: SourceText) -> list[range]:
    cells = (table.cells[cell] for table in judge.flat.tables for _, cell in table.filled)
    return [cell for cell in cells if _is_sure_of(judge, "table", cell, 1)]


def _units(faults: Faults, name: str, units: list[range], own_faults: list[Fault]) -> _Share:
    """Count the cells or headings that the output has as such, of all those and the ones that it has made up."""
    differences = [fault.difference for fault in own_faults]
    changes = [change for difference in differences for change in difference.markup_changes]
    relevelled = [change for change in changes if isinstance(faults.judge, ReferenceText) and _is_of_level(change)]
    flawed = [change.old for change in changes if not (relevelled and _is_of_level(change))]
    flawed += (stretch for difference in differences for stretch in difference.moved)
    # A heading inside a table is a fault of that table, and no heading either.
    kept = (match for unit in units for match in faults.to_output.within(unit))
    flawed += (match.old for match in kept if name == "heading" and not faults.output.marked(name, match.new))
    flawed += (faults.judge.flat.line_at(change.old.start) for change in changes if change.name == "heading start")
    wrong = marks_on(flawed)
    right = _worth_by_level([unit for unit in units if _is_right(faults, unit, wrong)], relevelled)
    made_up = _made_up_units(faults, own_faults) + (name == "heading") * _cells_as_headings(faults)
    return _Share(right, len(units) + made_up) if units else _Share(0, 0)


def _is_of_level(change: MarkupChange) -> bool:
    return change.name == "heading" and bool(change.old_value and change.new_value)


def _worth_by_level(units: list[range], relevelled: list[MarkupChange]) -> float:
    """Count units that are right but for the levels of headings. Parsers differ in the level that they start from."""
    if not relevelled or not units:
        return len(units)
    shifts = marks_of((change.old, change.new_value - change.old_value) for change in relevelled)
    by_shift = Counter(next((shift for _, shift in marked_parts(shifts, unit)), 0) for unit in units)
    worths = []
    for shift, in_step in by_shift.items():
        worth = in_step + _WORTH_AT_A_WRONG_LEVEL * (len(units) - in_step)
        worths.append(worth * _WORTH_OF_A_SHIFTED_OUTLINE if shift else worth)
    return max(worths)


def _is_right(faults: Faults, unit: range, wrong: Marks) -> bool:
    """Whether the output has most of a unit's text, and no fault of markup on most of it."""
    right = len(unit)
    if flaws := faults.missing.within(unit) + wrong.within(unit):
        right = sum(map(len, uncovered_parts(unit, [unit[start:stop] for start, stop, _ in flaws])))
    return 2 * right > len(unit) and bool(faults.output.text)


def _markup(faults: Faults, markup_faults: list[Fault]) -> _Share:
    """Count the right styles, links, list items and breaks, of all those and the ones that the output has made up."""
    units = faults.judge.view(_markup_units)
    right = sum(_is_right(faults, unit, faults.wrong_markup(name)) for name, unit in units)
    made_up = 0
    for fault in markup_faults:
        changes = fault.difference.markup_changes
        counted = changes if fault.difference.cause == "break added" else changes[:1]  # one mark may come in pieces
        made_up += sum(map(_is_made_up, counted))
    return _Share(right, len(units) + made_up) if units else _Share(0, 0)


def _markup_units(judge: SourceText) -> list[tuple[str, range]]:
    """Return each style, link, list item and break of the content that the judge is sure of, by its mark's name."""
    units = [(_MARK_OF_BLOCK.get(name, name), unit) for name in _MARKUP for unit in _marked(judge, name)]
    return units + [(BREAKS, start) for start in _block_starts(judge)]


def _block_starts(judge: SourceText) -> Iterator[range]:
    """Yield the first character of each line of the content that surely has a break before it."""
    flat = judge.flat
    lines = [line for stretch in judge.content for line in flat.lines_in(stretch)]
    for line in lines[1:]:
        is_a_block = flat.opens_line(line.start) and not flat.table_at(line.start)
        if is_a_block and _is_sure_of(judge, BREAKS, line[:1], BREAK):
            yield line[:1]


def _is_made_up(change: MarkupChange) -> bool:
    if change.name == BREAKS:
        return BREAK in change.new_value
    is_a_wrong_number = change.name in (WRITTEN_NUMBER, ITEM_NUMBER) or (change.name == "item" and change.new_value)
    return bool(is_a_wrong_number or not change.old_value)
