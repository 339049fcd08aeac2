"""One self-contained page. The top is rendered here; cases are drawn in the browser, as they are opened."""

import base64
import hashlib
import zlib
from importlib import resources

import jinja2
import msgspec
from msgspec import Struct

from ...run.results import FAILING, CaseResult, Check
from ...verdict.notes import Note
from .. import digest, plots, ranking, tables
from ..groups import count_verdicts
from ..summary import Summary

_MOST_CAUSES = 60  # less widespread ones are not listed
_MOST_CHECKS = 200  # of one case, failing ones first; further ones are only in the JSON
# The text filter sees the messages of only so many of a case's findings and failing checks, and the start of the latter.
_SEARCHED_FINDINGS = 8
_SEARCHED_CHECKS = 4
_SEARCHED_CHARS = 200


class _Row(Struct, array_like=True):
    """What the list of cases and its filters need. report.js takes the fields by their position."""

    name: str
    extractor: str
    verdict: str
    tags: list[str]
    kinds: list[str]  # of its findings and failing checks
    failures: int
    score: float | None
    lead: str  # the one line that the list shows
    searched: str
    details: str  # packed, and unpacked only when the case is opened, so that a page with thousands loads quickly


def _asset(name: str) -> str:
    return resources.files("pytest_webbench.reports").joinpath("templates", name).read_text("utf-8")


def _row(case: CaseResult, metric: str) -> _Row:
    failing = [check for check in case.checks if check.outcome in FAILING]
    notes = [note for note in case.findings if note.status != "known"] or case.findings
    kinds = {note.kind for note in case.findings} | {check.type for check in failing}
    return _Row(
        name=case.name,
        extractor=case.extractor,
        verdict=case.verdict,
        tags=case.tags,
        kinds=sorted(kinds),
        failures=len(failing),
        score=case.metrics.get(metric),
        lead=_lead(case, failing, notes).partition("\n")[0],
        searched=_searched_text(failing, notes),
        details=_packed_details(case),
    )


def _lead(case: CaseResult, failing: list[Check], notes: list[Note]) -> str:
    """The most pressing message of a case."""
    if case.error:
        return case.error
    if failing:
        return failing[0].message
    if notes:
        return notes[0].message
    return ""


def _searched_text(failing: list[Check], notes: list[Note]) -> str:
    texts = [note.message for note in notes[:_SEARCHED_FINDINGS]]
    texts += [note.label or note.cause for note in notes]
    kinds = {note.kind for note in notes}
    for check in failing[:_SEARCHED_CHECKS]:
        if check.type not in kinds:  # a check of a finding's kind only repeats the findings
            texts.append(check.message[:_SEARCHED_CHARS])
    return " ".join(texts)


def _packed_details(case: CaseResult) -> str:
    """What an opened case shows, as compressed JSON in Base64. A check that passed without a word is only counted."""
    checks = [check for check in case.checks if check.outcome != "passed" or check.message]
    checks.sort(key=lambda check: check.outcome not in FAILING)
    details = {
        "nodeid": case.nodeid,
        "metrics": case.metrics,
        "findings": case.findings,
        "leftOut": case.findings_left_out,
        "excerpts": case.excerpts,
        "healed": case.healed,
        "hits": case.hits,
        "checks": checks[:_MOST_CHECKS],
        "passed": sum(check.outcome == "passed" for check in case.checks),
    }
    return base64.b64encode(zlib.compress(msgspec.json.encode(details))).decode()


def render(summary: Summary) -> str:
    """The whole page. Its content security policy allows only our script, by its hash."""
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    metric = ranking.headline(summary) or ""
    script = _asset("report.js")
    rows = [_row(case, metric) for case in digest.worst_first(summary)]
    return environment.from_string(_asset("report.html")).render(
        summary=summary,
        digest=digest,
        tables=tables,
        metric=metric,
        verdicts=count_verdicts(summary.cases),
        most_causes=_MOST_CAUSES,
        histograms=plots.histograms(summary),
        scatters=plots.scatters(summary),
        # Inside a script element, only "<" can end the text early.
        cases=msgspec.json.encode(rows).decode().replace("<", "\\u003c"),
        style=_asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
