"""A list or a record becomes an `Extraction`. tests/libraries has the real packages."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from types import SimpleNamespace

import msgspec
import pydantic
import pymupdf
import pytest
from paged_files import PAGES, TEXT, split, timetable

import pytest_webbench as wb
from pytest_webbench.extraction import SourcePages, as_extraction, read_json

PDF = SourcePages(timetable, ".pdf")


def test_a_string_for_each_page_is_pages():
    extraction = as_extraction(PAGES, source=PDF)
    assert (extraction.pages, extraction.chunks, extraction.content.count("\f")) == (PAGES, [], 2)
    assert as_extraction(extraction) == extraction == as_extraction(wb.Extraction(TEXT, pages=PAGES))


@pytest.mark.parametrize(
    ("texts", "source"),
    [(PAGES[:2], PDF), (PAGES, SourcePages()), (PAGES, SourcePages(bytes, ".pdf")), (split(TEXT, 36, 8), PDF)],
    ids=["too few", "no pages", "an unreadable source", "overlapping"],
)
def test_other_strings_are_chunks(texts, source):
    extraction = as_extraction(texts, source=source)
    assert (extraction.pages, extraction.chunks) == ([], list(map(wb.Chunk, texts)))


@pytest.mark.parametrize(
    ("item", "page", "label"),
    [
        pytest.param(
            SimpleNamespace(page_content="a", metadata={"page": 0, "total_pages": 3}), 1, None, id="a loader's"
        ),
        pytest.param({"page_content": "a", "metadata": {"page": 1}}, None, "1", id="a user's own document"),
        pytest.param({"text": "a", "metadata": {"page": 1, "page_count": 3}}, 1, None, id="an older pymupdf4llm's"),
        pytest.param({"text": "a", "metadata": {"page_number": 2}}, 2, None, id="an element"),
        pytest.param({"text": "a", "page": 0}, None, "0", id="a plain dict"),
        pytest.param({"text": "a", "metadata": {"source": "12"}}, None, None, id="a file's name"),
    ],
)
def test_a_page_is_a_number_only_where_its_base_is_known(item, page, label):
    assert as_extraction([item], source=PDF).chunks == [wb.Chunk("a", page, label)]


def test_a_label_leads_to_the_one_page_that_has_it():
    document = pymupdf.open(stream=timetable())
    document.set_page_labels(
        [{"startpage": 0, "style": "r"}, {"startpage": 1, "style": "D"}, {"startpage": 2, "style": "D"}]
    )
    items = [{"text": "a", "metadata": {"page_label": label}} for label in ("i", "1")]
    chunks = as_extraction(items, source=SourcePages(document.tobytes, ".pdf")).chunks
    assert chunks == [wb.Chunk("a", 1), wb.Chunk("a", label="1")]


@dataclass
class Line:
    total: Decimal


class Model(pydantic.BaseModel):
    due: date
    lines: list[Line]


@dataclass
class Invoice:
    due: date
    lines: list[Line]


class Struct(msgspec.Struct):
    due: date
    lines: list[Line]


@pytest.mark.parametrize("kind", [dict, Invoice, Model, Struct])
def test_a_record_is_nested_fields(kind):
    record = kind(due=date(2026, 3, 1), lines=[Line(Decimal("12.50"))])
    assert as_extraction(record).fields == {"due": "2026-03-01", "lines": [{"total": "12.50"}]}


@pytest.mark.parametrize(
    ("text", "extraction"),
    [
        ('{"total": 5, "pages": 2}', wb.Extraction(fields={"total": 5, "pages": 2})),
        ('{"chunks": [{"text": "a", "page": 2}]}', wb.Extraction("a", chunks=[wb.Chunk("a", 2)])),
        ('["a"]', wb.Extraction("a", chunks=[wb.Chunk("a")])),
    ],
    ids=["a record", "an Extraction", "a list"],
)
def test_json_may_be_any_of_them(text, extraction):
    assert read_json(text) == extraction


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (5, "returned int; expected str, a list of pages or chunks, a dict"),
        (iter(["a"]), "returned list_iterator; expected str, a list"),
        (wb.Chunk("a"), "returned Chunk; expected"),
        (Invoice, "returned type; expected"),
        (["a", {"total": 5}], "a list whose item 1 is dict; expected a str, a wb.Chunk"),
        ([wb.Chunk("a", "iv")], "Expected `int | null`, got `str`"),
        (wb.Extraction("a", chunks=[wb.Chunk("b")]), "`content`, `pages` and `chunks` differ"),
    ],
    ids=["number", "iterator", "lone chunk", "class", "list of records", "page in words", "two texts"],
)
def test_any_other_value_is_refused_with_what_would_do(value, message):
    with pytest.raises(wb.WebbenchError) as refusal:
        as_extraction(value)
    assert message in str(refusal.value)
