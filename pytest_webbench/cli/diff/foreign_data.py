"""What differs between two JSON values whose meaning we do not know."""

import json
from collections.abc import Iterator
from itertools import zip_longest

from ...inputs.quoting import shorten
from ...verdict.notes import Note

_CAUSE = "data changed"
_ABSENT = object()
_VALUE_CHARS = 60


def foreign_changes(old: object, new: object, where: str = "$") -> Iterator[Note]:
    """One note for each value, at a path such as `$.pages[2].title`. The order of keys is a spelling."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from foreign_changes(old.get(key, _ABSENT), new.get(key, _ABSENT), f"{where}.{key}")
    elif isinstance(old, list) and isinstance(new, list):
        for index, (before, after) in enumerate(zip_longest(old, new, fillvalue=_ABSENT)):
            yield from foreign_changes(before, after, f"{where}[{index}]")
    elif old != new or isinstance(old, bool) != isinstance(new, bool):  # to Python, true is 1
        yield Note("changed", "data", _CAUSE, f"{_CAUSE}: {_shown(old)} became {_shown(new)} ({where})")


def _shown(value: object) -> str:
    if value is _ABSENT:
        return "nothing"
    return shorten(json.dumps(value, ensure_ascii=False), _VALUE_CHARS)
