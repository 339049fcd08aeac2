"""Rule types, and judging an output by a list of rules."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import TypeVar

import msgspec

from ..cases.model import RuleSpec
from ..errors import LimitError, WebbenchError, place, unknown
from ..extractors.calling import describe
from ..inputs.masking import mask
from ..inputs.quoting import quote
from ..inputs.records import stray_keys, with_booleans
from .base import PASS, Outcome, Output, Rule, RuleError, fail
from .exact import expectations as exact
from .exact import hits
from .olmocr import checks as olmocr
from .parsebench import bags, chart_arrays, charts, layout, structure, styles, tables, text
from .parsebench.kept_scripts import judge_with_scripts

T = TypeVar("T")
RuleTypes = Mapping[str, type[Rule]]

UNSUPPORTED = frozenset(
    """form_field diagram_graph diagram_edge diagram_count table_marker_cells page_decoration watermark_removal
    rotate_check""".split()  # noqa: SIM905
)
RULES: dict[str, type[Rule]] = {
    name: rule
    for module in (text, bags, styles, structure, tables, charts, chart_arrays, layout, olmocr, exact, hits)
    for name, rule in module.RULES.items()
}
_DROPPING_SCRIPTS = {
    rule
    for module in (text, bags, styles, structure, tables, charts, chart_arrays)
    for rule in module.RULES.values()
    if rule.ignores_scripts
}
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


def _located(spec: RuleSpec, cause: str) -> str:
    return f"{place(spec.path, spec.line)}: {cause}" if spec.path else cause


def check_types(specs: Sequence[RuleSpec], types: RuleTypes) -> None:
    for spec in specs:
        if _key(spec) not in types and spec.type not in UNSUPPORTED:
            raise WebbenchError(_located(spec, unknown("rule type", _key(spec), [*types, *UNSUPPORTED])))


def check_keys(specs: Sequence[RuleSpec], types: RuleTypes) -> None:
    """Refuse a key that would be ignored in a rule that the user typed. Datasets carry keys of their own."""
    for spec in specs:
        if spec.is_typed and spec.type not in UNSUPPORTED:
            for key, known in stray_keys(spec.fields, types[_key(spec)]):
                if key not in _UNJUDGED_KEYS:
                    raise WebbenchError(_located(spec, unknown(f"{spec.type} key", key, [*known, *_COMMON_KEYS])))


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
        return _malformed(spec, str(error).replace("$.", ""))
    for name in kind.required:
        value = getattr(rule, name)
        if not value or (isinstance(value, str) and value.isspace()):
            return _malformed(spec, f"`{name}` is empty")
    return rule


def _malformed(spec: RuleSpec, cause: str) -> Broken:
    return Broken(False, 0.0, _located(spec, f"malformed {spec.type} rule: {cause}"))


def judge_all(specs: Sequence[RuleSpec], rules: Sequence[Rule | Broken], output: Output) -> list[Outcome | None]:
    output.rules = [rule for rule in rules if isinstance(rule, Rule)]
    outcomes = [_judge(spec, rule, output) for spec, rule in zip(specs, rules, strict=True)]
    if not (repeats := output.extraction.repeats):
        return outcomes
    others = (Output(msgspec.structs.replace(output.extraction, content=it, repeats=[]), output.case) for it in repeats)
    return list(map(_by_majority, zip(outcomes, *(judge_all(specs, rules, other) for other in others), strict=True)))


def _by_majority(votes: tuple[Outcome | None, ...]) -> Outcome | None:
    failures = [vote for vote in votes if vote and not vote.passed]
    return failures[0] if 2 * len(failures) >= len(votes) else votes[0] and PASS


def _judge(spec: RuleSpec, rule: Rule | Broken, output: Output) -> Outcome | None:
    if isinstance(rule, Broken):
        return rule
    try:
        if spec.is_typed and type(rule) in _DROPPING_SCRIPTS:
            outcome = judge_with_scripts(rule, output)
        else:
            outcome = rule.judge(output)
    except LimitError:
        raise
    except (WebbenchError, msgspec.ValidationError) as error:
        return _malformed(spec, str(error))
    except Exception as error:  # most likely in a user's own rule type
        return Broken(False, 0.0, _located(spec, f"the {spec.type} rule {mask(describe(error))}"))
    if (
        outcome is not PASS
        and outcome is not None
        and not (isinstance(outcome, Outcome) and 0 <= outcome.score <= 1 + 1e-9)
    ):
        return Broken(
            False,
            0.0,
            _located(spec, f"the {spec.type} rule gave {outcome!r}, not an Outcome with a score from 0 to 1"),
        )
    if output.is_blank and outcome and not rule.judges_blank_output:
        about = f", so it lacks {quote(getattr(rule, rule.required[0]))}" if rule.required else ""
        return fail(f"the output is empty{about if outcome.passed is False else ''}")
    return outcome


__all__ = [
    "RULES",
    "Broken",
    "Outcome",
    "Output",
    "Rule",
    "RuleError",
    "build",
    "check_keys",
    "check_types",
    "judge_all",
]
