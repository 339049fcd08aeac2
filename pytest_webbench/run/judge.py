"""Judging one output of one case."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import unescape
from typing import Literal

from ..cases.model import Case
from ..document import Document
from ..errors import WebbenchError
from ..extraction import Extraction, as_extraction
from ..findings import Comparison
from ..findings.model import Difference
from ..findings.review import Review
from ..findings.text import squeezed
from ..findings.witness import Weight
from ..inputs.quoting import quote
from ..metrics import gtrm_metrics, measure, usual
from ..metrics.aggregate import DIMENSIONS, Ratios, mean_of
from ..rules import Outcome, Output, Rule, build, judge_all
from ..rules.base import fail
from ..rules.scores import rule_metrics
from ..settings.effective import Effective, reason_for
from .checklist import Checklist
from .conflicts import refuse_unquoted_conflict
from .data_changes import data_changes
from .results import Note, Verdict
from .snapshots import data_of
from .toolbox import Toolbox

_TAG = re.compile(r"<[^<>]*>")
_ATTRIBUTE = re.compile(r'(?:alt|title|content|label|caption)="([^"]*)"')
_STATUSES: dict[str, Literal["new", "changed", "repair"]] = {"damage": "new", "unknown": "changed", "repair": "repair"}
_TABLE_METRICS = ("table_record_match", "grits_con", "gtrm")


@dataclass
class Assessment:
    output: Output
    outcomes: list[Outcome | None]
    metrics: dict[str, float]
    ratios: Ratios
    verdict: Verdict = "new"
    comparison: Comparison | None = None
    review: Review | None = None
    known: Collection[Difference] = ()  # the findings that the snapshot has too
    excused: Collection[int] = ()  # the rules that the snapshot fails just as badly
    regressed: Collection[int] = ()  # the rules that the snapshot did better on
    changes: list[Note] = field(default_factory=list)  # from the snapshot, and not reported by another check

    @property
    def differences(self) -> list[Difference]:
        return self.comparison.differences if self.comparison else []


class Judge:
    """Holds what is the same for every output of a case."""

    def __init__(
        self, case: Case, settings: Effective, checklist: Checklist, toolbox: Toolbox, snapshot: Extraction | None
    ) -> None:
        self.case, self.settings, self.checklist, self._toolbox = case, settings, checklist, toolbox
        self.rules = [build(spec, toolbox.rules) for spec in case.rules]
        self.asked_metrics = [*settings.metrics, *(it.metric for it in (*checklist.thresholds, *settings.gates))]
        self.excuse = case.xfail or reason_for(case.name, case.tags, settings.xfail)
        self.snapshot = Output(snapshot, case) if snapshot else None

    @cached_property
    def reference(self) -> Document | None:
        if not (reference := self.case.reference):
            return None
        content = reference.read()
        if not isinstance(content, str):
            raise WebbenchError(f"the reference is {type(content).__name__}, not text")
        return Document.of(as_extraction(content, reference.format))

    @cached_property
    def _source_text(self) -> str | None:
        source = self.case.source
        return source.text() if source and not source.is_binary else None

    @cached_property
    def page(self) -> Document | None:
        if not (self.case.source and self.case.source.is_html and self._source_text):
            return None
        page = Document(self._source_text, "html", is_page=True)
        try:
            page.blocks  # noqa: B018
        except WebbenchError:  # the extractor coped with it, but it can be no witness
            return None
        return page

    @cached_property
    def _squeezed_source(self) -> str | None:
        text = self._source_text
        if text and self.case.source and self.case.source.is_html:
            # Extractors also take text from the head, from attributes and from embedded JSON.
            text = unescape(" ".join([_TAG.sub("", text), *_ATTRIBUTE.findall(text)]))
        return text and squeezed(text)

    def _scored(self, output: Output, outcomes: list[Outcome | None]) -> Assessment:
        case, settings = self.case, self.settings
        counted = (
            [
                None if spec.type in settings.skip and not isinstance(rule, Rule) else it
                for spec, rule, it in zip(case.rules, self.rules, outcomes, strict=True)
            ]
            if settings.skip
            else outcomes
        )
        metrics, ratios = rule_metrics(case.rules, self.rules, counted, output) if case.rules else ({}, {})
        if self.reference and case.reference:
            registry = self._toolbox.metrics | (
                gtrm_metrics(case.table_options, costly=False) if case.table_options else {}
            )
            names = _TABLE_METRICS if case.reference.covers == "tables" else usual(registry)
            metrics = (
                measure(self.reference, output.document, list(dict.fromkeys([*names, *self.asked_metrics])), registry)
                | metrics
            )
        if (overall := mean_of(metrics, DIMENSIONS)) is not None:
            metrics["parsebench_overall"] = overall
        return Assessment(output, outcomes, metrics, ratios)

    def failure(self) -> Assessment:
        """The scores of an empty output that fails every rule."""
        output = Output(Extraction(), self.case)
        outcomes = [it and fail("there is no output") for it in judge_all(self.case.rules, self.rules, output)]
        try:
            assessment = self._scored(output, outcomes)
        except Exception:  # the reference or a metric is at fault, and the case must still weigh on the means
            self.reference = None
            assessment = self._scored(output, outcomes)
        if not self.reference and (self.case.reference or (self.case.table_options and not self.case.rules)):
            only_tables = not self.case.reference or self.case.reference.covers == "tables"
            zeros = (
                (*_TABLE_METRICS, "parsebench_overall")
                if only_tables
                else ("text_edit", "overall", "shingle_recall", "shingle_f1")
            )
            assessment.metrics |= dict.fromkeys(zeros, 0.0)
        assessment.verdict = "worse" if self.snapshot else "new"
        return assessment

    def assess(self, extraction: Extraction) -> Assessment:
        case, output = self.case, Output(extraction, self.case)
        output.document.blocks  # noqa: B018 - an output that cannot be parsed must fail here, and never become a snapshot
        if self.reference and case.reference and case.reference.path:
            refuse_unquoted_conflict(case.reference.path, self.reference.content, case, extraction)
        found = self._scored(output, judge_all(case.rules, self.rules, output))
        if self.reference:
            kinds = [kind for kind in self.checklist.kinds if kind not in self.settings.skip]
            found.comparison = Comparison(
                self.reference,
                output.document,
                kinds=kinds,
                base_url=case.url or "",
                source=lambda: self._squeezed_source,
            )
        if self.snapshot and _is_identical(self.snapshot.extraction, extraction):
            found.verdict, found.known, found.excused = "same", set(found.differences), range(len(case.rules))
        elif self.snapshot:
            self._weigh(found, self.snapshot)
        return found

    @property
    def expects_nothing(self) -> bool:
        """Whether the reference says that an empty output is right."""
        return bool(self.reference and self.reference.is_empty)

    def _was_emptied(self, snapshot: Output, output: Output) -> bool:
        if self.expects_nothing:
            return False
        lost_its_text = snapshot.document.has_text and not output.document.has_text
        return lost_its_text or (output.is_empty and not snapshot.is_empty)

    @cached_property
    def _snapshot_outcomes(self) -> Sequence[Outcome | None]:
        assert self.snapshot
        return judge_all(self.case.rules, self.rules, self.snapshot)

    def _weigh(self, found: Assessment, snapshot: Output) -> None:
        case, skipped = self.case, self.settings.skip
        review = found.review = Review(
            self.reference,
            snapshot.document,
            found.output.document,
            found.comparison,
            judged=self.checklist.kinds,
            skipped=skipped,
            base_url=case.url or "",
            page=lambda: self.page,
            source=lambda: self._squeezed_source,
        )
        found.known = set(found.differences).difference(review.new_faults)
        gains = {
            index: now.score - then.score
            for index, (now, then) in enumerate(zip(found.outcomes, self._snapshot_outcomes, strict=True))
            if now and then and case.rules[index].type not in skipped and abs(now.score - then.score) > 1e-9
        }
        found.regressed = {
            index for index, gain in gains.items() if gain < 0 and not getattr(found.outcomes[index], "passed", True)
        }
        found.excused = set(range(len(case.rules))).difference(found.regressed)
        repaired = [index for index, gain in gains.items() if gain > 0]
        names = {
            f"field:{getattr(self.rules[it], 'name', '')}" if case.rules[it].type == "field" else case.rules[it].type
            for it in repaired
        }
        found.changes = [_note(review.change, *pair) for pair in review.weighed]
        found.changes += data_changes(snapshot.extraction, found.output.extraction, names)
        if self._was_emptied(snapshot, found.output):
            found.changes.insert(0, _emptied(snapshot))
        statuses = {note.status for note in found.changes}
        if review.new_faults or found.regressed or "new" in statuses:
            found.verdict = "worse"
        else:
            found.verdict = (
                "changed"
                if "changed" in statuses
                else "better"
                if statuses or repaired or review.has_fewer_faults
                else "equivalent"
            )


def _note(change: Comparison, difference: Difference, weight: Weight) -> Note:
    finding, message = difference.finding, difference.finding.message
    if weight == "repair" and finding.kind == "omission":
        message = f"the unwanted {quote(change.a.raw(difference.a))} is gone"
    elif weight == "repair" and finding.kind in ("hallucination", "duplication"):
        message = f"{quote(change.b.raw(difference.b))} is back"
    return Note(_STATUSES[weight], finding.kind, finding.cause, message)


def _emptied(snapshot: Output) -> Note:
    had = quote(snapshot.document.text) if snapshot.document.has_text else "content"
    return Note("new", "omission", "the output is empty", f"the output is empty, but the snapshot has {had}")


def _is_identical(old: Extraction, new: Extraction) -> bool:
    return old.content == new.content and (old.format == new.format or not new.content) and data_of(old) == data_of(new)
