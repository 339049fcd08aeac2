"""Where a source has a value of a record, however it is written."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, time
from decimal import Decimal
from functools import cached_property
from itertools import accumulate
from typing import TypeVar

from ...diff.addresses import Addresses
from ...diff.characters import BREAK, visible
from ...diff.records.values import can_be_found
from ...inputs.quoting import one_line
from ..model import SourceText
from ..place import Place
from .dates import dates_in, read_date, times_in
from .numbers import numbers_in, read_number
from .phrases import PhraseIndex
from .signs import has_another_unit, has_other_signs

_T = TypeVar("_T")

_FLOAT_DIGITS = 15  # further ones are noise of the arithmetic, as in 0.30000000000000004
_CODE = re.compile(r"0\d+")  # its leading zero is part of it
_LONG_CODE = re.compile(r"\+?[\d ]{7,}")  # of a telephone or an account, whose digits are grouped in any way
_POINT_OR_GROUP = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")  # as Python writes a `Decimal`, and German a thousand
_BLANK = "\ufffc"  # stands for a character of a marker
_ADDRESS = re.compile(r"https?://\S*/(?P<last_part>[^/\s]+)/?")


class SourceValues:
    """A source's text, followed by a line for each thing that it says without showing it. Stretches are in that."""

    def __init__(self, source: SourceText, addresses: Addresses) -> None:
        self._source, self._addresses = source, addresses
        unshown = [(one_line(visible(text, is_code=False)), place) for text, place in source.unshown_texts()]
        parts = [source.flat.text, *(text for text, _ in unshown)]
        self.text = BREAK.join(parts)
        self._unshown_starts = list(accumulate(len(part) + len(BREAK) for part in parts))
        self._unshown_places = [place for _, place in unshown]
        self._found: dict[str | float, list[range]] = {}

    def find(self, value: object) -> list[range]:
        """Return the stretches that have a text or a number, in order."""
        if not isinstance(value, str | int | float) or not can_be_found(value):
            return []
        if value not in self._found:
            self._found[value] = sorted(set(self._search(value)), key=lambda stretch: (stretch.start, stretch.stop))
        return self._found[value]

    def _search(self, value: str | float) -> list[range]:
        if isinstance(value, int):
            return self._numbers.get(Decimal(value), [])
        if isinstance(value, float):
            roundings = Decimal(repr(value)), Decimal(f"{value:.{_FLOAT_DIGITS}g}")
            return _stretches_of(roundings, self._numbers)
        text = one_line(visible(value, is_code=False))
        if written := read_date(text):
            has_its_time = not written.time or written.time in self._times
            return _stretches_of(written.days, self._dates) if has_its_time else []
        numbers = set() if _CODE.fullmatch(text) else read_number(text)
        amounts = _stretches_of(numbers, self._numbers)
        stretches = [stretch for stretch in amounts if not has_another_unit(text, self.text, stretch)]
        has_letters = any(map(str.isalpha, text))  # `ISO 9001` only looks like an amount
        if not numbers or has_letters or _LONG_CODE.fullmatch(text):
            phrases = [stretch for index in self._phrase_indexes for stretch in index.find(text)]
            stretches += (stretch for stretch in phrases if not has_other_signs(text, self.text, stretch))
        if address := _ADDRESS.fullmatch(text):
            lines = map(self.line_around, self._phrase_indexes[0].find(address["last_part"]))
            stretches += (line for line in lines if self._resolves_to(self.text[line.start : line.stop], text))
        return stretches

    def _resolves_to(self, line: str, address: str) -> bool:
        """Whether a line is an address that leads to another, on any site if the page's own is not known."""
        return self._addresses.are_same(line, address) or bool(self._addresses.doubtful_cause(line, address))

    def may_be_misread(self, value: object, stretch: range) -> bool:
        """Whether a stretch has a text such as `1.250` only as the number that is a thousand times as large."""
        if not isinstance(value, str) or not _POINT_OR_GROUP.fullmatch(value):
            return False
        is_copied = self.text[stretch.start : stretch.stop] == value.removeprefix("-")
        return not is_copied and stretch not in self.find(float(value))

    @cached_property
    def _without_markers(self) -> str:
        """The text with its markers blanked, since `$640¹` is not 6401."""
        characters = list(self.text)
        for marker in self._source.markers():
            characters[marker.start : marker.stop] = _BLANK * len(marker)
        return "".join(characters)

    @cached_property
    def _numbers(self) -> dict[Decimal, list[range]]:
        return _by_value(numbers_in(self._without_markers))

    @cached_property
    def _dates(self) -> dict[date, list[range]]:
        return _by_value(dates_in(self.text))

    @cached_property
    def _times(self) -> set[time]:
        return set(times_in(self.text))

    @cached_property
    def _phrase_indexes(self) -> list[PhraseIndex]:
        """Those of the text with its markers and without them, since a value may keep them or not."""
        return list(map(PhraseIndex, dict.fromkeys((self.text, self._without_markers))))

    @cached_property
    def _line_ends(self) -> list[int]:
        return [-1, *(line_end.start() for line_end in re.finditer(BREAK, self.text)), len(self.text)]

    def line_around(self, stretch: range) -> range:
        """Return the paragraph or the table row in which a stretch starts."""
        index = bisect_left(self._line_ends, stretch.start)
        return range(self._line_ends[index - 1] + 1, self._line_ends[index])

    def is_shown(self, stretch: range) -> bool:
        """Whether a stretch is one of the source's flat text too."""
        return stretch.stop <= len(self._source.flat.text)

    def place(self, stretch: range) -> Place:
        index = bisect_right(self._unshown_starts, stretch.start)
        if index:
            return self._unshown_places[index - 1]
        return self._source.place(stretch)


def _by_value(found: Iterable[tuple[_T, range]]) -> dict[_T, list[range]]:
    stretches = defaultdict(list)
    for value, stretch in found:
        stretches[value].append(stretch)
    return dict(stretches)


def _stretches_of(values: Iterable[_T], by_value: dict[_T, list[range]]) -> list[range]:
    return [stretch for value in values for stretch in by_value.get(value, ())]
