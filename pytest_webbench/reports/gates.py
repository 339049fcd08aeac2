"""Gates: bounds on the figures of a whole run."""

from collections.abc import Iterator

from ..inputs.quoting import count
from ..metrics.aggregate import aggregate
from ..run.results import CaseResult
from ..settings.expressions import parse_gate
from .summary import Gate, Plan, Scope


def judge_gates(key: str, scope: Scope, cases: list[CaseResult], plan: Plan, incomplete: str | None) -> Iterator[Gate]:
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
