"""DOCX, PPTX and XLSX files as HTML that keeps their text, its order, its breaks and its cells.

Body text is what lies outside `<aside>`. `markup.py` explains each mark.
"""

from ...errors import WebbenchError
from . import docx, markup, pptx, xlsx
from .package import Package

__all__ = ["as_html"]

_READERS = {".docx": docx.read, ".pptx": pptx.read, ".xlsx": xlsx.read}


def as_html(data: bytes, suffix: str, page: int | None) -> str:
    """The file's text; `page`, from 1, selects a slide or a sheet.

    The message of a `WebbenchError` completes the sentence "the source is no witness: ...".
    """
    if suffix not in _READERS:
        raise WebbenchError("it is not a DOCX, PPTX or XLSX file")
    package = Package(data)
    content = _READERS[suffix](package, page)
    for text in dict.fromkeys(package.passed_over):
        content += markup.note(text, "alternate content")
    if package.has_pictures:
        content += markup.PICTURES
    return content + markup.note(package.title(), "title")
