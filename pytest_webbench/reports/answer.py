"""The answer that every report opens with: what is wrong today, whether a change is a gain, which extractor is best."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..diff.records import FIELDS
from ..inputs.quoting import count, list_some
from ..metrics.aggregate import aggregate, mean
from ..run.results import TIE, CaseResult
from ..verdict.notes import Weight
from . import ranking, tables
from .causes import Family, causes_and_repairs_of, families, families_by_cause, faults_of
from .summary import Cause, Standings, Summary

# Of a section's causes, so many of the most harmful and of the most widespread are shown. Others are only counted.
_MOST_HARMFUL = 3
_MOST_WIDESPREAD = 3
_OF_A_RIVAL = 3  # the commonest faults of each compared extractor
_NAMED = 3  # extractors in a sentence; further ones are only counted
_DECIMALS = (2, 3, 4)  # a sentence takes the fewest that tell its figures apart
_FIELD_RULE = "field"  # the kind of the note on failing expectations of fields
_SECTIONS = {"What broke": ("error", "new"), "What was mended": ("repair",), "Left to decide": ("changed",)}
_SECTIONS_WITHOUT_A_CHANGE = {"What fails": ("error", "new", "changed")}


class CauseSection(NamedTuple):
    """Some causes under a title, and the number of those that are left out."""

    title: str
    families: list[Family]
    more: int


class Answer(NamedTuple):
    """The first sentence answers the run's question. `tallies` count each extractor's verdicts."""

    sentences: list[str]
    tallies: list[str]
    sections: list[CauseSection]


def answer_of(summary: Summary, *, every_cause: bool = False) -> Answer:
    """Return what a run has found out."""
    if not summary.cases:
        return Answer(["No case ran."], [], [])
    sentences = list(_comparison_sentences(summary))
    tallies = []
    sections: list[CauseSection] = []
    for name in ranking.all_extractors(summary):
        own = [case for case in summary.cases if case.extractor == name]
        whose = name if len(summary.extractors) > 1 else ""
        prefix = f"{whose}: " if whose else ""
        sentences += [prefix + sentence for sentence in _own_sentences(summary, own)]
        tallies.append(prefix + _tally(own))
        sections += _sections(own, whose, every_cause=every_cause)
    return Answer(sentences, tallies, [section for section in sections if section.families])


def _own_sentences(summary: Summary, cases: list[CaseResult]) -> Iterator[str]:
    """Yield what has changed in one extractor's outputs, and what is wrong with the new ones."""
    new = [case for case in cases if case.verdict == "new"]
    differing = [case for case in cases if case.verdict not in ("new", "same")]
    is_ranked = bool(summary.leaderboard) and cases[0].extractor in ranking.ranked(summary)
    if differing:
        yield _records_sentence(differing) or _change_sentence(differing, ranking.headline(summary))
    noun = "output" if len(new) == len(cases) else "new output"
    state = _state_sentence(new, noun, ranking.headline(summary)) if new and not is_ranked else ""
    values = _values_sentence(new)
    yield from filter(None, [state, values])
    if new and not (is_ranked or state or values):
        yield f"Nothing could judge the {count(len(new), noun)}."
    if not differing and not new and not is_ranked:
        yield _unchanged_sentence(cases, summary.plan.against or "its snapshot")


def _unchanged_sentence(cases: list[CaseResult], baseline: str) -> str:
    sentence = f"Overall level: no output differs from {baseline}"
    failing = sum(case.fails for case in cases)
    if not failing:
        return f"{sentence}."
    return f"{sentence}, but {count(failing, 'case')} {'fails' if failing == 1 else 'fail'}."


def _tally(cases: list[CaseResult]) -> str:
    tally = f"{count(len(cases), 'case')}: {tables.verdict_tally(cases)}"
    if known_failures := sum(check.outcome == "xfailed" for case in cases for check in case.checks):
        tally += f"; {count(known_failures, 'known failure')}"
    return tally


def _state_sentence(cases: list[CaseResult], noun: str, headline: str | None) -> str:
    """Return how many of these outputs have faults, with their fidelity by aspect or else the run's main figure.

    It is empty if nothing could judge them.
    """
    faulty = {nodeid for cause in faults_of(cases) for nodeid in cause.cases}
    figures, applied_to = aggregate(cases)
    metric = headline if headline in figures and "fidelity" not in figures else "fidelity"
    if not faulty and (metric not in figures or metric == "success_rate"):
        return ""
    sentence = f"Faults in {len(faulty):,} of {count(len(cases), noun)}"
    if not faulty:
        sentence = f"No fault found in {count(len(cases), noun)}"
    if metric not in figures or (faulty and figures[metric] == 1):  # a perfect figure has not measured the faults
        return f"{sentence}."
    sentence += f": {metric} {_apart(figures[metric])[0]}"
    if applied_to.get(metric, len(cases)) < len(cases):
        sentence += f" on {applied_to[metric]:,} of them"
    aspects = []
    for aspect, name in ranking.FIDELITY_ASPECTS.items():
        if name in figures:
            aspects.append(f"{_aspect(aspect, applied_to[name], applied_to[metric])} {_apart(figures[name])[0]}")
    return f"{sentence} ({', '.join(aspects)})." if aspects else f"{sentence}."


def _values_sentence(cases: list[CaseResult]) -> str:
    """Return how many values of these outputs' records their sources have. It is empty if none was looked for."""
    counts = [case.values for case in cases if case.values]
    found, absent = sum(own.found for own in counts), sum(own.absent for own in counts)
    if not found and not absent:
        return ""
    subject = "The source has" if len(counts) == 1 else "The sources have"
    sentence = f"{subject} {found:,} of the {count(found + absent, 'value')} in {count(len(counts), 'record')}"
    if unchecked := sum(bool(case.no_witness) and not case.values for case in cases):
        sentence += f", and {count(unchecked, 'output')} could not be checked"
    return f"{sentence}; {absent:,} may be computed or invented." if absent else f"{sentence}."


def _records_sentence(differing: list[CaseResult]) -> str:
    """Return whether outputs that differ only in their fields are a gain, by their count of repairs and of damage."""
    changes = [note for case in differing for note in case.findings if note.status != Weight.KNOWN]
    kinds = {note.kind for note in changes}
    has_other_scores = any("fidelity" in case.before or case.error for case in differing)
    if FIELDS not in kinds or kinds - {FIELDS, _FIELD_RULE} or has_other_scores:
        return ""
    total = Counter(note.status for note in changes if note.kind == FIELDS)
    records = f"{count(len(differing), 'record')} that {'differs' if len(differing) == 1 else 'differ'}"
    unjudged = count(total[Weight.UNJUDGED], "unjudged change")
    if _FIELD_RULE in kinds and not total[Weight.DAMAGE]:  # only a rule knows of the damage, so its score tells
        return ""
    if not total[Weight.DAMAGE] and not total[Weight.REPAIR]:
        return f"Nothing can tell whether this is a gain: {unjudged} in the {records}."
    gain = total[Weight.REPAIR] - total[Weight.DAMAGE]
    direction = "better" if gain > 0 else "worse" if gain < 0 else "level"
    tally = f"{count(total[Weight.DAMAGE], 'field')} damaged, {total[Weight.REPAIR]:,} mended and {unjudged}"
    return f"Overall {direction}: {tally} in the {records}."


def _change_sentence(differing: list[CaseResult], headline: str | None) -> str:
    """Return whether the outputs that differ are a gain, by their fidelity or else by the run's main metric."""
    outputs = f"{count(len(differing), 'output')} that {'differs' if len(differing) == 1 else 'differ'}"
    for metric in ("fidelity", headline):
        measured = [case for case in differing if metric in case.before and metric != "success_rate"]
        if metric and measured:
            break
    else:
        return f"No score can tell whether this is a gain, on the {outputs}."
    before = [case.before[metric] for case in measured]
    after = [case.metrics.get(metric, 0.0) for case in measured]
    gains = [new - old for old, new in zip(before, after, strict=True)]
    up, down = sum(gain > TIE for gain in gains), sum(gain < -TIE for gain in gains)
    which = "the" if len(measured) == len(differing) else f"{len(measured):,} of the"
    figures = " to ".join(_apart(mean(before), mean(after)))
    direction = _direction(gains) if up and down else "better" if up else "worse" if down else "level"
    remark = _why_level(differing, has_moved=bool(up)) if direction == "level" else ""
    return f"Overall {direction}: {metric} {figures} on {which} {outputs}; {up:,} up, {down:,} down{remark}."


def _why_level(differing: list[CaseResult], *, has_moved: bool) -> str:
    """Return the end of a sentence on a level score, which must not be read as saying that nothing broke."""
    if has_moved:
        return ", which is within noise"
    worse = sum(case.verdict == "worse" for case in differing)
    return f", but {worse:,} worse in ways that it does not measure" if worse else ""


def _direction(gains: list[float]) -> str:
    """Return which way scores have gone, by the interval of their mean gain."""
    ((low, high),) = ranking.bootstrap_intervals([gains])
    if low > 0:
        return "better"
    return "worse" if high < 0 else "level"


def _comparison_sentences(summary: Summary) -> Iterator[str]:
    """Yield which extractor leads, if any, and which is best in each aspect."""
    if not summary.leaderboard:
        return
    yield _lead_sentence(summary, summary.leaderboard)
    aspects_by_best: dict[str, list[str]] = {}
    for aspect, board in ranking.aspect_standings(summary).items():
        aspects_by_best.setdefault(_best(board), []).append(_aspect(aspect, board.cases, summary.leaderboard.cases))
    if aspects_by_best:
        yield f"Best {'; '.join(f'at {_and(aspects)}: {best}' for best, aspects in aspects_by_best.items())}."


def _aspect(name: str, cases: int, of_all: int) -> str:
    """Return an aspect's name, with the number of its cases if those are only a few of all."""
    if cases < min(of_all, ranking.FEWEST_FOR_AN_INTERVAL):
        return f"{name} (in {count(cases, 'case')})"
    return name


def _and(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _lead_sentence(summary: Summary, board: Standings) -> str:
    """Return the lead of the first extractor, which must be beyond noise against every other."""
    first, *others = board.scores
    duels = [duel for duel in summary.comparisons if duel.metric == board.metric and first in (duel.first, duel.second)]
    unbeaten = {name for duel in duels if ranking.winner(duel) != first for name in (duel.first, duel.second)}
    figures = dict(zip(board.scores, _apart(*board.scores.values()), strict=True))
    level = [f"{name} {figures[name]}" for name in board.scores if name in unbeaten]
    behind = [f"{name} {figures[name]}" for name in others if name not in unbeaten]
    measure = f"{ranking.ranked_by(summary)} on {count(board.cases, 'case')}"
    rest = f"; then {list_some(behind, _NAMED, str)}" if behind else ""
    if not level:
        return f"{first} leads, with {figures[first]} {measure}{rest}."
    reason = "have too few cases to tell" if any(map(ranking.has_too_few_cases, duels)) else "are within noise"
    return f"No extractor leads: {_and(level)} {reason}, by {measure}{rest}."


def _best(board: Standings) -> str:
    top = max(board.scores.values())
    best = [name for name, score in board.scores.items() if top - score <= TIE]
    return "all alike" if len(best) == len(board.scores) else _and(best)


def _apart(*values: float) -> list[str]:
    """Format figures so that those which differ look different, and none below 1 looks perfect."""
    distinct = len({round(value, _DECIMALS[-1]) for value in (*values, 1)})
    decimals = next(places for places in _DECIMALS if len({round(value, places) for value in (*values, 1)}) >= distinct)
    return [f"{value:.{decimals}f}" for value in values]


def _sections(cases: list[CaseResult], whose: str, *, every_cause: bool) -> Iterator[CauseSection]:
    """Yield the causes of one extractor's changes, and the commonest faults of its new outputs."""
    with_snapshot = [case for case in cases if case.verdict != "new"]
    causes = causes_and_repairs_of(with_snapshot)
    has_changed = any(case.verdict != "same" for case in with_snapshot)
    for title, statuses in (_SECTIONS if has_changed else _SECTIONS_WITHOUT_A_CHANGE).items():
        shown, more = _to_show([cause for cause in causes if cause.status in statuses], every_cause=every_cause)
        yield CauseSection(f"{title} ({whose})" if whose else title, shown, more)
    shown, more = _to_show(faults_of([case for case in cases if case.verdict == "new"]), every_cause=every_cause)
    shown.sort(key=lambda family: (family.status != "error", -len(family.cases)))
    most = _OF_A_RIVAL if whose and not every_cause else len(shown)
    title = f"Commonest faults of {whose}" if whose else "Commonest faults"
    yield CauseSection(title, shown[:most], more + len(shown[most:]))


def _to_show(causes: list[Cause], *, every_cause: bool) -> tuple[list[Family], int]:
    """Return the families to show, and how many are left out.

    If there are too many, the forms of each cause are put together. The most harmful are then followed by the most
    widespread of the others.
    """
    listed = families(causes)
    if every_cause or len(listed) <= _MOST_HARMFUL + _MOST_WIDESPREAD:
        return listed, 0
    listed = families_by_cause(causes)
    others = sorted(listed[_MOST_HARMFUL:], key=lambda family: -len(family.cases))
    return listed[:_MOST_HARMFUL] + others[:_MOST_WIDESPREAD], len(others[_MOST_WIDESPREAD:])
