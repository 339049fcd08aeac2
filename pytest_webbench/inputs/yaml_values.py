"""YAML as plain data, with the line of each value, and without the slips that YAML would let pass in silence."""

import re
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from ..errors import InputError, line_at
from . import limits
from .records import Keys, Unquoted

_NULLS = ("", "~", "null")
_MERGE_KEY = "<<"
_DEEPEST_LINE = 3  # deeper values are placed by their ancestor
_EXPECTATIONS = ("rules", "fields", "metadata", "data", "requiredText", "rejectedText", "expectedFragments")
_TIGHT_COMMENT = re.compile(r"[ \t]+#[^\s#].*")
_THOUSANDS = re.compile(r"\d,\d{3}(?!\d)")


def _is_plain(node: yaml.Node) -> bool:
    """Whether this is a scalar that was written without quotes."""
    return isinstance(node, yaml.ScalarNode) and not node.style


def _is_absent(node: yaml.Node) -> bool:
    """Whether nothing at all was written here, as after `key:`."""
    return _is_plain(node) and not node.value


class YamlReader:
    """Reads one YAML file as plain data, and notes the line of each value.

    Scalars stay as typed, so that `no`, `1.10` and `010` are text until a record asks for another type.
    """

    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        self._text = text
        self._values_left = limits.DATA_VALUES
        self.lines: dict[Keys, int] = {}

    def read(self) -> Any:
        """Return the file's value, or None if it is empty. This fills `lines`."""
        try:
            root = yaml.compose(self._text, yaml.BaseLoader)
        except yaml.YAMLError as error:
            raise self._syntax_error(error) from None
        except RecursionError:
            raise InputError(self._path, f"is nested past the limit of {limits.DATA_DEPTH} levels") from None
        if root is None:
            return None
        return self._value(root, ())

    def _syntax_error(self, error: yaml.YAMLError) -> InputError:
        """Return PyYAML's error with its line. Bad syntax has a mark, but a bad character only a position."""
        if mark := getattr(error, "problem_mark", None):
            line = mark.line + 1
        else:
            line = line_at(self._text, getattr(error, "position", 0))
        problem = getattr(error, "problem", None) or error
        return InputError(self._path, f"invalid YAML: {problem}", line)

    def _error(self, node: yaml.Node, cause: str) -> InputError:
        return InputError(self._path, cause, node.start_mark.line + 1)

    def _value(self, node: yaml.Node, keys: Keys) -> Any:
        """Return a node as plain data, noting its line. Refuse data past the limits on size and depth."""
        self._values_left -= 1
        if self._values_left < 0 or len(keys) > limits.DATA_DEPTH:
            limit = f"{limits.DATA_VALUES:,} values or {limits.DATA_DEPTH} levels"
            raise self._error(node, f"expands past the limit of {limit}")
        if len(keys) <= _DEEPEST_LINE:
            self.lines.setdefault(keys, node.start_mark.line + 1)
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, keys)
        if isinstance(node, yaml.SequenceNode):
            if node.flow_style and _is_expectation(keys):
                self._refuse_cut_numbers(node)
            return [self._value(item, (*keys, index)) for index, item in enumerate(node.value)]
        return self._scalar(node, keys)

    def _scalar(self, node: yaml.Node, keys: Keys) -> Any:
        """Return a scalar as text, or None for an unquoted null. Unquoted text under `options` is `Unquoted`."""
        if not _is_plain(node):
            return node.value
        if _is_expectation(keys):
            self._refuse_cut_text(node)
        if "options" in keys:
            return Unquoted(node.value)
        if node.value in _NULLS:
            return None
        return node.value

    def _mapping(self, node: yaml.MappingNode, keys: Keys) -> dict[str, Any]:
        """Return a mapping with its merges applied. Refuse repeated keys, and values that seem to be forgotten."""
        mapping: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, item in node.value:
            if not isinstance(key.value, str):
                raise self._error(key, "a key must be text")
            if node.flow_style and _is_absent(item) and not self._has_colon(key, item):
                raise self._error(key, f"{key.value!r} is a key with no value; put text that holds a comma in quotes")
            if key.value in mapping:
                raise self._error(key, f"the key {key.value!r} is given twice")
            if key.value == _MERGE_KEY and _is_plain(key):
                merged = self._merged(item, keys) | merged
                continue
            if len(keys) < _DEEPEST_LINE:
                self.lines[*keys, key.value] = key.start_mark.line + 1
            mapping[key.value] = self._value(item, (*keys, key.value))
            is_in_a_rule = keys[:1] == ("rules",)
            if is_in_a_rule and _is_absent(item) and key.value != "value":
                raise self._error(key, f"{key.value!r} has no value; give it one, or leave it out")
        return merged | mapping

    def _has_colon(self, key: yaml.Node, item: yaml.Node) -> bool:
        return ":" in self._text[key.end_mark.index : item.start_mark.index]

    def _merged(self, node: yaml.Node, keys: Keys) -> dict[str, Any]:
        """Return the keys that `<<` merges in, from a mapping or from a list of them in which the earlier ones win."""
        given = self._value(node, (*keys, _MERGE_KEY))
        if not isinstance(given, list):
            given = [given]
        merged: dict[str, Any] = {}
        for mapping in given:
            if not isinstance(mapping, dict):
                raise self._error(node, "`<<` takes a mapping or a list of mappings")
            merged = mapping | merged
        return merged

    def _refuse_cut_text(self, node: yaml.Node) -> None:
        """Refuse text of which YAML would drop a part, as in `text: Issue #42` and `text: !important note`."""
        if comment := _TIGHT_COMMENT.match(self._text, node.end_mark.index):
            lost = comment[0].strip()
            raise self._error(node, f"{lost!r} would be a comment; quote the text, or put a space after #")
        if node.tag.startswith("!"):
            raise self._error(node, f"{node.tag!r} would be a YAML tag; put the text in quotes")

    def _refuse_cut_numbers(self, node: yaml.SequenceNode) -> None:
        """Refuse a number such as that in `[1,200]`, which YAML would read as two items."""
        for first, second in pairwise(node.value):
            is_touching = second.start_mark.index == first.end_mark.index + 1
            if is_touching and _THOUSANDS.match(self._text, first.end_mark.index - 1):
                both = f"{first.value},{second.value}"
                raise self._error(first, f"{both!r} would be two items; quote it, or put a space after the comma")


def _is_expectation(keys: Keys) -> bool:
    """Whether a value says what an output must hold, so that losing a part of it would weaken a check."""
    return any(key in _EXPECTATIONS for key in keys) and "options" not in keys
