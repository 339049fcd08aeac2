"""Whether a run with `--webbench-against` had something to compare each case with."""

from collections.abc import Iterator

from ..inputs.quoting import count, quote_some
from ..run.results import CaseResult
from .summary import Plan


def baseline_problems(plan: Plan, cases: list[CaseResult]) -> Iterator[str]:
    """A commit may lack a case that was added since. An extractor has no such excuse."""
    if not plan.against:
        return
    uncompared = _uncompared(cases)
    if uncompared and not plan.against_commit:
        yield f"{plan.against} gave no output for {_some(uncompared)}"
    if plan.shard:  # its few cases say little, so the rest waits for the merge
        return
    for name in dict.fromkeys(case.extractor for case in cases):
        compared = [case for case in cases if case.extractor == name and case.verdict != "new"]
        whose = f" of {name}" if len(plan.extractors) > 1 else ""
        if not compared and plan.against_commit:
            yield f"nothing was compared: {plan.against} has no readable snapshot for any case{whose}"
        elif compared and _were_all_empty(compared):
            yield f"nothing was compared: {plan.against} has only empty outputs for the cases{whose}"


def baseline_notices(plan: Plan, cases: list[CaseResult]) -> Iterator[str]:
    """What was compared against, and which cases were not."""
    if not plan.against or not cases:
        return
    if not plan.against_commit:
        yield f"Judged against {plan.against}, in place of the stored snapshots."
        return
    yield f"Judged against the snapshots of {plan.against} (commit {plan.against_commit[:7]})."
    if uncompared := _uncompared(cases):
        yield f"Not compared, since it has no readable snapshot for them: {_some(uncompared)}"


def _were_all_empty(cases: list[CaseResult]) -> bool:
    """Any output would then pass for a repair."""
    return all(case.was_empty for case in cases) and not all(case.expects_nothing for case in cases)


def _uncompared(cases: list[CaseResult]) -> list[str]:
    """Their names. A case counts once, however many extractors it has."""
    names = {case.nodeid: case.name for case in cases if case.verdict == "new"}
    return list(names.values())


def _some(names: list[str]) -> str:
    return f"{count(len(names), 'case')} ({quote_some(names, 3)})"
