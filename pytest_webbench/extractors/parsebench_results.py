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
from .layout_labels import canonical_label, from_corners

_LARGEST_FRACTION = 1.5  # a box may overhang its page; if one reaches past this, the page's boxes are in its own units


class _SavedRequest(Struct):
    example_id: str


class _ResultHeader(Struct):
    """The part of a result file that says which case it is for."""

    request: _SavedRequest


class _SavedBox(Struct):
    x: float
    y: float
    w: float
    h: float
    label: str | int | None = None
    start_index: int | None = None
    end_index: int | None = None


class _LayoutItem(Struct):
    type: str | None = None
    md: str | None = None
    html: str | None = None
    value: str | None = None
    bbox: _SavedBox | None = None
    layout_segments: list[_SavedBox] | None = None


class _LayoutPage(Struct):
    page_number: int = 1
    width: float | None = None
    height: float | None = None
    page_header_markdown: str | None = None
    page_footer_markdown: str | None = None
    items: list[_LayoutItem] | None = None


class _Prediction(Struct):
    bbox: tuple[float, float, float, float]
    label: str | int
    page: int | None = None
    content: dict[str, Any] | str | None = None


class _SavedOutput(Struct):
    markdown: str | None = None
    model: str | None = None  # the detector, which decides what a numbered label means
    layout_pages: list[_LayoutPage] | None = None
    predictions: list[_Prediction] | None = None
    image_width: float | None = None
    image_height: float | None = None


class _ResultFile(Struct):
    output: _SavedOutput
    latency_in_ms: float | None = None


def example_id(path: Path) -> str | None:
    """Return the id of the case that a result is for.

    None for a damaged file, which then fails its own case when it is read.
    """
    try:
        return decode_json(read_bytes(path), msgspec.json.Decoder(_ResultHeader).decode).request.example_id
    except (msgspec.DecodeError, UnicodeDecodeError, WebbenchError):
        return None


def read(path: Path) -> Extraction:
    """Return a .result.json file as an extraction, with its regions, its margins and the time that it took."""
    file = load_json(path)
    result = file.convert(file.value, _ResultFile)
    output = result.output
    extraction = as_extraction(output.markdown)
    try:
        extraction.elements = _all_elements(output)
    except WebbenchError as error:
        raise InputError(path, str(error)) from None
    for page in output.layout_pages or ():
        margins = Margins(page.page_number, page.page_header_markdown or "", page.page_footer_markdown or "")
        extraction.margins.append(margins)
    extraction.latency_ms = result.latency_in_ms
    return extraction


def _all_elements(output: _SavedOutput) -> list[Element]:
    """Return the regions of `layout_pages`, or else of `predictions`. A result with both holds each region twice."""
    elements: list[Element] = []
    for page in output.layout_pages or ():
        elements += _page_elements(page, output.model)
    return elements or list(_predicted_elements(output))


def _page_elements(page: _LayoutPage, model: str | None) -> Iterator[Element]:
    """Yield a page's regions, with their boxes as fractions of the page."""
    boxes = list(_boxes(page))
    in_fractions = all(max(box.x + box.w, box.y + box.h) <= _LARGEST_FRACTION for _, box in boxes)
    width = height = 1.0
    if not in_fractions:
        width = page.width or 1
        height = page.height or 1
    for item, box in boxes:
        bbox = (box.x / width, box.y / height, box.w / width, box.h / height)
        label = box.label
        if label is None or label == "":  # 0 is a label
            label = item.type or "text"
        yield Element(canonical_label(label, model), bbox, _text_in(box, item), page.page_number)


def _boxes(page: _LayoutPage) -> Iterator[tuple[_LayoutItem, _SavedBox]]:
    """Yield each item with its box. One that runs over several columns comes once for each of its segments."""
    for item in page.items or ():
        if item.layout_segments:
            for box in item.layout_segments:
                yield item, box
        elif item.bbox:
            yield item, item.bbox


def _text_in(box: _SavedBox, item: _LayoutItem) -> str:
    """Return the item's text, or the part of it that this one of its segments holds."""
    text = item.md or item.value or ""
    has_segments = len(item.layout_segments or ()) > 1
    if has_segments and box.start_index is not None and box.end_index is not None:
        return text[box.start_index : box.end_index + 1]
    if item.type == "table":
        return item.html or text
    return text or item.html or ""


def _predicted_elements(output: _SavedOutput) -> Iterator[Element]:
    """Yield the regions of a detector's `predictions`."""
    size = (output.image_width or 1, output.image_height or 1)
    for prediction in output.predictions or ():
        if isinstance(prediction.content, dict):
            text = prediction.content.get("text") or prediction.content.get("html")
        else:
            text = prediction.content
        label = canonical_label(prediction.label, output.model)
        yield from_corners(label, prediction.bbox, size, text or "", prediction.page or 1)
