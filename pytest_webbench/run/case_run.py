"""Running one case with one extractor: extract once, assess the output, and perhaps store it as the snapshot."""

import dataclasses
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from msgspec.structs import replace

from .. import cycle_collector
from ..cases.model import Case
from ..errors import WebbenchError
from ..extraction import Extraction, with_content
from ..extractors.calling import Attempt, describe
from ..extractors.extractor import Extractor
from ..inputs.masking import mask
from ..inputs.quoting import printable
from ..metrics.aggregate import FIRST_CALL_LATENCY
from ..probes.audit import Reaction, inject_faults
from ..rules.exact.hits import hit_name
from ..settings.effective import EffectiveSettings
from ..snapshots.baseline import BaselineExtractor
from ..snapshots.folders import BaselineSnapshots, SnapshotLocation
from ..snapshots.updating import SnapshotUpdater
from ..sources import CaseSource
from ..verdict.notes import Note, Weight, for_reports
from .assessment import Assessment, Assessor, Scores
from .checklist import ROBUSTNESS, SNAPSHOT, Checklist
from .checks import Grading, checks_after_failure, first_few, relative_check, snapshot_check
from .excerpts import excerpts
from .excerpts.placed_output import add_placed_output
from .fidelity import (
    add_fidelity,
    add_fidelity_of_failure,
    add_values_in_the_source,
    fidelity_of_snapshot,
    names_fidelity,
)
from .pending import Pending, PendingFolder, is_pending
from .recording import ExtractionJob, Recorder
from .registry import Registry
from .results import FAILING, MOST_FINDINGS, MOST_HITS, CaseResult, Check, ValueCounts
from .tries import Tries, TriesToStore, tries_to_store, undamaged_tries_to_store

Extract = Callable[[Case], Attempt]


@dataclass(frozen=True, kw_only=True)
class Mode:
    """What the command line asks of every case's run."""

    updates: bool  # store the outputs as snapshots
    only_new: bool  # but only for cases that have none
    accept_worse: bool  # even those that are worse
    against: str | None  # what takes the place of the stored snapshots, as reports name it
    recorder: Recorder | None
    perturb: int  # how many changed pages to try; 0 for none
    audit: bool
    with_excerpts: bool
    scratch: Callable[[], Path]  # a folder for the pages that break an extractor
    pending: Callable[[], PendingFolder | None]  # for the outputs that differ from their snapshots


@dataclass(slots=True, eq=False)
class CaseRun:
    """One case with one extractor, ready to be run.

    A result has every check. In the methods, `selected` names those that this run has a test item for, and `fixture`
    returns a pytest fixture by its name.
    """

    case: Case
    file: Path  # the one that the case was collected from
    nodeid: str
    extractor_name: str
    extractor: Extractor
    settings: EffectiveSettings
    checklist: Checklist
    snapshot_location: SnapshotLocation
    mode: Mode
    baseline_extractor: BaselineExtractor | None = None

    def with_source_cached(self) -> "CaseRun":
        """Return a copy that reads its source only once. Drop it after the run, since it holds the source's bytes."""
        if not self.case.source:
            return self
        return dataclasses.replace(self, case=dataclasses.replace(self.case, source=self.case.source.read_once()))

    def run(
        self,
        registry: Registry,
        selected: Collection[str],
        fixture: Callable[[str], Any],
        extracted: tuple[Attempt, list[str]] | None = None,
    ) -> tuple[CaseResult, str]:
        """Extract and judge the case, and return its result and what the extractor printed.

        `extracted` is what `extract` returned, if that was called ahead.
        """
        self.run_baseline_extractor(fixture)  # first, since this run may record over what it reads
        extract = partial(self.extractor.run, nodeid=self.nodeid, timeout=self.settings.timeout, fixture=fixture)
        attempt, notices = extracted or self.extract(fixture)
        if attempt.extraction:
            result = self._judge_or_fail(attempt, registry, selected, extract)
        else:
            result = self.failure_result(attempt, registry, selected)
        result.reused = attempt.reused
        result.notices += map(printable, notices)
        result.notices += [
            printable(f"An output held the secret [{name}], and has that name in its place") for name in attempt.masked
        ]
        return result, printable(attempt.printed)

    def extract(self, fixture: Callable[[str], Any]) -> tuple[Attempt, list[str]]:
        """Return the case's first attempt and the notices on its recording, if the flags ask for one. Thread-safe."""
        extract = partial(self.extractor.run, self.case, self.nodeid, self.settings.timeout, fixture)
        if not self.mode.recorder:
            return extract(), []
        return self.mode.recorder.attempt(
            ExtractionJob(self.case, self.nodeid, self.extractor_name, self.extractor), extract
        )

    def run_baseline_extractor(self, fixture: Callable[[str], Any]) -> None:
        if self.baseline_extractor:
            self.baseline_extractor.run(self.case, self.nodeid, self.settings.timeout, fixture)

    def _updater_and_assessor(self, registry: Registry, output: Extraction | None) -> tuple[SnapshotUpdater, Assessor]:
        """Read the snapshot, and return its updater and the assessor that judges against it."""
        settings = self.settings
        is_alone = len(settings.extractors) == 1
        baseline = self.snapshot_location.baseline(
            self.extractor_name, is_alone=is_alone, other_names=settings.extractor_names
        )
        name, against = printable(self.case.name), self.mode.against
        if self.baseline_extractor:  # no file has a part then
            read = partial(self.baseline_extractor.output, self.nodeid)
            updater = SnapshotUpdater(name, BaselineSnapshots(baseline.own), read, against=against)
        else:
            snapshot = baseline.in_force
            read_file = partial(snapshot.read, self.case, output)
            updater = SnapshotUpdater(name, baseline, read_file, snapshot.other_tries, against=against)
        return updater, Assessor(self.case, settings, self.checklist, registry, updater.stored)

    def assessor(self, registry: Registry, output: Extraction | None) -> Assessor:
        """Return the assessor that would judge this output, for callers that need more than a result."""
        _, assessor = self._updater_and_assessor(registry, output)
        return assessor

    def _new_result(self, assessor: Assessor, scores: Scores) -> CaseResult:
        spec, _ = self.settings.extractors[self.extractor_name]
        return CaseResult(
            name=printable(self.case.name),
            nodeid=self.nodeid,
            extractor=self.extractor_name,
            spec=printable(mask(spec.spec)),
            tags=self.case.tags,
            verdict="new",
            metrics=scores.metrics,
            ratios=scores.ratios,
            selector_matches=assessor.selector_matches(),
            is_from_benchmark=self.case.is_from_benchmark,
            no_fidelity=scores.no_fidelity and printable(scores.no_fidelity),
        )

    def _attempt_metrics(self, attempt: Attempt) -> dict[str, float]:
        """Return the metrics of the attempt itself, such as its latency, as opposed to those of its output."""
        extraction = attempt.extraction or Extraction()
        costs: dict[str, float | None] = {
            "success_rate": not attempt.error,
            "latency_ms": attempt.latency_ms,
            "cost": extraction.cost,
        }
        if attempt.is_first_call:
            costs[FIRST_CALL_LATENCY] = attempt.latency_ms
        if extraction.healed or self.case.selectors:
            costs["healed_fields"] = len(extraction.healed)
        return {name: float(value) for name, value in costs.items() if value is not None}

    def failure_result(self, attempt: Attempt, registry: Registry, selected: Collection[str]) -> CaseResult:
        """Return the result of an attempt that gave nothing to judge. It weighs on the means as an empty output."""
        error = mask(attempt.error or "there is no output")
        updater, assessor = self._updater_and_assessor(registry, attempt.extraction)
        is_unscored = bool(attempt.extraction)
        try:
            scores = assessor.scorer.score_failure(assessor.reference)
        except Exception:  # the reference or a metric is at fault
            scores, is_unscored = assessor.scorer.score_failure(None), is_unscored or bool(self.case.reference)
        add_fidelity_of_failure(assessor, scores)
        result = self._new_result(assessor, scores)
        scores.metrics |= self._attempt_metrics(replace(attempt, extraction=None, error=error))
        result.error, result.unscored = printable(error), is_unscored
        result.checks = list(checks_after_failure(self.checklist, error, selected).values())
        if assessor.snapshot:
            result.verdict = "worse"
        self._add_snapshot_scores(result, assessor, None)
        self._keep_for_review(result, updater, None, needs_consent=True)
        return result

    def _keep_for_review(
        self, result: CaseResult, updater: SnapshotUpdater, tries: TriesToStore | None, *, needs_consent: bool
    ) -> None:
        """Save an output that differs from its snapshot for `webbench review`. `tries` is None after an error."""
        if not updater.stored or not is_pending(result) or not (folder := self.mode.pending()):
            return
        failing = [check for check in result.checks if check.outcome in FAILING]
        pending = Pending(result=replace(result, checks=failing, excerpts=None), snapshot=updater.stored, output=None)
        pending.needs_consent = needs_consent
        if tries:
            pending.output, *pending.other_tries = tries.outputs
        if tries and not self.mode.against:  # such a verdict says nothing of the stored snapshot
            folder.record_target(pending, updater.baseline, self.case, self.file)
        folder.save(pending)

    def _add_snapshot_scores(self, result: CaseResult, assessor: Assessor, assessment: Assessment | None) -> None:
        """Add the snapshot's scores to the result.

        A failure to score it is only a notice, since it must not keep a good output from replacing the snapshot.
        """
        if not assessor.snapshot:
            return
        try:
            is_same = assessment and assessment.verdict == "same"  # then the snapshot need not be parsed
            result.was_empty = result.empty if is_same else assessor.snapshot.is_empty
            scores = assessor.snapshot_scores(assessment)
            fidelity = {} if is_same else fidelity_of_snapshot(assessor, assessment, result.metrics)
        except Exception as error:  # the reference or a metric is at fault
            if not result.error:
                result.notices.append(
                    printable(mask(f"{result.name} has no scores before: a metric {describe(error)}"))
                )
            return
        result.before = fidelity | scores.metrics | {"success_rate": 1.0}
        result.before_ratios = dict(scores.ratios)
        if self.baseline_extractor:
            result.before |= self._attempt_metrics(self.baseline_extractor.attempt(self.nodeid))

    def _judge_or_fail(
        self, attempt: Attempt, registry: Registry, selected: Collection[str], extract: Extract
    ) -> CaseResult:
        """Return the result of an attempt that has an output. An error in judging it fails the case, not the run."""
        updater, assessor = self._updater_and_assessor(registry, attempt.extraction)
        try:
            with cycle_collector.paused():
                return self._judge(attempt, updater, assessor, selected, extract)
        except WebbenchError as error:
            cause = str(error)
        except Exception as error:  # most likely in a user's metric
            cause = f"a metric {describe(error)}"
        unjudged = replace(attempt, error=f"the output cannot be judged: {cause}")
        return self.failure_result(unjudged, registry, selected)

    def _judge(
        self,
        attempt: Attempt,
        updater: SnapshotUpdater,
        assessor: Assessor,
        selected: Collection[str],
        extract: Extract,
    ) -> CaseResult:
        """Assess the output, run its checks, and store or refuse the snapshot if the flags ask for an update."""
        mode, extraction = self.mode, attempt.extraction
        assert extraction
        is_updating = mode.updates and not (mode.only_new and updater.has_snapshot)
        assessment = self._assess(extraction, updater, assessor, extract, is_updating=is_updating)
        add_fidelity(assessor, assessment, extraction)
        add_values_in_the_source(assessor, assessment)
        result = self._new_result(assessor, assessment.scores)
        self._add_details(result, assessor, assessment)
        self._add_snapshot_scores(
            result, assessor, assessment
        )  # while the scores are only those of the output's content
        assessment.scores.metrics |= self._attempt_metrics(attempt)
        if mode.audit or "audit_catch_rate" in assessor.scorer.asked:
            result.audit = _audit(assessor, assessment)
        robustness = self._robustness_check(assessor, extraction, selected, extract)

        tries = self._tries_to_store(updater, assessor, assessment, is_updating=is_updating)
        is_safe = assessment.is_safe_to_store and not tries.damage
        is_accepting = is_updating and (mode.accept_worse or (is_safe and not updater.read_error))
        grading = Grading(assessor, assessment, accepting=is_accepting, against=mode.against)
        checks = grading.checks(selected, robustness)
        for threshold in self.checklist.relative_thresholds:
            checks[threshold.text] = relative_check(threshold, result)
        notes = grading.notes(checks)
        reported = _notes_to_report(notes, has_snapshot=bool(assessment.judgement.from_snapshot))
        result.findings = list(map(for_reports, reported))
        result.findings_left_out = len(notes) - len(reported)
        if mode.with_excerpts:
            result.excerpts = excerpts(assessor, assessment, reported)
            if len(self.settings.extractors) > 1:
                add_placed_output(result.excerpts, assessor, assessment)
        if is_accepting:
            report = updater.store(tries.outputs, is_same=assessment.verdict == "same", left_out=tries.left_out)
        elif is_updating and tries.damage:
            damage = first_few([f"in one try, {message}" for message in tries.damage])
            report = updater.refuse_tries(damage, is_unchanged=assessment.verdict in ("same", "equivalent"))
        elif is_updating and not updater.read_error:
            report = updater.refuse(first_few(grading.damage()))
        else:
            report = updater.check_baseline()
        result.snapshot = report.action
        result.notices += map(printable, report.notices)
        if report.failure:
            checks[SNAPSHOT] = snapshot_check("error" if report.is_error else "failed", printable(report.failure))
        if report.failure and is_updating and SNAPSHOT not in selected:  # a refusal must not go unseen
            first_selected = next(name for name in checks if name in selected)
            checks[first_selected] = replace(checks[SNAPSHOT], name=first_selected)
        result.checks = list(checks.values())
        self._keep_for_review(result, updater, tries, needs_consent=not is_safe)
        return result

    def _tries_to_store(
        self, updater: SnapshotUpdater, assessor: Assessor, assessment: Assessment, *, is_updating: bool
    ) -> TriesToStore:
        """Choose what an update, or a later acceptance, stores. Consent to damage is consent to every try."""
        has_consent = is_updating and self.mode.accept_worse
        if has_consent or not assessment.is_safe_to_store:
            return tries_to_store(assessment)
        return undamaged_tries_to_store(assessor, updater.tries, assessment)

    def _assess(
        self, first: Extraction, updater: SnapshotUpdater, assessor: Assessor, extract: Extract, *, is_updating: bool
    ) -> Assessment:
        """Assess the first output, together with further tries if the settings or the snapshot have several."""
        most_tries = 1 if self.extractor.is_saved else self.settings.tries
        if most_tries == 1 and len(updater.tries) <= 1:
            return assessor.assess(first)

        def extract_again() -> Extraction:
            attempt = extract(self.case)
            if not attempt.extraction:
                raise WebbenchError(f"on a further try, {attempt.error}")
            return attempt.extraction

        return Tries(assessor, updater.tries).assess(first, extract_again, most_tries, needs_all=is_updating)

    def _robustness_check(
        self, assessor: Assessor, usual: Extraction, selected: Collection[str], extract: Extract
    ) -> Check | None:
        """Return the `robustness` check, or None if this run does not ask for it."""
        if not self.checklist.has_robustness or ROBUSTNESS not in selected:
            return None
        if self.extractor.is_saved:
            return Check(ROBUSTNESS, ROBUSTNESS, "skipped", None, "a saved output cannot be tried on a changed page")
        return _search_perturbations(assessor, usual, extract, self.mode.perturb, self.mode.scratch)

    def _add_details(self, result: CaseResult, assessor: Assessor, assessment: Assessment) -> None:
        """Add to the result what the reports show of the output."""
        extraction = assessment.output.extraction
        result.verdict, result.words, result.no_witness = (
            assessment.verdict,
            assessment.words,
            assessment.judgement.no_witness or result.no_fidelity,
        )
        if assessment.record:
            result.values = ValueCounts.of(assessment.record)
        if assessment.record and assessment.output.is_blank and not result.no_witness:
            result.no_witness = assessment.record.why_unchecked
        result.empty, result.expects_nothing = assessment.output.is_empty, assessor.standard.expects_nothing
        result.tries, result.flaky = len(assessment.tries) or 1, assessment.flaky
        result.healed = extraction.healed
        result.hits = [printable(hit_name(hit)) for hit in extraction.hits[:MOST_HITS]]


def _notes_to_report(notes: list[Note], *, has_snapshot: bool) -> list[Note]:
    """Return the worst notes, every change from a snapshot, and enough others that each cause counts all its pages."""
    reported = notes[:MOST_FINDINGS]
    causes = {(note.status, note.cause) for note in reported}
    for note in notes[MOST_FINDINGS:]:
        if (has_snapshot and note.status != Weight.KNOWN) or (note.status, note.cause) not in causes:
            reported.append(note)
            causes.add((note.status, note.cause))
    return reported


def _seeded_random(assessor: Assessor) -> Random:
    """Return a generator that gives the same numbers for this seed and case in every run."""
    return Random(f"{assessor.settings.seed} {assessor.case.name}")


def _audit(assessor: Assessor, real: Assessment) -> dict[str, bool]:
    """Inject faults into the output, and return for each one that applies whether it was caught.

    The share of those caught is added to the real output's scores.
    """
    assessor = assessor.without_places()

    def react(extraction: Extraction) -> Reaction:
        assessment = assessor.assess(extraction)
        # Only a threshold guards the fidelity. A case that lacks expectations fails whatever its faults are.
        if names_fidelity(threshold.metric for threshold in assessor.checklist.thresholds):
            add_fidelity(assessor, assessment, extraction)
            assessment.verification = None
        assessment.scores.metrics = real.scores.metrics | assessment.scores.metrics
        return _reaction(assessor, assessment)

    def react_to(content: str) -> Reaction:
        return react(replace(with_content(real.output.extraction, content), repeats=[]))

    caught = inject_faults(real.output.document, react(real.output.extraction), react_to, _seeded_random(assessor))
    if caught:
        real.scores.ratios["audit_catch_rate"] = sum(caught.values()), len(caught)
        real.scores.metrics["audit_catch_rate"] = sum(caught.values()) / len(caught)
    return caught


def _reaction(assessor: Assessor, assessment: Assessment) -> Reaction:
    """Return what the checks complain of in an output, so that the audit can tell whether a fault was noticed."""
    checks = Grading(assessor, assessment).checks(set(assessor.checklist.names)).values()
    complaints: set[Hashable] = {
        (check.name, check.score, check.message) for check in checks if check.outcome in FAILING
    }
    complaints.update(
        (note.message, note.words) for note in assessment.judgement.reference_findings if note.status == Weight.DAMAGE
    )
    damage = sum(note.words or 1 for note in assessment.judgement.reference_findings)
    return Reaction(complaints, damage, is_better=assessment.verdict == "better")


def _search_perturbations(
    assessor: Assessor, usual: Extraction, extract: Extract, tries: int, scratch: Callable[[], Path]
) -> Check:
    """Return the `robustness` check, which fails if a harmless change of the page changes the `usual` output."""
    from ..probes.robustness import Robustness

    compare = partial(assessor.differences_between, usual)
    witness = CaseSource(assessor.case.source, None).witness
    probe = Robustness(assessor.case, witness.document if witness else None, extract, compare)
    changes = probe.search(assessor.settings.perturbations, tries, _seeded_random(assessor))
    if changes is None:
        return Check(ROBUSTNESS, ROBUSTNESS, "passed", 1.0)
    return Check(ROBUSTNESS, ROBUSTNESS, "failed", 0.0, probe.explain(changes, usual, scratch))
