"""The pages of a case's source, by which a list of strings is told from chunks, and a label leads to its page."""

import io
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from functools import cached_property

_PDFIUM = threading.Lock()  # it must not be called from two threads at once
_SLIDE_LIST = "ppt/presentation.xml"
_LARGEST_SLIDE_LIST = 2**24  # bytes that are read of it; a slide takes about 40


class SourcePages:
    """The pages of a PDF or the slides of a presentation. Any other source has none. It is read when first asked."""

    def __init__(self, read: Callable[[], bytes | None] = bytes, suffix: str = "", page: int | None = None) -> None:
        """`page` is the one that a case asks for, so that its output has no other."""
        self._read, self._suffix, self._page = read, suffix, page

    @property
    def count(self) -> int:
        return len(self._labels) if self._page is None else 1

    def number_of(self, label: str) -> int | None:
        """Return the number, from 1, of the one page that has this label, such as `iv`."""
        return self._numbers.get(label)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        uses = Counter(self._labels)
        return {label: number for number, label in enumerate(self._labels, 1) if uses[label] == 1}

    @cached_property
    def _labels(self) -> list[str]:
        """Each page's label, or else its number. A file that cannot be read has none, and is reported as a witness."""
        if self._suffix == ".pdf":
            return _pdf_labels(self._read() or b"")
        if self._suffix in (".pptx", ".pptm"):
            return [str(index + 1) for index in range(_slide_count(self._read() or b""))]
        return []


def _pdf_labels(data: bytes) -> list[str]:
    import pypdfium2

    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            return [document.get_page_label(index) or str(index + 1) for index in range(len(document))]
    except pypdfium2.PdfiumError:
        return []


def _slide_count(data: bytes) -> int:
    import zipfile
    import zlib

    from lxml import etree

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package, package.open(_SLIDE_LIST) as file:
            root = etree.fromstring(file.read(_LARGEST_SLIDE_LIST))
    except (KeyError, zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError):
        return 0
    return len(root.findall("{*}sldIdLst/{*}sldId"))
