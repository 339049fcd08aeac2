"""Holding a tool to the one page that a case asks for."""

import io

from ..cases.model import PAGED_SUFFIXES, CaseInput
from ..errors import WebbenchError, require
from ..inputs.quoting import count


def selects_page(case: CaseInput) -> bool:
    """Whether the case is about a part of its source. Text, HTML and pictures have no pages to choose from."""
    return case.page is not None and case.suffix in PAGED_SUFFIXES


def page_index(page: int, page_count: int) -> int:
    """Return a page's index from 0, or raise if the source has no such page."""
    if not 1 <= page <= page_count:
        raise WebbenchError(f"the case asks for page {page}, but its source has {count(page_count, 'page')}")
    return page - 1


def cannot_select_error(case: CaseInput) -> WebbenchError:
    """Return the error for a tool that would read every page, so that a rule could pass on the wrong one."""
    return WebbenchError(
        f"it cannot select page {case.page} of a {case.suffix} source. Remove `page`, or save the source as a PDF"
    )


def cut_to_page(data: bytes, case: CaseInput) -> bytes:
    """Return the source with only the case's page in it, for a tool that cannot select one itself."""
    if case.page is None or not selects_page(case):
        return data
    if case.suffix != ".pdf":
        raise cannot_select_error(case)
    pdfium = require("pypdfium2", "pypdfium2")
    document = pdfium.PdfDocument(data)
    index = page_index(case.page, len(document))
    if len(document) == 1:
        return data
    single_page = pdfium.PdfDocument.new()
    single_page.import_pages(document, [index])
    buffer = io.BytesIO()
    single_page.save(buffer)
    return buffer.getvalue()
