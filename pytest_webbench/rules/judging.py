"""Building rules from their written form, and judging an output by them."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

import msgspec

from ..cases.model import RuleSpec
from ..errors import LimitError, WebbenchError, place, unknown
from ..extractors.tracebacks import explain
from ..inputs.masking import mask
from ..inputs.quoting import quote
from ..inputs.records import stray_keys, with_booleans
from .base import EPSILON, PASS, Outcome, Output, Rule, fail, subject_of
from .catalog import DROPPING_SCRIPTS, UNSUPPORTED, RuleTypes
from .parsebench.superscripts import judge_with_scripts

T = TypeVar("T")

_COMMON_KEYS = ("type", "id", "xfail", "dialect", "description", "tags")
# The second group is what ParseBench and olmOCR-bench write in their rules, so that one can be pasted as it is.
_UNJUDGED_KEYS = frozenset(_COMMON_KEYS).union(
    ("page", "pdf", "url", "max_diffs", "level", "verified", "checked", "ro_index", "source_label", "transposed"),
    ("source_category_id", "actual_num_rows", "actual_num_cols", "add_check_num_rows_test", "add_check_num_cols_test"),
)


class Broken(Outcome, frozen=True):
    """The outcome of a rule that could not be built or judged. It scores 0."""


def check_types(specs: Sequence[RuleSpec], types: RuleTypes) -> None:
    """Refuse a rule whose type nobody knows, before any extractor runs."""
    for spec in specs:
        name = _type_name(spec)
        if name not in types and spec.type not in UNSUPPORTED:
            raise WebbenchError(_with_location(spec, unknown("rule type", name, [*types, *UNSUPPORTED])))


def check_keys(specs: Sequence[RuleSpec], types: RuleTypes) -> None:
    """Refuse a key that would be ignored in a rule that the user typed. Datasets carry keys of their own."""
    for spec in specs:
        if not spec.is_typed or spec.type in UNSUPPORTED:
            continue
        for key, known in stray_keys(spec.fields, types[_type_name(spec)]):
            if key not in _UNJUDGED_KEYS:
                raise WebbenchError(_with_location(spec, unknown(f"{spec.type} key", key, [*known, *_COMMON_KEYS])))


def build(spec: RuleSpec, types: RuleTypes) -> Rule | Broken:
    """Return the rule that a spec describes, or `Broken` for wrong fields, so that they spoil only their own check."""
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
    """Return the outcome of a faulty rule. Its message starts with the rule's file and line if it has them."""
    return Broken(False, 0.0, _with_location(spec, cause))


def malformed(spec: RuleSpec, cause: str) -> Broken:
    return broken(spec, f"malformed {spec.type} rule: {cause}")


def _with_location(spec: RuleSpec, cause: str) -> str:
    if spec.path:
        return f"{place(spec.path, spec.line)}: {cause}"
    return cause


def judge_all(specs: Sequence[RuleSpec], rules: Sequence[Rule | Broken], output: Output) -> list[Outcome | None]:
    """Return each rule's outcome, or None where it does not apply. `rules` are those built from `specs`.

    If the extraction has repeats, as olmOCR-bench records them, a rule must pass on more than half of the tries.
    """
    output.rules = [rule for rule in rules if isinstance(rule, Rule)]
    outcomes = [_judge(spec, rule, output) for spec, rule in zip(specs, rules, strict=True)]
    if not output.extraction.repeats:
        return outcomes
    tries = [outcomes]
    for content in output.extraction.repeats:
        repeat = msgspec.structs.replace(output.extraction, content=content, repeats=[])
        tries.append(judge_all(specs, rules, Output(repeat, output.case)))
    return [_majority_outcome(votes) for votes in zip(*tries, strict=True)]


def _majority_outcome(votes: tuple[Outcome | None, ...]) -> Outcome | None:
    """Combine one rule's outcomes on all repeats: the first failure if at least half fail, otherwise a pass."""
    failures = [vote for vote in votes if vote and not vote.passed]
    if len(failures) >= len(votes) / 2:
        return failures[0]
    if votes[0] is None:
        return None
    return PASS


def _judge(spec: RuleSpec, rule: Rule | Broken, output: Output) -> Outcome | None:
    """Return one rule's outcome. Whatever goes wrong in the rule, short of a limit on the input, makes it `Broken`."""
    if isinstance(rule, Broken):
        return rule
    try:
        if spec.is_typed and type(rule) in DROPPING_SCRIPTS:
            outcome = judge_with_scripts(rule, output)
        else:
            outcome = rule.judge(output)
    except LimitError:
        raise
    except (WebbenchError, msgspec.ValidationError) as error:
        return malformed(spec, str(error))
    except Exception as error:  # most likely in a user's own rule type
        return broken(spec, f"the {spec.type} rule {mask(explain(error))}")
    if outcome is None:
        return None
    if outcome is not PASS and not _is_outcome(outcome):
        return broken(spec, f"the {spec.type} rule gave {outcome!r}, not an Outcome with a score from 0 to 1")
    if output.is_blank and not rule.judges_blank_output:
        return _fail_for_blank_output(rule, outcome)
    return outcome


def _is_outcome(result: object) -> bool:
    return isinstance(result, Outcome) and 0 <= result.score <= 1 + EPSILON


def _fail_for_blank_output(rule: Rule, outcome: Outcome) -> Outcome:
    """Return the failure for a blank output, whatever the rule made of it.

    Even a rule such as `is_not_bold` fails, or an extractor could score by giving nothing.
    """
    if rule.required and outcome.passed is False:
        return fail(f"the output is empty, so it lacks {quote(subject_of(rule))}")
    return fail("the output is empty")
