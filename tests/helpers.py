"""Steps that tests of several packages share."""

import subprocess
import time
from pathlib import Path

import pytest_webbench as wb
from pytest_webbench.extractors.calling import Request, call
from pytest_webbench.extractors.loading import load
from pytest_webbench.run.results import CaseResult
from pytest_webbench.settings.schema import Spec

ROOT = Path(__file__).parent.parent


def request_for(data, suffix, page=None, fields=()):
    case = wb.CaseInput(
        name="a",
        tags=[],
        suffix=suffix,
        url=None,
        page=page,
        query=None,
        fields=list(fields),
        selectors=[],
        selector_limits=None,
    )
    return Request(case, data, None)


def attempt(spec, data, suffix, page=None, fields=(), base=Path(), **options):
    function, options = load(Spec(spec, options), base)
    return call(function, options, "markdown", request_for(data, suffix, page, fields))


def run_on(project, cases):
    for name, (file, source, snapshot, output) in cases.items():
        project.write({f"c/{name}/{file}": source, f"c/{name}/snapshot.md": snapshot, f"out/{name}.md": output})
    return project.run("c", extractor="recorded:out")


def without_timings(value):
    if isinstance(value, dict):
        return {key: without_timings(item) for key, item in value.items() if "latency" not in key}
    return list(map(without_timings, value)) if isinstance(value, list) else value


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def is_gone(pid):
    return subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout.strip()[:1] in (
        "",
        "Z",
    )


def case_result(name="a", extractor="default", verdict="same", tags=(), **fields):
    """Return a case's result, as the reports take it."""
    nodeid = f"d.jsonl::{name}"
    return CaseResult(name=name, nodeid=nodeid, extractor=extractor, verdict=verdict, tags=list(tags), **fields)


def judge_rule(name, fields, output):
    """Return the outcome of one rule, whose type is named as in `RULES`."""
    dialect, _, kind = name.rpartition(":")
    (outcome,) = wb.check([{**fields, "type": kind, "dialect": dialect or None}], output)
    return outcome
