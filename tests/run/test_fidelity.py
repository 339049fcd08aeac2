"""Which outputs of a run get the fidelity metrics, and how reports and bounds treat those that have none."""

import base64
import json
import zlib

import pytest
from helpers import run_on
from pdf_files import drawn_pdf, show
from samples import ALL, FAULTS, PAGE, A, B, text

import pytest_webbench as wb
from pytest_webbench.diff import Comparison
from pytest_webbench.faults.fidelity import METRICS
from pytest_webbench.reports.html.cases import Packer
from pytest_webbench.reports.summary import read_summary
from pytest_webbench.sources import CaseSource

SCAN = drawn_pdf("q 600 0 0 800 0 0 cm /Picture Do Q")
CUT = text(A, B)
SAME = ("source.html", PAGE, ALL, ALL)


def fidelity(scores):
    return {name: value for name, value in scores.items() if name in METRICS}


def first_run(project, *arguments, output=FAULTS["digit"]):
    project.write({"c/a/source.html": PAGE, "out/a.md": output})
    return project.run("c", *arguments, extractor="recorded:out")


def rerun(project, *arguments):
    return project.run("c", *arguments, extractor="recorded:out")


def test_only_an_output_that_differs_is_measured_and_the_mean_says_so(project):
    run = run_on(project, {"cut": ("source.html", PAGE, ALL, CUT), "same": SAME})
    source = project.path / "c/cut/source.html"
    assert fidelity(run.case("cut")["metrics"]) == wb.verify(source, CUT).scores
    assert (
        run.case("cut")["before"]["fidelity"] == 1 > run.case("cut")["metrics"]["fidelity"] == run.metrics["fidelity"]
    )
    assert not fidelity(run.case("same")["metrics"])
    counted = run.summary["extractors"]["default"]["fidelity_cases"]
    assert counted == {"measured": 1, "no_witness": 0, "compared": 1, "only": "differ"}
    run = rerun(project, "--webbench-markdown=r.md", "--webbench-html=r.html", "--webbench-csv=r.csv")
    for report in (run.text, (project.path / "r.md").read_text(), (project.path / "r.html").read_text()):
        assert "1 (only outputs that differ)" in report
    assert "fidelity" not in (project.path / "r.csv").read_text()
    assert "<dt>fidelity</dt>" not in (project.path / "r.html").read_text()


def test_the_source_of_an_unchanged_output_is_not_read(project, monkeypatch):
    """Only the extractor is given its bytes."""
    read, real = [], CaseSource._read
    monkeypatch.setattr(CaseSource, "_read", lambda self, file: read.append(file.path.parent.name) or real(self, file))
    run_on(project, {"cut": ("source.html", PAGE, ALL, CUT), "same": SAME})
    assert read == ["cut"]


@pytest.mark.parametrize("files", [{}, {"c/a/expected.md": ALL}], ids=["source", "reference"])
def test_a_changed_output_takes_three_alignments(project, monkeypatch, files):
    made, real = [], Comparison.__init__
    monkeypatch.setattr(Comparison, "__init__", lambda *arguments: made.append(1) or real(*arguments))
    project.write({"webbench.yaml": "mask: Swallows|guide", **files})
    run = run_on(project, {"a": ("source.html", PAGE, ALL, FAULTS["digit"])})
    assert (len(made), run.case("a")["before"]["fidelity"]) == (3, 1)


def test_the_reference_judges_where_there_is_one_and_masks_apply(project):
    project.write({"c/short/expected.md": CUT, "webbench.yaml": r"mask: '\d+'"})
    cases = {"short": ("source.html", PAGE, ALL, CUT), "digit": ("source.html", PAGE, CUT, FAULTS["digit"])}
    run = run_on(project, cases)
    assert run.metrics["fidelity"] == 1 > max(run.case(name)["before"]["fidelity"] for name in cases)


@pytest.mark.parametrize("flag", ["metric=fidelity", "threshold=text_fidelity>=1", "gate=checked_share>=1"])
def test_naming_one_measures_an_unchanged_output(project, flag):
    run_on(project, {"same": SAME})
    run = rerun(project, f"--webbench-{flag}")
    assert (run.code, run.metrics["fidelity"], run.case("same")["before"]["fidelity"]) == (0, 1, 1)


def test_a_first_run_fails_with_the_worst_faults(project):
    run = first_run(project)
    (finding,), (cause,) = run.case("a")["findings"], run.summary["causes"]
    first, advice = run.checks("a")["snapshot"]["message"].splitlines()
    assert (run.code, first) == (1, f"1 fault against the source: {finding['message']}")
    assert "52" in first
    assert "[source: p, line 4]" in first
    assert advice.startswith("nothing to judge this output by")
    assert (cause["cause"], finding["status"]) == ("text changed", "new")
    excerpts = run.case("a")["excerpts"]
    marked = [piece[0] for row in excerpts["opening"] for piece in row[1][0][0] if piece[3:] == [[0]]]
    assert (marked, excerpts["quotations"][0]["findings"]) == (["52"], [0])


def test_the_html_report_lists_a_fault_once(project):
    first_run(project)
    (case,) = read_summary(project.scratch / "summary.json").cases
    details = json.loads(zlib.decompress(base64.b64decode(Packer().pack(case))))
    assert (len(details["findings"]), details["checks"]) == (1, [])


def test_a_first_run_without_a_fault_fails_too(project):
    run = first_run(project, output=ALL)
    assert (run.code, run.summary["causes"], run.metrics["fidelity"]) == (1, [], 1)


def test_an_update_of_a_new_case_measures_it_and_passes(project):
    run = first_run(project, "--snapshot-update")
    assert (run.code, run.summary["causes"], run.case("a")["findings"][0]["status"]) == (0, [], "known")
    assert 0 < run.metrics["fidelity"] < 1


def test_a_new_case_with_an_expectation_is_not_measured(project):
    project.write({"c/a/expected.yaml": {"rules": [{"type": "required_text", "text": A}]}})
    run = first_run(project)
    assert (run.code, fidelity(run.metrics), run.case("a")["findings"]) == (0, {}, [])


@pytest.mark.parametrize(
    ("threshold", "failed"),
    [("fidelity>=0.5", set()), ("fidelity>=1", {"a::fidelity>=1"}), ("checked_share>=0.5", {"a::snapshot"})],
    ids=["met", "missed", "no quality"],
)
def test_a_threshold_on_fidelity_is_an_expectation(project, threshold, failed):
    assert first_run(project, f"--webbench-threshold={threshold}").failed == failed


def test_the_audit_takes_no_listed_fault_for_a_catch(project):
    assert first_run(project, "--webbench-audit", output=ALL).metrics["audit_catch_rate"] == 0
    assert rerun(project, "--webbench-audit", "--webbench-threshold=fidelity>=1").metrics["audit_catch_rate"] > 0


@pytest.mark.parametrize("files", [{}, {"out/a.md": ""}], ids=["crash", "empty"])
@pytest.mark.parametrize("snapshot", [{}, {"c/a/snapshot.md": ALL}], ids=["new", "stored"])
def test_a_crash_or_an_empty_output_scores_0(project, files, snapshot):
    project.write({"c/a/source.html": PAGE, "c/b/source.html": PAGE, "out/b.md": ALL, **files, **snapshot})
    run = rerun(project)
    assert fidelity(run.case("a")["metrics"]) == dict.fromkeys(fidelity(run.case("b")["metrics"]), 0)
    assert run.metrics["fidelity"] == 0.5


@pytest.mark.parametrize(
    ("flag", "scan_output", "code", "message"),
    [
        ("gate=fidelity>=0.9", A, 1, "(2 cases, with 0 for 1 whose source is no witness)"),
        ("gate=fidelity>=0.5", A, 0, "(2 cases, with 0 for 1 whose source is no witness)"),
        ("gate=fidelity>=before", A, 0, "and 1 left out for lack of a witness"),
        ("gate=fidelity>=before", B, 1, "cannot be judged: the source is no witness for 1 changed output"),
        ("threshold=fidelity>=0.9", A, 1, "fidelity cannot be measured, since the source is no witness"),
        ("threshold=fidelity>=before", A, 0, "No fidelity where the source is no witness: 1 case ('scan')"),
        ("threshold=fidelity>=before", B, 1, "fidelity cannot be measured, since the source is no witness"),
    ],
)
def test_no_bound_is_met_because_a_case_dropped_out(project, flag, scan_output, code, message):
    project.write({"c/same/source.html": PAGE, "c/same/snapshot.md": ALL, "out/same.md": ALL})
    project.write({"c/scan/source.png": b"\x89PNG", "c/scan/snapshot.md": A, "out/scan.md": scan_output})
    run = rerun(project, f"--webbench-{flag}")
    assert (run.code, run.metrics["fidelity"]) == (code, 1)
    assert message in run.text


def test_a_case_whose_source_is_missing_is_0_for_the_aspect_that_a_gate_names(project):
    rows = [{"pdf": name, "page": 1, "id": name, "type": "present", "text": A} for name in ("gone.pdf", "here.pdf")]
    project.write({"d/rules.jsonl": rows, "d/pdfs/here.pdf": drawn_pdf(show(A) + show(B, y=100))})
    project.write({"out/here_pg1.md": CUT})
    run = project.run("d", "--webbench-gate=markup_fidelity>=0.9", extractor="recorded:out")
    assert (run.summary["gates"][0]["outcome"], run.metrics["markup_fidelity"]) == ("failed", 0.5)


def test_every_report_counts_the_sources_that_are_no_witness(project):
    project.write({"c/scan/source.pdf": SCAN, "out/scan.md": A})
    run = first_run(project, "--webbench-markdown=r.md", "--webbench-html=r.html")
    assert (run.case("scan")["no_fidelity"], fidelity(run.case("scan")["metrics"])) == ("it has no text layer", {})
    assert run.summary["extractors"]["default"]["fidelity_cases"]["no_witness"] == 1
    for report in (run.text, (project.path / "r.md").read_text(), (project.path / "r.html").read_text()):
        assert "No fidelity where the source is no witness: 1 case" in report


@pytest.mark.parametrize("flags", [[], ["--webbench-gate=checked_share>=0"]], ids=["plain", "gated share"])
def test_extractors_are_compared_on_own_files_even_if_unchanged(project, flags):
    project.write({"c/a/source.html": PAGE, "cut/a.md": CUT, "whole/a.md": ALL})
    extractors = [f"--webbench-extractor={name}=recorded:{name}" for name in ("cut", "whole")]
    project.run("c", "--snapshot-update", *extractors)
    run = project.run("c", *extractors, *flags)
    board = run.summary["leaderboard"]
    assert (run.code, board["metric"], list(board["scores"])) == (0, "fidelity", ["whole", "cut"])
    assert "checked_share" not in {duel["metric"] for duel in run.summary["comparisons"]}


def test_extractors_on_a_benchmark_keep_its_own_metric(project):
    row = {"track_id": "a", "html": PAGE, "groundtruth_content": ALL, "cut_content": CUT, "whole_content": ALL}
    project.write({"data.jsonl": [row]})
    run = project.run(
        "data.jsonl", *(f"--webbench-extractor={name}=column:{name}_content" for name in ("cut", "whole"))
    )
    assert run.summary["leaderboard"]["metric"] == "overall"
    assert not any(fidelity(case["metrics"]) for case in run.summary["cases"])


@pytest.mark.parametrize("has_snapshots", [False, True], ids=["first run", "unchanged"])
def test_every_output_is_measured_against_its_reference_when_extractors_are_compared(project, has_snapshots):
    reference = "# Ferries\n\nThe winter time- \r\ntable hangs at the pier.<sup>1</sup>\n"
    right = "# Ferries\n\nThe winter timetable hangs at the pier.$^{1}$\n"
    project.write({"c/a/source.html": PAGE, "c/a/expected.md": reference})
    project.write({"right/a.md": right, "plain/a.md": right.removeprefix("# ")})
    arguments = ["c", "--webbench-extractor=right=recorded:right", "--webbench-extractor=plain=recorded:plain"]
    if has_snapshots:
        project.run(*arguments, "--snapshot-update")
    cases = {case["extractor"]: case for case in project.run(*arguments).summary["cases"]}
    assert cases["right"]["metrics"]["fidelity"] == 1
    assert {check["outcome"] for check in cases["right"]["checks"]} == {"passed"}
    assert cases["plain"]["metrics"]["heading_fidelity"] == 0
    assert cases["plain"]["metrics"]["fidelity"] < 1
