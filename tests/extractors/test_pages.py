"""A case with `page` is judged on that page alone, or not at all."""

import base64
import sys
from types import SimpleNamespace

import httpx
import pytest
from helpers import attempt

STAND_IN = "http://127.0.0.1:9/"  # never reached: `posted` takes the place of httpx.post


def pdf_of(*texts):
    import pymupdf

    with pymupdf.open() as document:
        for text in texts:
            document.new_page().insert_text((72, 200), text)
        return document.tobytes()


def texts_of(pdf):
    import pymupdf

    with pymupdf.open(stream=pdf) as document:
        return [page.get_text().strip() for page in document]


@pytest.fixture
def posted(monkeypatch):
    bodies = []

    def post(address, json, **settings):
        bodies.append(json)
        return httpx.Response(200, json={"data": {"content": "read"}})

    monkeypatch.setattr(httpx, "post", post)
    return bodies


@pytest.mark.parametrize(("page", "sent"), [(None, ["ferries", "bridges"]), (1, ["ferries"]), (2, ["bridges"])])
@pytest.mark.floors
def test_jina_is_sent_the_page_alone(posted, page, sent):
    attempt("jina", pdf_of("ferries", "bridges"), ".pdf", page, base_url=STAND_IN)
    assert texts_of(base64.b64decode(posted[0]["pdf"])) == sent


@pytest.mark.parametrize(("data", "suffix"), [(pdf_of, ".pdf"), (str.encode, ".png")])
def test_a_source_of_one_page_is_sent_as_it_is(posted, data, suffix):
    source = data("ferries")
    attempt("jina", source, suffix, 1, base_url=STAND_IN)
    assert list(posted[0].values()) == [base64.b64encode(source).decode()]


@pytest.mark.parametrize("page", [-1, 0, 3])
@pytest.mark.parametrize(("spec", "options"), [("jina", {"base_url": STAND_IN}), ("pymupdf4llm", {})])
def test_a_page_that_is_not_there(posted, monkeypatch, spec, options, page):
    monkeypatch.setitem(sys.modules, "pymupdf4llm", SimpleNamespace())
    error = attempt(spec, pdf_of("ferries", "bridges"), ".pdf", page, **options).error
    assert f"the case asks for page {page}, but its source has 2 pages" in error


def test_slides_cannot_be_cut(posted):
    assert "cannot select page 2 of a .pptx" in attempt("jina", b"slides", ".pptx", 2, base_url=STAND_IN).error
    assert posted == []


def test_docling_may_not_ignore_the_page(monkeypatch):
    """It finds no pages in a Word file, and converts all of it."""
    converter = SimpleNamespace(convert=lambda path, page_range: SimpleNamespace(document=SimpleNamespace(pages={})))
    tool = SimpleNamespace(DocumentConverter=lambda: converter)
    monkeypatch.setitem(sys.modules, "docling.document_converter", tool)
    assert "cannot select page 2 of a .docx" in attempt("docling", b"text", ".docx", 2).error
