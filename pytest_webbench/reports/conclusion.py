"""From cases' results to a summary: aggregates, gates, and what else fails a run."""

import platform
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata

from ..inputs.quoting import count
from ..run.checklist import THRESHOLD
from ..run.results import CaseResult
from ..settings.schema import DEFAULT
from .gates import judge_gates
from .groups import extractor_summary
from .ranking import headline
from .standings import rivals, standings
from .summary import Plan, Summary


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
    gates = [gate for key, scope in plan.scopes.items() for gate in judge_gates(key, scope, cases, plan, incomplete)]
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


def environment(plan: Plan) -> dict[str, str]:
    versions = {"python": platform.python_version(), "platform": platform.system()}
    packages = {"readability": "readability-lxml", "llm-webkit": "llm-web-kit"}
    tools = (packages.get(spec, spec) for spec in plan.extractors.values() if ":" not in spec)
    for package in ("pytest-webbench", *(tool for tool in tools if tool not in ("builtin", "selectors", "jina"))):
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    return versions
