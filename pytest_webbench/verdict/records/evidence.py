"""What a source says of the values of one record."""

import re
from collections import Counter
from collections.abc import Hashable
from functools import cached_property
from typing import Any, NamedTuple

from ...diff.characters import IS_WIDE
from ...diff.records.values import FieldPath, children, comparison_key, leaves, value_at
from ...sources.values import SourceValues

# Any page may have a shorter value by chance.
_DISTINCTIVE_DIGITS = 3
_DISTINCTIVE_CHARS = 4  # letters and digits; one of a script without spaces counts twice
_KEY_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[^\W\d_]{3,}")


class Occurrence(NamedTuple):
    """Where a source most likely has a value, and whether that is more than chance."""

    stretch: range
    is_sure: bool


class RecordEvidence:
    """Looks up the values of one record in a source."""

    def __init__(self, record: dict[str, Any], source: SourceValues) -> None:
        self._record, self._source = record, source
        self._by_line: dict[Hashable, dict[int, range]] = {}
        self._item_counts: dict[FieldPath, Counter[Hashable]] = {}

    @cached_property
    def _keys(self) -> set[Hashable]:
        return {comparison_key(value) for _, value in leaves(self._record)}

    def has(self, value: object) -> bool:
        """Whether the record has a text or a number, at any path."""
        return comparison_key(value) in self._keys

    def occurrence(self, path: FieldPath) -> Occurrence | None:
        """Return where the source has the text or the number at a path, or None.

        A short one is sure only on a line that also has its key's name, or a distinctive value of its own mapping.
        """
        value = value_at(self._record, path)
        stretches = self._source.find(value)
        if not stretches:
            return None
        if all(self._source.may_be_misread(value, stretch) for stretch in stretches):
            return Occurrence(stretches[0], False)
        first = Occurrence(stretches[0], self._is_distinctive(stretches[0]))
        if first.is_sure and len(stretches) == 1:
            return first
        own_lines = self._lines_with(value)
        for clue in self._clues(path):
            # The shorter is gone through, since a value such as 1 may stand on thousands of lines.
            fewer, more = sorted((own_lines, self._lines_with(clue)), key=len)
            line = next((line for line in fewer if line in more), None)
            if line is not None:
                return Occurrence(own_lines[line], True)
        return first

    def _clues(self, path: FieldPath) -> list[object]:
        """Return what may stand on a value's line: its distinctive neighbours, the rarest first, and its key's words."""
        parent = value_at(self._record, path[:-1])
        is_in_a_mapping = isinstance(path[-1], str)
        own = value_at(self._record, path)
        neighbours = [value for _, value in children(parent) if value != own] if is_in_a_mapping else []
        clues: list[object] = [value for value in neighbours if self._is_distinctive_value(value)]
        clues.sort(key=lambda value: len(self._source.find(value)))
        key = next(step for step in reversed(path) if isinstance(step, str))
        return clues + _KEY_WORD.findall(key)

    def _lines_with(self, value: Any) -> dict[int, range]:
        """Return a value's first stretch on each line that has it, by the line's start."""
        if value not in self._by_line:
            lines = self._by_line[value] = {}
            for stretch in self._source.find(value):
                lines.setdefault(self._source.line_around(stretch).start, stretch)
        return self._by_line[value]

    def _is_distinctive_value(self, value: object) -> bool:
        return any(map(self._is_distinctive, self._source.find(value)[:1]))

    def _is_distinctive(self, stretch: range) -> bool:
        written = self._source.text[stretch.start : stretch.stop]
        size = sum(map(str.isalnum, written)) + len(IS_WIDE.findall(written))
        return size >= _DISTINCTIVE_CHARS or sum(map(str.isdigit, written)) >= _DISTINCTIVE_DIGITS

    def is_extra_copy(self, path: FieldPath) -> bool:
        """Whether the item at a path is in its list more often than the source has one of its values."""
        list_path, item = path[:-1], value_at(self._record, path)
        if list_path not in self._item_counts:
            self._item_counts[list_path] = Counter(map(comparison_key, value_at(self._record, list_path)))
        copies = self._item_counts[list_path][comparison_key(item)]
        return any(0 < len(self._source.find(value)) < copies for _, value in leaves(item))
