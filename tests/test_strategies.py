"""Generated pages have the extraction that they claim."""

import re

from hypothesis import given, settings

import pytest_webbench as wb
from pytest_webbench import strategies


@settings(max_examples=15)
@given(strategies.pages(boilerplate=False))
def test_a_page_without_boilerplate_shows_just_its_markdown(page):
    assert wb.compare(page.markdown, wb.Extraction(page.html, "html")) == []


@settings(max_examples=15)
@given(strategies.tables(merged=False), strategies.tables(), strategies.lists(depth=1), strategies.headings())
def test_blocks_keep_to_their_options(plain_table, any_table, flat_list, heading):
    assert plain_table.markdown.startswith("|")
    (table,) = wb.Document(any_table.markdown).tables
    assert all(cell.text for row in table.grid for cell in row)
    assert "\n " not in flat_list.markdown
    assert re.match("#{2,4} ", heading.markdown)
