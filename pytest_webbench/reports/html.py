"""One self-contained page. The top is rendered here; cases are drawn in the browser, as they are opened."""

import base64
import hashlib
import zlib
from importlib import resources

import jinja2
import msgspec

from ..run.results import FAILING, CaseResult
from . import digest, plots, ranking, tables
from .summary import Summary

_MOST_CHECKS = 200


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath("templates", name).read_text("utf-8")


def _row(case: CaseResult, metric: str) -> list[object]:
    """What the list and its filters need, and the rest packed, so that thousands of cases open quickly."""
    checks = sorted(
        (it for it in case.checks if it.outcome != "passed" or it.message), key=lambda it: it.outcome not in FAILING
    )
    failing = [check for check in checks if check.outcome in FAILING]
    notes = [note for note in case.findings if note.status != "known"] or case.findings
    lead = case.error or (failing[0].message if failing else notes[0].message if notes else "")
    details = {key: getattr(case, key) for key in ("nodeid", "metrics", "findings", "excerpts", "healed", "hits")}
    details |= {"checks": checks[:_MOST_CHECKS], "passed": sum(check.outcome == "passed" for check in case.checks)}
    kinds = sorted({*(note.kind for note in case.findings), *(check.type for check in failing)})
    searched = " ".join(
        [
            *(note.message for note in notes[:8]),
            *(note.cause for note in notes),
            *(it.message[:200] for it in failing[:4] if it.type not in kinds or not notes),
        ]
    )
    packed = base64.b64encode(zlib.compress(msgspec.json.encode(details))).decode()
    return [
        case.name,
        case.extractor,
        case.verdict,
        case.tags,
        kinds,
        len(failing),
        case.metrics.get(metric),
        lead.partition("\n")[0],
        searched,
        packed,
    ]


def render(summary: Summary) -> str:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    metric, script = ranking.headline(summary) or "", _asset("report.js")
    rows = [_row(case, metric) for case in digest.worst_first(summary)]
    return environment.from_string(_asset("report.html")).render(
        summary=summary,
        digest=digest,
        tables=tables,
        metric=metric,
        histograms=plots.histograms(summary),
        scatters=plots.scatters(summary),
        # Inside a script element, only "<" can end the text early.
        cases=msgspec.json.encode(rows).decode().replace("<", "\\u003c"),
        style=_asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
