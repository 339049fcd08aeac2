"""The lines printed for two folders: the files, the causes across them, and a tally."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import get_args

from ...errors import place
from ...inputs.quoting import count, list_some
from ...verdict.notes import Note
from .changes import FileResult, State, harm_rank
from .pairing import FolderListing

_FINDINGS_SHOWN = 3  # of a file; the rest are counted
_NAMED = 3  # of the causes or the types of file in a line; the rest are counted
_TIER_OF_LOST_TEXT = 1  # in `harm_rank`; an emptied file ranks above it, but has the size of its lost text
_WORST_STATE_FIRST: tuple[State, ...] = get_args(State)


def summary_lines(
    results: list[FileResult], old: FolderListing, new: FolderListing, *, shows_all: bool
) -> Iterator[str]:
    """Yield the lines to print for two folders. `shows_all` lists every finding, not only a file's worst."""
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
            yield from _file_lines(result, shows_all=shows_all)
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


@dataclass
class _CauseTotal:
    """One cause, and how many words it affects in each file."""

    name: str
    words_by_file: Counter[str] = field(default_factory=Counter)

    @property
    def rank(self) -> tuple[tuple[int, float], int]:
        return harm_rank(self.name, self.words_by_file.total()), -len(self.words_by_file)

    def __str__(self) -> str:
        ((worst_file, _),) = self.words_by_file.most_common(1)
        words = self.words_by_file.total()
        size = f"{count(words, 'word')} in " if words else ""
        if len(self.words_by_file) == 1:
            return f"{self.name}: {size}{worst_file}"
        return f"{self.name}: {size}{count(len(self.words_by_file), 'file')}, above all {worst_file}"


def _rank(result: FileResult) -> tuple[int, int, float]:
    """Return a key that sorts the worst file first: by its state, its worst sort of finding, and the size of those."""
    harms = [harm_rank(note.cause, note.words) for note in result.notes]
    worst_tier, _ = min(harms, default=(0, 0))
    size = sum(size for tier, size in harms if tier <= max(worst_tier, _TIER_OF_LOST_TEXT))
    return _WORST_STATE_FIRST.index(result.state), worst_tier, size


def _file_lines(result: FileResult, *, shows_all: bool) -> Iterator[str]:
    notes = result.notes
    shown = notes if shows_all else notes[:_FINDINGS_SHOWN]
    yield f"{result.name}: {count(len(notes), 'finding')}"
    for note in shown:
        yield f"  {note.kind}: {note.message}{_size_of(note)}"
    if rest := notes[len(shown) :]:
        yield f"  … and {len(rest):,} more: {_by_cause(rest)}"


def _size_of(note: Note) -> str:
    """Return a finding's size in words, since a shortened quote does not show why it ranks where it does."""
    if note.words > 1:
        return f" [{count(note.words, 'word')}]"
    return ""


def _by_cause(notes: Sequence[Note]) -> str:
    """List the first few causes of these notes, each with its count."""
    numbers = Counter(note.cause for note in notes)
    named = [f"{cause} ({number:,})" for cause, number in numbers.items()]
    if len(named) > _NAMED:
        named[_NAMED:] = ["…"]
    return ", ".join(named)


def _causes_of(results: list[FileResult]) -> list[_CauseTotal]:
    """Return each cause with the words that it touches in each file, in the order of their rank."""
    causes: dict[str, _CauseTotal] = {}
    for result in results:
        for note in result.notes:
            cause = causes.setdefault(note.cause, _CauseTotal(note.cause))
            cause.words_by_file[result.name] += note.words
    return sorted(causes.values(), key=lambda cause: cause.rank)
