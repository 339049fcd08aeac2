"""What the reports say about cases: their names, their order, and what is wrong with them, by cause."""

from collections import Counter
from typing import NamedTuple

from ..inputs.quoting import count, shorten
from ..run.results import FAILING, VERDICTS, CaseResult
from .groups import count_verdicts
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
    return f"{case.name} ({case.extractor})" if len(summary.extractors) > 1 else case.name


def verdict_counts(summary: Summary) -> dict[str, int]:
    return count_verdicts(summary.cases)


def is_failing(case: CaseResult) -> bool:
    return any(check.outcome in FAILING for check in case.checks)


def worst_first(summary: Summary) -> list[CaseResult]:
    metric = headline(summary) or ""
    return sorted(
        summary.cases,
        key=lambda it: (not it.error, not is_failing(it), VERDICTS.index(it.verdict), it.metrics.get(metric, 1)),
    )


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
    return f"{cause.text} on {count(cause.pages, 'page')}"


def healings(summary: Summary) -> list[str]:
    return [
        f"{label(case, summary)}: the field {it.name} was healed from {it.original!r} to {it.healed!r}"
        for case in summary.cases
        for it in case.healed
    ]
