"""Adapters for web extractors, also on stand-ins shaped like the old releases from which an upgrade starts."""

import sys
from types import SimpleNamespace

import pytest
from helpers import ROOT, attempt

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


def use_trafilatura(monkeypatch, version):
    """Old releases take a format that they lack for `txt`, and find no metadata object in an empty page."""

    def extract(data, url, output_format, include_formatting=False):
        return "# Tides" if include_formatting else "Tides"

    tool = SimpleNamespace(__version__=version, extract=extract, extract_metadata=lambda data, default_url: None)
    monkeypatch.setitem(sys.modules, "trafilatura", tool)


def test_trafilatura_before_its_markdown_format(monkeypatch):
    use_trafilatura(monkeypatch, "1.6.4")
    assert attempt("trafilatura", b"<h1>Tides</h1>", ".html").extraction.content == "# Tides"


def test_trafilatura_before_its_html_format(monkeypatch):
    use_trafilatura(monkeypatch, "1.10.0")
    with pytest.raises(ValueError, match=r"trafilatura 1\.10\.0 has no HTML output"):
        attempt("trafilatura", b"<h1>Tides</h1>", ".html", output_format="html")


def test_trafilatura_without_metadata(monkeypatch):
    use_trafilatura(monkeypatch, "1.12.2")
    result = attempt("trafilatura", b"", ".html", fields=["title"])
    assert result.error is None
    assert result.extraction.fields == {"title": None}
