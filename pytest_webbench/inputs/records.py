"""Plain data as people type it, against the record that it is meant to fill."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from msgspec import inspect

Keys = tuple[str | int, ...]

_TRUTH_VALUES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Unquoted(str):
    """A YAML scalar that was written without quotes, where only the reader knows whether it is meant as text."""


def listed(value: list[str] | str) -> list[str]:
    return [value] if isinstance(value, str) else value


def truth_of(value: object) -> bool | None:
    """The truth value that this is or spells, if any."""
    return _TRUTH_VALUES.get(str(value).lower())


def excuse_of(value: object) -> str | None:
    """The reason in an `xfail` or `exclude`, which may also be a plain yes or no."""
    truth = truth_of(value)
    if value is None or truth is False or str(value).lower() in ("0", "none", "null"):
        return None
    if truth or value == "":
        return "no reason given"
    return str(value)


@cache
def _description(model: type) -> inspect.Type:
    return inspect.type_info(model)


def _choices(kind: inspect.Type) -> tuple[inspect.Type, ...]:
    return kind.types if isinstance(kind, inspect.UnionType) else (kind,)


def _fields(kind: inspect.Type) -> dict[str, inspect.Type]:
    """The fields of a record; nothing for any other type."""
    for choice in _choices(kind):
        if isinstance(choice, inspect.StructType):
            return {field.encode_name: field.type for field in choice.fields}
    return {}


def _item_type(kind: inspect.Type) -> inspect.Type:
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
    wants_truth = any(isinstance(choice, inspect.BoolType) for choice in _choices(kind))
    if wants_truth and truth_of(value) is not None:
        return truth_of(value)
    return value


def stray_keys(value: Any, model: type) -> Iterator[tuple[str, list[str]]]:
    """Each key, at any depth, that its record does not have, with the keys that it does have."""
    return _stray_keys(value, _description(model))


def _stray_keys(value: Any, kind: inspect.Type) -> Iterator[tuple[str, list[str]]]:
    if isinstance(value, list):
        for item in value:
            yield from _stray_keys(item, _item_type(kind))
    elif isinstance(value, dict) and any(isinstance(choice, inspect.StructType) for choice in _choices(kind)):
        fields = _fields(kind)
        for key, item in value.items():
            if key in fields:
                yield from _stray_keys(item, fields[key])
            else:
                yield str(key), list(fields)
