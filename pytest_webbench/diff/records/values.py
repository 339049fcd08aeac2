"""The values of a record by their paths, and which of them are one value spelled in two ways."""

import json
import re
from collections.abc import Hashable, Iterator
from typing import Any

from rapidfuzz.distance import Prefix

from ...inputs.quoting import one_line, printable, shorten
from ..characters import folded, has_words, visible

FieldPath = tuple[str | int, ...]  # the keys and indexes that lead to a value

_PLAIN_KEY = re.compile(r"[\w@$:-]+(?: [\w@$:-]+)*")
_STEP = re.compile(r"""\.?([^.\[\]]+)|\[(\d{1,9}|"(?:[^"\\]|\\.)*")\]""")
_VALUE_CHARS = 120  # past this, a message leaves out the middle of a value
_LEAD_CHARS = 30  # that are shown before the first difference of two long values


def path_name(path: FieldPath, *, with_indexes: bool = True) -> str:
    """Return a path as in `lines[1].total`, or as in `lines[].total`."""
    name = ""
    for step in path:
        if isinstance(step, int):
            name += f"[{step}]" if with_indexes else "[]"
        elif _PLAIN_KEY.fullmatch(step):
            name += f".{step}"
        else:
            name += f"[{json.dumps(step, ensure_ascii=False)}]"
    return printable(name.removeprefix("."))


def read_path(name: str) -> FieldPath:
    """Return the path that a name such as `lines[1].total` stands for. Any other name is one key."""
    try:
        path = tuple(key or json.loads(bracketed) for key, bracketed in _STEP.findall(name))
    except ValueError:
        return (name,)
    return path if path_name(path) == name else (name,)


def show_value(value: object) -> str:
    """Return a value as JSON, short and safe enough for a message."""
    return printable(shorten(written(value), _VALUE_CHARS))


def show_both(first: object, second: object) -> tuple[str, str]:
    """Return two values for a message. Long ones start shortly before their first difference."""
    one, other = written(first), written(second)
    start = Prefix.similarity(one, other) - _LEAD_CHARS
    if start > 0 and max(len(one), len(other)) > _VALUE_CHARS:
        one, other = f"…{one[start:]}", f"…{other[start:]}"
    return printable(shorten(one, _VALUE_CHARS)), printable(shorten(other, _VALUE_CHARS))


def written(value: object) -> str:
    """Return a value as JSON, but null as `nothing`."""
    return "nothing" if value is None else json.dumps(value, ensure_ascii=False)


def children(value: object) -> Iterator[tuple[str | int, Any]]:
    """Yield the keys or indexes of a mapping or a list, each with its value. Any other value has none."""
    if isinstance(value, dict):
        yield from value.items()
    elif isinstance(value, list):
        yield from enumerate(value)


def leaves(value: object, path: FieldPath = ()) -> Iterator[tuple[FieldPath, Any]]:
    """Yield each text, number and truth value in a value, with its path. Nulls and blank texts are no values."""
    if isinstance(value, dict | list):
        for step, child in children(value):
            yield from leaves(child, (*path, step))
    elif comparison_key(value) is not None:
        yield path, value


def has_values(record: object) -> bool:
    return any(leaves(record))


def can_be_found(value: object) -> bool:
    """Whether a source could have a value. It never has a truth value, or a text of mere signs."""
    if isinstance(value, str):
        return has_words(value)
    return isinstance(value, int | float) and not isinstance(value, bool)


def value_at(record: object, path: FieldPath) -> Any:
    """Return the value at a path, or None if the record has no such path."""
    value = record
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def comparison_key(value: object) -> Hashable:
    """Return what is equal for two spellings of one value, and None for every way to give no value.

    White space, Unicode's forms, the style of quotes, the order of keys and `12.0` for `12` are spellings.
    """
    if isinstance(value, str):
        return one_line(_with_plain_quotes(visible(value, is_code=False))) or None
    if isinstance(value, bool):
        return "truth", value  # to Python, true is 1
    if isinstance(value, list):
        return ("list", *map(comparison_key, value)) if value else None
    if isinstance(value, dict):
        entries = ((key, comparison_key(child)) for key, child in value.items())
        return frozenset(entry for entry in entries if entry[1] is not None) or None
    return value


def _with_plain_quotes(text: str) -> str:
    """Return a text with one style of quotes. Raised digits stay, since `10²` is not `102`."""
    if text.isascii():
        return text
    return "".join(plain if plain in "'\"" else own for own, plain in zip(text, folded(text), strict=True))
