"""Adapters for parsers of PDF and Office documents. Each takes the tool's module and the user's options."""

import io
from importlib import import_module
from pathlib import Path
from typing import Any

from ...cases.model import OFFICE_TYPES, CaseInput, decode, is_binary
from ...extraction import Element, Extraction
from ..calling import Function
from ..layout_labels import from_corners
from ..pages import cannot_select_error, cut_to_page, page_index, selects_page


def markitdown(tool: Any, **options: Any) -> Function:
    """Return an extractor that calls MarkItDown on the case's page.

    Releases before 0.1 have no `StreamInfo`. Plugins, which came with it, are off unless they are asked for.
    """
    converter = tool.MarkItDown()

    def extract(data: bytes, case: CaseInput) -> Any:
        data = cut_to_page(data, case)
        suffix = OFFICE_TYPES.get(case.suffix, case.suffix)  # it would list a macro file's parts as any zip's
        charset = None
        if not is_binary(data, case.suffix):
            data = decode(data, case.suffix).encode()
            charset = "utf-8"
        if not hasattr(tool, "StreamInfo"):
            return converter.convert_stream(io.BytesIO(data), file_extension=suffix, **options).text_content
        stream_info = tool.StreamInfo(extension=suffix, charset=charset)
        return converter.convert_stream(io.BytesIO(data), stream_info=stream_info, **options).markdown

    return extract


def pymupdf4llm(tool: Any, **options: Any) -> Function:
    """Return an extractor that gives pymupdf4llm's Markdown and regions for the case's page."""

    def extract(path: Path, page: int | None) -> Extraction:
        with import_module("pymupdf").open(path) as document:
            pages = None
            if page is not None:
                pages = [page_index(page, len(document))]
            chunks = tool.to_markdown(document, pages=pages, page_chunks=True, **options)
            elements = []
            for chunk in chunks:
                elements += _pymupdf_elements(chunk, document)
        return Extraction("\n\n".join(chunk["text"] for chunk in chunks), elements=elements)

    return extract


def docling(tool: Any, **options: Any) -> Function:
    """Return an extractor that gives docling's Markdown and regions for the case's page."""
    converter = tool.DocumentConverter()

    def extract(path: Path, case: CaseInput) -> Extraction:
        if not selects_page(case):
            return docling_extraction(converter.convert(path).document, **options)
        document = converter.convert(path, page_range=(case.page, case.page)).document
        if list(document.pages) != [case.page]:  # it ignores the range in some formats, such as Word's
            raise cannot_select_error(case)
        return docling_extraction(document, **options)

    return extract


def docling_extraction(document: Any, **options: Any) -> Extraction:
    """Return a converted document's Markdown, and its regions with the running headers and footers among them."""
    elements = []
    layers = import_module("docling_core.types.doc").ContentLayer
    for item, _ in document.iterate_items(included_content_layers={layers.BODY, layers.FURNITURE}):
        for origin in getattr(item, "prov", ()):
            elements.append(_docling_element(item, origin, document))
    return Extraction(document.export_to_markdown(**options), elements=elements)


def _docling_element(item: Any, origin: Any, document: Any) -> Element:
    """Return the part of an item at one origin. An item that runs over columns or pages has several."""
    if item.label.value == "table":
        text = item.export_to_html(document)
    else:
        text = getattr(item, "text", "")
    if len(item.prov) > 1 and hasattr(item, "text"):
        start, end = origin.charspan
        text = text[start:end]
    page = document.pages[origin.page_no].size
    box = origin.bbox.to_top_left_origin(page.height)
    size = (page.width or 1, page.height or 1)
    return from_corners(item.label.value, (box.l, box.t, box.r, box.b), size, text, origin.page_no)


def _pymupdf_elements(chunk: dict[str, Any], document: Any) -> list[Element]:
    """Return the regions of one page. Only a release that runs the layout model reports them, or a `page_number`."""
    elements = []
    for box in chunk.get("page_boxes", ()):
        number = chunk["metadata"]["page_number"]
        size = document[number - 1].rect[2:]
        start, end = box["pos"]
        text = chunk["text"][start:end].strip()
        elements.append(from_corners(box["class"], box["bbox"], size, text, number))
    return elements
