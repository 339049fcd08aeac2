"""`webbench verify`, on two files and on two folders."""

import gzip
import json

import pytest
from pdf_files import drawn_pdf, show
from samples import ALL, FAULTS, PAGE, A, B, C, text

from pytest_webbench.cli.verify.pairing import pair_folders
from pytest_webbench.extractors.extractor import Extractor
from pytest_webbench.sources import conversion

PDF = drawn_pdf(show(A))
SCAN = drawn_pdf("q 600 0 0 800 0 0 cm /Picture Do Q")
GOOD = {"in/good.html": PAGE, "out/good.md": ALL}


@pytest.fixture
def verify(project, webbench):
    """Write files and verify two folders. Give the exit code, what was printed, and the summary's figures."""

    def call(files, *arguments):
        project.write(files)
        code, printed = webbench("verify", "in", "out", "--json=summary.json", *arguments)
        extractors = json.loads((project.path / "summary.json").read_text())["extractors"]
        return code, printed, extractors["default"]["metrics"] if extractors else {}

    return call


@pytest.mark.parametrize(
    ("source", "output", "code", "last_line"),
    [
        (("a.html", PAGE), ALL, 0, "a.html: no fault found"),
        (("a.html", PAGE), "\ufeff" + ALL.replace("\n", "\r\n"), 0, "a.html: no fault found"),
        (("a.html.gz", gzip.compress(PAGE.encode())), ALL, 0, "a.html.gz: no fault found"),
        (("a.pdf", PDF), A, 0, "a.pdf: no fault found"),
        (("a.html", PAGE), FAULTS["digit"], 1, "a.html: 1 fault"),
        (("a.pdf", PDF), "", 1, "a.pdf: 2 faults"),
        (("a.pdf", SCAN), A, 1, "a.pdf: not checked: the source is no witness: it has no text layer"),
        (("a.html", ""), "", 1, "a.html: not checked: the source is empty"),
    ],
    ids=["right", "windows", "gzip", "pdf", "fault", "empty output", "scan", "empty source"],
)
def test_two_files(project, webbench, source, output, code, last_line):
    project.write({source[0]: source[1], "a.md": output.encode()})
    got, printed = webbench("verify", source[0], "a.md")
    assert (got, printed.splitlines()[-1]) == (code, last_line)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["in", "gone"], "gone: does not exist"),
        (["in", "out/good.md"], "give two files or two folders"),
        (["out/good.md", "out/good.md"], "is the source itself"),
        (["in", "out", "--page=2"], "do not go with folders"),
        (["in", "out", "--timeout=0"], "timeout"),
        (["in", "out", "--html=in/good.html"], "is not a report"),
    ],
    ids=["missing", "one of each", "one file", "page", "timeout", "report over a source"],
)
def test_bad_arguments(project, webbench, arguments, message):
    project.write(GOOD)
    code, printed = webbench("verify", *arguments)
    assert code == 2
    assert message in printed


def test_folders_give_causes_and_then_the_worst_files(project, verify):
    files = {"in/cut.html": PAGE, "out/cut.md": text(A, B, C), "in/worst.html": PAGE, "out/worst.md": A, **GOOD}
    code, printed, _ = verify(files, "--html=in/report.html")
    assert code == 1
    pytest.LineMatcher(printed.splitlines()).fnmatch_lines(
        [
            "Faults in 2 of 3 outputs: fidelity 0.* (text 0.*",
            "Causes, worst first",
            "  text lost*: 36 words in 2 files (worst.html, cut.html)",
            "  worst.html: 1 fault, fidelity 0.*",
            "    omission: *Flour is sold* ?source: p, line 4?",
            "  cut.html: 1 fault, fidelity 0.*",
            "3 files: 2 with faults, 1 without a fault",
        ]
    )
    assert "<title>webbench failed</title>" in (project.path / "in/report.html").read_text()
    assert verify({}, "--html=in/report.html")[1] == printed  # the report is no source


@pytest.mark.parametrize(
    ("files", "reason", "mean"),
    [
        ({"in/a.html": PAGE}, "there is no output of this source's name", 0.5),
        ({"out/a.md": ALL}, "there is no source of this output's name", 0.5),
        ({"in/a.html": PAGE, "out/a.md": ""}, "the output is empty", 0.5),
        ({"in/a.html": PAGE, "out/a.md": b"\xff\xfd\x00"}, "out/a.md", 0.5),
        ({"in/a.html": " ", "out/a.md": ALL}, "the source is empty", 0.5),
        ({"in/a.pdf": PDF[:40], "out/a.md": ALL}, "the source cannot be read: it is not a PDF", 0.5),
        ({"in/a.pdf": SCAN, "out/a.md": ALL}, "Without 1 file whose source is no witness", 1),
    ],
    ids=["no output", "no source", "empty output", "unreadable output", "empty source", "broken source", "scan"],
)
def test_what_is_not_checked_never_passes(verify, files, reason, mean):
    code, printed, metrics = verify(GOOD | files)
    assert (code, metrics["fidelity"], metrics["markup_fidelity"]) == (1, mean, mean)
    assert reason in printed


def test_zero_pairs_fail(verify):
    code, printed, metrics = verify({"in/.keep": "", "out/.keep": ""})
    assert (code, metrics) == (1, {})
    assert "nothing was checked" in printed


@pytest.mark.parametrize(
    ("fault", "reason"),
    [("os.abort()", "its reader crashed"), ("time.sleep(60)", "its reader timed out")],
    ids=["crash", "hang"],
)
def test_a_reader_that_fails_costs_one_file(project, verify, monkeypatch, fault, reason):
    reader = f"""
        import os, time
        import pypdfium2
        from pytest_webbench.sources import conversion, pdf
        def convert(data, case):
            if case.name == "a.pdf":
                {fault}
            return conversion.convert(data, case)
    """

    def faulty_worker(spec, base, known, isolate):
        return Extractor(type(spec)("reader:convert"), project.path, known, isolate=isolate)

    monkeypatch.setattr(conversion, "Extractor", faulty_worker)
    files = {"reader.py": reader, "in/a.pdf": PDF, "in/b.pdf": PDF, "out/a.md": A, "out/b.md": A}
    code, printed, metrics = verify(files, "--timeout=2")
    assert (code, metrics["fidelity"]) == (1, 0.5)
    assert f"a.pdf: the source cannot be read: {reason}" in printed


@pytest.mark.parametrize(
    ("flags", "code", "message"),
    [
        (["--content=body"], 1, "'Home' is missing"),
        (["--furniture=article p:last-child"], 1, "leaked"),
        (["--content=article", "--furniture=nav"], 0, "1 without a fault"),
        (["--content=#story"], 1, "ERROR: content: '#story' matches on no page"),
    ],
    ids=["content", "furniture", "both", "unmatched"],
)
def test_selectors(verify, flags, code, message):
    got, printed, _ = verify(GOOD, *flags)
    assert got == code
    assert message in printed


def test_recordings_are_outputs(project, webbench):
    project.write({"c/the mill/source.html": PAGE, "c/lost/source.html": PAGE, "out/the mill.md": ALL})
    project.run("c", "--webbench-record=recorded", extractor="recorded:out")
    code, printed = webbench("verify", "c", "recorded")
    assert (code, printed.splitlines()[-1]) == (1, "2 files: 1 not checked, 1 without a fault")
    assert "lost: the extraction was recorded as failed" in printed


@pytest.mark.parametrize(
    ("folders", "pairs", "others"),
    [
        ("in out", "in/a.pdf=out/a.md in/b.PDF=out/b.PDF.md in/v1.2.docx=out/v1.2.txt", "out/a.json in/.hidden.pdf"),
        ("in out", "in/a.pdf=out/a.pdf.md in/a.docx=out/a.docx.md", ""),
        ("in out", "in/a.pdf= in/a.docx= =out/a.md", ""),
        ("in out", "in/x/a.pdf=out/x/a.md in/y/a.pdf=out/y/a.md in/y/b.pdf=out/b.md", ""),
        ("in out", "in/a.pdf=out/a/auto/a.md in/b.pdf=out/b/output.md", "out/a/images/1.png"),
        ("in out", "in/a.pdf=out/a.md in/a.pdf=out/a.html in/notes.txt=", "in/a.md"),
        ("in out", "in/a/source.pdf=out/a.md in/b/source.md=out/b/source.md", "in/a/expected.md in/b/snapshot.md"),
        ("in out", "in/a.csv=out/a.md in/caf\u00e9.pdf=out/cafe\u0301.md", "in/webbench.yaml"),
        ("in in", "in/a/source.md=in/a/snapshot.md", "in/a/expected.md"),
        ("in in", "in/a.pdf=in/a.html in/b.html=in/b.md =in/c.md", ""),
        ("in in/out", "in/a.html=in/out/a.html", "in/webbench_snapshots/a.md"),
        ("out/in out", "out/in/a.html=out/a.md", ""),
    ],
    ids=[
        *("suffixes", "one stem", "ambiguous", "subfolders", "a folder each", "several outputs", "fixtures"),
        *("other types and accents", "snapshots", "side by side", "outputs inside", "sources inside"),
    ],
)
def test_pairing(project, folders, pairs, others):
    expected = {tuple(project.path / name if name else None for name in pair.split("=")) for pair in pairs.split()}
    project.write(dict.fromkeys([*pairs.replace("=", " ").split(), *others.split()], A))
    pairing = pair_folders(*(project.path / name for name in folders.split()), [])
    assert {(pair.source, pair.output) for pair in pairing.pairs} == expected
