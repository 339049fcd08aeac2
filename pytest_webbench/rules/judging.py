"""Judging an output by a list of rules."""

from collections.abc import Sequence

import msgspec

from ..cases.model import RuleSpec
from ..errors import LimitError, WebbenchError
from ..extractors.calling import describe
from ..inputs.masking import mask
from ..inputs.quoting import quote
from .base import PASS, Outcome, Output, Rule, fail
from .building import Broken, located, malformed
from .catalog import DROPPING_SCRIPTS
from .parsebench.kept_scripts import judge_with_scripts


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
        if spec.is_typed and type(rule) in DROPPING_SCRIPTS:
            outcome = judge_with_scripts(rule, output)
        else:
            outcome = rule.judge(output)
    except LimitError:
        raise
    except (WebbenchError, msgspec.ValidationError) as error:
        return malformed(spec, str(error))
    except Exception as error:  # most likely in a user's own rule type
        return Broken(False, 0.0, located(spec, f"the {spec.type} rule {mask(describe(error))}"))
    if (
        outcome is not PASS
        and outcome is not None
        and not (isinstance(outcome, Outcome) and 0 <= outcome.score <= 1 + 1e-9)
    ):
        return Broken(
            False,
            0.0,
            located(spec, f"the {spec.type} rule gave {outcome!r}, not an Outcome with a score from 0 to 1"),
        )
    if output.is_blank and outcome and not rule.judges_blank_output:
        about = f", so it lacks {quote(getattr(rule, rule.required[0]))}" if rule.required else ""
        return fail(f"the output is empty{about if outcome.passed is False else ''}")
    return outcome
