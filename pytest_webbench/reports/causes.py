"""What is wrong with a run, by cause and in order of harm."""

from collections.abc import Iterator
from typing import NamedTuple

from ..inputs.quoting import count, shorten
from ..run.checklist import EXTRACT, THRESHOLD
from ..run.results import FAILING, CaseResult
from ..verdict.notes import VERDICTS, Note, by_harm, harm_of
from .summary import Cause

_ERROR_CHARS = 120
_ONE_OFFS_NAMED = 3  # more forms of one cause, each on a single page, are shown as one line
_NOUNS = {"new": "damage", "changed": "unjudged"}
_ADJECTIVES = {"new": "damaged", "changed": "unjudged"}
_UNHARMED = (9, 0.0)


def failing_notes(case: CaseResult) -> Iterator[Note]:
    """Its failing findings, and its error and its missed thresholds as findings too."""
    if case.error:
        yield Note("new", EXTRACT, "error", case.error, shorten(case.error.partition("\n")[0], _ERROR_CHARS))
    yield from (note for note in case.findings if note.fails)
    for check in case.checks:
        if check.type == THRESHOLD and check.outcome == "failed":
            yield Note("new", THRESHOLD, "threshold missed", check.message, f"{check.name} missed")


def first_line(case: CaseResult, width: int) -> str:
    """The start of the worst that is wrong with it, if anything is."""
    for note in failing_notes(case):
        line = note.line.partition("\n")[0]
        return line if len(line) <= width else f"{line[: width - 1].rstrip()}…"
    return ""


def harm_to(case: CaseResult) -> tuple[int, float]:
    """A key that puts the worst case first: its worst sort of finding, and the size of all of that sort."""
    harms = [by_harm(note) for note in case.findings if note.fails]
    if not harms:
        return _UNHARMED
    tier = max(1, min(harms)[0])  # an emptied output ranks by its size, as other lost text does
    return tier, sum(size for own_tier, size in harms if own_tier <= tier)


def worst_first(cases: list[CaseResult], metric: str | None = None) -> list[CaseResult]:
    """Errors, then cases with a failing check, then the rest; each of those by verdict, by harm, and by a metric."""

    def rank(case: CaseResult) -> tuple[bool, bool, int, tuple[int, float], float]:
        is_failing = any(check.outcome in FAILING for check in case.checks)
        score = case.metrics.get(metric or "", 1)
        return not case.error, not is_failing, VERDICTS.index(case.verdict), harm_to(case), score

    return sorted(cases, key=rank)


def causes_of(cases: list[CaseResult]) -> list[Cause]:
    causes: dict[str, Cause] = {}
    sizes: dict[str, dict[str, int]] = {}  # for each cause, its words by node id
    largest: dict[str, int] = {}
    for case in cases:
        for note in failing_notes(case):
            if note.group not in causes:
                causes[note.group] = _cause_of(note)
            cause, by_case = causes[note.group], sizes.setdefault(note.group, {})
            cause.words += note.words
            by_case[case.nodeid] = by_case.get(case.nodeid, 0) + note.words
            if note.words > largest.get(note.group, -1):
                largest[note.group], cause.example = note.words, note.message.partition("\n")[0]
    for cause in causes.values():
        cause.cases = sorted(sizes[cause.id], key=sizes[cause.id].__getitem__, reverse=True)
    return sorted(causes.values(), key=lambda cause: _rank([cause]))


def _cause_of(note: Note) -> Cause:
    cause = Cause(note.group, note.label or note.cause, "new", kind=note.kind, cause=note.cause)
    if note.kind == EXTRACT:
        cause.status = "error"
    elif note.status == "changed":
        cause.status = "changed"
    return cause


def _rank(causes: list[Cause]) -> tuple[bool, tuple[int, float], int]:
    """Of causes that differ only in their labels. A finding without words counts as one on each page."""
    first = causes[0]
    words = sum(max(cause.words, len(cause.cases)) for cause in causes)
    has_words = any(cause.words for cause in causes) or first.status != "changed"
    harm = harm_of(first.status, first.cause, words if has_words else 0)
    return first.status != "error", harm, -sum(len(cause.cases) for cause in causes)


class Family(NamedTuple):
    """Causes that differ only in their element or their text, shown and decided together."""

    causes: list[Cause]

    @property
    def status(self) -> str:
        return self.causes[0].status

    @property
    def words(self) -> int:
        return sum(cause.words for cause in self.causes)

    @property
    def cases(self) -> list[str]:
        return list(dict.fromkeys(nodeid for cause in self.causes for nodeid in cause.cases))

    @property
    def label(self) -> str:
        first = self.causes[0]
        if len(self.causes) == 1:
            return first.label
        return f"{first.cause} ({len(self.causes)} sorts)"

    @property
    def weight(self) -> str:
        """Such as `212 words damaged`."""
        if self.status == "error":
            return "error"
        if not self.words:
            return _NOUNS[self.status]
        return f"{count(self.words, 'word')} {_ADJECTIVES[self.status]}"

    def __str__(self) -> str:
        return f"{self.label} on {count(len(self.cases), 'page')}"


def families(causes: list[Cause], *, only_one_offs: bool = False) -> list[Family]:
    """In order of harm. With `only_one_offs`, a cause on several pages stays alone, as do a few on single ones."""
    grouped: dict[object, list[Cause]] = {}
    for cause in causes:
        stands_alone = only_one_offs and len(cause.cases) > 1
        grouped.setdefault(cause.id if stands_alone else (cause.status, cause.cause), []).append(cause)
    members: list[list[Cause]] = []
    for alike in grouped.values():
        if only_one_offs and len(alike) <= _ONE_OFFS_NAMED:
            members += ([cause] for cause in alike)
        else:
            members.append(alike)
    return list(map(Family, sorted(members, key=_rank)))
