"""Specs, isolation and adapters."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from helpers import ROOT, eventually, is_gone
from hypothesis import given
from samples import dataset

import pytest_webbench as wb
from pytest_webbench.extractors import builtin
from pytest_webbench.strategies import pages

CASE = {
    "a/source.html": "<p>one <b>two</b></p>",
    "a/expected.md": "one **two**",
    "a/expected.yaml": "url: 'https://example.org/a b;$(x)'",
}
FAULTY = """
    import ctypes, os, pathlib, subprocess, sys, time
    def run(html):
        if html == "raises": raise ValueError("boom")
        if html == "exits": sys.exit(0)
        if html == "hangs": ctypes.PyDLL(None).sleep(600)
        if html == "segfaults": ctypes.string_at(0)
        if html == "vanishes": os._exit(0)
        if html == "mistypes": return {"text": html}
        while html == "floods": print("x" * 10000)
        if html == "spawns":
            pathlib.Path("child.pid").write_text(str(subprocess.Popen(["sleep", "600"]).pid))
            ctypes.PyDLL(None).sleep(600)
        return html
"""


def test_pytest_cov_measures_an_isolated_extractor(project):
    project.write({"a/source.md": "Boats sail.", "a/expected.md": "Boats sail."})
    project.write({"mine/__init__.py": "def extract(text):\n    if text:\n        return text\n    return None\n"})
    run = project.run(
        "--cov=mine", "--cov-branch", "--cov-report=term-missing", extractor="mine:extract", own_process=True
    )
    run.result.stdout.re_match_lines([r"mine/__init__.py +4 +1 +2 +1 +67% +4"])
    assert [name for name in project.files() if name.startswith(".coverage")] == [".coverage"]


def test_a_fault_costs_one_case_and_stays_in_the_mean(project):
    said = {
        "raises": "raised ValueError: boom (ext.py:4)",
        "exits": "raised SystemExit",
        "hangs": "timed out after 1 s",
        "segfaults": "signal 11",
        "vanishes": "exited with code 0",
        "mistypes": "returned dict",
        "floods": "timed out",
        "spawns": "timed out",
    }
    project.write({"ext.py": FAULTY, "d.jsonl": dataset("first", *said, "last")})
    run = project.run("--webbench-timeout=1", "--webbench-score-only", extractor="ext:run")
    assert run.failed == {f"{name}::extract" for name in said}
    assert all(text in run.case(name)["error"].partition("\n")[0] for name, text in said.items())
    assert (run.metrics["text_edit"], run.metrics["success_rate"]) == (0.2, 0.2)
    assert run.case("hangs")["metrics"]["latency_ms"] >= 1000
    assert len(run.text) < 30_000
    assert is_gone((project.path / "child.pid").read_text())
    assert project.run("d.jsonl::raises::omission", extractor="ext:run").code == 1


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_stopping_pytest_leaves_no_process(project, how):
    project.write({"ext.py": FAULTY, "d.jsonl": dataset("spawns")})
    pid = project.path / "child.pid"
    command = [sys.executable, "-m", "pytest", "--webbench-extractor=ext:run", "--snapshot-update"]
    with subprocess.Popen(
        command,
        cwd=project.path,
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert eventually(lambda: pid.exists() and pid.read_text())
        process.send_signal(how)
    assert process.returncode != 0
    assert eventually(lambda: is_gone(pid.read_text()))
    assert set(project.files()) == {"ext.py", "d.jsonl", "child.pid"}


def test_every_kind_of_spec(project):
    project.write(
        CASE
        | {
            "ext.py": """
                import pytest_webbench as wb
                async def later(markup): return wb.Extraction(markup, "html", cost=0.5)
                def named(url, data, path, case, *, word, loud=False):
                    assert url.startswith("https") and data == path.read_bytes() and loud is True
                    assert "**two**" not in repr(case)
                    return f"one **{word}**"
            """,
            "tool.py": "import json, sys; assert sys.argv[2] == 'https://example.org/a b;$(x)'; print(json.dumps({'content': open(sys.argv[1]).read(), 'format': 'html'}))",
            "conftest.py": "import pytest\n@pytest.fixture(scope='session')\ndef mine(): return lambda text: text",
            "saved/a.md": "one __two__",
            "webbench.yaml": f"""
                extractor:
                  later: ext:later
                  named: {{spec: "ext:named", options: {{word: two, loud: true}}}}
                  json: {{spec: "cmd:{sys.executable} tool.py {{path}} {{url}}", format: json}}
                  stdin: {{spec: "cmd:cat", format: html}}
                  fixture: fixture:mine
                  saved: recorded:saved
            """,
        }
    )
    run = project.run("-v", "--webbench-record=record")
    assert (run.code, len(run.summary["extractors"])) == (0, 6)
    assert "a/source.html::later::omission PASSED" in run.text
    replayed = project.run(extractor="recorded:record/later").metrics
    assert (replayed["cost"], replayed["latency_ms"]) == (
        0.5,
        run.summary["extractors"]["later"]["metrics"]["latency_ms"],
    )


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        ("trafilatur", "did you mean 'trafilatura'"),
        ("mineru-html", "pip install 'mineru-html[vllm]'"),
        ("nowhere:run", "there is no module 'nowhere'"),
        ("json:nothing", "could not be loaded"),
        ("cmd:false", "false exited with code 1"),
        ("fixture:absent", "the fixture 'absent'"),
        ("recorded:a", "the recorded output is missing"),
    ],
)
def test_a_bad_spec_says_what_to_do(project, spec, said):
    project.write(CASE)
    run = project.run(extractor=spec)
    assert run.code in (1, 2)
    assert said in run.text


@given(pages())
def test_builtin_extracts_generated_pages(page):
    case = wb.CaseInput(
        name="", tags=[], suffix=".html", url=None, page=None, query=None, fields=[], selectors=[], selector_limits=None
    )
    assert wb.compare(page.markdown, builtin.extract(page.html, case)) == []


MAGIC = pytest.param(
    "magic-html", marks=pytest.mark.skipif(sys.version_info < (3, 12), reason="magic-html needs Python 3.12")
)


@pytest.mark.parametrize(
    "adapter", ["trafilatura", "readability", "resiliparse", "justext", "html2text", "markitdown", "docling", MAGIC]
)
def test_adapters_on_a_real_page(project, adapter):
    project.write(
        {
            "a/source.html": (ROOT / "fixtures/article/source.html").read_bytes(),
            "blank/source.html": "<html><body></body></html>",
        }
    )
    project.write(
        {"a/expected.yaml": "rules: [{type: present, text: ending a six-year gap}]", "blank/expected.txt": ""}
    )
    options = [
        "--webbench-option=length_high=100",
        "--webbench-option=stopwords_high=0.2",
        "--webbench-option=stopwords_low=0.1",
    ] * (adapter == "justext")
    assert project.run(*options, extractor=adapter).code == 0


def test_pdf_adapters_select_the_page_and_give_elements(project):
    import pymupdf

    with pymupdf.open() as document:
        for text in ("The first page is about ferries.", "The second page is about bridges."):
            page = document.new_page(width=600, height=800)
            page.insert_textbox((60, 200, 540, 400), f"{text} " * 12, fontsize=11)
        project.write({"a/source.pdf": document.tobytes()})
    box = {
        "type": "layout",
        "id": "box",
        "page": 2,
        "bbox": [0.1, 0.25, 0.78, 0.09],
        "canonical_class": "Text",
        "content": {"text": "The second page is about bridges. " * 12},
    }
    project.write(
        {
            "a/expected.json": {
                "page": 2,
                "rules": [{"type": "present", "text": "bridges"}, {"type": "absent", "text": "ferries"}, box],
            }
        }
    )
    run = project.run("--webbench-extractor=pymupdf4llm", "--webbench-extractor=markitdown")
    failed = [
        (case["extractor"], check["name"])
        for case in run.summary["cases"]
        for check in case["checks"]
        if check["outcome"] != "passed"
    ]
    assert failed == [("markitdown", "box")]


def test_docling_boxes_are_fractions_from_the_top_left():
    from docling_core.types import doc

    from pytest_webbench.extractors.adapters.document_parsers import docling_extraction

    document = doc.DoclingDocument(name="a")
    document.add_page(1, doc.Size(width=100, height=200))
    box = doc.BoundingBox(l=10, t=180, r=60, b=160, coord_origin=doc.CoordOrigin.BOTTOMLEFT)
    document.add_heading("Tides", prov=doc.ProvenanceItem(page_no=1, bbox=box, charspan=(0, 5)))
    assert docling_extraction(document).elements == [wb.Element("Section-header", (0.1, 0.1, 0.5, 0.1), "Tides", 1)]


@pytest.mark.floors
def test_jina_against_a_stand_in(project, monkeypatch):
    requests = []

    class Reader(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append((time.monotonic(), body))
            refusal = (401, {"message": f"bad key {self.headers['Authorization']}"})
            status, reply = (
                (429, {})
                if len(requests) == 1
                else refusal
                if body["html"] == "refused"
                else (200, {"data": {"content": body["html"]}})
            )
            self.send_response(status)
            self.send_header("Retry-After", "1")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

    monkeypatch.setenv("JINA_API_KEY", "jina_s3cret")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    project.write(
        {
            "d.jsonl": [
                *dataset("page", "refused"),
                {"id": "empty", "html": "", "url": "https://example.org", "groundtruth_content": ""},
            ]
        }
    )
    with HTTPServer(("127.0.0.1", 0), Reader) as server:
        threading.Thread(target=server.serve_forever).start()
        run = project.run(
            f"--webbench-option=base_url=http://127.0.0.1:{server.server_port}/",
            "--webbench-record=record",
            extractor="jina",
        )
        server.shutdown()
    assert run.failed == {"refused::extract"}
    assert [body for _, body in requests] == [{"html": "page"}, {"html": "page"}, {"html": "refused"}]
    assert requests[1][0] - requests[0][0] >= 1
    assert "bad key Bearer [JINA_API_KEY]" in run.text
    assert os.environ["JINA_API_KEY"] not in f"{run.text}{run.summary}{project.files()}"


def test_only_jina_needs_httpx(project):
    hider = "import sys\nsys.modules['httpx'] = None"
    project.write(
        {"conftest.py": hider, "a/source.html": "<p>The ferry is late.</p>", "a/expected.md": "The ferry is late."}
    )
    assert project.run("-oaddopts=", extractor="builtin", own_process=True).code == 0
    project.write({"webbench.yaml": "isolate: false"})
    run = project.run(extractor="jina", own_process=True)
    assert run.code != 0
    assert "pip install httpx" in run.text
