"""How each check of a case came out, and what it says."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from ..cases.model import RuleSpec
from ..inputs.quoting import listing, printable
from ..metrics.aggregate import LOWER_IS_BETTER, case_score, lost_scores
from ..rules import Broken, Outcome
from ..settings.effective import reason_for
from ..settings.expressions import Expression
from ..verdict.notes import EMPTIED, Note, by_harm
from .assessment import Assessment, Assessor
from .checklist import EXTRACT, ROBUSTNESS, SNAPSHOT, THRESHOLD, Checklist
from .results import FAILING, CaseResult, Check, Status

Checks = dict[str, Check]  # by name, in the checklist's order

NOT_APPLICABLE = "does not apply to this case"
_SKIPPED = "listed under `skip`"
_LINES_OF_A_FAILURE = 4
_REPORTERS_NAMED = 5


def checks_after_failure(checklist: Checklist, error: str, selected: Collection[str]) -> Checks:
    """Every check is skipped but the first selected one, which carries the error so that it cannot go unseen."""
    checks = {}
    for name, check_type in checklist.types().items():
        checks[name] = Check(name, check_type, "skipped", None, "the extraction failed")
    for name in checklist.rule_names:
        checks[name].score = 0.0
    carrier = next(check for check in checks.values() if check.name in selected)
    carrier.outcome, carrier.score, carrier.message = "error", 0.0, printable(error)
    return checks


def first_few(messages: list[str]) -> str:
    """`webbench show` has the rest."""
    return listing(messages, _LINES_OF_A_FAILURE)


def _lines(failing: list[Note]) -> list[str]:
    """In their order, but with the worst damage among those that `few` shows, however much is unjudged."""
    lines = [note.line for note in failing]
    first = next((index for index, note in enumerate(failing) if note.status == "new"), 0)
    if first >= _LINES_OF_A_FAILURE:
        lines.insert(_LINES_OF_A_FAILURE - 1, lines.pop(first))
    return lines


def snapshot_check(outcome: Status, message: str = "") -> Check:
    return Check(SNAPSHOT, SNAPSHOT, outcome, None, message)


class Grading:
    """`accepting` says that this output is about to become the snapshot."""

    def __init__(
        self, assessor: Assessor, assessment: Assessment, *, accepting: bool = False, against: str | None = None
    ) -> None:
        self._case, self._settings, self._checklist = assessor.case, assessor.settings, assessor.checklist
        self._assessment, self._accepting = assessment, accepting
        self._against = against
        self._has_snapshot = bool(assessor.snapshot)
        self._excuse = self._case.xfail or reason_for(self._case.name, self._case.tags, self._settings.xfail)
        self._regressed = [self._checklist.rule_names[index] for index in assessment.regressed]
        self._findings = assessment.findings
        if accepting:
            self._findings = _as_known(self._findings)

    def checks(self, selected: Collection[str], robustness: Check | None = None) -> Checks:
        checklist = self._checklist
        in_order = [
            Check(EXTRACT, EXTRACT, "passed", 1.0),
            *map(self._threshold, checklist.thresholds),
            *map(self._kind, checklist.kinds),
            *self._rules(),
        ]
        if robustness:
            in_order.append(robustness)
        checks = {check.name: check for check in in_order}
        regressions = [*checklist.kinds, *self._regressed]
        reporters = [name for name in regressions if name in selected and checks[name].outcome == "failed"]
        checks[SNAPSHOT] = self._snapshot(reporters)
        if checks[SNAPSHOT].message:
            checks[SNAPSHOT].message += "".join(f"\n{remark}" for remark in self._remarks())
        if self._excuse:
            self._excuse_known_faults(checks, {*regressions, SNAPSHOT}, self._excuse)
        return checks

    def _excuse_known_faults(self, checks: Checks, regressions: set[str], reason: str) -> None:
        """`xfail` excuses known faults. Where there is a snapshot, what differs from it is not one of them."""
        if not self._has_snapshot or self._accepting:
            regressions = set()
        for check in checks.values():
            if check.outcome == "failed" and check.name not in regressions:
                check.outcome, check.message = "xfailed", f"{printable(reason)}: {check.message}"

    def _threshold(self, threshold: Expression) -> Check:
        value = case_score(self._assessment.scores.metrics, threshold.metric)
        if value is None:
            return Check(threshold.text, THRESHOLD, "skipped", None, f"{threshold.metric} {NOT_APPLICABLE}")
        if threshold.holds(value):
            return Check(threshold.text, THRESHOLD, "passed", value)
        message = "; ".join([threshold.explain(value), *self._hints(threshold.metric)])
        return Check(threshold.text, THRESHOLD, "failed", value, printable(message))

    def _hints(self, metric: str) -> Iterator[str]:
        """What may lie behind a missed threshold."""
        if metric == "healed_fields":
            for healing in self._assessment.output.extraction.healed:
                yield f"{healing.name} was healed from {healing.original!r} to {healing.healed!r}"
        elif metric not in LOWER_IS_BETTER and self._findings:
            yield f"the worst difference: {self._findings[0].message}"

    def _kind(self, kind: str) -> Check:
        if kind in self._settings.skip:
            return Check(kind, kind, "skipped", None, _SKIPPED)
        findings = [note for note in self._findings if note.kind == kind]
        if new := [note.message for note in findings if note.status == "new"]:
            return Check(kind, kind, "failed", 0.0, first_few(new) if self._has_snapshot else listing(new))
        if findings:
            return Check(kind, kind, "xfailed", 0.0, listing([note.message for note in findings]))
        return Check(kind, kind, "passed", 1.0)

    def _rules(self) -> Iterator[Check]:
        skip, regressed = self._settings.skip, set(self._regressed)
        rules = zip(self._checklist.rule_names, self._case.rules, self._assessment.scores.outcomes, strict=True)
        for name, spec, outcome in rules:
            if outcome is None:
                yield Check(name, spec.type, "skipped", None, "the rule does not apply")
            elif spec.type in skip:
                yield Check(name, spec.type, "skipped", outcome.score, _SKIPPED)
            elif outcome.passed:
                yield Check(name, spec.type, "passed", outcome.score, outcome.message)
            else:
                yield self._failing_rule(name, spec, outcome, has_regressed=name in regressed)

    def _failing_rule(self, name: str, spec: RuleSpec, outcome: Outcome, *, has_regressed: bool) -> Check:
        check = Check(name, spec.type, "failed", outcome.score, printable(outcome.message))
        is_known = self._accepting or (self._has_snapshot and not has_regressed)
        if isinstance(outcome, Broken):
            check.outcome, check.score = "error", 0.0
        elif spec.xfail:
            check.outcome, check.message = "xfailed", f"{printable(spec.xfail)}: {check.message}"
        elif is_known and not self._case.rules_are_promises:
            check.outcome = "xfailed"
        return check

    def damage(self) -> list[str]:
        """Why the output fails against its snapshot, the worst first. What is unjudged may be the main change."""
        assessment = self._assessment
        notes = sorted([*assessment.changes, *assessment.findings], key=by_harm)
        messages = _lines([note for note in notes if note.fails])
        for index in assessment.regressed:
            if outcome := assessment.scores.outcomes[index]:
                messages.append(printable(outcome.message))
        return messages

    def _snapshot(self, reporters: list[str]) -> Check:
        """`reporters` are the other checks of this run that fail for what is newly wrong."""
        if self._accepting:
            return snapshot_check("passed")
        verdict, changes = self._assessment.verdict, self._assessment.changes
        if verdict == "worse":
            return self._worse(reporters)
        if verdict == "new":
            return self._without_a_snapshot()
        listed = first_few([note.message for note in changes if note.fails or verdict == "better"])
        if verdict == "changed":
            return snapshot_check("failed", f"changed from the snapshot: {listed}")
        if verdict == "better" and self._against:  # there is nothing to lock in
            return snapshot_check("passed", f"better than {self._against}: {listed or 'a rule now scores higher'}")
        if verdict == "better":
            message = (
                f"better than the snapshot; lock it in with --snapshot-update: {listed or 'a rule now scores higher'}"
            )
            return snapshot_check("failed" if self._settings.strict else "passed", message)
        return snapshot_check("passed")

    def _remarks(self) -> Iterator[str]:
        """On the verdict as a whole."""
        assessment = self._assessment
        if words := str(assessment.words):
            yield f"Words: {words}."
        if assessment.no_witness:
            yield printable(f"The source is no witness: {assessment.no_witness}.")

    def _worse(self, reporters: list[str]) -> Check:
        """Damage fails once: in the checks that show it, and here if there is any that they do not."""
        unreported = _lines([note for note in self._assessment.changes if note.fails and note.cause != EMPTIED])
        if reporters and unreported:
            return snapshot_check("failed", f"worse than the snapshot: {first_few(unreported)}")
        if not reporters:
            return snapshot_check("failed", f"worse than the snapshot: {first_few(self.damage())}")
        return snapshot_check(
            "passed", f"worse than the snapshot, as {', '.join(reporters[:_REPORTERS_NAMED])} reports"
        )

    def _without_a_snapshot(self) -> Check:
        if self._against and (self._settings.strict or not self._has_a_standard()):
            return snapshot_check("failed", f"{self._against} has no snapshot to judge this output by")
        if not self._has_a_standard():
            message = "nothing to judge this output by: add a reference or rules, or run with --snapshot-update"
            return snapshot_check("failed", message)
        if self._settings.strict:
            return snapshot_check(
                "failed", "there is no snapshot, which strict mode demands; run with --snapshot-update"
            )
        return snapshot_check("passed")

    def _has_a_standard(self) -> bool:
        """Whether any check looks at what the output says."""
        scores, skip = self._assessment.scores, self._settings.skip
        if any(kind not in skip for kind in self._checklist.kinds):
            return True
        if any(
            outcome and spec.type not in skip for spec, outcome in zip(self._case.rules, scores.outcomes, strict=True)
        ):
            return True
        measured = {threshold.metric for threshold in self._checklist.thresholds} & scores.metrics.keys()
        return bool(measured - {*LOWER_IS_BETTER, "success_rate"})

    def notes(self, checks: Checks) -> list[Note]:
        """Findings, failing rules and changes in order of harm, for the summaries."""
        notes = list(self._findings)
        if self._excuse and not self._has_snapshot:
            notes = _as_known(notes)
        if not self._accepting:
            notes += self._assessment.changes
        first_failing: dict[str, Check] = {}
        for name in (*self._checklist.rule_names, ROBUSTNESS):
            check = checks.get(name)
            if check and check.outcome in FAILING:
                first_failing.setdefault(check.type, check)
        notes += map(_note_on_check, first_failing.values())
        return sorted(notes, key=by_harm)


def _as_known(findings: list[Note]) -> list[Note]:
    return [replace(note, status="known") for note in findings]


def _note_on_check(check: Check) -> Note:
    cause = f"{check.type} rules failed"
    if check.type == ROBUSTNESS:
        cause = "not robust to a change of markup"
    elif check.outcome == "error":
        cause = f"{check.type} rules cannot be judged"
    return Note("new", check.type, cause, check.message.partition("\n")[0])


def relative_check(threshold: Expression, result: CaseResult) -> Check:
    """A miss is a difference from the snapshot, so `xfail` does not excuse it."""
    value, before = result.metrics.get(threshold.metric), result.before.get(threshold.metric)
    if before is None:
        return Check(threshold.text, THRESHOLD, "skipped", value, f"there is no {threshold.metric} from before")
    if threshold.metric in lost_scores(result.before, result.metrics):
        value = 0.0
    if value is None:
        message = f"{threshold.metric} was {before:.4g}, and no longer applies to this output"
        return Check(threshold.text, THRESHOLD, "skipped", None, message)
    if threshold.holds(value, before):
        return Check(threshold.text, THRESHOLD, "passed", value)
    return Check(threshold.text, THRESHOLD, "failed", value, printable(threshold.explain(value, before)))
