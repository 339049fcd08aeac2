"""What an opened case shows. scripts/case.js draws it."""

import base64
import zlib

import msgspec
from msgspec.structs import replace

from ...diff import KINDS
from ...run.checklist import SNAPSHOT
from ...run.results import FAILING, CaseResult, Check, Excerpts, Picture
from ..tables import figure
from .earlier import sides_of

_MOST_CHECKS = 200  # of one case, failing ones first; further ones are only counted
_PICTURE_BYTES = 8_000_000  # of a report; the cases past this have the text of their pages instead
_NO_ROOM = f"the report holds {_PICTURE_BYTES // 10**6} MB of pictures, which worse cases have used up"


class Packer:
    """Give it the worst case first, so that those get the pictures."""

    def __init__(self) -> None:
        self._room = _PICTURE_BYTES

    def pack(self, case: CaseResult) -> str:
        """As compressed JSON in Base64."""
        excerpts = case.excerpts or Excerpts()
        checks = [check for check in case.checks if _adds_to_the_findings(check, case)]
        checks.sort(key=lambda check: check.outcome not in FAILING)
        pictures = [self._if_there_is_room(picture) for picture in excerpts.pictures]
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
        return base64.b64encode(zlib.compress(msgspec.json.encode(details))).decode()

    def _if_there_is_room(self, picture: Picture) -> Picture:
        if len(picture.png) > self._room:
            return Picture(picture.page, problem=_NO_ROOM)
        self._room -= len(picture.png)
        return picture


def _adds_to_the_findings(check: Check, case: CaseResult) -> bool:
    """The check of a kind repeats its findings. That of the snapshot may pass beside `worse`, as others have failed."""
    if case.error or not check.message:
        return False
    if check.name == SNAPSHOT:
        return check.outcome in FAILING and case.verdict not in ("worse", "changed")
    return check.name not in KINDS or check.outcome == "skipped"


def _scores(case: CaseResult) -> list[tuple[str, str, str]]:
    """Each metric, with the snapshot's figure and the output's."""
    scores = []
    for metric in case.metrics | case.before:
        scores.append((metric, figure(metric, case.before.get(metric)), figure(metric, case.metrics.get(metric))))
    return scores
