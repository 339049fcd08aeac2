"""The data from which the HTML report draws its cases."""

import base64
import json
import zlib

import pytest
from helpers import case_result

from pytest_webbench.reports.conclusion import conclude
from pytest_webbench.reports.html.cases import PageData, sides_of
from pytest_webbench.reports.summary import Plan
from pytest_webbench.run.results import CaseResult, Check, Excerpts, Line, Note


def test_a_failing_rule_can_be_found_in_a_case_that_has_findings():
    checks = [
        Check("omission", "omission", "failed", message="1 finding: a sentence is lost"),
        Check("price", "present", "failed", message="'Total due' is absent"),
    ]
    findings = [Note("new", "omission", "text lost", "a sentence is lost")]
    case = CaseResult(name="a", nodeid="a", extractor="x", tags=[], verdict="new", checks=checks, findings=findings)
    packed = PageData(conclude(Plan(expected=1), [case])).run_data()["searched"]
    searched = zlib.decompress(base64.b64decode(packed)).decode()
    assert "Total due" in searched
    assert searched.count("a sentence is lost") == 1


def entry_of(plan=None, **fields):
    (entry,) = PageData(conclude(plan or Plan(), [case_result(**fields)])).rows()
    return entry


@pytest.mark.parametrize(
    ("fields", "can_be_accepted", "needs_consent"),
    [
        pytest.param({"verdict": "worse"}, True, True, id="worse"),
        pytest.param({"verdict": "changed"}, True, False, id="changed"),
        pytest.param({"verdict": "same"}, False, False, id="same"),
        pytest.param({"verdict": "changed", "error": "crash"}, False, False, id="crash"),
        pytest.param({"verdict": "changed", "plan": Plan(against="old")}, False, False, id="against another"),
    ],
)
def test_which_cases_can_be_accepted(fields, can_be_accepted, needs_consent):
    entry = entry_of(**fields)
    assert (entry.needs is not None, bool(entry.checksum), entry.needs_consent) == (
        can_be_accepted,
        can_be_accepted,
        needs_consent,
    )


@pytest.mark.parametrize(("status", "lead"), [("new", "a finding"), ("known", "a rule")])
def test_the_most_pressing_message_leads(status, lead):
    findings = [Note(status, "omission", "text lost", "a finding")]
    assert entry_of(findings=findings, checks=[Check("r", "present", "failed", message="a rule\nmore")]).lead == lead


def test_only_checks_that_add_to_the_findings_are_shown_failing_ones_first():
    outcomes = {"met": "passed", "omission": "failed", "snapshot": "failed", "missed": "failed"}
    checks = [Check(name, name, outcome, message="why") for name, outcome in outcomes.items()]
    details = json.loads(zlib.decompress(base64.b64decode(entry_of(verdict="worse", checks=checks).details)))
    assert [check["name"] for check in details["checks"]] == ["missed", "met"]


@pytest.mark.parametrize(("tag", "shown"), [("li", ("p", 1, "• ")), ("h2", ("h2", 0, ""))])
def test_a_line_of_an_earlier_release_becomes_a_row(tag, shown):
    (row,) = sides_of(Excerpts(output=[Line(tag)]))["Output"]
    assert (row.tag, row.depth, row.marker) == shown
