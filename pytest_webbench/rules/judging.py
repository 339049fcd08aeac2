"""Judging an output by a list of rules."""

from collections.abc import Sequence

import msgspec

from ..cases.model import RuleSpec
from ..errors import LimitError, WebbenchError
from ..extractors.tracebacks import explain
from ..inputs.masking import mask
from ..inputs.quoting import quote
from .base import EPSILON, PASS, Outcome, Output, Rule, fail, subject_of
from .building import Broken, broken, malformed
from .catalog import DROPPING_SCRIPTS
from .parsebench.kept_scripts import judge_with_scripts


def judge_all(specs: Sequence[RuleSpec], rules: Sequence[Rule | Broken], output: Output) -> list[Outcome | None]:
    """Take specs and the rules built from them, and give an outcome for each, or None where it does not apply.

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
    return [_by_majority(votes) for votes in zip(*tries, strict=True)]


def _by_majority(votes: tuple[Outcome | None, ...]) -> Outcome | None:
    failures = [vote for vote in votes if vote and not vote.passed]
    if len(failures) >= len(votes) / 2:
        return failures[0]
    if votes[0] is None:
        return None
    return PASS


def _judge(spec: RuleSpec, rule: Rule | Broken, output: Output) -> Outcome | None:
    """One rule's outcome. Whatever goes wrong in the rule, short of a limit on the input, makes it `Broken`."""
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
    """Even a rule such as `is_not_bold` fails, or an extractor could score by giving nothing."""
    if rule.required and outcome.passed is False:
        return fail(f"the output is empty, so it lacks {quote(subject_of(rule))}")
    return fail("the output is empty")
