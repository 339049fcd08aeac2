"""From cases' results to a summary: aggregates, gates, and what else fails a run."""

from collections.abc import Iterator

from msgspec.structs import replace

from ..inputs.quoting import count, quote_some
from ..run.checklist import THRESHOLD
from ..run.results import CaseResult
from ..settings.schema import DEFAULT
from .causes import causes_and_repairs_of
from .gates import judge_gates
from .groups import extractor_summaries
from .ranking import compared_extractors, duels, headline, partial_metrics, standings
from .summary import Plan, Summary

_SHORT_COMMIT = 7  # characters of a commit's hash that are shown
_MOST_NAMED = 3  # cases in one message; further ones are only counted


def conclude(plan: Plan, results: list[CaseResult], *, ok: bool = True) -> Summary:
    """Return the summary of a run from its plan and results. `ok` says whether all but the gates passed."""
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
        problems += _unused_threshold_problems(cases)
        problems += _unmatched_selector_problems(cases)
    if not plan.shard:
        problems += _empty_extractor_problems(cases)
    problems += _baseline_problems(plan, cases)

    gates = judge_gates(plan, cases, why_incomplete)
    has_failed_gate = any(gate.outcome == "failed" for gate in gates)
    summary = Summary(
        ok=ok and not problems and not has_failed_gate,
        environment=plan.environment,
        extractors=extractor_summaries(cases, extractors),
        gates=gates,
        causes=causes_and_repairs_of(cases),
        problems=problems,
        notices=_notices(plan, cases),
        reused=_count_reused(cases),
        plan=replace(plan, environment={}),  # the summary has it once
        cases=cases,
    )
    compare_extractors(summary)
    return summary


def compare_extractors(summary: Summary) -> None:
    """Fill in the summary's leaderboard and comparisons, if several extractors ran the same cases."""
    if names := compared_extractors(summary.cases, list(summary.extractors)):
        summary.leaderboard = standings(summary.cases, names, headline(summary) or "")
        summary.comparisons = duels(summary.cases, names, partial_metrics(summary))


def _baseline_problems(plan: Plan, cases: list[CaseResult]) -> Iterator[str]:
    """Yield the reasons why a run with `--webbench-against` did not compare enough to pass.

    A commit may lack a case that was added since, but an extractor must give an output for every case.
    """
    if not plan.against:
        return
    uncompared = _uncompared_names(cases)
    if uncompared and not plan.against_commit:
        yield f"{plan.against} gave no output for {_count_and_name(uncompared)}"
    if plan.shard:  # its few cases say little, so the rest waits for the merge
        return
    for name in dict.fromkeys(case.extractor for case in cases):
        compared = [case for case in cases if case.extractor == name and case.verdict != "new"]
        whose = f" of {name}" if len(plan.extractors) > 1 else ""
        if not compared and plan.against_commit:
            yield f"nothing was compared: {plan.against} has no readable snapshot for any case{whose}"
        elif compared and _were_all_empty(compared):
            yield f"nothing was compared: {plan.against} has only empty outputs for the cases{whose}"


def _baseline_notices(plan: Plan, cases: list[CaseResult]) -> Iterator[str]:
    """Yield what a run with `--webbench-against` was compared against, and which cases were not compared."""
    if not plan.against or not cases:
        return
    if not plan.against_commit:
        yield f"Judged against {plan.against}, in place of the stored snapshots."
        return
    yield f"Judged against the snapshots of {plan.against} (commit {plan.against_commit[:_SHORT_COMMIT]})."
    if uncompared := _uncompared_names(cases):
        yield f"Not compared, since it has no readable snapshot for them: {_count_and_name(uncompared)}"


def _were_all_empty(cases: list[CaseResult]) -> bool:
    """Whether every baseline was wrongly empty, so that any output would pass for a repair."""
    return all(case.was_empty for case in cases) and not all(case.expects_nothing for case in cases)


def _uncompared_names(cases: list[CaseResult]) -> list[str]:
    """Return the names of the cases that had no baseline, each once however many extractors it has."""
    names = {case.nodeid: case.name for case in cases if case.verdict == "new"}
    return list(names.values())


def _count_and_name(names: list[str]) -> str:
    """Return a text such as `2 cases ('a', 'b')`."""
    return f"{count(len(names), 'case')} ({quote_some(names, _MOST_NAMED)})"


def _notices(plan: Plan, cases: list[CaseResult]) -> list[str]:
    """Return the notices of collection and then those of the cases, each once."""
    notices = [*_baseline_notices(plan, cases), *plan.notices]
    for case in cases:
        notices += case.notices
    notices += _no_fidelity_notices(cases)
    if any(case.reused is not None for case in cases):
        notices.append(f"{_count_reused(cases):,} of {count(len(cases), 'output')} reused from recordings")
    return list(dict.fromkeys(notices))


def _no_fidelity_notices(cases: list[CaseResult]) -> Iterator[str]:
    """Yield the count of the cases that were due a fidelity and have none, each once however many extractors it has."""
    names = {case.nodeid: case.name for case in cases if case.no_fidelity}
    if names:
        yield f"No fidelity where the source is no witness: {_count_and_name(list(names.values()))}"


def _count_reused(cases: list[CaseResult]) -> int:
    return sum(bool(case.reused) for case in cases)


def _empty_extractor_problems(cases: list[CaseResult]) -> Iterator[str]:
    """Yield a problem for each extractor whose outputs are all empty, unless all should be.

    Snapshots, `xfail` and rules of absence could otherwise let such an extractor pass.
    """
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


def _unmatched_selector_problems(cases: list[CaseResult]) -> list[str]:
    """Return a problem for each selector of `content` or `furniture` that matches on none of its pages."""
    has_matched: dict[str, bool] = {}
    for case in cases:
        for message, matches in case.selector_matches.items():
            has_matched[message] = matches or has_matched.get(message, False)
    return [message for message, matches in has_matched.items() if not matches]


def _unused_threshold_problems(cases: list[CaseResult]) -> Iterator[str]:
    """Yield a problem for each threshold that every case skips, and that so guards nothing.

    A case that crashed might have used the threshold, and counts as using it.
    """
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
