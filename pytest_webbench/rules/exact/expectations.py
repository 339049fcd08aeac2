"""Exact expectations, as Groundlane and trafilatura write them: snippets, fields, links, images and tables."""

import json
import operator
from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import Any
from unicodedata import normalize
from urllib.parse import urlsplit

from ...diff.records.values import FieldPath, children, path_name, read_path, show_both, show_value, value_at
from ...document import Document
from ...document.headers import is_marked
from ...document.model import Span, Table
from ...inputs.addresses import resolve
from ...inputs.quoting import count, quote, quote_some
from ...inputs.records import truth_of
from .. import search
from ..base import PASS, Outcome, Output, Rule, collapse, fail

_SELECTOR_CHARS = 200  # past this, a message leaves out the middle of a proposed selector
_WRONG_VALUES_NAMED = 3  # of one nested field; further ones are counted


def visible_line(output: Output) -> str:
    """Return the text that a reader sees, on one line, with its case and accents."""
    return collapse(output.document.text)


class RequiredText(Rule):
    """The text occurs exactly, but for white space."""

    required = ("text",)
    text: str

    def is_in(self, output: Output) -> bool:
        wanted = collapse(self.text)
        seen = output.view(visible_line)
        if wanted in seen:
            return True
        if output.extraction.format != "markdown":
            return False
        # Plain text that is returned as a string is read as Markdown, so the snippet must be read that way too.
        as_markdown = collapse(Document(self.text.strip()).text)
        return bool(as_markdown) and as_markdown in seen and wanted in collapse(output.extraction.content)

    def judge(self, output: Output) -> Outcome:
        if self.is_in(output):
            return PASS
        hint = search.closest_hint(collapse(self.text), output.view(visible_line))
        return fail(f"{quote(self.text)} is missing{hint}")


class RejectedText(RequiredText):
    """The text does not occur, by the same search as `RequiredText`."""

    judges_blank_output = True

    def judge(self, output: Output) -> Outcome:
        if self.is_in(output):
            return fail(f"{quote(self.text)} should be absent, but is in the output")
        return PASS


class TableCells(Rule):
    """All the tables together have this many cells."""

    count: int
    blank: int | None = None  # how many of them are empty in the source, if that is known

    def judge(self, output: Output) -> Outcome:
        cells = empty = 0
        for table in output.document.tables:
            for row in table.rows:
                cells += len(row)
                empty += sum(not cell.text for cell in row)
        # A pipe table pads a row that lost a cell, so empty cells count only as far as the source has them.
        if self.blank is not None and empty > self.blank:
            cells -= empty - self.blank
        if cells == self.count:
            return PASS
        return fail(f"the output has {cells} table cells, not {self.count}")


class MinBlocks(Rule):
    """The output has at least this many blocks."""

    count: int

    def judge(self, output: Output) -> Outcome:
        blocks = len(output.document.blocks)
        if blocks >= self.count:
            return PASS
        return fail(f"the output has {blocks} blocks, fewer than {self.count}")


def _is_missing(value: object) -> bool:
    return value in (None, "", [], {})


def same_value(expected: object, actual: object) -> bool:
    """Whether two field values are equal but for white space and Unicode's composition.

    Text from YAML also equals the number or truth value that it spells.
    """
    if isinstance(expected, list) and isinstance(actual, list):
        return len(expected) == len(actual) and all(map(same_value, expected, actual))
    if isinstance(expected, dict) and isinstance(actual, dict):
        return all(same_value(expected.get(key), actual.get(key)) for key in {*expected, *actual})
    if isinstance(expected, str) and isinstance(actual, str):
        return normalize("NFC", collapse(expected)) == normalize("NFC", collapse(actual))
    if isinstance(expected, str) and isinstance(actual, bool):
        return truth_of(expected) is actual
    if isinstance(expected, str) and isinstance(actual, int | float):
        try:
            expected = json.loads(expected.lower())
        except ValueError:
            return False
    if _is_missing(expected) and _is_missing(actual):
        return True
    return expected == actual and isinstance(expected, bool) == isinstance(actual, bool)


def _wrong_values(
    expected: Any, actual: Any, path: FieldPath, is_same: Callable[[object, object], bool]
) -> Iterator[str]:
    """Yield a message for each innermost value that is not as expected. Items are compared by their places."""
    if is_same(expected, actual):
        return
    messages: list[str] = []
    if isinstance(expected, dict | list) and type(actual) is type(expected):
        wanted, given = dict(children(expected)), dict(children(actual))
        if isinstance(expected, list) and len(wanted) != len(given):
            messages.append(
                f"the field {path_name(path)} should have {count(len(wanted), 'item')}, but has {len(given):,}"
            )
        for step in wanted | given:
            messages += _wrong_values(wanted.get(step), given.get(step), (*path, step), is_same)
    yield from messages or [
        "the field {} should be {}, but is {}".format(path_name(path), *show_both(expected, actual))
    ]


class FieldRule(Rule):
    """A field of the extraction has this value: by `same_value`, or with `exact` by equality.

    Unless the extraction has a field of that very name, `name` may be a path, as in `lines[1].total`.
    """

    required = ("name",)
    judges_blank_output = True
    name: str
    value: Any = None
    exact: bool = False

    def judge(self, output: Output) -> Outcome:
        fields = output.extraction.fields
        path = (self.name,) if self.name in fields else read_path(self.name)
        is_same = operator.eq if self.exact else same_value
        wrong = list(_wrong_values(self.value, value_at(fields, path), path, is_same))
        if not wrong:
            return PASS
        message = "; ".join(wrong[:_WRONG_VALUES_NAMED])
        if len(wrong) > _WRONG_VALUES_NAMED:
            message += f"; and {len(wrong) - _WRONG_VALUES_NAMED:,} more"
        for healing in output.extraction.healed:
            if healing.name == self.name:
                message += f", after {quote(healing.original)} was healed to {quote(healing.healed)}"
        if proposal := self._proposed_selector(output):
            message += f"; the selector {quote(proposal, _SELECTOR_CHARS)} finds it"
        return fail(message)

    def _proposed_selector(self, output: Output) -> str | None:
        """Return a CSS selector that gives the wanted value, if the field has a selector and a better one exists."""
        case = output.case
        if not case or not case.source:
            return None
        selector = next((selector for selector in case.selectors if selector.name == self.name), None)
        if not selector or selector.engine != "selector":
            return None
        from ...extractors.healing import propose

        return propose(case.source.text(), selector, self.value)


class MissingFields(Rule):
    """Of the fields that were asked for, just these have no value."""

    judges_blank_output = True
    names: list[str]

    def judge(self, output: Output) -> Outcome:
        fields = output.extraction.fields
        if output.case:
            asked = [selector.name for selector in output.case.selectors]
        else:
            asked = list(fields)
        missing = [name for name in asked if _is_missing(fields.get(name))]
        if missing == self.names:
            return PASS
        return fail(f"the fields without a value are {show_value(missing)}, not {show_value(self.names)}")


def _page_url(output: Output) -> str:
    if output.case and output.case.url:
        return output.case.url
    return ""


def _spans_by_address(output: Output, style: str) -> dict[str, list[tuple[str, Span]]]:
    """Return the output's links or images by their full address, each as its text and its span."""
    page_url = _page_url(output)
    by_address: dict[str, list[tuple[str, Span]]] = {}
    for text in output.document.texts:
        for span in text.spans:
            if span.style == style:
                address = resolve(page_url, span.value)
                shown = collapse(text.text[span.start : span.end])
                by_address.setdefault(address, []).append((shown, span))
    return by_address


class LinkRule(Rule):
    """A link leads to this address. If they are given, it has this text, and stays on the page's site or leaves it."""

    required = ("url",)
    url: str
    text: str | None = None
    internal: bool | None = None

    def judge(self, output: Output) -> Outcome:
        links = output.view(_spans_by_address, "link").get(self.url)
        if not links:
            return fail(f"there is no link to {quote(self.url)}")
        texts = [text for text, _ in links]
        if self.text is not None and collapse(self.text) not in texts:
            return fail(f"the link to {quote(self.url)} reads {quote_some(texts)}, not {quote(self.text)}")
        if page_url := _page_url(output):
            is_internal = _site(page_url) == _site(self.url)
            if self.internal not in (None, is_internal):
                return fail(f"the link to {quote(self.url)} is {'internal' if is_internal else 'external'}")
        return PASS


def _site(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.scheme, parts.netloc


class ImageRule(Rule):
    """An image has this address, alt text and title."""

    required = ("url",)
    url: str
    alt: str = ""
    title: str = ""

    def judge(self, output: Output) -> Outcome:
        images = output.view(_spans_by_address, "image").get(self.url)
        if not images:
            return fail(f"the image {quote(self.url)} is missing")
        wanted = (collapse(self.alt), collapse(self.title))
        labels = [(collapse(image.label), collapse(image.title)) for _, image in images]
        if wanted in labels:
            return PASS
        return fail(
            f"the image {quote(self.url)} has the alt and title {show_value(labels[0])}, not {show_value(wanted)}"
        )


class TableShape(Rule):
    """Some table has exactly these rows, of which `headers` are the marked cells of the first, and this caption."""

    required = ("rows",)
    rows: list[list[str]]
    headers: list[str] = []
    caption: str = ""

    def judge(self, output: Output) -> Outcome:
        fault = "the output has no table"
        line_before = ""
        for block in output.document.blocks:
            if table := block.table:
                fault = self._row_fault(table) or self._header_fault(table) or self._caption_fault(table, line_before)
                if not fault:
                    return PASS
            line_before = block.plain
        return fail(fault)

    def _row_fault(self, table: Table) -> str:
        """Describe the first row that is not as expected, or return "" if all are. Empty rows do not count."""
        rows = []
        for row in table.rows:
            texts = [cell.plain for cell in row]
            if any(texts):
                rows.append(texts)
        for written, wanted in zip_longest(rows, self.rows):
            if written != wanted:
                return f"the table has the row {show_value(written)} in place of {show_value(wanted)}"
        return ""

    def _header_fault(self, table: Table) -> str:
        headers = [cell.plain for cell in table.rows[0] if is_marked(cell)]
        if headers != self.headers:
            return f"the table has the headers {show_value(headers)}, not {show_value(self.headers)}"
        return ""

    def _caption_fault(self, table: Table, line_before: str) -> str:
        """Return what is wrong with the caption, or an empty string.

        Markdown has no captions, so the line before the table may stand for one.
        """
        if table.caption:
            captions = [table.caption.plain]
        else:
            captions = ["", line_before]
        if collapse(self.caption) not in captions:
            return f"the table has the caption {quote(captions[0])}, not {quote(self.caption)}"
        return ""


RULES: dict[str, type[Rule]] = {
    "required_text": RequiredText,
    "rejected_text": RejectedText,
    "snippet_with": RequiredText,
    "snippet_without": RejectedText,
    "table_cells": TableCells,
    "min_blocks": MinBlocks,
    "field": FieldRule,
    "missing_fields": MissingFields,
    "link": LinkRule,
    "image": ImageRule,
    "table_shape": TableShape,
}
