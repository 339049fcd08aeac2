"""Binary sources reach an extractor as bytes, whatever their names."""

import gzip

import pytest
from helpers import run_on
from office_files import docx_of, pptx_of, xlsx_of
from samples import ALL, A, B, C, D, text

from pytest_webbench.cases.model import Source, is_binary
from pytest_webbench.sources import CaseSource

WORKBOOK = xlsx_of({"Mill": [["Grain", "Sacks"], ["Rye", 12]]})


@pytest.mark.parametrize(
    ("data", "suffix", "expected"),
    [
        pytest.param(b"anything", ".xlsb", True, id="known suffix"),
        pytest.param(WORKBOOK, ".pages", True, id="zip of an unknown suffix"),
        pytest.param(WORKBOOK, ".html", True, id="zip named as a page"),
        pytest.param(b"%PDF-1.7\n1 0 obj", "", True, id="PDF without a suffix"),
        pytest.param(b"\0\0\0\x1cftypavif", ".avif", True, id="null byte"),
        pytest.param(b"<p>a\0b</p>", ".html", False, id="page with a stray null byte"),
        pytest.param("<a>é</a>".encode("utf-16"), ".xml", False, id="UTF-16"),
        pytest.param(b"PK is a name, caf\xe9\x1b[0m", "", False, id="text without a suffix"),
    ],
)
def test_a_source_is_binary_by_its_suffix_or_its_bytes(data, suffix, expected):
    assert is_binary(data, suffix) is expected


def test_the_kin_of_office_files_are_witnesses(project):
    kin = {
        "docm DOTX dotm": docx_of([A, B, C, D]),
        "pptm potx potm ppsx PPSM": pptx_of([[A, B, C, D]]),
        "xlsm xltx Xltm xlam": xlsx_of({"Mill": [[A], [B], [C], [D]]}),
    }
    cases = {
        suffix: (f"source.{suffix}", data, ALL, text(A, B, C))
        for suffixes, data in kin.items()
        for suffix in suffixes.split()
    }
    cases["gzipped"] = ("source.DOCM.gz", gzip.compress(docx_of([A, B, C, D])), ALL, text(A, B, C))
    assert run_on(project, cases).verdicts == dict.fromkeys(cases, "worse")


@pytest.mark.parametrize(
    ("function", "error"),
    [
        pytest.param("def extract(source): return str(source.stat().st_size)", None, id="path by default"),
        pytest.param("def extract(text): return text", "not text; ask for `data` or `path`", id="text"),
        pytest.param("def extract(data): return data.decode('latin-1')", "gave back the bytes", id="Latin-1"),
        pytest.param("def extract(path): return path.read_text(errors='ignore')", "gave back the bytes", id="UTF-8"),
        pytest.param("def extract(data): return str(data)", "gave back the bytes", id="printed"),
        pytest.param("def extract(data): return str(bytearray(data))", "gave back the bytes", id="printed array"),
    ],
)
def test_the_bytes_of_a_zip_are_never_stored_as_an_output(project, function, error):
    project.write({"ext.py": function, "cases/a/source.unknown": WORKBOOK})
    run = project.run("cases", "--snapshot-update", extractor="ext:extract")
    snapshot = project.files().get("cases/a/snapshot.md")
    if error:
        assert (run.code, snapshot) == (1, None)
        assert error in run.text
    else:
        assert (run.code, int(snapshot)) == (0, len(WORKBOOK))


@pytest.mark.parametrize(("suffix", "reason"), [("", "its name has no suffix"), (".odt", "it is a .odt file")])
def test_a_source_of_an_unknown_kind_says_why_it_is_no_witness(suffix, reason):
    source = CaseSource(Source(suffix, lambda: WORKBOOK), None)
    assert (source.witness, source.silence) == (None, reason)
