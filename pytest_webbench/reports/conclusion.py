"""From cases' results to a summary: aggregates, gates, and what else fails a run."""

from collections.abc import Iterator

from msgspec.structs import replace

from ..inputs.quoting import count, quote_some
from ..run.checklist import THRESHOLD
from ..run.results import CaseResult
from ..settings.schema import DEFAULT
from .causes import causes_of
from .gates import judge_gates
from .groups import extractor_summaries
from .ranking import duels, headline, rivals, standings
from .summary import Plan, Summary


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


def conclude(plan: Plan, results: list[CaseResult], *, ok: bool = True) -> Summary:
    """The summary of a run that was planned so and gave these results. `ok` says whether all but the gates passed."""
    unplanned = {case.extractor for case in results} - set(plan.extractors)
    extractors = [*plan.extractors, *sorted(unplanned)]
    cases = sorted(results, key=lambda case: (case.nodeid, extractors.index(case.extractor)))

    problems = list(plan.problems)
    lacking = max(0, plan.expected - len(cases))
    if lacking and not problems:
        problems.append(f"{count(lacking, 'case')} of {plan.expected} gave no result")
    why_incomplete = None
    if problems and (lacking or cases):
        why_incomplete = problems[0]
    if not plan.partial and not plan.shard and not problems:
        problems += _idle_thresholds(cases)
    if not plan.shard:
        problems += _silent_extractors(cases)
    problems += baseline_problems(plan, cases)

    gates = judge_gates(plan, cases, why_incomplete)
    has_failed_gate = any(gate.outcome == "failed" for gate in gates)
    summary = Summary(
        ok=ok and not problems and not has_failed_gate,
        environment=plan.environment,
        extractors=extractor_summaries(cases, extractors),
        gates=gates,
        causes=causes_of(cases),
        problems=problems,
        notices=_notices(plan, cases),
        reused=_reused(cases),
        plan=replace(plan, environment={}),  # the summary has it once
        cases=cases,
    )
    compare_extractors(summary)
    return summary


def compare_extractors(summary: Summary) -> None:
    """Work out the leaderboard and its intervals from the cases."""
    if names := rivals(summary.cases, list(summary.extractors)):
        summary.leaderboard = standings(summary.cases, names, headline(summary) or "")
        summary.comparisons = duels(summary.cases, names)


def _notices(plan: Plan, cases: list[CaseResult]) -> list[str]:
    """Those of collection, then those of the cases, each once."""
    notices = [*baseline_notices(plan, cases), *plan.notices]
    for case in cases:
        notices += case.notices
    if any(case.reused is not None for case in cases):
        notices.append(f"{_reused(cases):,} of {count(len(cases), 'output')} reused from recordings")
    return list(dict.fromkeys(notices))


def _reused(cases: list[CaseResult]) -> int:
    return sum(bool(case.reused) for case in cases)


def _silent_extractors(cases: list[CaseResult]) -> Iterator[str]:
    """Snapshots, `xfail` and rules of absence could all let an extractor pass that returns nothing at all."""
    by_extractor: dict[tuple[str, str], list[CaseResult]] = {}
    for case in cases:
        by_extractor.setdefault((case.extractor, case.spec), []).append(case)
    for (name, spec), own in by_extractor.items():
        if not all(case.empty for case in own) or all(case.expects_nothing for case in own):
            continue
        if len(by_extractor) == 1:
            subject = "every output"
        elif name == DEFAULT:
            subject = f"every output of {spec}"
        else:
            subject = f"every output of {name}"
        yield f"{subject} is empty ({count(len(own), 'case')}); where that is right, give an empty reference"


def _idle_thresholds(cases: list[CaseResult]) -> Iterator[str]:
    """A threshold that every case skips guards nothing. A case that crashed might have used it, and so counts."""
    is_used: dict[str, bool] = {}
    for case in cases:
        for check in case.checks:
            if check.type != THRESHOLD:
                continue
            is_used.setdefault(check.name, False)
            if check.outcome != "skipped" or case.error:
                is_used[check.name] = True
    for name in is_used:
        if not is_used[name]:
            yield f"the threshold {name} applies to no case of this run"
