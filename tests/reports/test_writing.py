"""Writing every kind of report to its file."""

import csv
from xml.etree import ElementTree

import pytest
from helpers import case_result
from markdown_it import MarkdownIt

from pytest_webbench.errors import WebbenchError
from pytest_webbench.reports.conclusion import conclude
from pytest_webbench.reports.summary import Plan, Summary, read_summary
from pytest_webbench.reports.writing import claim_reports, write_reports

REPORTS = ["--webbench-html=r.html", "--webbench-markdown=r.md", "--webbench-csv=r.csv", "--junitxml=r.xml"]


HOSTILE = "<script>window.broken=1</script> </textarea> <img src=//x.example/a> =cmd() | \x0c\x1b[31m \ud800 [a](//x.example) @team"


@pytest.fixture
def hostile(project):
    row = {"id": f"={HOSTILE}", "html": "", "groundtruth_content": "clean", "out": HOSTILE, "tags": [HOSTILE]}
    project.write(
        {
            "=cmd().jsonl": [row, {**row, "id": "crash"}],
            "ext.py": f"import pytest_webbench as wb\ndef run(case):\n    assert case.name != 'crash', {HOSTILE!r}\n    return wb.Extraction({HOSTILE!r}, 'text')",
        }
    )
    return project.run(*REPORTS, "-n1", "--webbench-extractor=column=column:out", extractor="own=ext:run")


@pytest.mark.floors
def test_hostile_output_stays_text(project, hostile):
    assert (hostile.code, len(hostile.summary["cases"])) == (1, 4)
    assert "\x1b" not in hostile.text
    assert any("</textarea>" in failure.text for failure in ElementTree.parse(project.path / "r.xml").iter("failure"))
    rendered = MarkdownIt("commonmark").enable("table").render((project.path / "r.md").read_text())
    assert "&lt;script&gt;" in rendered
    assert {node.tag for node in ElementTree.fromstring(f"<div>{rendered}</div>").iter()} <= {
        "div",
        "h2",
        "h3",
        "p",
        "table",
        "thead",
        "tbody",
        "strong",
        "tr",
        "th",
        "td",
    }
    assert [row[2] for row in csv.reader((project.path / "r.csv").read_text().splitlines())] == [
        "dataset",
        "'=cmd()",
        "'=cmd()",
    ]


@pytest.mark.parametrize("kind", ["json", "markdown", "csv", "html"])
def test_an_earlier_report_is_voided_when_a_run_starts(tmp_path, kind):
    paths = {kind: tmp_path / "report"}
    write_reports(conclude(Plan(), [case_result(metrics={"text_edit": 0.4321})]), paths)
    assert "0.4321" in paths[kind].read_text()
    claim_reports(paths)
    voided = paths[kind].read_text()
    assert "0.4321" not in voided
    assert kind == "csv" or "the run did not finish" in voided


@pytest.mark.parametrize(
    "content", ["# Notes", '{"ok": true, "rows": []}', '{"cases": []}', '{"ok": true}\n{"ok": true}']
)
def test_another_file_is_not_overwritten(tmp_path, content):
    (tmp_path / "data").write_text(content)
    with pytest.raises(WebbenchError, match="is not a report"):
        claim_reports({"json": tmp_path / "data"})
    assert (tmp_path / "data").read_text() == content


def test_two_reports_cannot_share_a_path(tmp_path):
    with pytest.raises(WebbenchError, match="the same path"):
        claim_reports({"json": tmp_path / "r", "csv": tmp_path / "r"})


def test_a_report_that_cannot_be_written_fails_the_summary(tmp_path):
    cases = [case_result("a"), case_result("b")]
    write_reports(Summary(ok=True, cases=cases), {"json": tmp_path / "r.json", "markdown": tmp_path})
    stored = read_summary(tmp_path / "r.json")
    assert (stored.ok, stored.cases, "is a folder" in stored.problems[0]) == (False, cases, True)
