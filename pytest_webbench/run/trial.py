"""One case with one extractor: extract once, judge, and perhaps store the snapshot."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ..cases.model import Case
from ..errors import WebbenchError
from ..extraction import Extraction
from ..extractors.attempt import Attempt
from ..extractors.calling import describe
from ..extractors.extractor import Extractor
from ..extractors.recorded import record
from ..inputs.masking import mask
from ..inputs.quoting import printable
from ..rules import Output
from ..rules.exact.hits import name_of
from ..settings.effective import Effective
from ..settings.schema import DEFAULT
from .checklist import Checklist
from .checks import Grade, Grading, after_failure
from .excerpts import excerpts
from .judge import Assessment, Judge
from .keeping import Keeper
from .results import CaseResult
from .shelves import Berth
from .toolbox import Toolbox


@dataclass(frozen=True, kw_only=True)
class Mode:
    """What the flags ask of every trial."""

    updates: bool  # snapshots
    only_new: bool
    accept_worse: bool
    record_to: Path | None
    perturb: int
    audit: bool
    with_excerpts: bool
    scratch: Callable[[], Path]  # a folder for the pages that break an extractor


@dataclass(slots=True, eq=False)
class Trial:
    case: Case
    nodeid: str
    extractor: str
    runner: Extractor
    settings: Effective
    checklist: Checklist
    berth: Berth

    def run(
        self, mode: Mode, toolbox: Toolbox, selected: Collection[int], fixture: Callable[[str], Any]
    ) -> tuple[CaseResult, str]:
        """The result with every check, selected or not, and what the extractor printed."""
        extract = partial(self.runner.run, nodeid=self.nodeid, timeout=self.settings.timeout, fixture=fixture)
        attempt = extract(self.case)
        notices = []
        if mode.record_to:
            folder = mode.record_to / ("" if self.extractor == DEFAULT else self.extractor)
            try:
                notices = record(folder, self.nodeid, self.case, attempt, _is_empty)
            except WebbenchError as error:
                attempt = Attempt(None, attempt.error or str(error), attempt.latency_ms)
        result = self.judge(attempt, mode, toolbox, selected, extract)
        result.notices += map(printable, notices)
        return result, printable(attempt.printed)

    def judge(
        self,
        attempt: Attempt,
        mode: Mode,
        toolbox: Toolbox,
        selected: Collection[int],
        extract: Callable[[Case], Attempt] | None = None,
    ) -> CaseResult:
        settings = self.settings
        is_alone = len(settings.extractors) == 1
        baseline = self.berth.baseline(self.extractor, is_alone=is_alone, other_names=settings.extractor_names)
        keeper = Keeper(baseline, self.case, attempt.extraction)
        judge = Judge(self.case, settings, self.checklist, toolbox, keeper.stored)
        result = CaseResult(
            name=printable(self.case.name),
            nodeid=self.nodeid,
            extractor=self.extractor,
            spec=printable(mask(settings.extractors[self.extractor][0].spec)),
            tags=self.case.tags,
            verdict="new",
        )
        error_text = attempt.error or "there is no output"
        if attempt.extraction and extract:
            try:
                return self._graded(result, judge, attempt, mode, selected, extract, keeper)
            except WebbenchError as error:
                error_text = f"the output cannot be judged: {error}"
            except Exception as error:  # most likely in a user's metric
                error_text = f"the output cannot be judged: a metric {describe(error)}"
        error_text = mask(error_text)
        result.error, result.checks = printable(error_text), after_failure(judge, error_text, selected)
        found = judge.failure()
        self._add_costs(found, Attempt(None, error_text, attempt.latency_ms))
        result.verdict, result.metrics, result.ratios = found.verdict, found.metrics, found.ratios
        result.unscored = bool(attempt.extraction and extract) or bool(self.case.reference and not judge.reference)
        return result

    def _add_costs(self, found: Assessment, attempt: Attempt) -> None:
        extraction = attempt.extraction or Extraction()
        healed = len(extraction.healed) if extraction.healed or self.case.selectors else None
        costs = {
            "success_rate": not attempt.error,
            "latency_ms": attempt.latency_ms,
            "cost": extraction.cost,
            "healed_fields": healed,
        }
        found.metrics |= {name: float(value) for name, value in costs.items() if value is not None}

    def _graded(
        self,
        result: CaseResult,
        judge: Judge,
        attempt: Attempt,
        mode: Mode,
        selected: Collection[int],
        extract: Callable[[Case], Attempt],
        keeper: Keeper,
    ) -> CaseResult:
        extraction = attempt.extraction
        assert extraction
        found = judge.assess(extraction)
        self._add_costs(found, attempt)
        if mode.audit or "audit_catch_rate" in judge.asked_metrics:
            from ..probes.audit import audit

            if caught := audit(judge, found):
                result.audit, found.ratios["audit_catch_rate"] = caught, (sum(caught.values()), len(caught))
                found.metrics["audit_catch_rate"] = sum(caught.values()) / len(caught)
        robustness: Grade | None = None
        if self.checklist.robustness in selected:
            from ..probes.robustness import check_robustness

            robustness = (
                ("skipped", None, "a saved output cannot be tried on a changed page")
                if self.runner.is_saved
                else check_robustness(judge, extraction, extract, mode.perturb, mode.scratch)
            )

        is_selected = self.checklist.size - 1 in selected
        is_updating = mode.updates and is_selected and not (mode.only_new and keeper.has_snapshot)
        is_accepting = is_updating and (mode.accept_worse or (found.verdict != "worse" and not keeper.unreadable))
        grading = Grading(judge, found, accepting=is_accepting)
        result.checks = grading.checks(selected, robustness)
        result.findings = grading.notes(result.checks)
        result.excerpts = excerpts(judge, found) if mode.with_excerpts else None
        if is_accepting:
            keeper.store(result, extraction, is_same=found.verdict == "same")
        elif is_updating and not keeper.unreadable:
            keeper.refuse(result, grading.damage())
        else:
            keeper.report(result)
        result.verdict, result.metrics, result.ratios = found.verdict, found.metrics, found.ratios
        result.empty, result.expects_nothing = found.output.is_empty, judge.expects_nothing
        result.healed, result.hits = extraction.healed, [printable(name_of(hit)) for hit in extraction.hits[:50]]
        return result


def _is_empty(attempt: Attempt) -> bool:
    try:
        return not attempt.extraction or Output(attempt.extraction).is_empty
    except WebbenchError:  # too large or too deep to be judged
        return True
