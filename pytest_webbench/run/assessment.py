"""Holding one output of a case against its rules, its reference and its snapshot."""

from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from ..cases.model import Case, Source
from ..document import Document
from ..document.rejoining import rejoined
from ..errors import WebbenchError
from ..extraction import Extraction, as_extraction
from ..inputs.quoting import printable
from ..metrics import default_metrics, gtrm_metrics, measure
from ..metrics.aggregate import DIMENSIONS, LOWER_IS_BETTER, Ratios, mean_of
from ..rules import Outcome, Output, Rule, build, judge_all
from ..rules.base import EPSILON, fail
from ..rules.scores import rule_metrics
from ..settings.effective import EffectiveSettings
from ..settings.page_selectors import PageSelectors
from ..snapshots.files import is_identical, refuse_unquoted_conflict
from ..sources import CaseSource
from ..verdict import Judgement, SteadyDifferences, judge
from ..verdict.data_changes import data_changes
from ..verdict.masks import blanked_content, blanked_data, blanked_document
from ..verdict.notes import Note, Verdict, Weight, Words
from ..verdict.parts import changes_of_parts
from ..verdict.records.verification import RecordVerification
from ..verdict.standard import Standard
from ..verdict.verification import Verification
from .checklist import Checklist
from .registry import Registry
from .results import CHECKED_SHARE

_TABLE_METRICS = ("table_record_match", "grits_con", "gtrm")
_TEXT_METRICS = ("text_edit", "overall", "shingle_recall", "shingle_f1")


@dataclass
class Scores:
    """An output's metrics and rule outcomes. `outcomes` has one for each rule, or None where it does not apply."""

    outcomes: list[Outcome | None]
    metrics: dict[str, float]
    ratios: Ratios
    no_fidelity: str | None = None  # why there is no fidelity, if that was due


class Scorer:
    """Scores outputs. `asked` are the metrics that settings name; rule types in `skip` are judged only if they can be."""

    def __init__(self, case: Case, registry: Registry, asked: Sequence[str], skip: Sequence[str]) -> None:
        self._case, self._registry, self._skip = case, registry, skip
        self.asked = asked
        self.rules = [build(spec, registry.rules) for spec in case.rules]

    def outcomes(self, output: Output) -> list[Outcome | None]:
        return judge_all(self._case.rules, self.rules, output)

    def score(self, output: Output, reference: Document | None) -> Scores:
        return self.score_outcomes(output, self.outcomes(output), reference)

    def score_failure(self, reference: Document | None) -> Scores:
        """Return the scores of an empty output that fails every rule."""
        output = Output(Extraction(), self._case)
        outcomes = [outcome and fail("there is no output") for outcome in self.outcomes(output)]
        scores = self.score_outcomes(output, outcomes, reference)
        if not reference:
            scores.metrics |= dict.fromkeys(self._metrics_of_the_reference(), 0.0)
        return scores

    def _metrics_of_the_reference(self) -> Sequence[str]:
        """Return the main scores that the case would have if its reference could be read."""
        case = self._case
        if case.reference and case.reference.covers != "tables":
            return _TEXT_METRICS
        if case.reference or (case.table_options and not case.rules):
            return (*_TABLE_METRICS, "parsebench_overall")
        return ()

    def score_outcomes(self, output: Output, outcomes: list[Outcome | None], reference: Document | None) -> Scores:
        """Return the scores of an output whose rules are judged already."""
        scores = Scores(outcomes, {}, {})
        if self.rules:
            scores.metrics, scores.ratios = rule_metrics(self._case.rules, self.rules, self._counted(outcomes), output)
        if reference:
            scores.metrics = self._measure(reference, output.document) | scores.metrics
        overall = mean_of(scores.metrics, DIMENSIONS)
        if overall is not None:
            scores.metrics["parsebench_overall"] = overall
        return scores

    def _counted(self, outcomes: list[Outcome | None]) -> list[Outcome | None]:
        """Return the outcomes that count in the scores. A skipped rule that cannot be judged does not."""
        if not self._skip:
            return outcomes
        counted = outcomes.copy()
        for index, (spec, rule) in enumerate(zip(self._case.rules, self.rules, strict=True)):
            if spec.type in self._skip and not isinstance(rule, Rule):
                counted[index] = None
        return counted

    def _measure(self, reference: Document, output: Document) -> dict[str, float]:
        case, registry = self._case, self._registry.metrics
        if case.table_options:
            registry = registry | gtrm_metrics(case.table_options, costly=False)
        names: Sequence[str] = default_metrics(registry)
        if case.reference and case.reference.covers == "tables":
            names = _TABLE_METRICS
        return measure(reference, output, list(dict.fromkeys([*names, *self.asked])), registry)


@dataclass
class Assessment:
    """All that is known of one output: its scores, its verdict and its rules' changes."""

    output: Output
    document: Document  # as it was judged, with its volatile values blanked
    judgement: Judgement
    scores: Scores
    regressed: Collection[int] = ()  # the failing rules that the snapshot did better on
    tries: list[Extraction] = field(default_factory=list)  # all outputs, if there were several
    flaky: dict[str, int] = field(default_factory=dict)  # how many differences came and went, by cause
    verification: Verification | None = None  # if its fidelity was due
    record: RecordVerification | None = None  # if it has fields, and there is no snapshot

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def words(self) -> Words:
        """How many words are damaged, unjudged and repaired against the snapshot."""
        if not self.judgement.from_snapshot:
            return Words()
        return Words.of(self.judgement.findings)

    @property
    def is_safe_to_store(self) -> bool:
        return self.verdict != "worse" and not self.judgement.was_cut_short


@dataclass
class Steady:
    """What all tries of an extractor that varies agree on."""

    differences: SteadyDifferences | None  # None without a snapshot and a reference
    outcomes: list[Outcome | None]  # for each rule, the best of any try
    regressed: list[int]
    repaired: set[str]
    data_changes: list[Note]  # of the try that is assessed


class Assessor:
    """Holds what is the same for every output of a case."""

    def __init__(
        self,
        case: Case,
        settings: EffectiveSettings,
        checklist: Checklist,
        registry: Registry,
        snapshot: Extraction | None,
    ) -> None:
        self.case, self.settings, self.checklist = case, settings, checklist
        self._content = settings.content if case.content is None else case.content
        self._furniture = settings.furniture if case.furniture is None else case.furniture
        self.converter, self._last_source = registry.converter, registry.last_source
        self.snapshot = Output(snapshot, case) if snapshot else None
        expressions = (*checklist.all_thresholds, *settings.gates)
        asked = [*settings.metrics, *(expression.metric for expression in expressions)]
        self.scorer = Scorer(case, registry, asked, settings.skip)

    @cached_property
    def reference(self) -> Document | None:
        reference = self.case.reference
        if not reference:
            return None
        content = reference.read()
        if not isinstance(content, str):
            raise WebbenchError(f"the reference is {type(content).__name__}, not text")
        return Document.of(as_extraction(content, reference.format))

    @cached_property
    def standard(self) -> Standard:
        reference = self.reference and self.masked(self.reference)
        blank = partial(blanked_content, masks=self.settings.mask) if self.settings.mask else None
        convert = partial(self.converter.read, self.case, self.settings.timeout)
        share = None
        if len(self.settings.extractors) > 1:
            # Another case with the same bytes gets a reading of its own, since a reader may have crashed by chance.
            reading = self.case.home, self.case.name, self.case.page, self.settings.mask, self._page_selectors
            share = partial(self._last_source.outcome, reading)
        page = CaseSource(self.case.source, self.case.url, blank, convert, self._page_selectors, share)
        return Standard(page, reference, self.checklist.kinds, self.settings.skip)

    @property
    def _page_selectors(self) -> PageSelectors:
        content = tuple(selector.css for selector in self._content)
        return PageSelectors(content, tuple(selector.css for selector in self._furniture))

    def selector_matches(self) -> dict[str, bool]:
        """Return whether each selector of `content` and `furniture` matches on the page, by its message if none does."""
        selectors = [*self._content, *self._furniture]
        if not selectors:
            return {}
        try:
            matching = CaseSource(self.case.source, None).matching(selector.css for selector in selectors)
        except WebbenchError:  # the case fails for its unreadable source, on which any of them might have matched
            matching = {selector.css for selector in selectors}
        return {printable(selector.unmatched_message): selector.css in matching for selector in selectors}

    def without_places(self) -> "Assessor":
        """Return an assessor for outputs whose findings nobody will read."""
        twin = copy(self)
        twin.standard = replace(self.standard, names_places=False)
        return twin

    @cached_property
    def masked_snapshot(self) -> Document:
        assert self.snapshot
        return self.masked(self.snapshot.document)

    def masked(self, document: Document) -> Document:
        masked = blanked_document(document, self.settings.mask)
        if masked is not document and document.has_text and not masked.has_text:
            raise WebbenchError("`mask` leaves nothing of its text to compare")
        return masked

    def assess(self, extraction: Extraction, steady: Steady | None = None) -> Assessment:
        case, output = self.case, Output(extraction, self.case)
        output.document.parse()  # an output past a limit must fail here, and never become a snapshot
        if self.reference and case.reference and case.reference.path:
            refuse_unquoted_conflict(case.reference.path, self.reference.content, case, extraction)
        scores = self.scorer.score(output, self.reference)
        if steady:
            scores.outcomes = steady.outcomes
        differences = steady.differences if steady else None
        assessment = Assessment(output, *self._judge(output, differences), scores)
        if assessment.judgement.from_snapshot:
            self._add_rules_and_data(assessment, steady)
        return assessment

    def _judge(self, output: Output, steady: SteadyDifferences | None) -> tuple[Document, Judgement]:
        """Return an output's content as it is judged, and the judgement."""
        is_same = self.snapshot is not None and is_identical(self.snapshot.extraction, output.extraction)
        if steady:
            snapshot, document = steady.comparison.old_document, steady.comparison.new_document
        elif self.snapshot and not is_same:
            snapshot, document = rejoined([self.snapshot.document, output.document])
            snapshot = self.masked_snapshot if snapshot is self.snapshot.document else self.masked(snapshot)
            document = self.masked(document)
        else:
            snapshot = document = self.masked(output.document)
        if not self.snapshot:
            return document, judge(self.standard, None, document, steady=steady)
        return document, judge(self.standard, snapshot, document, is_same=is_same, steady=None if is_same else steady)

    def checks_content(self, scores: Scores) -> bool:
        """Whether any check but that of the snapshot looks at what an output with these scores says."""
        skip = self.settings.skip
        if any(kind not in skip for kind in self.checklist.kinds):
            return True
        rules = zip(self.case.rules, scores.outcomes, strict=True)
        if any(outcome and spec.type not in skip for spec, outcome in rules):
            return True
        measured = {threshold.metric for threshold in self.checklist.thresholds} & scores.metrics.keys()
        return bool(measured - {*LOWER_IS_BETTER, "success_rate", CHECKED_SHARE})

    def _add_rules_and_data(self, assessment: Assessment, steady: Steady | None) -> None:
        """Count the changes of rules and of data in the verdict. A rule that scores lower is damage."""
        assert self.snapshot
        assessment.regressed, repaired = self.rule_changes(self._snapshot_outcomes, assessment.scores.outcomes)
        if steady:
            assessment.regressed, repaired = steady.regressed, steady.repaired
            data = steady.data_changes
        else:
            data = list(self.data_changes_between(self.snapshot.extraction, assessment.output.extraction, repaired))
        statuses: list[Weight] = []
        if assessment.regressed:
            statuses.append(Weight.DAMAGE)
        if repaired:
            statuses.append(Weight.REPAIR)
        assessment.judgement.add_changes_of_data(self.standard, data, statuses)

    @cached_property
    def _snapshot_outcomes(self) -> list[Outcome | None]:
        assert self.snapshot
        return self.scorer.outcomes(self.snapshot)

    def snapshot_scores(self, assessment: Assessment | None) -> Scores:
        """Score the snapshot. An output that is the same lends its scores."""
        assert self.snapshot
        if assessment and assessment.verdict == "same":
            return assessment.scores
        return self.scorer.score_outcomes(self.snapshot, self._snapshot_outcomes, self.reference)

    def rule_changes(self, earlier: list[Outcome | None], outcomes: list[Outcome | None]) -> tuple[list[int], set[str]]:
        """Return the indexes of the rules that have regressed, and the types of those that are repaired."""
        regressed, repaired = [], set()
        for index, (before, after) in enumerate(zip(earlier, outcomes, strict=True)):
            rule_type = self.case.rules[index].type
            if not before or not after or rule_type in self.settings.skip:
                continue
            if after.score < before.score - EPSILON and not after.passed:
                regressed.append(index)
            elif after.score > before.score + EPSILON:
                repaired.add(rule_type)
                repaired.add(f"{rule_type}:{getattr(self.scorer.rules[index], 'name', '')}")
        return regressed, repaired

    def data_changes_between(self, old: Extraction, new: Extraction, repaired: Collection[str] = ()) -> Iterator[Note]:
        old, new = blanked_data(old, self.settings.mask), blanked_data(new, self.settings.mask)
        return data_changes(old, new, repaired, self.standard)

    def differences_between(self, old: Extraction, new: Extraction, source: Source | None = None) -> list[str]:
        """Return the differences between two outputs, in words. `source` is the new one's, if it has its own."""
        standard = self.standard
        if source:
            standard = replace(standard, source=CaseSource(source, self.case.url))
        comparison = standard.compare(*map(self.masked, rejoined([Document.of(old), Document.of(new)])))
        messages = [str(comparison.wording.finding(difference)) for difference in self.standard.counted(comparison)]
        return messages + [
            note.message for note in (*changes_of_parts(comparison), *self.data_changes_between(old, new))
        ]
