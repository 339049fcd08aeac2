"""Joining the summaries of a run's shards."""

from ..errors import WebbenchError
from .conclusion import conclude
from .summary import Plan, Summary


def merge(shards: list[tuple[str, Summary]]) -> Summary:
    """Return the summary that one run of all these shards would have given. Each comes with its file's name."""
    _check_shards(shards)
    summaries = [summary for _, summary in shards]
    cases = []
    for summary in summaries:
        cases += summary.cases
    plan = _whole_plan([summary.plan for summary in summaries])
    plan.environment = summaries[0].environment  # the extractors need not be installed here
    return conclude(plan, cases, ok=all(summary.ok for summary in summaries))


def _check_shards(shards: list[tuple[str, Summary]]) -> None:
    """Refuse anything but each shard of one run, once."""
    first_name, first = shards[0]
    _, total = _shard_of(first_name, first.plan)
    names_by_number: dict[int, str] = {}
    for name, summary in shards:
        number, out_of = _shard_of(name, summary.plan)
        if number in names_by_number:
            raise WebbenchError(f"{names_by_number[number]} and {name} are both shard {number}/{out_of}")
        if _baseline_name(summary.plan) != _baseline_name(first.plan):
            raise WebbenchError(
                f"{name} was judged against {_baseline_name(summary.plan)}, but {first_name} against {_baseline_name(first.plan)}"
            )
        if out_of != total or _run_identity(summary.plan) != _run_identity(first.plan):
            raise WebbenchError(
                f"{name} and {first_name} are not shards of one run: their number, cases, extractors or flags differ"
            )
        names_by_number[number] = name
    missing = [f"{number}/{total}" for number in range(1, total + 1) if number not in names_by_number]
    if missing:
        raise WebbenchError(f"shard {', '.join(missing)} is missing")


def _shard_of(name: str, plan: Plan) -> tuple[int, int]:
    """Return the I and the N of `--webbench-shard I/N`. Refuse a plan that is not a shard's."""
    if not plan.shard:
        raise WebbenchError(f"{name} is not the summary of a shard; run with --webbench-shard I/N")
    return plan.shard


def _baseline_name(plan: Plan) -> str:
    """Return what a shard was judged against. A branch may move between two shards, so its commit is included."""
    if plan.against_commit:
        return f"{plan.against} (commit {plan.against_commit})"
    return plan.against or "the stored snapshots"


def _run_identity(plan: Plan) -> object:
    """Return what the shards of one run have in common: their cases, extractors and gates."""
    gates = {key: scope.gates for key, scope in plan.scopes.items()}
    return plan.digest, plan.extractors, gates


def _whole_plan(plans: list[Plan]) -> Plan:
    """Return the plan of the run that these are the shards of."""
    first = plans[0]
    whole = Plan(extractors=first.extractors, scopes=first.scopes, total=first.total, digest=first.digest)
    whole.against, whole.against_commit = first.against, first.against_commit
    for plan in sorted(plans, key=lambda plan: plan.shard or ()):
        whole.expected += plan.expected
        whole.skipped |= plan.skipped
        whole.problems += plan.problems
        whole.notices += plan.notices
        if plan.partial:
            whole.partial = "some cases did not run"
    whole.skipped = dict(sorted(whole.skipped.items()))
    whole.problems = list(dict.fromkeys(whole.problems))
    if not whole.expected and not whole.problems:
        whole.problems.append("no shard ran a case")
    for key, scope in whole.scopes.items():
        is_partial = any(plan.scopes[key].partial for plan in plans)
        scope.partial = whole.partial if is_partial else None
    return whole
