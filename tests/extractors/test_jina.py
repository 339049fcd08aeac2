"""The adapter for Jina Reader, against a stand-in for the service."""

import json
import os
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest
from helpers import attempt
from samples import dataset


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
            self.send_header("Retry-After", "0.2")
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
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        run = project.run(
            f"--webbench-option=base_url=http://127.0.0.1:{server.server_port}/",
            "--webbench-record=record",
            extractor="jina",
        )
        server.shutdown()
    assert run.failed == {"refused::extract"}
    assert [body for _, body in requests] == [{"html": "page"}, {"html": "page"}, {"html": "refused"}]
    assert requests[1][0] - requests[0][0] >= 0.2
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


@pytest.mark.parametrize(
    ("status", "reply", "delays"),
    [
        pytest.param(429, {"headers": {"Retry-After": "7"}}, [7, 7], id="seconds"),
        pytest.param(503, {"headers": {"Retry-After": "Mon, 01 Jan 2001 00:00:00 GMT"}}, [0, 0], id="past date"),
        pytest.param(429, {"json": {"retryAfter": 3}}, [3, 3], id="in the body"),
        pytest.param(429, {}, [1, 1], id="unsaid"),
        pytest.param(500, {}, [], id="not busy"),
    ],
)
def test_a_busy_service_is_tried_again_when_it_asks(monkeypatch, status, reply, delays):
    slept = []
    monkeypatch.setattr(httpx, "post", lambda *arguments, **settings: httpx.Response(status, **reply))
    monkeypatch.setattr(time, "sleep", slept.append)
    error = attempt("jina", b"<p>Boats</p>", ".html", base_url="http://stand-in.invalid/", retries=2).error
    assert (f"answered {status}" in error, slept) == (True, delays)
