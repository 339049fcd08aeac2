"""Reading the items of a returned list as chunks, with each library's own way of counting pages."""

from collections.abc import Mapping
from typing import Any

from ..errors import WebbenchError
from .model import Chunk
from .source_pages import SourcePages


def chunk_of(item: object, index: int, source: SourcePages) -> Chunk:
    """Return the chunk that an item of a list stands for. The error says what would do."""
    if isinstance(item, Chunk):
        return item
    if isinstance(item, str):
        return Chunk(item)
    for key in ("page_content", "text"):
        if isinstance(text := _get(item, key), str):
            return _with_its_page(text, item, source)
    raise WebbenchError(
        f"returned a list whose item {index} is {type(item).__name__}; expected a str, a wb.Chunk, or a dict or an"
        " object with a string as its `text` or `page_content`. For a list of records, return a dict that holds it"
    )


def _get(holder: object, key: str) -> Any:
    """Return a mapping's value or an object's attribute, or None."""
    if isinstance(holder, Mapping):
        return holder.get(key)
    return getattr(holder, key, None)


def _with_its_page(text: str, item: object, source: SourcePages) -> Chunk:
    """Return a chunk with the page that its item cites: as a number if the way of counting is known, or else a label."""
    metadata = _get(item, "metadata")
    page = _get(metadata, "page")
    is_from_a_reader = _get(metadata, "total_pages") is not None
    if _is_number(page) and is_from_a_reader and _get(item, "page_content") is not None:
        return Chunk(text, int(page) + 1)  # LangChain's PDF loaders count from 0
    if _is_number(page) and _get(metadata, "page_count" if isinstance(item, Mapping) else "total_pages") is not None:
        return Chunk(text, int(page))  # pymupdf4llm's chunks and its reader for LlamaIndex count from 1
    if _is_number(number := _get(metadata, "page_number")):
        return Chunk(text, int(number))  # as do unstructured and pymupdf4llm's layout mode
    if page is None and is_from_a_reader and _is_number(number := _get(metadata, "source")):
        return Chunk(text, int(number))  # and LlamaIndex's PyMuPDFReader
    label = _get(metadata, "page_label")
    if page is None and label is not None and (number := source.number_of(str(label))):
        return Chunk(text, number)  # LlamaIndex's other readers give what a viewer shows
    cited = (page, _get(item, "page"), _get(item, "page_number"), label)
    return Chunk(text, label=next((str(value) for value in cited if value is not None), None))


def _is_number(value: object) -> bool:
    """Whether a value is a whole number, also one of NumPy's or one in a string."""
    return str(value).isdecimal()
