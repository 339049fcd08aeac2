"""ParseBench's saved inference results."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from ..errors import InputError, WebbenchError
from ..extraction import Element, Extraction, Margins, as_extraction
from ..inputs.datafiles import decode_json, load_json
from ..inputs.files import read_bytes
from .labels import canonical_label, from_corners


class _Request(Struct):
    example_id: str


class _Header(Struct):
    request: _Request


class _Box(Struct):
    x: float
    y: float
    w: float
    h: float
    label: str | int | None = None
    start_index: int | None = None
    end_index: int | None = None


class _Item(Struct):
    type: str | None = None
    md: str | None = None
    html: str | None = None
    value: str | None = None
    bbox: _Box | None = None
    layout_segments: list[_Box] | None = None


class _Page(Struct):
    page_number: int = 1
    width: float | None = None
    height: float | None = None
    page_header_markdown: str | None = None
    page_footer_markdown: str | None = None
    items: list[_Item] | None = None


class _Prediction(Struct):
    bbox: tuple[float, float, float, float]
    label: str | int
    page: int | None = None
    content: dict[str, Any] | str | None = None


class _Output(Struct):
    markdown: str | None = None
    model: str | None = None  # the detector, which decides what a numbered label means
    layout_pages: list[_Page] | None = None
    predictions: list[_Prediction] | None = None
    image_width: float | None = None
    image_height: float | None = None


class _Result(Struct):
    output: _Output
    latency_in_ms: float | None = None


def example_id(path: Path) -> str | None:
    """None for a damaged file, which then fails its own case when it is read."""
    try:
        return decode_json(read_bytes(path), msgspec.json.Decoder(_Header).decode).request.example_id
    except (msgspec.DecodeError, UnicodeDecodeError, WebbenchError):
        return None


def read(path: Path) -> Extraction:
    file = load_json(path)
    result = file.convert(file.value, _Result)
    output, pages = result.output, result.output.layout_pages or []
    extraction = as_extraction(output.markdown)
    try:
        extraction.elements = _layout(output)
    except WebbenchError as error:
        raise InputError(path, str(error)) from None
    extraction.margins = [
        Margins(it.page_number, it.page_header_markdown or "", it.page_footer_markdown or "") for it in pages
    ]
    extraction.latency_ms = result.latency_in_ms
    return extraction


def _layout(output: _Output) -> list[Element]:
    """The regions of `layout_pages`, or else of `predictions`: a result that has both holds each region twice."""
    elements: list[Element] = []
    for page in output.layout_pages or ():
        elements += _elements(page, output.model)
    return elements or list(_detections(output))


def _elements(page: _Page, model: str | None) -> Iterator[Element]:
    boxes = [(item, box) for item in page.items or () for box in item.layout_segments or filter(None, [item.bbox])]
    in_fractions = all(max(box.x + box.w, box.y + box.h) <= 1.5 for _, box in boxes)
    width, height = (1, 1) if in_fractions else (page.width or 1, page.height or 1)
    for item, box in boxes:
        text = (item.html if item.type == "table" else None) or item.md or item.value or item.html or ""
        if box.start_index is not None and box.end_index is not None and len(item.layout_segments or ()) > 1:
            text = (item.md or item.value or "")[box.start_index : box.end_index + 1]
        bbox = (box.x / width, box.y / height, box.w / width, box.h / height)
        label = box.label
        if label is None or label == "":  # 0 is a label
            label = item.type or "text"
        yield Element(canonical_label(label, model), bbox, text, page.page_number)


def _detections(output: _Output) -> Iterator[Element]:
    for found in output.predictions or ():
        content = (
            found.content.get("text") or found.content.get("html") if isinstance(found.content, dict) else found.content
        )
        yield from_corners(
            canonical_label(found.label, output.model),
            found.bbox,
            (output.image_width or 1, output.image_height or 1),
            content or "",
            found.page or 1,
        )
