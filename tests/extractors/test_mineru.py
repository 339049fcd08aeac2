"""MinerU-HTML: the real package with a stand-in for its model, and a stand-in for the package."""

import json
import re
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.util import find_spec
from types import SimpleNamespace

import pytest
from helpers import attempt

PAGE = b"<html><body><h1>Night ferry</h1><p>The crossing returns in May, after six years.</p></body></html>"

needs_package = pytest.mark.skipif(
    not find_spec("mineru_html"), reason="mineru-html is not installed; it needs torch, too heavy for the test extra"
)


def test_a_failed_case_is_not_an_empty_output(monkeypatch):
    output = SimpleNamespace(main_html="", main_content=None)
    failed = SimpleNamespace(error=ValueError("Input too long"), output_data=output, process_data=None)
    model = SimpleNamespace(llm=None, process=lambda html: [failed])
    tool = SimpleNamespace(MinerUHTMLConfig=dict, MinerUHTML=lambda config: model)
    monkeypatch.setitem(sys.modules, "mineru_html", tool)
    assert attempt("mineru-html", PAGE, ".html").error.startswith("the extractor raised ValueError: Input too long")


class Chat(BaseHTTPRequestHandler):
    """A chat API whose models are named for how they answer."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        items = re.findall(r'_item_id="(\d+)"', request["messages"][0]["content"])
        answers = {
            "keeps-all": json.dumps(dict.fromkeys(items, "main")),
            "keeps-nothing": json.dumps(dict.fromkeys(items, "other")),
            "rambles": "What a fine page.",
        }
        if request["model"] in answers:
            self.send_response(200)
            reply = {"choices": [{"message": {"content": answers[request["model"]]}}]}
        else:
            self.send_response(404)
            reply = {"error": {"message": "no such model"}}
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Chat) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        api = {"backend": "MinerUHTML_OpenAI", "base_url": f"http://127.0.0.1:{server.server_port}", "sk": "none"}
        yield lambda model, page=PAGE, **options: attempt(
            "mineru-html", page, ".html", model=model, retry_times=1, **api, **options
        )
        server.shutdown()


@needs_package
def test_the_models_choice_is_the_output(run):
    assert run("keeps-all").extraction.content.startswith("# Night ferry\n\nThe crossing")
    assert run("keeps-nothing").extraction.content.strip() == ""


@needs_package
@pytest.mark.parametrize(("model", "said"), [("rambles", "What a fine page."), ("absent", "no such model")])
def test_a_failure_shows_its_cause(run, model, said):
    assert said in run(model).error.partition("\n")[0]


@needs_package
@pytest.mark.parametrize("fall_back", ["bypass", "trafilatura"])
def test_a_chosen_fall_back_gives_its_output(run, fall_back):
    extraction = run("rambles", use_fall_back=fall_back).extraction
    assert extraction.format == "html"
    assert "The crossing returns" in extraction.content


@needs_package
def test_a_fall_back_does_not_cover_a_failed_conversion(run, monkeypatch):
    def convert(**arguments):
        raise OSError("no cairo")

    import mineru_html  # noqa: F401

    monkeypatch.setattr(sys.modules["mineru_html.process.convert2content"], "convert_html_to_structured_data", convert)
    assert "caused by OSError: no cairo" in run("keeps-all", use_fall_back="bypass").error


@needs_package
@pytest.mark.parametrize("page", [b"", b"<html><body></body></html>"])
def test_a_blank_page_is_no_failure(run, page):
    assert run("rambles", page).extraction.content == ""
