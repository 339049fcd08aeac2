"""What the reports call cases, and what they list besides their causes."""

from collections import Counter

from ..inputs.quoting import count
from ..run.results import CaseResult
from .summary import Summary


def label(case: CaseResult, summary: Summary) -> str:
    """A case's name, with its extractor's where the run has several."""
    if len(summary.extractors) > 1:
        return f"{case.name} ({case.extractor})"
    return case.name


def verdict_tally(counts: dict[str, int]) -> str:
    """Such as `2 worse, 40 same`."""
    return ", ".join(f"{number} {verdict}" for verdict, number in counts.items())


def flaky_causes(summary: Summary) -> list[str]:
    """A line for each cause of what came and went among tries, the most frequent first."""
    times: Counter[str] = Counter()
    pages: Counter[str] = Counter()
    for case in summary.cases:
        times.update(case.flaky)
        pages.update(case.flaky.keys())
    return [
        f"{cause}: {count(number, 'time')} on {count(pages[cause], 'page')}" for cause, number in times.most_common()
    ]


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
