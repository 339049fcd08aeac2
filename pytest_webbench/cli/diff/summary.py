"""The lines printed for two folders: the files, the causes across them, and a tally."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import get_args

from ...errors import place
from ...inputs.quoting import count, list_some
from ...verdict.notes import Note
from .changes import Result, State, harm
from .pairing import Listing

_FINDINGS_SHOWN = 3  # of a file; the rest are counted
_NAMED = 3  # of the causes or the types of file in a line; the rest are counted
_WORST_STATE_FIRST: tuple[State, ...] = get_args(State)


@dataclass
class _Cause:
    name: str
    words_by_file: Counter[str] = field(default_factory=Counter)

    @property
    def rank(self) -> tuple[tuple[int, float], int]:
        return harm(self.name, self.words_by_file.total()), -len(self.words_by_file)

    def __str__(self) -> str:
        ((worst_file, _),) = self.words_by_file.most_common(1)
        words = self.words_by_file.total()
        size = f"{count(words, 'word')} in " if words else ""
        if len(self.words_by_file) == 1:
            return f"{self.name}: {size}{worst_file}"
        return f"{self.name}: {size}{count(len(self.words_by_file), 'file')}, above all {worst_file}"


def account(results: list[Result], old: Listing, new: Listing, *, shows_all: bool) -> Iterator[str]:
    results = sorted(results, key=_rank)
    titles: dict[State, str] = {
        "unreadable": "unreadable",
        "only old": f"only in {place(old.folder)}",
        "changed": "changed",
        "only new": f"only in {place(new.folder)}",
        "same": "same",
    }
    for result in results:
        if result.state == "changed":
            yield from _about_file(result, shows_all=shows_all)
        elif result.state != "same":
            yield result.problem or f"{result.name}: {titles[result.state]}"
    if causes := _causes_of(results):
        yield from ("", "Causes, the worst first:")
        yield from (f"  {cause}" for cause in causes)
        yield ""
    if others := [*old.others, *new.others]:
        types = sorted({path.suffix or path.name for path in others})
        yield f"Not compared: {count(len(others), 'file')} of another type ({list_some(types, _NAMED, str)})"
    if not shows_all and any(len(result.notes) > _FINDINGS_SHOWN for result in results):
        yield "--all lists every finding."
    states = Counter(result.state for result in results)
    tally = ", ".join(f"{number:,} {titles[state]}" for state, number in states.items())
    yield f"{count(len(results), 'file')}: {tally}"


def _rank(result: Result) -> tuple[int, int, float]:
    """A changed file ranks by its worst sort of finding, and then by the size of all of that sort."""
    harms = [harm(note.cause, note.words) for note in result.notes]
    worst_tier, _ = min(harms, default=(0, 0))
    size = sum(size for tier, size in harms if tier <= max(worst_tier, 1))  # an emptied file's is that of its lost text
    return _WORST_STATE_FIRST.index(result.state), worst_tier, size


def _about_file(result: Result, *, shows_all: bool) -> Iterator[str]:
    notes = result.notes
    shown = notes if shows_all else notes[:_FINDINGS_SHOWN]
    yield f"{result.name}: {count(len(notes), 'finding')}"
    for note in shown:
        yield f"  {note.kind}: {note.message}{_size_of(note)}"
    if rest := notes[len(shown) :]:
        yield f"  … and {len(rest):,} more: {_by_cause(rest)}"


def _size_of(note: Note) -> str:
    """A quote is shortened, so it does not show why one finding stands before another."""
    if note.words > 1:
        return f" [{count(note.words, 'word')}]"
    return ""


def _by_cause(notes: Sequence[Note]) -> str:
    numbers = Counter(note.cause for note in notes)
    named = [f"{cause} ({number:,})" for cause, number in numbers.items()]
    if len(named) > _NAMED:
        named[_NAMED:] = ["…"]
    return ", ".join(named)


def _causes_of(results: list[Result]) -> list[_Cause]:
    causes: dict[str, _Cause] = {}
    for result in results:
        for note in result.notes:
            cause = causes.setdefault(note.cause, _Cause(note.cause))
            cause.words_by_file[result.name] += note.words
    return sorted(causes.values(), key=lambda cause: cause.rank)
