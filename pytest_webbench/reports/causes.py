"""What is wrong with a run, by cause and in order of harm."""

from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import NamedTuple

from ..inputs.quoting import count, list_some, shorten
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
    """Like causes, which are shown or decided together."""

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
        named = list_some(list(dict.fromkeys(cause.cause for cause in self.causes)), _ONE_OFFS_NAMED, str)
        return f"{named} ({len(self.causes)} causes)"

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


def families(causes: list[Cause]) -> list[Family]:
    """For a list, in order of harm. Many forms of one cause that each have a single page are taken together."""
    one_offs = _grouped([cause for cause in causes if len(cause.cases) == 1], attrgetter("status", "cause"))
    members = [[cause] for cause in causes if len(cause.cases) > 1]
    for alike in one_offs:
        if len(alike) > _ONE_OFFS_NAMED:
            members.append(alike)
        else:
            members += ([cause] for cause in alike)
    return list(map(Family, sorted(members, key=_rank)))


def families_to_review(causes: list[Cause], most: int) -> list[Family]:
    """For a review: each cause alone, or if those are too many, by the fixed cause, or else by its kind."""
    for key in (attrgetter("id"), attrgetter("status", "cause"), attrgetter("status", "kind")):
        members = _grouped(causes, key)
        if len(members) <= most:
            break
    return list(map(Family, members))


def _grouped(causes: list[Cause], key: Callable[[Cause], object]) -> list[list[Cause]]:
    """In the order of each group's first."""
    groups: dict[object, list[Cause]] = {}
    for cause in causes:
        groups.setdefault(key(cause), []).append(cause)
    return list(groups.values())
