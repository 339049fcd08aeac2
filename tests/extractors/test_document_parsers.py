"""Adapters for document parsers, also on stand-ins shaped like their old releases."""

import sys
from types import SimpleNamespace

import pytest
from helpers import attempt
from office_files import xlsx_of

import pytest_webbench as wb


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


WORKBOOK = xlsx_of({"Mill": [["Grain", "Sacks"], ["Rye", 12]]})


@pytest.mark.parametrize("suffix", [".xlsm", ".xltx", ".unknown", ""])
def test_markitdown_gets_the_bytes_of_a_workbook(suffix):
    assert "| Rye | 12 |" in attempt("markitdown", WORKBOOK, suffix).extraction.content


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
