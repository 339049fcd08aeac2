"""The `builtin` extractor."""

import pytest
from helpers import attempt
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


@pytest.mark.parametrize(
    ("source", "suffix", "content"),
    [
        pytest.param(
            "<header>Site</header><p class=ad>Buy</p><p hidden>No</p><p>Yes</p>", ".html", "Yes\n", id="furniture"
        ),
        pytest.param("<div class=has-sidebar><h1>Yes</h1></div>", ".html", "# Yes\n", id="holder of the content"),
        pytest.param("<p>No</p><main>No<article>Yes, this</article></main>", ".html", "Yes, this\n", id="long article"),
        pytest.param("<main>Yes, this<article>Too</article></main>", ".html", "Yes, this\n\nToo\n", id="short article"),
        pytest.param("a;b\n\n1,5;2", ".csv", "| a | b |\n| --- | --- |\n| 1,5 | 2 |\n", id="semicolons"),
        pytest.param("sep=;\na,b;c", ".csv", "| a,b | c |\n| --- | --- |\n", id="Excel's delimiter line"),
    ],
)
def test_the_main_content_is_kept(source, suffix, content):
    assert attempt("builtin", source.encode(), suffix).extraction.content == content


def test_the_fields_that_a_case_checks_are_read():
    page = b"<title>Tides - May | Harbour</title><meta name=author content=Ann>"
    fields = attempt("builtin", page, ".html", fields=["title", "author", "lang"]).extraction.fields
    assert fields == {"title": "Tides - May", "author": "Ann", "lang": None}
