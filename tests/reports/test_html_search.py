"""The text that the HTML report's filter searches."""

import json
import re

from pytest_webbench.reports import html
from pytest_webbench.reports.conclusion import conclude
from pytest_webbench.reports.summary import Plan
from pytest_webbench.run.results import CaseResult, Check, Note


def test_a_failing_rule_can_be_found_in_a_case_that_has_findings():
    checks = [
        Check("text", "text", "failed", message="1 finding: a sentence is lost"),
        Check("price", "present", "failed", message="'Total due' is absent"),
    ]
    findings = [Note("new", "text", "text lost", "a sentence is lost")]
    case = CaseResult(name="a", nodeid="a", extractor="x", tags=[], verdict="new", checks=checks, findings=findings)
    page = html.render(conclude(Plan(expected=1), [case]))
    ((*_, searched, _details),) = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])
    assert "Total due" in searched
    assert searched.count("a sentence is lost") == 1
