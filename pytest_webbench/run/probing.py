"""Lets the probes try a case's checks. They are imported only when asked for, since hypothesis is slow to load."""

from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from random import Random

from msgspec.structs import replace

from ..cases.model import Case
from ..extraction import Extraction
from ..extractors.attempt import Attempt
from ..probes.audit import Reaction, inject_faults
from ..sources import Page
from .assessing import Assessment, Assessor
from .checklist import ROBUSTNESS
from .checks import Grading
from .results import FAILING, Check

Extract = Callable[[Case], Attempt]


def _random(assessor: Assessor) -> Random:
    return Random(f"{assessor.settings.seed} {assessor.case.name}")


def audit(assessor: Assessor, real: Assessment) -> dict[str, bool]:
    """For each fault that applies, whether it was caught. The share of those is added to the real output's scores."""
    assessor = assessor.without_places()

    def react(extraction: Extraction) -> Reaction:
        assessment = assessor.assess(extraction)
        assessment.scores.metrics = real.scores.metrics | assessment.scores.metrics
        return _reaction(assessor, assessment)

    def react_to(content: str) -> Reaction:
        return react(replace(real.output.extraction, content=content, repeats=[]))

    caught = inject_faults(real.output.document, react(real.output.extraction), react_to, _random(assessor))
    if caught:
        real.scores.ratios["audit_catch_rate"] = sum(caught.values()), len(caught)
        real.scores.metrics["audit_catch_rate"] = sum(caught.values()) / len(caught)
    return caught


def _reaction(assessor: Assessor, assessment: Assessment) -> Reaction:
    checks = Grading(assessor, assessment).checks(set(assessor.checklist.names)).values()
    complaints: set[Hashable] = {
        (check.name, check.score, check.message) for check in checks if check.outcome in FAILING
    }
    complaints.update((note.message, note.words) for note in assessment.findings if note.status == "new")
    damage = sum(note.words or 1 for note in assessment.findings)
    return Reaction(complaints, damage, is_better=assessment.verdict == "better")


def robustness(
    assessor: Assessor, usual: Extraction, extract: Extract, tries: int, scratch: Callable[[], Path]
) -> Check:
    from ..probes.robustness import Robustness

    compare = partial(assessor.differences_between, usual)
    witness = Page(assessor.case.source, None).witness
    probe = Robustness(assessor.case, witness.document if witness else None, extract, compare)
    changes = probe.search(assessor.settings.perturbations, tries, _random(assessor))
    if changes is None:
        return Check(ROBUSTNESS, ROBUSTNESS, "passed", 1.0)
    return Check(ROBUSTNESS, ROBUSTNESS, "failed", 0.0, probe.explain(changes, usual, scratch))
