"""Gates: bounds on the figures of a whole run."""

from ..inputs.quoting import count
from ..metrics.aggregate import aggregate
from ..run.results import CaseResult
from ..settings.expressions import Expression, parse_gate
from .summary import Gate, Plan


def judge_gates(plan: Plan, cases: list[CaseResult], why_incomplete: str | None) -> list[Gate]:
    """Each gate of each scope, for each of its extractors. `why_incomplete` says why results are lacking, if any are."""
    gates = []
    for key, scope in plan.scopes.items():
        for extractor in scope.extractors:
            own = [case for case in cases if case.extractor == extractor]
            for text in scope.gates:
                gate = _judged(parse_gate(text), extractor, key, own)
                _overrule_if_partial(gate, plan, why_incomplete)
                gates.append(gate)
    return gates


def _judged(expression: Expression, extractor: str, scope_key: str, cases: list[CaseResult]) -> Gate:
    """A gate, by those of an extractor's cases that are in its scope and have its tag. Without a value, it fails."""
    in_scope = [case for case in cases if case.scope == scope_key]
    counted = in_scope
    if expression.tag is not None:
        counted = [case for case in in_scope if expression.tag in case.tags]
    metrics, sizes = aggregate(counted)
    gate = Gate(expression.text, extractor, metrics.get(expression.metric), "failed", scope=scope_key)

    if gate.value is None:
        if in_scope and not counted:
            why = f"no case has the tag {expression.tag!r}"
        else:
            why = f"{expression.metric} applies to no case that ran"
        gate.message = f"{expression.text} has no value: {why}"
        return gate

    if expression.holds(gate.value):
        gate.outcome = "passed"
    basis = count(sizes.get(expression.metric, 0), "case")
    if elsewhere := len(cases) - len(in_scope):
        basis += f"; {elsewhere} more have gates of their own folder, or none"
    gate.message = f"{expression.explain(gate.value)} ({basis})"
    return gate


def _overrule_if_partial(gate: Gate, plan: Plan, why_incomplete: str | None) -> None:
    """A gate is set for a whole run. On a part of one it keeps its value, but that decides nothing."""
    scope = plan.scopes[gate.scope]
    if plan.shard:
        gate.outcome = "skipped"
        gate.message = "this is one shard; `webbench merge` applies the gates"
    elif why_incomplete:
        gate.outcome = "failed"
        gate.message = f"{gate.expression} cannot be judged: {why_incomplete}"
    elif scope.partial and scope.strict:
        gate.outcome = "failed"
        gate.message = f"{gate.expression} is set for a whole run, which strict mode demands, but {scope.partial}"
    elif scope.partial:
        gate.outcome = "skipped"
        gate.message = f"{gate.expression} is set for a whole run, but {scope.partial}"
