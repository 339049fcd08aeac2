"""The data from which the page's scripts draw its causes and cases."""

import base64
import zlib
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ...diff import KINDS
from ...inputs.files import digest
from ...run.checklist import SNAPSHOT
from ...run.pending import checksum, is_pending
from ...run.results import FAILING, CaseResult, Check, Excerpts, Line, Picture, Row, RowCell, Run
from ...verdict.notes import CUT_SHORT, Note, Weight
from .. import ranking
from ..causes import causes_of, failing_notes, families, worst_first
from ..ranking import case_scores, common_cases
from ..summary import Summary
from ..tables import figure

_MOST_CHECKS = 200  # of one case, failing ones first; further ones are only counted
_PICTURE_BYTES = 8_000_000  # of a report; the cases past this have the text of their pages instead
_NO_ROOM = f"the report holds {_PICTURE_BYTES // 10**6} MB of pictures, which worse cases have used up"


class _ListEntry(Struct, array_like=True):
    """One case in the page's list. scripts/data.js takes the fields by their position."""

    name: str
    nodeid: str
    extractor: str
    verdict: str
    tags: list[str]
    kinds: list[str]  # of its findings and failing checks
    causes: list[str]  # the ids of those that it has
    needs: list[str] | None  # the causes that accept it; None if it cannot be accepted
    needs_consent: bool  # which `--worse` gives
    checksum: str  # by which `accept` knows that it has the output that is shown; empty if it cannot be accepted
    score: float | None
    before: float | None
    lead: str  # the one line that the list shows
    has_damage: bool
    has_net_gain: bool
    details: str  # packed, and unpacked only when the case is opened, so that a page with thousands loads quickly


class PageData:
    """The data that the page's scripts read: one record for the run, and an entry for each case."""

    def __init__(self, summary: Summary) -> None:
        self._summary = summary
        self.metric = ranking.headline(summary) or ""
        self._cases = worst_first(summary.cases, self.metric)

    def rows(self) -> list[_ListEntry]:
        """Return an entry for each case, worst first."""
        packer = Packer()
        return [self._entry(case, packer.pack(case)) for case in self._cases]

    def _entry(self, case: CaseResult, details: str) -> _ListEntry:
        failing = [check for check in case.checks if check.outcome in FAILING]
        damage = [note for note in case.findings if note.status == Weight.DAMAGE]
        notes = damage or [note for note in case.findings if note.status != Weight.KNOWN] or case.findings
        kinds = {note.kind for note in case.findings} | {check.type for check in failing}
        needs = self._causes_to_accept(case)
        return _ListEntry(
            name=case.name,
            nodeid=case.nodeid,
            extractor=case.extractor,
            verdict="error" if case.error else case.verdict,
            tags=case.tags,
            kinds=sorted(kinds),
            causes=list(dict.fromkeys(note.group for note in failing_notes(case))),
            needs=needs,
            needs_consent=case.verdict == "worse" or any(note.cause == CUT_SHORT for note in case.findings),
            checksum=checksum([case]) if needs is not None else "",
            score=case.metrics.get(self.metric),
            before=case.before.get(self.metric),
            lead=_main_message(case, failing, notes).partition("\n")[0],
            has_damage=bool(damage),
            has_net_gain=case.has_net_gain,
            details=details,
        )

    def _causes_to_accept(self, case: CaseResult) -> list[str] | None:
        """Return the ids of the causes that must all be ticked to accept a case; None if it cannot be accepted."""
        if self._summary.plan.against or case.error or not is_pending(case):
            return None
        return list(dict.fromkeys(note.group for note in case.findings if note.fails))

    def run_data(self) -> dict[str, Any]:
        """Return what holds for the whole run: its id, extractors, causes and comparisons."""
        causes = causes_of(self._cases)
        return {
            "id": digest(str([(case.nodeid, case.verdict, case.words) for case in self._cases] + [*causes])),
            "metric": self.metric,
            "against": self._summary.plan.against,
            "extractors": ranking.all_extractors(self._summary),
            "ranked": ranking.ranked(self._summary),
            "families": [family.causes for family in families(causes)],
            "comparedScores": self._compared_scores(),
            "searched": _packed(list(map(_searched_lines, self._cases))),
        }

    def _compared_scores(self) -> list[tuple[list[int], list[float]]]:
        """Return for each case that all compared extractors have a score on their entries' indexes and scores."""
        if not self._summary.leaderboard:
            return []
        indexes = {id(case): index for index, case in enumerate(self._cases)}
        compared = []
        for results in common_cases(self._cases, ranking.ranked(self._summary)):
            for scores in case_scores([results], self.metric):
                compared.append(([indexes[id(case)] for case in results], scores))
        return compared


def sides_of(excerpts: Excerpts) -> dict[str, list[Row]]:
    """Return the reference, snapshot and output that a summary of an earlier release has, as rows by title."""
    documents = {"Reference": excerpts.reference, "Snapshot": excerpts.snapshot, "Output": excerpts.output}
    return {title: list(map(_line_as_row, lines)) for title, lines in documents.items() if lines is not None}


def _line_as_row(line: Line) -> Row:
    """Convert a line of an earlier release's excerpt to a row."""
    if line.tag == "gap":
        return Row("p", [RowCell([Run("some lines", "cut")])])
    cells = []
    for part in line.parts:
        runs = []
        for piece in part.pieces:
            runs.append(Run(piece.text, f"{piece.styles} focus" if piece.kind else piece.styles))
        cells.append(RowCell(runs, colspan=part.colspan))
    if line.tag == "li":
        return Row("p", cells, depth=1, marker="• ")
    return Row(line.tag, cells)


class Packer:
    """Packs the details of cases, with a limit on the size of all pictures. Pack the worst case first."""

    def __init__(self) -> None:
        self._room = _PICTURE_BYTES

    def pack(self, case: CaseResult) -> str:
        """Return what an opened case shows, as compressed JSON in Base64."""
        excerpts = case.excerpts or Excerpts()
        checks = [check for check in case.checks if _adds_to_the_findings(check, case)]
        checks.sort(key=lambda check: check.outcome not in FAILING)
        pictures = [self._fit_picture(picture) for picture in excerpts.pictures]
        details = {
            "error": case.error,
            "words": str(case.words),
            "noWitness": case.no_witness,
            "stored": case.snapshot,
            "scores": _scores(case),
            "findings": case.findings,
            "places": [str(note.source or "") for note in case.findings],
            "findingsLeftOut": case.findings_left_out,
            "excerpts": replace(excerpts, pictures=pictures, reference=None, snapshot=None, output=None),
            "sides": sides_of(excerpts),
            "healed": case.healed,
            "hits": case.hits,
            "checks": checks[:_MOST_CHECKS],
            "checksLeftOut": len(checks[_MOST_CHECKS:]),
        }
        return _packed(details)

    def _fit_picture(self, picture: Picture) -> Picture:
        """Return the picture if the report has room for it, or else one that says why it is missing."""
        if len(picture.png) > self._room:
            return Picture(picture.page, problem=_NO_ROOM)
        self._room -= len(picture.png)
        return picture


def _packed(value: object) -> str:
    """Return a value as compressed JSON in Base64."""
    return base64.b64encode(zlib.compress(msgspec.json.encode(value))).decode()


def _adds_to_the_findings(check: Check, case: CaseResult) -> bool:
    """Whether a check says something that the case's findings do not.

    The check of a kind repeats its findings. That of the snapshot may pass beside `worse`, as others have failed.
    """
    if case.error or not check.message:
        return False
    if check.name == SNAPSHOT and case.verdict == "new" and case.findings and case.findings[0].message in check.message:
        return False  # it lists the faults against the source
    if check.name == SNAPSHOT:
        return check.outcome in FAILING and case.verdict not in ("worse", "changed")
    return check.name not in KINDS or check.outcome == "skipped"


def _scores(case: CaseResult) -> list[tuple[str, str, str]]:
    """Return each metric, with the snapshot's figure and the output's."""
    scores = []
    for metric in case.metrics | case.before:
        scores.append((metric, figure(metric, case.before.get(metric)), figure(metric, case.metrics.get(metric))))
    return scores


def _main_message(case: CaseResult, failing: list[Check], notes: list[Note]) -> str:
    """Return the most pressing message of a case."""
    if case.error:
        return case.error
    if failing and not any(note.fails for note in notes):
        return failing[0].message
    if notes:
        return notes[0].message
    return ""


def _searched_lines(case: CaseResult) -> list[str]:
    """Return what the page's search looks in: a case's error, all of its findings and their causes, and failing checks."""
    lines = [case.error or "", *(note.message for note in case.findings)]
    lines += (note.label or note.cause for note in case.findings)
    lines += (check.message for check in case.checks if check.outcome in FAILING and _adds_to_the_findings(check, case))
    return list(dict.fromkeys(filter(None, lines)))
