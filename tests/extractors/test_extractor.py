"""Each kind of spec, good and bad."""

import os
import sys

import pytest

import pytest_webbench as wb
from pytest_webbench.extractors.extractor import Extractor
from pytest_webbench.settings.schema import Spec

CASE = {
    "a/source.html": "<p>one <b>two</b></p>",
    "a/expected.md": "one **two**",
    "a/expected.yaml": "url: 'https://example.org/a b;$(x)'",
}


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


def test_an_output_and_an_error_show_no_secret(tmp_path, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "SECRET-0123456789")
    known = {
        "leaks": lambda text: wb.Extraction(text, fields={"key": [os.environ["MY_TOKEN"]]}),
        "raises": lambda text: {}[os.environ["MY_TOKEN"]],
    }
    case = wb.Case(name="a", source=wb.Source(".txt", lambda: b"Boats"))
    leaked, raised = (Extractor(Spec(name), tmp_path, known, isolate=False).run(case, "a", 60) for name in known)
    assert (leaked.extraction.fields, leaked.masked) == ({"key": ["[MY_TOKEN]"]}, ["MY_TOKEN"])
    assert "KeyError: '[MY_TOKEN]'" in raised.error


def test_a_case_with_a_problem_is_not_extracted(tmp_path):
    extractor = Extractor(Spec("mine"), tmp_path, {"mine": lambda query: "Boats"}, isolate=False)
    assert extractor.run(wb.Case(name="a", problem="its source is missing"), "a", 60).error == "its source is missing"
