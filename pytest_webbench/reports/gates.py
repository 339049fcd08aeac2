"""Gates: bounds on the figures of a whole run."""

from msgspec.structs import replace

from ..faults.fidelity import METRICS as FIDELITY_METRICS
from ..inputs.quoting import count
from ..metrics.aggregate import LOWER_IS_BETTER, aggregate, case_score
from ..run.results import CaseResult
from ..settings.expressions import Expression, parse_gate
from .groups import progress_of
from .summary import Gate, Plan


def judge_gates(plan: Plan, cases: list[CaseResult], why_incomplete: str | None) -> list[Gate]:
    """Judge each gate of each scope, for each of its extractors. `why_incomplete` says why results are missing."""
    gates = []
    for key, scope in plan.scopes.items():
        for extractor in scope.extractors:
            own = [case for case in cases if case.extractor == extractor]
            for text in scope.gates:
                gate = _judge_gate(parse_gate(text), extractor, key, own)
                _overrule_if_partial(gate, plan, why_incomplete)
                gates.append(gate)
    return gates


def _judge_gate(expression: Expression, extractor: str, scope_key: str, cases: list[CaseResult]) -> Gate:
    """Judge a gate on the extractor's cases that are in its scope and have its tag. Without a value, it fails."""
    in_scope = [case for case in cases if case.scope == scope_key]
    counted = in_scope
    if expression.tag is not None:
        counted = [case for case in in_scope if expression.tag in case.tags]
    unmeasured = [case for case in counted if _lacks_a_witness(case, expression.metric)]
    metrics, sizes = aggregate([_with_counted_score(case, expression.metric) for case in counted])
    gate = Gate(expression.text, extractor, metrics.get(expression.metric), "failed", scope=scope_key)

    if unmeasured and len(unmeasured) == len(counted):
        gate.value = None
        gate.message = f"{expression.text} has no value: no case has a source that is a witness"
        return gate
    if gate.value is None:
        if in_scope and not counted:
            why = f"no case has the tag {expression.tag!r}"
        else:
            why = f"{expression.metric} applies to no case that ran"
        gate.message = f"{expression.text} has no value: {why}"
        return gate

    remark = ""
    if elsewhere := len(cases) - len(in_scope):
        remark = f"; {elsewhere} more have gates of their own folder, or none"
    if expression.is_relative:
        _judge_relative_gate(gate, expression, counted, remark)
        return gate

    if expression.holds(gate.value):
        gate.outcome = "passed"
    basis = count(sizes.get(expression.metric, 0), "case")
    if unmeasured:
        basis += f", with 0 for {len(unmeasured):,} whose source is no witness"
    gate.message = f"{expression.explain(gate.value)} ({basis}{remark})"
    return gate


def _lacks_a_witness(case: CaseResult, metric: str) -> bool:
    """Whether this is a metric of fidelity, and the case's source could give none."""
    return metric in FIDELITY_METRICS and bool(case.no_fidelity)


def _with_counted_score(case: CaseResult, metric: str) -> CaseResult:
    """Return the case with the score that a gate counts for it, where that is not among its own.

    One that could not be measured counts as 0, so that no gate is met because cases dropped out.
    """
    score = 0.0 if _lacks_a_witness(case, metric) else case_score(case.metrics, metric)
    if score is None or metric in case.metrics:
        return case
    return replace(case, metrics=case.metrics | {metric: score})


def _judge_relative_gate(gate: Gate, expression: Expression, cases: list[CaseResult], remark: str) -> None:
    """Fill in a relative gate's values, outcome and message, from the cases that have scores from before."""
    metric, progress = expression.metric, progress_of(cases)
    gate.before, gate.value = progress.before.get(metric), progress.after.get(metric)
    if gate.before is None or gate.value is None:
        if not progress.cases:
            why = "no case has a snapshot"
        elif metric in LOWER_IS_BETTER:
            why = f"{metric} is not known from before; that takes --webbench-against with an extractor"
        else:
            why = f"the cases that have a snapshot do not have {metric} both before and after"
        gate.message = f"{expression.text} has nothing to compare with: {why}"
        return

    unmeasured = [case for case in cases if case.before and _lacks_a_witness(case, metric)]
    if changed := sum(case.may_have_fallen for case in unmeasured):
        why = f"the source is no witness for {count(changed, 'changed output')}"
        gate.message = f"{expression.text} cannot be judged: {why}"
        return

    if expression.holds(gate.value, gate.before):
        gate.outcome = "passed"
    basis = f"{count(progress.applied_to.get(metric, progress.cases), 'case')} compared"
    if left_out := len(cases) - progress.cases:
        basis += f", and {left_out} left out for lack of a snapshot"
    if unmeasured:
        basis += f", and {len(unmeasured):,} left out for lack of a witness"
    gate.message = f"{expression.explain(gate.value, gate.before)} ({basis}{remark})"


def _overrule_if_partial(gate: Gate, plan: Plan, why_incomplete: str | None) -> None:
    """Skip or fail a gate if only a part of the run took place, since it is set for the whole. Its value stays."""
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
