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


def _key(spec: RuleSpec) -> str:
    return f"{spec.dialect}:{spec.type}" if spec.dialect else spec.type


def located(spec: RuleSpec, cause: str) -> str:
    return f"{place(spec.path, spec.line)}: {cause}" if spec.path else cause


def check_types(specs: Sequence[RuleSpec], types: RuleTypes) -> None:
    for spec in specs:
        if _key(spec) not in types and spec.type not in UNSUPPORTED:
            raise WebbenchError(located(spec, unknown("rule type", _key(spec), [*types, *UNSUPPORTED])))


def check_keys(specs: Sequence[RuleSpec], types: RuleTypes) -> None:
    """Refuse a key that would be ignored in a rule that the user typed. Datasets carry keys of their own."""
    for spec in specs:
        if spec.is_typed and spec.type not in UNSUPPORTED:
            for key, known in stray_keys(spec.fields, types[_key(spec)]):
                if key not in _UNJUDGED_KEYS:
                    raise WebbenchError(located(spec, unknown(f"{spec.type} key", key, [*known, *_COMMON_KEYS])))


@cache
def _decoder(model: type[T]) -> Callable[[str], T]:
    return msgspec.json.Decoder(model, strict=False).decode


def build(spec: RuleSpec, types: RuleTypes) -> Rule | Broken:
    kind = types.get(_key(spec) if spec.dialect else spec.type)
    if kind is None:
        return Broken(False, 0.0, f"the rule type {spec.type} is not supported; list it under `skip` to leave it out")
    try:
        if isinstance(fields := spec.fields, str) and "null" not in fields:
            rule: Rule = _decoder(kind)(fields)
        else:  # a null stands for the default
            given = _decoder(dict)(fields) if isinstance(fields, str) else fields
            if spec.is_typed:
                given = with_booleans(given, kind)
            rule = msgspec.convert({key: it for key, it in given.items() if it is not None}, kind, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        return malformed(spec, str(error).replace("$.", ""))
    for name in kind.required:
        value = getattr(rule, name)
        if not value or (isinstance(value, str) and value.isspace()):
            return malformed(spec, f"`{name}` is empty")
    return rule


def malformed(spec: RuleSpec, cause: str) -> Broken:
    return Broken(False, 0.0, located(spec, f"malformed {spec.type} rule: {cause}"))
