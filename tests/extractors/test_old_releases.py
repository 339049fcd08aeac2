"""Adapters on stand-ins shaped like the old releases from which an upgrade starts."""

import sys
from types import SimpleNamespace

import pytest
from helpers import attempt


def test_pymupdf4llm_without_layout(monkeypatch):
    """Up to 0.3, and later without its layout model, a chunk has no boxes and its number is under `page`."""
    import pymupdf

    def to_markdown(document, *, pages, page_chunks):
        return [{"metadata": {"page": index + 1}, "text": f"page {index + 1}"} for index in pages]

    monkeypatch.setitem(sys.modules, "pymupdf4llm", SimpleNamespace(to_markdown=to_markdown))
    with pymupdf.open() as document:
        document.new_page()
        document.new_page()
        result = attempt("pymupdf4llm", document.tobytes(), ".pdf", page=2)
    assert result.error is None
    assert (result.extraction.content, result.extraction.elements) == ("page 2", [])


class OldMarkItDown:
    """Before 0.1 there are no plugins, no `StreamInfo` and no `markdown`."""

    def convert_stream(self, stream, **options):
        return SimpleNamespace(text_content=f"{options['file_extension']} {stream.read().decode()}")


def test_markitdown_before_stream_info(monkeypatch):
    monkeypatch.setitem(sys.modules, "markitdown", SimpleNamespace(MarkItDown=OldMarkItDown))
    result = attempt("markitdown", "café".encode("utf-16"), ".html")
    assert result.error is None
    assert result.extraction.content == ".html café"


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
