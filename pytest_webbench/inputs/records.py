"""Plain data as people type it, against the record that it is meant to fill."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from msgspec import inspect

Keys = tuple[str | int, ...]  # the way to a value, through mappings and lists

NO_REASON = "no reason given"

_TRUTH_VALUES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Unquoted(str):
    """A YAML scalar that was written without quotes, where only the reader knows whether it is meant as text."""


def listed(value: list[str] | str) -> list[str]:
    """A list, where the user may write a single item without brackets."""
    if isinstance(value, str):
        return [value]
    return value


def without_nulls(given: Any) -> Any:
    """A mapping without the keys that were left empty, which then take their defaults. Anything else is unchanged."""
    if not isinstance(given, dict):
        return given
    return {key: value for key, value in given.items() if value is not None}


def truth_of(value: object) -> bool | None:
    """The truth value that this is or spells, if any."""
    return _TRUTH_VALUES.get(str(value).lower())


def excuse_of(value: object) -> str | None:
    """The reason in an `xfail` or `exclude`, which may also be a plain yes or no."""
    truth = truth_of(value)
    if value is None or truth is False or str(value).lower() in ("0", "none", "null"):
        return None
    if truth or value == "":
        return NO_REASON
    return str(value)


@cache
def _description(model: type) -> inspect.Type:
    return inspect.type_info(model)


def _choices(kind: inspect.Type) -> tuple[inspect.Type, ...]:
    """The members of a union; any other type is its own only choice."""
    if isinstance(kind, inspect.UnionType):
        return kind.types
    return (kind,)


def _allows(kind: inspect.Type, wanted: type[inspect.Type]) -> bool:
    return any(isinstance(choice, wanted) for choice in _choices(kind))


def _fields(kind: inspect.Type) -> dict[str, inspect.Type]:
    """The fields of a record; nothing for any other type."""
    for choice in _choices(kind):
        if isinstance(choice, inspect.StructType):
            return {field.encode_name: field.type for field in choice.fields}
    return {}


def _item_type(kind: inspect.Type) -> inspect.Type:
    """The type of a list's items; any type, if this is no list."""
    for choice in _choices(kind):
        if isinstance(choice, inspect.ListType):
            return choice.item_type
    return inspect.AnyType()


def with_booleans(value: Any, model: type) -> Any:
    """The data, with `yes`, `no`, `on` and `off` read as truth values wherever the record asks for one."""
    return _with_booleans(value, _description(model))


def _with_booleans(value: Any, kind: inspect.Type) -> Any:
    if isinstance(value, list):
        return [_with_booleans(item, _item_type(kind)) for item in value]
    if isinstance(value, dict) and (fields := _fields(kind)):
        return {key: _with_booleans(item, fields.get(key, inspect.AnyType())) for key, item in value.items()}
    if _allows(kind, inspect.BoolType) and truth_of(value) is not None:
        return truth_of(value)
    return value


def stray_keys(value: Any, model: type) -> Iterator[tuple[str, list[str]]]:
    """Each key, at any depth, that its record does not have, with the keys that it does have."""
    return _stray_keys(value, _description(model))


def _stray_keys(value: Any, kind: inspect.Type) -> Iterator[tuple[str, list[str]]]:
    if isinstance(value, list):
        for item in value:
            yield from _stray_keys(item, _item_type(kind))
    elif isinstance(value, dict) and _allows(kind, inspect.StructType):
        fields = _fields(kind)
        for key, item in value.items():
            if key in fields:
                yield from _stray_keys(item, fields[key])
            else:
                yield str(key), list(fields)
