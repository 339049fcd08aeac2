"""The `builtin` extractor."""

from hypothesis import given

import pytest_webbench as wb
from pytest_webbench.extractors import builtin
from pytest_webbench.strategies import pages


@given(pages())
def test_builtin_extracts_generated_pages(page):
    case = wb.CaseInput(
        name="", tags=[], suffix=".html", url=None, page=None, query=None, fields=[], selectors=[], selector_limits=None
    )
    assert wb.compare(page.markdown, builtin.extract(page.html, case)) == []
