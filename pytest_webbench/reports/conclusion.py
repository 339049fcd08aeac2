"""From cases' results to a summary: aggregates, gates, and what else fails a run."""

from collections.abc import Iterator

from ..errors import WebbenchError
from ..inputs.quoting import count
from ..metrics.aggregate import aggregate
from ..run.checklist import THRESHOLD
from ..run.results import CaseResult
from ..settings.expressions import parse_gate
from ..settings.schema import DEFAULT
from .ranking import headline
from .standings import rivals, standings
from .summary import Gate, Plan, Scope, Summary, environment, extractor_summary


def conclude(plan: Plan, results: list[CaseResult], *, ok: bool = True) -> Summary:
    """`ok` says whether everything but the gates passed."""
    names = list(plan.extractors) + sorted({case.extractor for case in results} - set(plan.extractors))
    cases = sorted(results, key=lambda case: (case.nodeid, names.index(case.extractor)))
    problems = list(plan.problems)
    lacking = max(0, plan.expected - len(cases))
    if lacking and not problems:
        problems.append(f"{count(lacking, 'case')} of {plan.expected} gave no result")
    incomplete = problems[0] if problems and (lacking or cases) else None
    if not plan.partial and not plan.shard and not problems:
        problems += _idle_thresholds(cases)
    if not plan.shard:
        problems += _silent_extractors(cases)
    gates = [gate for key, scope in plan.scopes.items() for gate in _gates(key, scope, cases, plan, incomplete)]
    summary = Summary(
        ok=ok and not problems and all(gate.outcome != "failed" for gate in gates), plan=plan, cases=cases
    )
    summary.gates, summary.problems, summary.environment = gates, problems, environment(plan)
    summary.notices = list(dict.fromkeys([*plan.notices, *(notice for case in cases for notice in case.notices)]))
    summary.extractors = {
        name: extractor_summary(own) for name in names if (own := [it for it in cases if it.extractor == name])
    }
    compare_extractors(summary)
    return summary


def compare_extractors(summary: Summary) -> None:
    """Work out the leaderboard and its intervals from the cases."""
    if names := rivals(summary.cases, list(summary.extractors)):
        from .duels import duels

        summary.leaderboard = standings(summary.cases, names, headline(summary) or "")
        summary.comparisons = duels(summary.cases, names)


def _silent_extractors(cases: list[CaseResult]) -> Iterator[str]:
    """Snapshots, `xfail` and rules of absence could all let an extractor pass that returns nothing at all."""
    by_extractor: dict[tuple[str, str], list[CaseResult]] = {}
    for case in cases:
        by_extractor.setdefault((case.extractor, case.spec), []).append(case)
    for (name, spec), own in by_extractor.items():
        if all(case.empty for case in own) and not all(case.expects_nothing for case in own):
            whose = f" of {spec if name == DEFAULT else name}" if len(by_extractor) > 1 else ""
            yield f"every output{whose} is empty ({count(len(own), 'case')}); where that is right, give an empty reference"


def _idle_thresholds(cases: list[CaseResult]) -> Iterator[str]:
    applied: dict[str, bool] = {}
    for case in cases:
        for check in case.checks:
            if check.type == THRESHOLD:
                applied[check.name] = applied.get(check.name, False) or check.outcome != "skipped" or bool(case.error)
    return (f"the threshold {name} applies to no case of this run" for name, is_used in applied.items() if not is_used)


def _gates(key: str, scope: Scope, cases: list[CaseResult], plan: Plan, incomplete: str | None) -> Iterator[Gate]:
    for extractor in scope.extractors:
        own = [case for case in cases if case.scope == key and case.extractor == extractor]
        for expression in map(parse_gate, scope.gates):
            counted = [case for case in own if expression.tag is None or expression.tag in case.tags]
            metrics, sizes = aggregate(counted)
            gate = Gate(expression.text, extractor, metrics.get(expression.metric), "failed", scope=key)
            if plan.shard:
                gate.outcome, gate.message = "skipped", "this is one shard; `webbench merge` applies the gates"
            elif incomplete:
                gate.message = f"{expression.text} cannot be judged: {incomplete}"
            elif scope.partial:
                gate.outcome = "failed" if scope.strict else "skipped"
                gate.message = f"{expression.text} is set for a whole run{', which strict mode demands' * scope.strict}, but {scope.partial}"
            elif gate.value is None:
                why = (
                    f"no case has the tag {expression.tag!r}"
                    if own and not counted
                    else f"{expression.metric} applies to no case that ran"
                )
                gate.message = f"{expression.text} has no value: {why}"
            else:
                gate.outcome = "passed" if expression.holds(gate.value) else "failed"
                others = sum(case.scope != key and case.extractor == extractor for case in cases)
                aside = f"; {others} more have gates of their own folder, or none" if others else ""
                gate.message = f"{expression.explain(gate.value)} ({count(sizes[expression.metric], 'case')}{aside})"
            yield gate


def merge(shards: list[tuple[str, Summary]]) -> Summary:
    """The summary that one run of all these shards would have given. Each comes with its file's name."""
    numbers: dict[int, str] = {}
    first_name, first = shards[0]
    for name, summary in shards:
        plan = summary.plan
        if not plan.shard or not first.plan.shard:
            raise WebbenchError(f"{name} is not the summary of a shard; run with --webbench-shard I/N")
        if plan.shard[0] in numbers:
            raise WebbenchError(f"{numbers[plan.shard[0]]} and {name} are both shard {plan.shard[0]}/{plan.shard[1]}")
        if (plan.shard[1], plan.digest, plan.extractors, _gate_texts(plan)) != (
            first.plan.shard[1],
            first.plan.digest,
            first.plan.extractors,
            _gate_texts(first.plan),
        ):
            raise WebbenchError(
                f"{name} and {first_name} are not shards of one run: their number, cases, extractors or flags differ"
            )
        numbers[plan.shard[0]] = name
    assert first.plan.shard
    if missing := [f"{it}/{first.plan.shard[1]}" for it in range(1, first.plan.shard[1] + 1) if it not in numbers]:
        raise WebbenchError(f"shard {', '.join(missing)} is missing")
    plans = sorted((summary.plan for _, summary in shards), key=lambda plan: plan.shard or ())
    whole = Plan(
        extractors=first.plan.extractors, scopes=first.plan.scopes, total=first.plan.total, digest=first.plan.digest
    )
    whole.expected = sum(plan.expected for plan in plans)
    whole.partial = "some cases did not run" if any(plan.partial for plan in plans) else None
    whole.skipped = dict(sorted(pair for plan in plans for pair in plan.skipped.items()))
    whole.problems = list(dict.fromkeys(problem for plan in plans for problem in plan.problems))
    whole.notices = [notice for plan in plans for notice in plan.notices]
    whole.problems += [] if whole.expected or whole.problems else ["no shard ran a case"]
    for key, scope in whole.scopes.items():
        scope.partial = whole.partial if any(plan.scopes[key].partial for plan in plans) else None
    return conclude(whole, [case for _, summary in shards for case in summary.cases], ok=all(it.ok for _, it in shards))


def _gate_texts(plan: Plan) -> dict[str, list[str]]:
    return {key: scope.gates for key, scope in plan.scopes.items()}
