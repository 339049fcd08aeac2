"""`webbench review`: decide on the last run by cause, and then by case. Answers are lines, so a script can give them."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator

from ..errors import WebbenchError
from ..inputs.quoting import count, list_some, printable
from ..reports.causes import Family, families_to_review
from ..run.pending import Pending
from .pending import PendingOutputs
from .show import case_lines, coloured, status_name

_MOST_DECISIONS = 9  # on causes; with more, like ones are decided together. The better outputs take one more.
_EXAMPLES = 6  # of one decision
_LINES_OF_A_CASE = 8  # findings, and as many changed places; `webbench show` has the rest
_NAMED = 4  # cases in a line; the rest are counted
_CHOICES = {"a": "accept", "r": "refuse", "s": "skip", "o": "one by one", "d": "diff", "q": "quit"}


class _Quit(Exception):
    """The user has ended the review."""


def run(arguments: argparse.Namespace) -> int:
    """Ask about each cause and case, or list the causes. The exit code is 1 while any failing output is left."""
    outputs = PendingOutputs(arguments.extractor)
    if arguments.list:
        for line in _cause_lines(outputs):
            print(printable(line))
        outputs.print_outdated(outputs.outdated)
        return 0
    for pending in outputs.undecided:
        if change := outputs.change_since(pending):
            raise WebbenchError(f"{change}; run the tests again")
    review = _Review(outputs)
    try:
        review.go_through()
    except (_Quit, KeyboardInterrupt):
        print()
    left = [
        pending for pending in (*outputs.undecided, *outputs.outdated) if pending.result.verdict in ("worse", "changed")
    ]
    print(
        f"{count(review.decisions, 'decision')}: {count(outputs.written, 'snapshot')} written, {len(left)} still failing."
    )
    if left:
        print(printable(f"Still failing: {list_some(list(map(outputs.name, left)), _NAMED, str)}"))
    outputs.print_outdated(outputs.outdated)
    return 1 if left or outputs.failures else 0


def _cause_lines(outputs: PendingOutputs) -> Iterator[str]:
    """Yield a line for each open cause, with its id and its cases."""
    names = {pending.result.nodeid: pending.result.name for pending in outputs.undecided}
    for cause in outputs.causes():
        family = Family([cause])
        where = list_some([names[nodeid] for nodeid in cause.cases], _NAMED, str)
        yield f"{cause.id}  {family}: {where} ({family.weight})"


class _Review:
    """One interactive pass through the pending outputs."""

    def __init__(self, outputs: PendingOutputs) -> None:
        self._outputs = outputs
        self._answered: set[int] = set()  # outputs that were refused, skipped, or accepted even if in vain
        self.decisions = 0

    def _undecided(self, *verdicts: str) -> list[Pending]:
        """Return the outputs with these verdicts that can be accepted and have had no answer yet."""
        pendings = [
            pending for pending in self._outputs.undecided if pending.output and id(pending) not in self._answered
        ]
        return [pending for pending in pendings if pending.result.verdict in verdicts]

    def _outputs_with(self, family: Family) -> list[Pending]:
        """Return the undecided outputs that have an open cause of this family."""
        ids = {cause.id for cause in family.causes}
        return [pending for pending in self._undecided("worse", "changed") if pending.open_causes & ids]

    def go_through(self) -> None:
        """Ask about the causes, then about each failing case that is left, then about the better ones."""
        for family in families_to_review(self._outputs.causes(self._undecided("worse", "changed")), _MOST_DECISIONS):
            self._decide_on(family)
        for pending in self._undecided("worse", "changed"):
            self._decide_on_case(pending)
        if better := self._undecided("better"):
            self._decide_on_better(better)

    def _decide_on(self, family: Family) -> None:
        """Ask about a family of causes. Refusing it refuses its cases, so their other causes need no decision."""
        pendings = self._outputs_with(family)
        if not pendings:
            return
        ids = {cause.id for cause in family.causes}
        family = Family([cause for cause in self._outputs.causes(pendings) if cause.id in ids])
        print(f"\n{status_name(family.status)}  {coloured(str(family), 'title')} ({family.weight})")
        for line in self._examples(family, pendings):
            print(printable(line))
        while (answer := self._ask("arsodq")) == "d":
            for pending in pendings:
                self._show(pending)
        if answer == "a":
            for pending in self._outputs.note_acceptance(ids, pendings):
                self._accept(pending)
        elif answer == "r":
            self._answered.update(map(id, pendings))
        elif answer == "o" and len(family.causes) > 1:
            for cause in family.causes:
                self._decide_on(Family([cause]))
        elif answer == "o":
            for pending in pendings:
                self._decide_on_case(pending)

    def _examples(self, family: Family, pendings: list[Pending]) -> Iterator[str]:
        """Yield a line with the largest finding of each case, with those of different causes first."""
        ids = {cause.id for cause in family.causes}
        turns: Counter[str] = Counter()
        examples = []
        for pending in pendings:
            note = next(note for note in pending.result.findings if note.group in ids)
            turns[note.group] += 1
            examples.append((turns[note.group], -note.words, f"  {self._outputs.name(pending)}: {note.message}"))
        for *_, example in sorted(examples)[:_EXAMPLES]:
            yield example
        if len(pendings) > _EXAMPLES:
            yield f"  … and {count(len(pendings) - _EXAMPLES, 'more page')}"

    def _decide_on_case(self, pending: Pending) -> None:
        self._show(pending)
        answer = self._ask("arsq")
        if answer == "a":
            self._accept(pending)
        else:
            self._answered.add(id(pending))

    def _decide_on_better(self, pendings: list[Pending]) -> None:
        """Ask once about all the better outputs, and accept them or go through them as the user answers."""
        names = list_some(list(map(self._outputs.name, pendings)), _NAMED, str)
        print(f"\n{status_name('repair')}  {coloured(f'{len(pendings)} better', 'title')}: {printable(names)}")
        answer = self._ask("arsoq")
        for pending in pendings:
            if answer == "a":
                self._accept(pending)
            elif answer == "o":
                self._decide_on_case(pending)

    def _accept(self, pending: Pending) -> None:
        self._answered.add(id(pending))
        self._outputs.accept(pending)

    def _show(self, pending: Pending) -> None:
        print()
        for line in case_lines(pending, self._outputs.name(pending), _LINES_OF_A_CASE):
            print(line)

    def _ask(self, keys: str) -> str:
        """Offer the choices with these keys until one is typed, and return its key. The end of the input quits."""
        menu = ", ".join(f"[{key}]{_CHOICES[key][1:]}" for key in keys)
        while True:
            try:
                typed = input(f"{menu}? ").strip().lower()
            except EOFError:
                raise _Quit from None
            self._outputs.forget_changes()
            if not sys.stdin.isatty():
                print(printable(typed))
            answer = next((key for key in keys if typed and _CHOICES[key].startswith(typed)), None)
            if answer == "q":
                raise _Quit
            if answer:
                self.decisions += answer in "ar"
                return answer
