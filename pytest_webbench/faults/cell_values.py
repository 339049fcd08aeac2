"""The faults of a spreadsheet's values, each of which may rightly be written in several ways.

An output that writes its numbers as the sheet shows them is hardly aligned with a source that has them as they are
stored. So the cells are paired with the output anew, by all their writings, and what the alignment made of them is undone.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import compress, pairwise
from typing import NamedTuple

from msgspec import structs

from ..diff.align.sequences import common_runs
from ..diff.characters import folded, word_count
from ..diff.flat import Flat, Marks
from ..diff.model import CellPlace, Difference
from ..diff.ranges import Match, at, by_old, extent, gaps_between, uncovered_parts
from ..sources.model import CellValue, Role
from .model import Fault, Faults, marks_on, unmarked_parts
from .words import word_counts

_TOKEN = re.compile(r"[^\s,;|]+(?: [AP]M\b)?")
_PADDING = re.compile(r"(?<!\d) | (?!\d)")
_DECIMAL = re.compile(r"-?\d+\.\d+")
_NUMBER = re.compile(r"[-+]?(?:(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0)(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,3})?%?")
_CURRENCY = re.compile("[$£¥\u20a0-\u20bf]")
_DATE_NUMBER = re.compile(r"\d{1,9}")
_HALF_DAY = re.compile(r"(\d{1,2})((?::[\d:.]+)?)([ap])m\b")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(f"({'|'.join(_MONTHS)})[a-z]*")
_MOST_TOKENS = 6  # of one cell outside a table
_LOOKAHEAD = 8  # texts of the output that are searched for a value in a writing that is not listed
_FEWEST_DATE_NUMBERS = 2  # as in a day and its month
_CENTURY = 100
_NOON = 12


class _ContentCell(NamedTuple):
    """A cell or a line of the source's content."""

    stretch: range
    value: CellValue | None
    keys: list[str]  # of its writings, its own first


def with_cell_values_checked(faults: Faults) -> Faults:
    """Return an output's faults with none for a value in another right writing, and one for each wrong or lost value."""
    if not faults.judge.cell_values:
        return faults
    return _ValueCheck(faults).run()


class _ValueCheck:
    """Pairs the source's cells with the output's texts, which are its cells or, outside tables, runs of tokens."""

    def __init__(self, faults: Faults) -> None:
        self._faults, self._flat, self._output = faults, faults.judge.flat, faults.output
        judge = faults.judge
        values = {value.stretch.start: value for value in judge.cell_values}
        lines = (line for stretch in judge.content for line in self._flat.lines_in(stretch))
        self._cells = [self._cell(line, values.get(line.start)) for line in lines]
        hidden = [value for value in judge.cell_values if judge.role_at(value.stretch.start) is not Role.CONTENT]
        self._hidden_keys = {_key(writing) for value in hidden for writing in value.writings}
        self._texts = list(_texts_of(self._output, self._hidden_keys.union(*(cell.keys for cell in self._cells))))
        self._keys = [_key(self._output.key_of(text)) for text in self._texts]

    def _cell(self, line: range, value: CellValue | None) -> _ContentCell:
        if value is None or value.stretch != line:
            return _ContentCell(line, None, [_key(self._flat.key_of(line))])
        others = sorted(set(map(_key, value.writings)), key=lambda key: (-len(key), key))
        return _ContentCell(line, value, [_key(self._flat.key_of(line)), *others])

    def run(self) -> Faults:
        texts = dict(self._pairs())
        pairs = [Match(cell.stretch, texts.get(index, at(0))) for index, cell in enumerate(self._cells)]
        are_right = [self._is_right(cell, pair.new) for cell, pair in zip(self._cells, pairs, strict=True)]
        # The alignment can be trusted in a row where nothing is rewritten.
        rows = {self._flat.line_at(pair.old.start) for pair in compress(pairs, are_right) if self._is_rewritten(pair)}
        paired = marks_on(text for text in texts.values())
        right: list[Match] = []
        wrong: list[Match] = []
        excused = list(self._hidden_values(paired))
        for cell, pair, is_right in zip(self._cells, pairs, are_right, strict=True):
            is_in_rewritten_row = self._flat.line_at(pair.old.start) in rows
            if is_right:
                if is_in_rewritten_row and (self._is_rewritten(pair) or not self._is_aligned(pair)):
                    right.append(pair)
            elif cell.value and not self._is_aligned(pair):
                is_excused = cell.value.is_stale or (not pair.new and "" in cell.value.writings)
                (excused if is_excused else wrong).append(pair)
            elif is_in_rewritten_row and self._is_wholly_lost(cell.stretch):
                wrong.append(pair)
        return self._corrected(right, wrong, excused, list(self._repeated_rows(right, paired)))

    def _hidden_values(self, paired: Marks) -> Iterator[Match]:
        """Yield the unpaired texts that rewrite a value of a hidden row, column or sheet."""
        for text, key in zip(self._texts, self._keys, strict=True):
            if key in self._hidden_keys and not paired.within(text) and not self._is_aligned(Match(at(0), text)):
                yield Match(at(0), text)

    def _repeated_rows(self, right: list[Match], paired: Marks) -> Iterator[range]:
        """Yield each unpaired line that is a copy of a rewritten row, unless it is optional text, as of a chart."""
        faults, output = self._faults, self._output
        rows = set(map(output.spaced_key_of, {output.line_at(pair.new.start) for pair in right}))
        for line in dict.fromkeys(output.line_at(text.start) for text in self._texts if not paired.within(text)):
            is_optional = any(faults.judge.roles.within(match.new) for match in faults.to_judge.within(line))
            if output.spaced_key_of(line) in rows and not paired.within(line) and not is_optional:
                yield line

    # Pairing.

    def _pairs(self) -> Iterator[tuple[int, range]]:
        """Yield the index of each cell that has a counterpart in the output, and that text."""
        written = set(self._keys)
        keys = [next(filter(written.__contains__, filter(None, cell.keys)), None) for cell in self._cells]
        runs = self._equal_runs(keys)
        for run in runs:
            yield from zip(run.old, self._texts[run.new.start : run.new.stop], strict=True)
        for gap in gaps_between(runs, Match(range(len(keys)), range(len(self._keys)))):
            yield from self._pairs_in_gap(gap.old, self._texts[gap.new.start : gap.new.stop])

    def _equal_runs(self, keys: list[str | None]) -> list[Match]:
        """Return the runs of cells and texts that have equal keys. Whole rows are paired first, since values recur."""
        budget = self._faults.comparison.alignment.budget
        old_edges = _row_edges(self._flat, [cell.stretch for cell in self._cells])
        new_edges = _row_edges(self._output, self._texts)
        old_rows = [tuple(keys[start:stop]) for start, stop in pairwise(old_edges)]
        new_rows = [tuple(self._keys[start:stop]) for start, stop in pairwise(new_edges)]
        runs = [
            Match(range(old_edges[old.start], old_edges[old.stop]), range(new_edges[new.start], new_edges[new.stop]))
            for old, new in common_runs(old_rows, new_rows, budget)
        ]
        for old, new in list(gaps_between(runs, Match(range(len(keys)), range(len(self._keys))))):
            inside = common_runs(keys[old.start : old.stop], self._keys[new.start : new.stop], budget)
            runs += (Match.of(old[run.old.start], new[run.new.start], len(run.old)) for run in inside)
        return sorted(runs, key=by_old)

    def _pairs_in_gap(self, indexes: range, texts: list[range]) -> Iterator[tuple[int, range]]:
        """Pair cells by their places if there are as many texts, and else each value with the next right text."""
        if len(indexes) == len(texts):
            yield from zip(indexes, texts, strict=True)
            return
        if len(indexes) == 1 and texts and len(self._output.lines_in(whole := extent(texts))) == 1:
            texts = [whole, *texts]
        first = 0
        for index in indexes:
            for offset, text in enumerate(texts[first : first + _LOOKAHEAD] if self._cells[index].value else ()):
                if self._is_right(self._cells[index], text):
                    yield index, text
                    first += offset + 1
                    break

    def _is_right(self, cell: _ContentCell, text: range) -> bool:
        """Return whether a text of the output rightly writes a cell."""
        if not text or self._is_in_another_column(Match(cell.stretch, text)):
            return False
        key = _key(self._output.key_of(text))
        if key in cell.keys or cell.value is None:
            return key in cell.keys
        if cell.value.is_stale:
            return True
        if _NUMBER.fullmatch(cell.keys[0]):
            return _is_same_number(key, cell.keys)
        return self._faults.judge.is_doubtful(cell.stretch) and _is_same_date(key, cell.keys)

    def _is_in_another_column(self, pair: Match) -> bool:
        """Return whether two texts are in different columns, of tables that are equally wide."""
        old, new = self._flat.cell_at(pair.old.start), self._output.cell_at(pair.new.start)
        if not old or not new:
            return False
        (old_table, old_cell), (new_table, new_cell) = old, new
        return old_table.table.width == new_table.table.width and old_cell.column != new_cell.column

    def _is_rewritten(self, pair: Match) -> bool:
        return self._flat.key_of(pair.old) != self._output.key_of(pair.new)

    def _is_aligned(self, pair: Match) -> bool:
        """Return whether the alignment has matched the output's text with a whole cell or, without one, the cell."""
        if pair.new:
            return _is_one_match(list(self._faults.to_judge.within(pair.new)), pair.new, self._flat)
        return _is_one_match(list(self._faults.to_output.within(pair.old)), pair.old, self._output)

    def _is_wholly_lost(self, cell: range) -> bool:
        return not any(self._faults.to_output.within(cell)) and not self._faults.judge.is_doubtful(cell)

    # The faults that follow.

    def _corrected(self, right: list[Match], wrong: list[Match], excused: list[Match], repeated: list[range]) -> Faults:
        """Return the faults with what they say of these pairs, and of the repeated lines, replaced."""
        faults, flat, output = self._faults, self._flat, self._output
        # A value that is only absent keeps the fault that says why, such as its lost row.
        lost = marks_on(part for fault in faults.all if not fault.is_by_count for part in fault.difference.lost)
        wrong = [pair for pair in wrong if pair.new or _parts_outside(pair.old, lost, flat)]
        settled = _Settled([*right, *wrong, *excused, *(Match(at(0), line) for line in repeated)], flat, output)
        matches = [part for match in faults.matches for part in settled.rest_of_match(match)]
        matches += (part for pair in right for part in _as_matches(pair))
        remaining = list(filter(None, map(settled.rest_of_fault, faults.all)))
        written = word_counts(" ".join(flat.key_of(pair.old) for pair in (*right, *excused)))
        return replace(
            faults,
            all=[*remaining, *map(self._fault, wrong), *map(self._repeat, repeated)],
            matches=matches,
            unchecked=[part for stretch in faults.unchecked for part in _parts_outside(stretch, settled.texts, output)],
            lacking_words=faults.lacking_words - written,
        )

    def _repeat(self, line: range) -> Fault:
        hole = Match(at(self._faults.to_judge.neighbours(line.start, len(self._flat.text))[0]), line)
        words = word_count(self._output.key_of(line))
        return Fault(Difference(cause="text repeated", old=hole.old, new=line, holes=[hole], words=words))

    def _fault(self, pair: Match) -> Fault:
        """Return the fault of a cell that is wrong or absent."""
        values = self._flat.shown(pair.old), self._output.shown(pair.new)
        if not pair.new:
            pair = Match(pair.old, at(self._faults.to_output.neighbours(pair.old.start, len(self._output.text))[0]))
        difference = Difference(
            cause="text changed" if pair.new else "text lost",
            old=pair.old,
            new=pair.new,
            holes=[pair],
            words=max(map(word_count, values)),
        )
        if table_and_cell := self._flat.cell_at(pair.old.start):
            table, cell = table_and_cell
            difference.cause = "table cell changed" if pair.new else "table cell emptied"
            difference.values, difference.cell = values, CellPlace(table, cell.row, [cell.column])
        return Fault(difference)


class _Settled:
    """Cells and texts of the output that are judged here, so that the alignment has no say on them."""

    def __init__(self, pairs: list[Match], flat: Flat, output: Flat) -> None:
        self._flat, self._output = flat, output
        self.cells = marks_on(pair.old for pair in pairs)
        self.texts = marks_on(pair.new for pair in pairs)

    def rest_of_match(self, match: Match) -> list[Match]:
        """Return the parts of a match that are settled on neither side."""
        offsets = [range(start, stop) for start, stop, _ in self.cells.within(match.old) + self.texts.within(match.new)]
        parts = uncovered_parts(range(len(match.old)), offsets)
        return [Match(match.old[part.start : part.stop], match.new[part.start : part.stop]) for part in parts]

    def rest_of_fault(self, fault: Fault) -> Fault | None:
        """Return a fault without what is settled, or None if nothing is left of it."""
        difference = fault.difference
        holes = [part for hole in difference.holes for part in self._rest_of_hole(hole)]
        moved = [part for stretch in difference.moved for part in _parts_outside(stretch, self.cells, self._flat)]
        changes = [
            change
            for change in difference.markup_changes
            if not self.cells.within(change.old) or _parts_outside(change.old, self.cells, self._flat)
        ]
        if not (holes or moved or changes or difference.images):
            return None
        return replace(fault, difference=structs.replace(difference, holes=holes, moved=moved, markup_changes=changes))

    def _rest_of_hole(self, hole: Match) -> list[Match]:
        if not self.cells.within(hole.old) and not self.texts.within(hole.new):
            return [hole]
        lost = [Match(part, at(hole.new.start)) for part in _parts_outside(hole.old, self.cells, self._flat)]
        return lost + [Match(at(hole.old.start), part) for part in _parts_outside(hole.new, self.texts, self._output)]


def _texts_of(output: Flat, keys: set[str]) -> Iterator[range]:
    """Yield an output's cells. Outside tables, yield the longest runs of tokens that have these keys, and other tokens."""
    for line in map(output.trimmed, output.lines_in(output.whole)):
        if output.table_at(line.start) or _key(output.key_of(line)) in keys:
            yield line
            continue
        tokens = [range(*token.span()) for token in _TOKEN.finditer(output.key, line.start, line.stop)]
        first = 0
        while first < len(tokens):
            runs = [extent([tokens[first], last]) for last in tokens[first : first + _MOST_TOKENS]]
            longest = max((index for index, run in enumerate(runs) if _key(output.key_of(run)) in keys), default=0)
            yield runs[longest]
            first += longest + 1


def _row_edges(flat: Flat, stretches: list[range]) -> list[int]:
    """Return the index of each stretch that opens a line or a row, and then their number."""
    starts = [index for index, stretch in enumerate(stretches) if not index or flat.opens_line(stretch.start)]
    return [*starts, len(stretches)]


def _parts_outside(stretch: range, marks: Marks, flat: Flat) -> list[range]:
    """Return the parts of a stretch that have no mark, without white space at their ends."""
    return list(filter(None, map(flat.trimmed, unmarked_parts(marks, stretch))))


def _is_one_match(matches: list[Match], stretch: range, other: Flat) -> bool:
    """Return whether matches cover a stretch, and lead to a text of the other side that is no part of a longer value."""
    counterpart = extent(match.new for match in matches) if matches else at(0)
    if len(counterpart) != len(stretch) or sum(len(match.old) for match in matches) != len(stretch):
        return False
    neighbours = (
        other.text[counterpart.start - 1 : counterpart.start] + other.text[counterpart.stop : counterpart.stop + 1]
    )
    return not _TOKEN.search(neighbours)


def _as_matches(pair: Match) -> list[Match]:
    """Return matches for two writings of one value. They take in both ends of the output's, where signs and units are."""
    if len(pair.new) <= len(pair.old):
        return [Match.of(pair.old.start, pair.new.start, len(pair.new))]
    tail = len(pair.old) - 1 or 1
    head = [Match.of(pair.old.start, pair.new.start)] if tail < len(pair.old) else []
    return [*head, Match(pair.old[-tail:], pair.new[-tail:])]


# Whether two writings are of one value.


def _key(text: str) -> str:
    """Return a writing without its letter case, the spaces that part no digits, and the zeros that end a decimal."""
    text = _PADDING.sub("", " ".join(folded(text).split())).casefold().replace("−", "-")
    return text.rstrip("0").removesuffix(".") if _DECIMAL.fullmatch(text) else text


def _is_same_number(key: str, writings: list[str]) -> bool:
    """Return whether a text is the stored number, rounded no more than one of its writings is."""
    currencies = set(_CURRENCY.findall("".join(writings)))
    stored, number = _number(writings[0]), _number(key)
    if stored is None or number is None or not currencies.issuperset(_CURRENCY.findall(key)):
        return False
    if float(number) == float(stored):
        return True
    errors = [
        abs(other - stored) for other in map(_number, writings) if other is not None and _rounds_to(stored, other)
    ]
    return _rounds_to(stored, number) and abs(number - stored) <= max(errors)


def _number(key: str) -> Decimal | None:
    """Return the number that a text writes, with the precision that it has there."""
    key = _CURRENCY.sub("", key)
    if not _NUMBER.fullmatch(key):
        return None
    number = Decimal(key.replace(",", "").removesuffix("%"))
    return number.scaleb(-2) if key.endswith("%") else number


def _rounds_to(exact: Decimal, rounded: Decimal) -> bool:
    return 2 * abs(exact - rounded) <= Decimal(1).scaleb(int(rounded.as_tuple().exponent))


def _is_same_date(key: str, writings: list[str]) -> bool:
    """Return whether a text may be the same date or time.

    In the form of a writing it must have that writing's numbers in their order. In another form, any order may be right.
    """
    text, *others = map(_in_digits, (key, *writings))
    numbers = _date_numbers(text)
    if alike := [other for other in others if _form(other) == _form(text)]:
        return bool(numbers) and numbers in map(_date_numbers, alike)
    for known in map(_date_numbers, others):
        short_years = [number % _CENTURY for number in known if number >= _CENTURY]
        if Counter(numbers) <= Counter(known + short_years):
            return len(numbers) >= _FEWEST_DATE_NUMBERS
    return False


def _in_digits(key: str) -> str:
    """Return a date with its month as a number in brackets, and its hour counted up to 24."""
    key = _HALF_DAY.sub(lambda time: f"{int(time[1]) % _NOON + _NOON * (time[3] == 'p')}{time[2]}", key)
    return _MONTH.sub(lambda month: f"[{_MONTHS.index(month[1]) + 1}]", key)


def _form(text: str) -> str:
    """Return a date with a sign for each number: one for a year in full, and one for all shorter ones."""
    return _DATE_NUMBER.sub(lambda digits: "0" if int(digits[0]) < _CENTURY else "1", text)


def _date_numbers(text: str) -> list[int]:
    return list(map(int, _DATE_NUMBER.findall(text)))
