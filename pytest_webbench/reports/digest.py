"""What the reports say about cases: their names, their order, and what is wrong with them, by cause."""

from collections.abc import Iterator
from typing import NamedTuple

from ..inputs.quoting import count, shorten
from ..run.results import FAILING, CaseResult
from ..verdict.notes import VERDICTS
from .ranking import headline
from .summary import Summary

_STATUSES = ("error", "new", "changed")
_ERROR_CHARS = 120
_ONE_OFFS_NAMED = 3


class Cause(NamedTuple):
    text: str
    status: str
    kind: str
    cases: list[CaseResult]
    example: str
    general: str = ""  # the cause without its text or its element
    is_a_mix: bool = False  # of one-off causes

    @property
    def pages(self) -> int:
        """A page counts once, however many extractors have the fault."""
        return len({case.nodeid for case in self.cases})

    def labels(self, summary: Summary) -> list[str]:
        return list(dict.fromkeys(label(case, summary) for case in self.cases))

    @property
    def search(self) -> str:
        """The text that finds these cases, beside their kind."""
        if self.is_a_mix or self.kind in ("extract", "threshold"):
            return ""
        return self.text


def label(case: CaseResult, summary: Summary) -> str:
    """A case's name, with its extractor's where the run has several."""
    if len(summary.extractors) > 1:
        return f"{case.name} ({case.extractor})"
    return case.name


def verdict_tally(counts: dict[str, int]) -> str:
    """Such as `2 worse, 40 same`."""
    return ", ".join(f"{number} {verdict}" for verdict, number in counts.items())


def _is_failing(case: CaseResult) -> bool:
    return any(check.outcome in FAILING for check in case.checks)


def worst_first(summary: Summary) -> list[CaseResult]:
    """Errors, then cases with a failing check, then the rest; each of those by verdict, and then by score."""
    metric = headline(summary) or ""

    def rank(case: CaseResult) -> tuple[bool, bool, int, float]:
        return not case.error, not _is_failing(case), VERDICTS.index(case.verdict), case.metrics.get(metric, 1)

    return sorted(summary.cases, key=rank)


def causes(summary: Summary) -> list[Cause]:
    """What is newly wrong or changed, the most widespread first."""
    grouped: dict[tuple[str, str, str], Cause] = {}
    for case in summary.cases:
        for cause in _causes_in(case):
            known = grouped.setdefault((cause.status, cause.kind, cause.text), cause)
            if not known.cases or known.cases[-1] is not case:
                known.cases.append(case)
    merged = _with_one_offs_merged(list(grouped.values()))
    return sorted(merged, key=lambda cause: (_STATUSES.index(cause.status), cause.is_a_mix, -cause.pages))


def _causes_in(case: CaseResult) -> Iterator[Cause]:
    if case.error:
        yield Cause(shorten(case.error.partition("\n")[0], _ERROR_CHARS), "error", "extract", [], "", "errors")
    for note in case.findings:
        if note.status in _STATUSES:
            yield Cause(note.label or note.cause, note.status, note.kind, [], note.message, note.cause)
    for check in case.checks:
        if check.type == "threshold" and check.outcome == "failed":
            yield Cause(f"{check.name} missed", "new", check.type, [], check.message, "thresholds missed")


def _with_one_offs_merged(causes: list[Cause]) -> list[Cause]:
    """Many forms of one cause that each have a single case are taken together."""
    merged = []
    one_offs: dict[tuple[str, str], list[Cause]] = {}
    for cause in causes:
        if len(cause.cases) == 1:
            one_offs.setdefault((cause.status, cause.general), []).append(cause)
    for cause in causes:
        alike = one_offs.get((cause.status, cause.general), [])
        if len(cause.cases) > 1 or len(alike) <= _ONE_OFFS_NAMED:
            merged.append(cause)
        elif cause is alike[0]:
            cases = [other.cases[0] for other in alike]
            text = f"{cause.general}, of {len(alike)} different sorts,"
            merged.append(Cause(text, cause.status, cause.kind, cases, cause.example or cause.text, is_a_mix=True))
    return merged


def spread(cause: Cause) -> str:
    """A cause, and on how many pages it occurs."""
    return f"{cause.text} on {count(cause.pages, 'page')}"


def healings(summary: Summary) -> list[str]:
    """A line for each selector that had to be repaired."""
    lines = []
    for case in summary.cases:
        for healing in case.healed:
            change = f"from {healing.original!r} to {healing.healed!r}"
            lines.append(f"{label(case, summary)}: the field {healing.name} was healed {change}")
    return lines


def names_of(summary: Summary) -> dict[str, str]:
    """The name of each case, by its node id."""
    return {case.nodeid: case.name for case in summary.cases}
