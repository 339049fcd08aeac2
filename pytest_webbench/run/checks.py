"""How each check of a case came out, and what it says."""

from collections.abc import Collection, Iterator, Sequence

from ..findings.model import Difference
from ..inputs.quoting import printable
from ..metrics.aggregate import LOWER_IS_BETTER
from ..rules import Broken
from ..settings.expressions import Expression
from .checklist import ROBUSTNESS
from .judge import Assessment, Judge
from .results import FAILING, Check, Note, Status

Grade = tuple[Status, float | None, str]

NOT_APPLICABLE = "does not apply to this case"
_MOST_LISTED = 20


def listing(messages: Sequence[str]) -> str:
    """The first line must stand alone: it is all that many CI pages show."""
    if len(messages) <= 1:
        return "".join(messages)
    rest = [f"… and {len(messages) - _MOST_LISTED} more"] if len(messages) > _MOST_LISTED else []
    return "\n".join([f"{messages[0]} [+{len(messages) - 1} more]", *messages[1:_MOST_LISTED], *rest])


def after_failure(judge: Judge, error: str, selected: Collection[int]) -> list[Check]:
    checklist = judge.checklist
    checks = [
        Check(name, kind, "skipped", 0.0 if index in checklist.rules else None, "the extraction failed")
        for index, (name, kind) in enumerate(zip(checklist.names(), checklist.types(), strict=True))
    ]
    carrier = checks[min(selected)]  # `extract`, unless that was deselected: the failure must not go unseen
    carrier.outcome, carrier.score, carrier.message = "error", 0.0, printable(error)
    return checks


class Grading:
    """`accepting` says that this output is about to become the snapshot."""

    def __init__(self, judge: Judge, found: Assessment, *, accepting: bool = False) -> None:
        self._judge, self._found, self._accepting, self._settings = judge, found, accepting, judge.settings

    def checks(self, selected: Collection[int], robustness: Grade | None = None) -> list[Check]:
        checklist = self._judge.checklist
        grades: list[Grade] = [
            ("passed", 1.0, ""),
            *map(self._threshold, checklist.thresholds),
            *map(self._kind, checklist.kinds),
            *self._rules(),
        ]
        reported = self._regressions(grades, selected)
        grades += [robustness or ("skipped", None, "")] if checklist.robustness else []
        grades.append(self._snapshot(reported))
        checks = [
            Check(name, kind, *grade)
            for name, kind, grade in zip(checklist.names(), checklist.types(), grades, strict=True)
        ]
        if self._judge.excuse:
            self._excuse(checks, self._judge.excuse)
        return checks

    def _excuse(self, checks: list[Check], reason: str) -> None:
        """`xfail` excuses known faults. Where there is a snapshot, what differs from it is not one of them."""
        checklist, news = self._judge.checklist, set[int]()
        if self._judge.snapshot and not self._accepting:
            news = {*checklist.kind_checks, checklist.size - 1}
            news.update(checklist.rules[index] for index in self._found.regressed)
        for index, check in enumerate(checks):
            if check.outcome == "failed" and index not in news:
                check.outcome, check.message = "xfailed", f"{printable(reason)}: {check.message}"

    def _threshold(self, threshold: Expression) -> Grade:
        value = self._found.metrics.get(threshold.metric)
        if value is None:
            return "skipped", None, f"{threshold.metric} {NOT_APPLICABLE}"
        if threshold.holds(value):
            return "passed", value, ""
        hint = self._found.differences[:1] if threshold.metric not in LOWER_IS_BETTER else []
        details = [f"; the first difference: {it.finding.message}" for it in hint]
        if threshold.metric == "healed_fields":
            details = [
                f"; {it.name} was healed from {it.original!r} to {it.healed!r}"
                for it in self._found.output.extraction.healed
            ]
        return "failed", value, printable(threshold.explain(value) + "".join(details))

    def _is_known(self, difference: Difference) -> bool:
        return self._accepting or difference in self._found.known

    def _kind(self, kind: str) -> Grade:
        if kind in self._settings.skip:
            return "skipped", None, "listed under `skip`"
        differences = [it for it in self._found.differences if it.finding.kind == kind]
        if new := [it.finding.message for it in differences if not self._is_known(it)]:
            return "failed", 0.0, listing(new)
        return (
            ("xfailed", 0.0, listing([it.finding.message for it in differences]))
            if differences
            else ("passed", 1.0, "")
        )

    def _rules(self) -> Iterator[Grade]:
        case, skip = self._judge.case, self._settings.skip
        for index, (spec, outcome) in enumerate(zip(case.rules, self._found.outcomes, strict=True)):
            if outcome is None or spec.type in skip:
                yield (
                    "skipped",
                    outcome.score if outcome else None,
                    "listed under `skip`" if outcome else "the rule does not apply",
                )
            elif outcome.passed:
                yield "passed", outcome.score, outcome.message
            elif isinstance(outcome, Broken):
                yield "error", 0.0, printable(outcome.message)
            elif spec.xfail:
                yield "xfailed", outcome.score, printable(f"{spec.xfail}: {outcome.message}")
            else:
                is_known = not case.rules_are_promises and (self._accepting or index in self._found.excused)
                yield "xfailed" if is_known else "failed", outcome.score, printable(outcome.message)

    def _regressions(self, grades: list[Grade], selected: Collection[int]) -> list[str]:
        """The checks of this run that fail because the output is worse than its snapshot."""
        checklist, found = self._judge.checklist, self._found
        if found.verdict != "worse":
            return []
        suspects = [*checklist.kind_checks, *(checklist.rules[index] for index in sorted(found.regressed))]
        names = checklist.names()
        return [names[index] for index in suspects if index in selected and grades[index][0] == "failed"]

    def damage(self) -> list[str]:
        found = self._found
        messages = [it.finding.message for it in found.differences if it not in found.known]
        messages += [
            printable(outcome.message) for index in sorted(found.regressed) if (outcome := found.outcomes[index])
        ]
        return messages + [note.message for note in found.changes if note.status == "new"]

    def _snapshot(self, reported: list[str]) -> Grade:
        found, strict = self._found, self._settings.strict
        changes = listing([note.message for note in sorted(found.changes, key=lambda note: note.status != "changed")])
        match "accepted" if self._accepting else found.verdict:
            case "worse" if reported:
                return "passed", None, f"worse than the snapshot, as {', '.join(reported[:5])} reports"
            case "worse":
                return "failed", None, f"worse than the snapshot: {listing(self.damage())}"
            case "changed":
                return (
                    "failed",
                    None,
                    f"changed from the snapshot: {changes}\nIf that is intended, run with --snapshot-update.",
                )
            case "better":
                message = f"better than the snapshot; lock it in with --snapshot-update: {changes or 'a rule now scores higher'}"
                return "failed" if strict else "passed", None, message
            case "new" if not self._has_a_standard():
                return (
                    "failed",
                    None,
                    "nothing to judge this output by: add a reference or rules, or run with --snapshot-update",
                )
            case "new" if strict:
                return "failed", None, "there is no snapshot, which strict mode demands; run with --snapshot-update"
        return "passed", None, ""

    def _has_a_standard(self) -> bool:
        judge, found, skip = self._judge, self._found, self._settings.skip
        measured = (it.metric for it in judge.checklist.thresholds if it.metric in found.metrics)
        return (
            any(kind not in skip for kind in judge.checklist.kinds)
            or any(
                outcome and spec.type not in skip
                for spec, outcome in zip(judge.case.rules, found.outcomes, strict=True)
            )
            or any(metric not in (*LOWER_IS_BETTER, "success_rate") for metric in measured)
        )

    def notes(self, checks: list[Check]) -> list[Note]:
        """Findings, failing rules and changes, for the summaries."""
        found, checklist = self._found, self._judge.checklist
        is_excused = self._judge.excuse and not self._judge.snapshot
        notes = [
            Note(
                "known" if is_excused or self._is_known(it) else "new",
                it.finding.kind,
                it.finding.cause,
                it.finding.message,
            )
            for it in found.differences
        ]
        failing: dict[str, Check] = {}
        for check in checks[checklist.rules.start : -1]:
            if check.outcome in FAILING:
                failing.setdefault(check.type, check)
        for kind, check in failing.items():
            cause = (
                "not robust to a change of markup"
                if kind == ROBUSTNESS
                else f"{kind} rules {'cannot be judged' if check.outcome == 'error' else 'failed'}"
            )
            notes.append(Note("new", kind, cause, check.message.partition("\n")[0]))
        notes += [] if self._accepting else found.changes
        return sorted(notes, key=lambda note: ("new", "changed", "repair", "known").index(note.status))[:60]
