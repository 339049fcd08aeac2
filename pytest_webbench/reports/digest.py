"""What the reports say about cases: their names, their order, and what is wrong with them, by cause."""

from collections import Counter
from typing import NamedTuple

from ..inputs.quoting import count, shorten
from ..run.results import FAILING, VERDICTS, CaseResult
from .ranking import headline
from .summary import Summary


class Cause(NamedTuple):
    text: str
    status: str
    kind: str
    cases: list[CaseResult]
    example: str

    @property
    def pages(self) -> int:
        """A page counts once, however many extractors have the fault."""
        return len({case.nodeid for case in self.cases})

    def labels(self, summary: Summary) -> list[str]:
        return list(dict.fromkeys(label(case, summary) for case in self.cases))

    @property
    def search(self) -> str:
        """The text that finds these cases, beside their kind."""
        return "" if "one-off" in self.text or self.kind in ("extract", "threshold") else self.text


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
    """What is newly wrong or changed, the most widespread first. One-off causes of a kind are taken together."""
    grouped: dict[tuple[str, str, str], Cause] = {}

    def add(status: str, kind: str, text: str, cases: list[CaseResult], example: str) -> None:
        grouped.setdefault((status, kind, text), Cause(text, status, kind, [], example)).cases.extend(cases)

    for case in summary.cases:
        if case.error:
            add("error", "extract", shorten(case.error.partition("\n")[0], 120), [case], "")
        firsts = {(note.status, note.kind, note.cause): note for note in reversed(case.findings)}
        for note in reversed(firsts.values()):
            if note.status in ("new", "changed"):
                add(note.status, note.kind, note.cause, [case], note.message)
        for check in case.checks:
            if check.type == "threshold" and check.outcome == "failed":
                add("new", check.type, f"{check.name} missed", [case], check.message)
    singles = Counter((cause.status, cause.kind) for cause in grouped.values() if len(cause.cases) == 1)
    for key, cause in list(grouped.items()):
        if len(cause.cases) == 1 and singles[key[:2]] > 3:
            del grouped[key]
            add(
                *key[:2],
                f"{singles[key[:2]]} one-off {'errors' if cause.status == 'error' else f'{cause.kind} findings'}",
                cause.cases,
                cause.example or cause.text,
            )
    statuses = ("error", "new", "changed")
    return sorted(grouped.values(), key=lambda it: (statuses.index(it.status), "one-off" in it.text, -it.pages))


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
