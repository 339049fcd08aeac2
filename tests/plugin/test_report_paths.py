"""What becomes of an earlier run's reports."""

import json

import pytest
from samples import rows


@pytest.mark.parametrize(
    ("flag", "is_voided"), [("--misspelt", True), ("--collect-only", False)], ids=["failed start", "dry run"]
)
def test_an_earlier_report_does_not_stand_for_a_run_that_failed_to_start(project, flag, is_voided):
    project.write({"d.jsonl": rows(1)})
    flags = ["--webbench-extractor=column:html", "--webbench-json=out.json", "--junitxml=out.xml"]
    assert project.pytester.runpytest_inprocess(*flags).ret == 0
    project.pytester.runpytest_inprocess(*flags, flag)
    assert json.loads(project.files()["out.json"])["ok"] is not is_voided
    assert b"row-0" not in project.files()["out.xml"]
