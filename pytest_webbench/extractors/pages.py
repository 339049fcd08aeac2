"""Holding a tool to the one page that a case asks for."""

import io

from ..cases.model import PAGED_SUFFIXES, CaseInput
from ..errors import WebbenchError, require
from ..inputs.quoting import count


def selects_page(case: CaseInput) -> bool:
    """Whether the case is about a part of its source. Text, HTML and pictures have no pages to choose from."""
    return case.page is not None and case.suffix in PAGED_SUFFIXES


def page_index(page: int, page_count: int) -> int:
    """A case's page, counted from 0."""
    if not 1 <= page <= page_count:
        raise WebbenchError(f"the case asks for page {page}, but its source has {count(page_count, 'page')}")
    return page - 1


def cannot_select(case: CaseInput) -> WebbenchError:
    """The error for a tool that would read every page, so that a rule could pass on the wrong one."""
    return WebbenchError(
        f"it cannot select page {case.page} of a {case.suffix} source. Remove `page`, or save the source as a PDF"
    )


def cut_to_page(data: bytes, case: CaseInput) -> bytes:
    """The source with only the case's page in it, for a tool that cannot select one itself."""
    if case.page is None or not selects_page(case):
        return data
    if case.suffix != ".pdf":
        raise cannot_select(case)
    pdfium = require("pypdfium2", "pypdfium2")
    whole = pdfium.PdfDocument(data)
    index = page_index(case.page, len(whole))
    if len(whole) == 1:
        return data
    part = pdfium.PdfDocument.new()
    part.import_pages(whole, [index])
    saved = io.BytesIO()
    part.save(saved)
    return saved.getvalue()
