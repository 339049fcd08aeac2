"""The outcome and the message of each check of a case."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from ..cases.model import RuleSpec
from ..faults.fidelity import METRICS as FIDELITY_METRICS
from ..inputs.quoting import count, listing, printable
from ..metrics.aggregate import LOWER_IS_BETTER, case_score, lost_scores
from ..rules import Broken, Outcome
from ..settings.effective import reason_for
from ..settings.expressions import Expression
from ..verdict.notes import EMPTIED, Note, Weight, by_harm
from .assessment import Assessment, Assessor
from .checklist import EXTRACT, ROBUSTNESS, SNAPSHOT, THRESHOLD, Checklist
from .results import FAILING, CaseResult, Check, Status

Checks = dict[str, Check]  # by name, in the checklist's order

NOT_APPLICABLE = "does not apply to this case"
_SKIPPED = "listed under `skip`"
_LINES_OF_A_FAILURE = 4  # the rest are counted
_FAILING_CHECKS_NAMED = 5  # in the message of the `snapshot` check


class Grading:
    """Turns the assessment of an output into checks and notes.

    `accepting` says that the output is about to become the snapshot. `against` names what it was judged against, if
    that is not the stored snapshot.
    """

    def __init__(
        self, assessor: Assessor, assessment: Assessment, *, accepting: bool = False, against: str | None = None
    ) -> None:
        self._case, self._settings, self._checklist = assessor.case, assessor.settings, assessor.checklist
        self._assessment, self._accepting = assessment, accepting
        self._against = against
        self._has_snapshot = bool(assessor.snapshot)
        self._xfail_reason = self._case.xfail or reason_for(self._case.name, self._case.tags, self._settings.xfail)
        self._regressed = [self._checklist.rule_names[index] for index in assessment.regressed]
        self._is_content_checked = self._has_snapshot or assessor.checks_content(assessment.scores)
        self._faults = assessment.verification.faults if assessment.verification else []
        self._findings = assessment.judgement.reference_findings
        if not self._is_content_checked and not self._case.reference:
            self._findings = self._faults
        if accepting:
            self._findings = _as_known(self._findings)

    def checks(self, selected: Collection[str], robustness: Check | None = None) -> Checks:
        """Return every check but the relative thresholds. `selected` names those that this run has an item for."""
        checklist = self._checklist
        in_order = [
            Check(EXTRACT, EXTRACT, "passed", 1.0),
            *map(self._threshold_check, checklist.thresholds),
            *map(self._kind_check, checklist.kinds),
            *self._rule_checks(),
        ]
        if robustness:
            in_order.append(robustness)
        checks = {check.name: check for check in in_order}
        regressions = [*checklist.kinds, *self._regressed]
        failing_checks = [name for name in regressions if name in selected and checks[name].outcome == "failed"]
        checks[SNAPSHOT] = self._verdict_check(failing_checks)
        if checks[SNAPSHOT].message:
            checks[SNAPSHOT].message += "".join(f"\n{remark}" for remark in self._remarks())
        if self._xfail_reason:
            self._excuse_known_faults(checks, {*regressions, SNAPSHOT}, self._xfail_reason)
        return checks

    def _excuse_known_faults(self, checks: Checks, regressions: set[str], reason: str) -> None:
        """Turn failures into expected ones, for a case under `xfail`.

        `regressions` name the checks that fail for a difference from the snapshot, which is no known fault.
        """
        if not self._has_snapshot or self._accepting:
            regressions = set()
        for check in checks.values():
            if check.outcome == "failed" and check.name not in regressions:
                check.outcome, check.message = "xfailed", f"{printable(reason)}: {check.message}"

    def _threshold_check(self, threshold: Expression) -> Check:
        value = case_score(self._assessment.scores.metrics, threshold.metric)
        if threshold.metric in FIDELITY_METRICS and (reason := self._assessment.scores.no_fidelity):
            return _unmeasured_check(threshold, "failed", reason)
        if value is None:
            return Check(threshold.text, THRESHOLD, "skipped", None, f"{threshold.metric} {NOT_APPLICABLE}")
        if threshold.holds(value):
            return Check(threshold.text, THRESHOLD, "passed", value)
        message = "; ".join([threshold.explain(value), *self._hints(threshold.metric)])
        return Check(threshold.text, THRESHOLD, "failed", value, printable(message))

    def _hints(self, metric: str) -> Iterator[str]:
        """Yield what may lie behind a missed threshold."""
        if metric == "healed_fields":
            for healing in self._assessment.output.extraction.healed:
                yield f"{healing.name} was healed from {healing.original!r} to {healing.healed!r}"
        elif metric not in LOWER_IS_BETTER and self._findings:
            yield f"the worst difference: {self._findings[0].message}"
        elif metric in FIDELITY_METRICS and self._faults:
            yield f"the worst fault: {self._faults[0].message}"

    def _kind_check(self, kind: str) -> Check:
        """Return the check for one kind of finding: failed for a new finding, xfailed if all are known."""
        if kind in self._settings.skip:
            return Check(kind, kind, "skipped", None, _SKIPPED)
        findings = [note for note in self._findings if note.kind == kind]
        if new := [note.message for note in findings if note.status == Weight.DAMAGE]:
            return Check(kind, kind, "failed", 0.0, first_few(new) if self._has_snapshot else listing(new))
        if findings:
            return Check(kind, kind, "xfailed", 0.0, listing([note.message for note in findings]))
        return Check(kind, kind, "passed", 1.0)

    def _rule_checks(self) -> Iterator[Check]:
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
                yield self._failing_rule_check(name, spec, outcome, has_regressed=name in regressed)

    def _failing_rule_check(self, name: str, spec: RuleSpec, outcome: Outcome, *, has_regressed: bool) -> Check:
        """Return the check of a rule that does not pass: an error, an expected failure or a failure."""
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
        """Return why the output fails against its snapshot, the worst first.

        Unjudged changes are listed too, since one of them may be the main change.
        """
        assessment = self._assessment
        notes = sorted([*assessment.judgement.changes, *assessment.judgement.reference_findings], key=by_harm)
        messages = _failure_lines([note for note in notes if note.fails])
        for index in assessment.regressed:
            if outcome := assessment.scores.outcomes[index]:
                messages.append(printable(outcome.message))
        return messages

    def _verdict_check(self, failing_checks: list[str]) -> Check:
        """Return the `snapshot` check. `failing_checks` name the other selected checks that fail for new damage."""
        if self._accepting:
            return snapshot_check("passed")
        verdict, changes = self._assessment.verdict, self._assessment.judgement.changes
        if verdict == "worse":
            return self._worse_check(failing_checks)
        if verdict == "new":
            return self._new_case_check()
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
        """Yield the lines about the verdict as a whole that end the `snapshot` check's message."""
        assessment = self._assessment
        if words := str(assessment.words):
            yield f"Words: {words}."
        reason = assessment.judgement.no_witness if self._has_snapshot else assessment.scores.no_fidelity
        if reason:
            yield printable(f"The source is no witness: {reason}.")

    def _worse_check(self, failing_checks: list[str]) -> Check:
        """Return the `snapshot` check of a worse output.

        Damage fails once: in the checks that show it, and here only if there is any that they do not show.
        """
        unreported = _failure_lines(
            [note for note in self._assessment.judgement.changes if note.fails and note.cause != EMPTIED]
        )
        if failing_checks and unreported:
            return snapshot_check("failed", f"worse than the snapshot: {first_few(unreported)}")
        if not failing_checks:
            return snapshot_check("failed", f"worse than the snapshot: {first_few(self.damage())}")
        return snapshot_check(
            "passed", f"worse than the snapshot, as {', '.join(failing_checks[:_FAILING_CHECKS_NAMED])} reports"
        )

    def _new_case_check(self) -> Check:
        """Return the `snapshot` check of a new case. It fails in strict mode, or if nothing else judges the output."""
        if self._against and (self._settings.strict or not self._is_content_checked):
            return self._unjudged_check(f"{self._against} has no snapshot to judge this output by")
        if not self._is_content_checked:
            advice = "add a reference or rules, or run with --snapshot-update"
            return self._unjudged_check(f"nothing to judge this output by: {advice}")
        if self._settings.strict:
            return snapshot_check(
                "failed", "there is no snapshot, which strict mode demands; run with --snapshot-update"
            )
        return snapshot_check("passed")

    def _unjudged_check(self, reason: str) -> Check:
        """Return the failing `snapshot` check of a new case: its worst faults against the source, then `reason`."""
        if self._is_content_checked or self._case.reference:
            return snapshot_check("failed", reason)
        lines = [reason]
        if self._faults:
            worst = first_few([note.message for note in self._faults])
            lines.insert(0, f"{count(len(self._faults), 'fault')} against the source: {worst}")
        elif self._assessment.verification and self._assessment.verification.passed:
            lines.append("The source shows no fault in it.")
        if record := self._assessment.record:
            lines += filter(None, [first_few([note.message for note in record.absent])])
        return snapshot_check("failed", "\n".join(lines))

    def notes(self, checks: Checks) -> list[Note]:
        """Return the findings, failing rules and changes in order of harm, for the summaries."""
        notes = list(self._findings)
        if self._xfail_reason and not self._has_snapshot:
            notes = _as_known(notes)
        if self._assessment.record:
            notes += self._assessment.record.absent
        if not self._accepting:
            notes += self._assessment.judgement.changes
        first_failing: dict[str, Check] = {}
        for name in (*self._checklist.rule_names, ROBUSTNESS):
            check = checks.get(name)
            if check and check.outcome in FAILING:
                first_failing.setdefault(check.type, check)
        notes += map(_note_on_check, first_failing.values())
        return sorted(notes, key=by_harm)


def checks_after_failure(checklist: Checklist, error: str, selected: Collection[str]) -> Checks:
    """Return the checks of a case whose extraction failed.

    All are skipped but the first selected one, which carries the error so that it cannot go unseen.
    """
    checks = {}
    for name, check_type in checklist.types().items():
        checks[name] = Check(name, check_type, "skipped", None, "the extraction failed")
    for name in checklist.rule_names:
        checks[name].score = 0.0
    first_selected = next(check for check in checks.values() if check.name in selected)
    first_selected.outcome, first_selected.score, first_selected.message = "error", 0.0, printable(error)
    return checks


def relative_check(threshold: Expression, result: CaseResult) -> Check:
    """Return the check of a threshold that compares a score with the snapshot's.

    A miss is a difference from the snapshot, so `xfail` does not excuse it.
    """
    value, before = result.metrics.get(threshold.metric), result.before.get(threshold.metric)
    if threshold.metric in FIDELITY_METRICS and result.no_fidelity:
        return _unmeasured_check(threshold, "failed" if result.may_have_fallen else "skipped", result.no_fidelity)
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


def _unmeasured_check(threshold: Expression, outcome: Status, reason: str) -> Check:
    """Return the check of a threshold on fidelity, for a case whose source is no witness."""
    message = f"{threshold.metric} cannot be measured, since the source is no witness: {reason}"
    return Check(threshold.text, THRESHOLD, outcome, None, printable(message))


def snapshot_check(outcome: Status, message: str = "") -> Check:
    return Check(SNAPSHOT, SNAPSHOT, outcome, None, message)


def first_few(messages: list[str]) -> str:
    """List the first few messages and count the rest, which `webbench show` has."""
    return listing(messages, _LINES_OF_A_FAILURE)


def _failure_lines(failing: list[Note]) -> list[str]:
    """Return a line for each note, in order, but with the worst damage among those that `first_few` shows.

    Otherwise many unjudged changes could hide it.
    """
    lines = [note.line for note in failing]
    first = next((index for index, note in enumerate(failing) if note.status == Weight.DAMAGE), 0)
    if first >= _LINES_OF_A_FAILURE:
        lines.insert(_LINES_OF_A_FAILURE - 1, lines.pop(first))
    return lines


def _as_known(findings: list[Note]) -> list[Note]:
    return [replace(note, status=Weight.KNOWN) for note in findings]


def _note_on_check(check: Check) -> Note:
    """Return the note that stands for the failing checks of this one's type."""
    cause = f"{check.type} rules failed"
    if check.type == ROBUSTNESS:
        cause = "not robust to a change of markup"
    elif check.outcome == "error":
        cause = f"{check.type} rules cannot be judged"
    return Note(Weight.DAMAGE, check.type, cause, check.message.partition("\n")[0])
