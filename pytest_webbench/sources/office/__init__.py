"""Reading the text of DOCX, PPTX and XLSX files, with its order, its breaks and its cells."""

from ...errors import WebbenchError
from ..records import Reading
from . import blocks, docx, pptx, xlsx
from .package import Package

__all__ = ["read"]

_READERS = {".docx": docx.read, ".pptx": pptx.read, ".xlsx": xlsx.read}


def read(data: bytes, suffix: str, page: int | None) -> Reading:
    """Return a file's records. `page`, from 1, selects a slide or a sheet.

    The message of a `WebbenchError` completes the sentence "the source is no witness: ...".
    """
    if suffix not in _READERS:
        raise WebbenchError("it is not a DOCX, PPTX or XLSX file")
    package = Package(data)
    content = _READERS[suffix](package, page)
    for text in dict.fromkeys(package.passed_over):
        content += blocks.optional_text(text, "alternate content")
    content += blocks.optional_text(package.title(), "title")
    return Reading(content, has_all_text=not package.has_pictures)
