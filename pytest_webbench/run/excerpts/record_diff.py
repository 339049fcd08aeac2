"""A record as the rows of a table, a path and a value in each, with its changes and findings marked."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from ...diff.records import ITEM_ADDED, ITEM_LOST, PAIRED_BY_PLACE, REORDERED, FieldChange
from ...diff.records.values import FieldPath, children, leaves, path_name, written
from ...inputs.quoting import printable
from ...verdict.notes import Note
from ...verdict.records.notes import FieldNote
from ..results import Row, RowCell, Rows, Run, Side
from .budgets import Budget, Candidate, chosen_rows
from .highlights import shortened


def record_rows(record: dict[str, Any], changes: list[FieldChange], notes: list[Note], budget: Budget) -> Rows:
    """Return the rows of an output's record that fit the budget. `notes` are the case's findings, in order."""
    return chosen_rows(list(_RecordTable(changes, notes).candidates(record, ())), budget)


class _RecordTable:
    def __init__(self, changes: list[FieldChange], notes: list[Note]) -> None:
        self._changes: dict[FieldPath, list[FieldChange]] = defaultdict(list)
        self._steps: dict[FieldPath, dict[str | int, None]] = defaultdict(dict)  # also those that the output lacks
        for change in changes:
            self._changes[change.new_path].append(change)
            for size, step in enumerate(change.new_path):
                self._steps[change.new_path[:size]][step] = None
        self._findings: dict[tuple[str, FieldPath], list[int]] = defaultdict(list)
        for finding, note in enumerate(notes):
            if isinstance(note, FieldNote):
                self._findings[_key(note.change) if note.change else ("", note.path)].append(finding)

    def candidates(self, value: object, path: FieldPath) -> Iterator[Candidate]:
        """Yield the rows of a value of the output, and after them those of the items that it has lost."""
        changes = self._changes.get(path, [])
        of_the_list = [change for change in changes if change.cause in (REORDERED, ITEM_LOST, PAIRED_BY_PLACE)]
        if own := [change for change in changes if change not in of_the_list]:
            yield from self._changed(own[0])
            return
        for change in of_the_list:
            if change.cause == REORDERED:
                findings = self._findings[_key(change)]
                yield _candidate(path, [Run("(its items are in another order)", "italic", "+", findings)], "+")
        inner = dict(children(value))
        for step in inner | self._steps.get(path, {}):
            yield from self.candidates(inner.get(step), (*path, step))
        if path and not inner and not changes and path not in self._steps:
            yield _candidate(path, [Run(_text(value), findings=self._findings["", path])])
        for change in of_the_list:
            if change.cause == ITEM_LOST:
                yield from self._changed(change)

    def _changed(self, change: FieldChange) -> Iterator[Candidate]:
        """Yield one row for a text or a number that gave way to another, and else a row for each value of each side."""
        findings = self._findings[_key(change)]
        old, new = list(leaves(change.old, change.old_path)), list(leaves(change.new, change.new_path))
        if old and new and not isinstance(change.old, dict | list) and not isinstance(change.new, dict | list):
            runs = [Run(_text(change.old), "", "-", findings), Run(_text(change.new), "", "+", findings)]
            yield _candidate(change.new_path, runs)
            return
        if not old and not new:  # an item without values
            (new if change.cause == ITEM_ADDED else old).append((change.path, None))
        for path, value in old:
            yield _candidate(path, [Run(_text(value), "", "-", findings)], "-")
        for path, value in new:
            yield _candidate(path, [Run(_text(value), "", "+", findings)], "+")


def _key(change: FieldChange) -> tuple[str, FieldPath]:
    return change.cause, change.path


def _text(value: object) -> str:
    return printable(written(value))


def _candidate(path: FieldPath, runs: list[Run], side: Side = "") -> Candidate:
    findings = {finding for run in runs for finding in run.findings}
    return Candidate(partial(_row, path, runs, side), bool(findings) or any(run.side for run in runs), findings)


def _row(path: FieldPath, runs: list[Run], side: Side) -> Row:
    return Row("tr", [RowCell([Run(path_name(path), "code")]), RowCell(shortened(runs))], side)
