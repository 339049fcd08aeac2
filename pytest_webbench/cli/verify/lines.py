"""The lines that `webbench verify` prints, for two files and for two folders."""

from collections.abc import Iterator, Mapping

from ...faults.fidelity import METRICS
from ...inputs.quoting import count, list_some, one_line
from ...reports import tables
from ...reports.answer import answer_of
from ...reports.causes import families
from ...reports.summary import Summary
from ...reports.terminal import aligned, section
from ...run.results import CaseResult
from ...settings.schema import DEFAULT
from ...verdict.notes import Note

# Further ones are only counted, but for --all.
_WORST_CAUSES = 9
_WIDEST_CAUSES = 3  # of the others, those in the most files
_MOST_FILES = 5
_MOST_FAULTS = 3  # of one file in a folder

_METRICS = tuple(dict.fromkeys(["fidelity", *METRICS]))


def file_lines(result: CaseResult) -> Iterator[str]:
    """Yield every fault of one output, the worst first, then its fidelity and a tally."""
    for note in result.findings:
        yield f"{note.kind}: {note.message}"
    if result.findings:
        yield ""
    if result.metrics and not result.error:
        yield from aligned(tables.TextTable("", ["metric", "value"], _figure_rows(result.metrics)))
        yield ""
    yield f"{result.name}: {_outcome(result)}"
    yield from (f"ERROR: {message}" for message, matches in result.selector_matches.items() if not matches)


def folder_lines(summary: Summary, *, shows_all: bool) -> Iterator[str]:
    """Yield the answer, the causes across files, the worst files, those that were not checked, the fidelity and a tally."""
    unchecked = [case for case in summary.cases if _why_unchecked(case)]
    faulty = [case for case in summary.cases if _faults(case) and not _why_unchecked(case)]
    faulty.sort(key=lambda case: case.metrics["fidelity"])
    lines = [
        *section("Causes, worst first", _cause_lines(summary, shows_all)),
        *section("Worst files", _worst_file_lines(faulty, shows_all)),
        *section(tables.ABSENT_VALUES, tables.absent_values(summary, every_value=shows_all)),
        *section("Not checked", _unchecked_lines(unchecked, shows_all)),
        *section("Fidelity", _fidelity_lines(summary)),
        "",
        *summary.plan.notices,
        *(f"ERROR: {problem}" for problem in summary.problems),
    ]
    yield from answer_of(summary).sentences
    yield from lines
    has_more_faults = any(len(_faults(case)) > _MOST_FAULTS for case in faulty)
    if not shows_all and (has_more_faults or max(len(faulty), len(unchecked)) > _MOST_FILES):
        yield "--all lists everything, and --html report.html shows each fault in its place."
    clean = len(summary.cases) - len(faulty) - len(unchecked)
    states = {"with faults": len(faulty), "not checked": len(unchecked), "without a fault": clean}
    tally = ", ".join(f"{number:,} {state}" for state, number in states.items() if number)
    yield f"{count(len(summary.cases), 'file')}: {tally or 'none checked'}"


def _why_unchecked(result: CaseResult) -> str | None:
    if result.no_fidelity:
        return f"the source is no witness: {result.no_fidelity}"
    return result.error and one_line(result.error)


def _outcome(result: CaseResult) -> str:
    if reason := _why_unchecked(result):
        return f"not checked: {reason}"
    outcome = count(len(_faults(result)), "fault") if _faults(result) else "no fault found"
    if values := result.values:
        outcome += f"; the source has {values.found:,} of the {count(values.found + values.absent, 'value')}"
    return outcome


def _faults(result: CaseResult) -> list[Note]:
    """Return the findings but for a record's values that the source lacks, which may be computed."""
    return [note for note in result.findings if note.fails]


def _figure_rows(metrics: Mapping[str, float]) -> list[list[str]]:
    return [[name, tables.figure(name, metrics[name])] for name in _METRICS if name in metrics]


def _fidelity_lines(summary: Summary) -> list[str]:
    """Return the means, and say how the files that were not checked count in them."""
    if all(_why_unchecked(case) or not case.metrics for case in summary.cases):
        return []
    group = summary.extractors[DEFAULT]
    rows = [[name, figure, str(group.applied_to[name])] for name, figure in _figure_rows(group.metrics)]
    lines = aligned(tables.TextTable("", ["metric", "mean", "files"], rows))
    if group.errors:
        lines.append(f"With 0 for {count(group.errors, 'file')} whose source or output is missing or unreadable.")
    if group.fidelity_cases and group.fidelity_cases.no_witness:
        lines.append(f"Without {count(group.fidelity_cases.no_witness, 'file')} whose source is no witness.")
    return lines


def _cause_lines(summary: Summary, shows_all: bool) -> list[str]:
    """Return a line for each family of faults, with its size and the files that have the most of it."""
    listed = families([cause for cause in summary.causes if cause.status != "error"])
    shown = listed
    if not shows_all:
        widest = sorted(listed[_WORST_CAUSES:], key=lambda family: -len(family.cases))[:_WIDEST_CAUSES]
        shown = listed[:_WORST_CAUSES] + sorted(widest, key=listed.index)
    lines = []
    for family in shown:
        size = f"{count(family.words, 'word')} in " if family.words else ""
        files = tables.list_names(family.cases, tables.NAMES_IN_A_CELL)
        lines.append(f"{family.label}: {size}{count(len(family.cases), 'file')} ({files})")
    return lines + _rest(len(listed) - len(shown), "cause")


def _worst_file_lines(faulty: list[CaseResult], shows_all: bool) -> list[str]:
    shown = faulty if shows_all else faulty[:_MOST_FILES]
    lines = []
    for case in shown:
        lines.append(f"{case.name}: {_outcome(case)}, fidelity {tables.figure('fidelity', case.metrics['fidelity'])}")
        notes = _faults(case) if shows_all else _faults(case)[:_MOST_FAULTS]
        lines += [f"  {note.kind}: {note.message}" for note in notes]
    return lines + _rest(len(faulty) - len(shown), "file")


def _unchecked_lines(unchecked: list[CaseResult], shows_all: bool) -> list[str]:
    """Return a line for each reason, with the files that were not checked for it."""
    names_by_reason: dict[str, list[str]] = {}
    for case in unchecked:
        names_by_reason.setdefault(str(_why_unchecked(case)), []).append(case.name)
    lines = []
    for reason, names in names_by_reason.items():
        lines.append(f"{list_some(names, len(names) if shows_all else _MOST_FILES, str)}: {reason}")
    return lines


def _rest(number: int, noun: str) -> list[str]:
    return [f"… and {count(number, f'more {noun}')}"] if number else []
