"""Joining the summaries of a run's shards."""

from ..errors import WebbenchError
from .conclusion import conclude
from .summary import Plan, Summary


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
