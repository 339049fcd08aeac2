"""From a rule as it was written to one that can judge."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

import msgspec

from ..cases.model import RuleSpec
from ..errors import WebbenchError, place, unknown
from ..inputs.records import stray_keys, with_booleans
from .base import Outcome, Rule
from .catalog import UNSUPPORTED, RuleTypes

T = TypeVar("T")

_COMMON_KEYS = ("type", "id", "xfail", "dialect", "description", "tags")
# The second group is what ParseBench and olmOCR-bench write in their rules, so that one can be pasted as it is.
_UNJUDGED_KEYS = frozenset(_COMMON_KEYS).union(
    ("page", "pdf", "url", "max_diffs", "level", "verified", "checked", "ro_index", "source_label", "transposed"),
    ("source_category_id", "actual_num_rows", "actual_num_cols", "add_check_num_rows_test", "add_check_num_cols_test"),
)


class Broken(Outcome, frozen=True):
    """The rule could not be judged. It scores 0."""


def check_types(specs: Sequence[RuleSpec], types: RuleTypes) -> None:
    """Refuse a rule whose type nobody knows, before any extractor runs."""
    for spec in specs:
        name = _type_name(spec)
        if name not in types and spec.type not in UNSUPPORTED:
            raise WebbenchError(_located(spec, unknown("rule type", name, [*types, *UNSUPPORTED])))


def check_keys(specs: Sequence[RuleSpec], types: RuleTypes) -> None:
    """Refuse a key that would be ignored in a rule that the user typed. Datasets carry keys of their own."""
    for spec in specs:
        if not spec.is_typed or spec.type in UNSUPPORTED:
            continue
        for key, known in stray_keys(spec.fields, types[_type_name(spec)]):
            if key not in _UNJUDGED_KEYS:
                raise WebbenchError(_located(spec, unknown(f"{spec.type} key", key, [*known, *_COMMON_KEYS])))


def build(spec: RuleSpec, types: RuleTypes) -> Rule | Broken:
    """Give the rule that a spec describes. One with wrong fields is `Broken`, so that it spoils only its own check."""
    rule_type = types.get(_type_name(spec))
    if rule_type is None:
        return Broken(False, 0.0, f"the rule type {spec.type} is not supported; list it under `skip` to leave it out")
    try:
        if isinstance(spec.fields, str) and "null" not in spec.fields:  # as most of a dataset's rules come
            rule: Rule = _decoder(rule_type)(spec.fields)
        else:
            rule = _convert(spec, rule_type)
    except (msgspec.DecodeError, RecursionError) as error:
        return malformed(spec, str(error).replace("$.", ""))
    for name in rule_type.required:
        value = getattr(rule, name)
        if not value or (isinstance(value, str) and value.isspace()):
            return malformed(spec, f"`{name}` is empty")
    return rule


def _convert(spec: RuleSpec, rule_type: type[Rule]) -> Rule:
    """Build a rule from fields among which a null stands for the default."""
    fields = spec.fields
    if isinstance(fields, str):
        fields = _decoder(dict)(fields)
    if spec.is_typed:
        fields = with_booleans(fields, rule_type)
    given = {key: value for key, value in fields.items() if value is not None}
    return msgspec.convert(given, rule_type, strict=False)


@cache
def _decoder(model: type[T]) -> Callable[[str], T]:
    return msgspec.json.Decoder(model, strict=False).decode


def _type_name(spec: RuleSpec) -> str:
    if spec.dialect:
        return f"{spec.dialect}:{spec.type}"
    return spec.type


def broken(spec: RuleSpec, cause: str) -> Broken:
    """The outcome of a rule that is at fault, led by its file and line if it has them."""
    return Broken(False, 0.0, _located(spec, cause))


def malformed(spec: RuleSpec, cause: str) -> Broken:
    return broken(spec, f"malformed {spec.type} rule: {cause}")


def _located(spec: RuleSpec, cause: str) -> str:
    if spec.path:
        return f"{place(spec.path, spec.line)}: {cause}"
    return cause
