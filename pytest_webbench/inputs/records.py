"""Fitting plain data, as people type it, to the typed record that it is meant to fill."""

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
    """Return the value as a list, since the user may write a single item without brackets."""
    if isinstance(value, str):
        return [value]
    return value


def without_nulls(given: Any) -> Any:
    """Return a mapping without the keys whose value is None, so they take their defaults. Other data is unchanged."""
    if not isinstance(given, dict):
        return given
    return {key: value for key, value in given.items() if value is not None}


def truth_of(value: object) -> bool | None:
    """Return the truth value that this is or spells, such as `yes` or `off`, or None."""
    return _TRUTH_VALUES.get(str(value).lower())


def excuse_of(value: object) -> str | None:
    """Return the reason that an `xfail` or `exclude` gives, or None if it is off. A plain yes gives `NO_REASON`."""
    truth = truth_of(value)
    if value is None or truth is False or str(value).lower() in ("0", "none", "null"):
        return None
    if truth or value == "":
        return NO_REASON
    return str(value)


@cache
def _type_info(model: type) -> inspect.Type:
    return inspect.type_info(model)


def _union_members(kind: inspect.Type) -> tuple[inspect.Type, ...]:
    """Return the members of a union, or any other type alone."""
    if isinstance(kind, inspect.UnionType):
        return kind.types
    return (kind,)


def _allows(kind: inspect.Type, wanted: type[inspect.Type]) -> bool:
    return any(isinstance(member, wanted) for member in _union_members(kind))


def _fields(kind: inspect.Type) -> dict[str, inspect.Type]:
    """Return the types of a record's fields by name, and nothing for any other type."""
    for member in _union_members(kind):
        if isinstance(member, inspect.StructType):
            return {field.encode_name: field.type for field in member.fields}
    return {}


def _item_type(kind: inspect.Type) -> inspect.Type:
    """Return the type of a list's items, or the type that allows anything if this is no list."""
    for member in _union_members(kind):
        if isinstance(member, inspect.ListType):
            return member.item_type
    return inspect.AnyType()


def with_booleans(value: Any, model: type) -> Any:
    """Return the data with `yes`, `no`, `on` and `off` read as truth values wherever the record asks for one."""
    return _with_booleans(value, _type_info(model))


def _with_booleans(value: Any, kind: inspect.Type) -> Any:
    """Return the data with words such as `true` turned into booleans, wherever the type allows one."""
    if isinstance(value, list):
        return [_with_booleans(item, _item_type(kind)) for item in value]
    if isinstance(value, dict) and (fields := _fields(kind)):
        return {key: _with_booleans(item, fields.get(key, inspect.AnyType())) for key, item in value.items()}
    if _allows(kind, inspect.BoolType) and truth_of(value) is not None:
        return truth_of(value)
    return value


def stray_keys(value: Any, model: type) -> Iterator[tuple[str, list[str]]]:
    """Yield each key, at any depth, that its record does not have, with the keys that it does have."""
    return _stray_keys(value, _type_info(model))


def _stray_keys(value: Any, kind: inspect.Type) -> Iterator[tuple[str, list[str]]]:
    """Yield each key that the type does not have, at any depth, with the keys that are allowed there."""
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
