"""Grouping a run's findings by cause, and ordering causes and cases by harm."""

from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from ..diff.records import NOT_IN_SOURCE
from ..inputs.quoting import count, list_some, shorten
from ..run.checklist import EXTRACT, THRESHOLD
from ..run.results import CaseResult
from ..verdict.notes import VERDICTS, Note, Weight, by_harm, harm_of
from .summary import Cause

_ERROR_CHARS = 120
_ONE_OFFS_NAMED = 3  # more forms of one cause, each on a single page, are shown as one line
_NOUNS = {"new": "damage", "changed": "unjudged", "repair": "repair"}
_ADJECTIVES = {"new": "damaged", "changed": "unjudged", "repair": "repaired"}
_UNHARMED = (9, 0.0)  # sorts after the harm of any finding


def failing_notes(case: CaseResult) -> Iterator[Note]:
    """Yield a case's failing findings, and its error and missed thresholds as findings too."""
    if case.error:
        yield Note(Weight.DAMAGE, EXTRACT, "error", case.error, shorten(case.error.partition("\n")[0], _ERROR_CHARS))
    yield from (note for note in case.findings if note.fails)
    for check in case.checks:
        if check.type == THRESHOLD and check.outcome == "failed":
            yield Note(Weight.DAMAGE, THRESHOLD, "threshold missed", check.message, f"{check.name} missed")


def first_line(case: CaseResult, width: int) -> str:
    """Return the first line of a case's worst failing finding, cut to `width`; empty if it has none."""
    for note in failing_notes(case):
        line = note.line.partition("\n")[0]
        return line if len(line) <= width else f"{line[: width - 1].rstrip()}…"
    return ""


def _case_harm(case: CaseResult) -> tuple[int, float]:
    """Return a key that sorts the worst case first: its worst tier of finding, and the size of all in that tier."""
    harms = [by_harm(note) for note in case.findings if note.fails]
    if not harms:
        return _UNHARMED
    tier = max(1, min(harms)[0])  # an emptied output ranks by its size, as other lost text does
    return tier, sum(size for own_tier, size in harms if own_tier <= tier)


def worst_first(cases: list[CaseResult], metric: str | None = None) -> list[CaseResult]:
    """Sort cases: errors, those with a failing check, the rest; each by verdict, net loss, harm and `metric`."""

    def rank(case: CaseResult) -> tuple[bool, bool, int, bool, tuple[int, float], float]:
        score = case.metrics.get(metric or "", 1)
        return not case.error, not case.fails, VERDICTS.index(case.verdict), case.has_net_gain, _case_harm(case), score

    return sorted(cases, key=rank)


def causes_of(cases: list[CaseResult]) -> list[Cause]:
    """Return the causes of these cases' failing findings, worst first."""
    return _causes(cases, failing_notes)


def causes_and_repairs_of(cases: list[CaseResult]) -> list[Cause]:
    """Return the causes of these cases' failing findings, and then those of their repairs."""
    return causes_of(cases) + _causes(cases, _repairs)


def faults_of(cases: list[CaseResult]) -> list[Cause]:
    """Return the causes of all that is wrong with these cases' outputs, whether or not it fails them."""
    return _causes(cases, _faults)


def _repairs(case: CaseResult) -> Iterator[Note]:
    return (note for note in case.findings if note.status == Weight.REPAIR)


def _faults(case: CaseResult) -> Iterator[Note]:
    yield from (note for note in failing_notes(case) if note.status == Weight.DAMAGE)
    for note in case.findings:
        if note.status == Weight.KNOWN and note.cause != NOT_IN_SOURCE:  # such a value may be computed
            yield Note(Weight.DAMAGE, note.kind, note.cause, note.message, note.label, note.words)


def _causes(cases: list[CaseResult], notes_of: Callable[[CaseResult], Iterable[Note]]) -> list[Cause]:
    """Return the causes of some of each case's notes, worst first, each with its largest as the example."""
    causes: dict[str, Cause] = {}
    sizes: dict[str, dict[str, int]] = {}  # for each cause, its words by node id
    largest: dict[str, int] = {}
    for case in cases:
        for note in notes_of(case):
            if note.group not in causes:
                causes[note.group] = _cause_of(note)
            cause, by_case = causes[note.group], sizes.setdefault(note.group, {})
            if case.extractor not in cause.extractors:
                cause.extractors.append(case.extractor)
            cause.words += note.words
            by_case[case.nodeid] = by_case.get(case.nodeid, 0) + note.words
            if note.words > largest.get(note.group, -1):
                largest[note.group], cause.example = note.words, note.message.partition("\n")[0]
    for cause in causes.values():
        cause.cases = sorted(sizes[cause.id], key=sizes[cause.id].__getitem__, reverse=True)
    return sorted(causes.values(), key=lambda cause: _harm_key([cause]))


def _cause_of(note: Note) -> Cause:
    """Return the cause that a finding belongs to, as yet without cases or words."""
    cause = Cause(note.group, note.label or note.cause, "new", kind=note.kind, cause=note.cause)
    if note.kind == EXTRACT:
        cause.status = "error"
    elif note.status == Weight.UNJUDGED:
        cause.status = "changed"
    elif note.status == Weight.REPAIR:
        cause.status = "repair"
    return cause


def _harm_key(causes: list[Cause]) -> tuple[bool, tuple[int, float], int]:
    """Return a key that sorts the worst first, for causes that differ only in their labels.

    A finding without words counts as one word on each page.
    """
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
        """The node ids of the cases that have any of the causes."""
        return list(dict.fromkeys(nodeid for cause in self.causes for nodeid in cause.cases))

    @property
    def extractors(self) -> list[str]:
        return list(dict.fromkeys(name for cause in self.causes for name in cause.extractors))

    @property
    def label(self) -> str:
        """The label of a single cause, or else the names of the causes, with the form that most of the pages have."""
        if len(self.causes) == 1:
            return self.causes[0].label
        names = list(dict.fromkeys(cause.label if cause.status == "repair" else cause.cause for cause in self.causes))
        named = list_some(names, _ONE_OFFS_NAMED, str)
        widest = max(self.causes, key=lambda cause: len(cause.cases))
        if widest.label in names or 2 * len(widest.cases) <= len(self.cases) or len(widest.cases) == 1:
            return named
        return f"{named} (mostly {widest.label})"

    @property
    def weight(self) -> str:
        """How much harm the causes do, such as `212 words damaged`."""
        if self.status == "error":
            return "error"
        if not self.words:
            return _NOUNS[self.status]
        return f"{count(self.words, 'word')} {_ADJECTIVES[self.status]}"

    def __str__(self) -> str:
        return f"{self.label} on {count(len(self.cases), 'page')}"


def families(causes: list[Cause]) -> list[Family]:
    """Group causes for a report, worst first.

    Many forms of one cause that each have a single page become one family. Every other cause is a family of its own.
    """
    one_offs = _group_by([cause for cause in causes if len(cause.cases) == 1], attrgetter("status", "cause"))
    members = [[cause] for cause in causes if len(cause.cases) > 1]
    for alike in one_offs:
        if len(alike) > _ONE_OFFS_NAMED:
            members.append(alike)
        else:
            members += ([cause] for cause in alike)
    return list(map(Family, sorted(members, key=_harm_key)))


def families_by_cause(causes: list[Cause]) -> list[Family]:
    """Group all forms of each fixed cause, worst first. Errors, missed thresholds and repairs need their labels."""

    def key(cause: Cause) -> tuple[str, str]:
        needs_label = cause.kind in (EXTRACT, THRESHOLD) or cause.status == "repair"
        return cause.status, cause.label if needs_label else cause.cause

    return list(map(Family, sorted(_group_by(causes, key), key=_harm_key)))


def families_to_review(causes: list[Cause], most: int) -> list[Family]:
    """Group causes into `most` decisions or fewer: each alone, or by fixed cause, or else by kind.

    If the kinds are still too many, the least harmful are put together, the damage apart from the unjudged.
    """
    for key in (attrgetter("id"), attrgetter("status", "cause"), attrgetter("status", "kind")):
        members = _group_by(causes, key)
        if len(members) <= most:
            return list(map(Family, members))
    alone = most - len({cause.status for cause in causes})
    rest = [cause for alike in members[alone:] for cause in alike]
    return list(map(Family, members[:alone] + _group_by(rest, attrgetter("status"))))


def _group_by(causes: list[Cause], key: Callable[[Cause], object]) -> list[list[Cause]]:
    """Group causes by a key, in the order of each group's first member."""
    groups: dict[object, list[Cause]] = {}
    for cause in causes:
        groups.setdefault(key(cause), []).append(cause)
    return list(groups.values())
