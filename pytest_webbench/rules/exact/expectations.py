"""Exact expectations, as Groundlane and trafilatura write them: snippets, fields, links, images and tables."""

import json
from typing import Any
from urllib.parse import urlsplit

from ...document import Document
from ...document.headers import is_marked
from ...document.model import Span
from ...inputs.html_trees import resolve
from ...inputs.quoting import printable, quote, quote_some, shorten
from ...inputs.records import truth_of
from .. import search
from ..base import PASS, Outcome, Output, Rule, fail


def _collapse(text: str | None) -> str:
    return " ".join((text or "").split())


def seen_text(output: Output) -> str:
    return _collapse(output.document.text)


class RequiredText(Rule):
    required = ("text",)
    text: str

    def is_in(self, output: Output) -> bool:
        text = output.view(seen_text)
        if _collapse(self.text) in text:
            return True
        # Plain text that is returned as a string is read as Markdown, so the snippet must be read that way too.
        as_markdown = _collapse(Document(self.text.strip()).text) if output.extraction.format == "markdown" else ""
        return (
            bool(as_markdown) and as_markdown in text and _collapse(self.text) in _collapse(output.extraction.content)
        )

    def judge(self, output: Output) -> Outcome:
        if self.is_in(output):
            return PASS
        return fail(f"{quote(self.text)} is missing{search.closest(_collapse(self.text), output.view(seen_text))}")


class RejectedText(RequiredText):
    judges_blank_output = True

    def judge(self, output: Output) -> Outcome:
        return fail(f"{quote(self.text)} should be absent, but is in the output") if self.is_in(output) else PASS


class TableCells(Rule):
    count: int
    blank: int | None = None  # how many of them are empty in the source, if that is known

    def judge(self, output: Output) -> Outcome:
        cells = [cell for table in output.document.tables for row in table.rows for cell in row]
        # A pipe table pads a row that lost a cell, so empty cells count only as far as the source has them.
        empty = sum(not cell.text for cell in cells)
        found = len(cells) - (0 if self.blank is None else max(0, empty - self.blank))
        return PASS if found == self.count else fail(f"the output has {found} table cells, not {self.count}")


class MinBlocks(Rule):
    count: int

    def judge(self, output: Output) -> Outcome:
        found = len(output.document.blocks)
        return PASS if found >= self.count else fail(f"the output has {found} blocks, fewer than {self.count}")


def _is_missing(value: object) -> bool:
    return value is None or value == "" or value == []


def same_value(wanted: object, found: object) -> bool:
    """Equal but for white space. Text from YAML also equals the number or truth value that it spells."""
    if isinstance(wanted, list) and isinstance(found, list):
        return len(wanted) == len(found) and all(map(same_value, wanted, found))
    if isinstance(wanted, dict) and isinstance(found, dict):
        return all(same_value(wanted.get(key), found.get(key)) for key in {*wanted, *found})
    if isinstance(wanted, str) and isinstance(found, str):
        return _collapse(wanted) == _collapse(found)
    if isinstance(wanted, str) and isinstance(found, bool):
        return truth_of(wanted) is found
    if isinstance(wanted, str) and isinstance(found, int | float):
        try:
            wanted = json.loads(wanted.lower())
        except ValueError:
            return False
    if _is_missing(wanted) and _is_missing(found):
        return True
    return wanted == found and isinstance(wanted, bool) == isinstance(found, bool)


def show_value(value: object) -> str:
    return "nothing" if value is None else printable(shorten(json.dumps(value, ensure_ascii=False), 120))


class Field(Rule):
    required = ("name",)
    judges_blank_output = True
    name: str
    value: Any = None
    exact: bool = False

    def judge(self, output: Output) -> Outcome:
        found = output.extraction.fields.get(self.name)
        if found == self.value if self.exact else same_value(self.value, found):
            return PASS
        message = f"the field {self.name} should be {show_value(self.value)}, but is {show_value(found)}"
        for healing in output.extraction.healed:
            if healing.name == self.name:
                message += f", after {quote(healing.original)} was healed to {quote(healing.healed)}"
        return fail(message + self._proposal(output))

    def _proposal(self, output: Output) -> str:
        case = output.case
        selector = next((it for it in case.selectors if it.name == self.name), None) if case else None
        if not (case and case.source and selector and selector.engine == "selector"):
            return ""
        from ...extractors.healing import propose

        proposal = propose(case.source.text(), selector, self.value)
        return f"; the selector {quote(proposal, 200)} finds it" if proposal else ""


class MissingFields(Rule):
    judges_blank_output = True
    names: list[str]

    def judge(self, output: Output) -> Outcome:
        asked = [selector.name for selector in output.case.selectors] if output.case else output.extraction.fields
        missing = [name for name in asked if _is_missing(output.extraction.fields.get(name))]
        if missing == self.names:
            return PASS
        return fail(f"the fields without a value are {show_value(missing)}, not {show_value(self.names)}")


def _addressed(output: Output, style: str) -> dict[str, list[tuple[str, Span]]]:
    """Links or images by their full address, each with its text."""
    base = output.case.url or "" if output.case else ""
    found: dict[str, list[tuple[str, Span]]] = {}
    for text in output.document.texts:
        for span in text.spans:
            if span.style == style:
                found.setdefault(resolve(base, span.value), []).append(
                    (_collapse(text.text[span.start : span.end]), span)
                )
    return found


class Link(Rule):
    required = ("url",)
    url: str
    text: str | None = None
    internal: bool | None = None

    def judge(self, output: Output) -> Outcome:
        texts = [text for text, _ in output.view(_addressed, "link").get(self.url, [])]
        if not texts:
            return fail(f"there is no link to {quote(self.url)}")
        if self.text is not None and _collapse(self.text) not in texts:
            return fail(f"the link to {quote(self.url)} reads {quote_some(texts)}, not {quote(self.text)}")
        base = output.case.url if output.case else None
        if base and self.internal not in (None, urlsplit(base)[:2] == urlsplit(self.url)[:2]):
            return fail(f"the link to {quote(self.url)} is {'external' if self.internal else 'internal'}")
        return PASS


class Image(Rule):
    required = ("url",)
    url: str
    alt: str = ""
    title: str = ""

    def judge(self, output: Output) -> Outcome:
        found = [
            (_collapse(it.label), _collapse(it.title)) for _, it in output.view(_addressed, "image").get(self.url, [])
        ]
        wanted = (_collapse(self.alt), _collapse(self.title))
        if wanted in found:
            return PASS
        if found:
            return fail(
                f"the image {quote(self.url)} has the alt and title {show_value(found[0])}, not {show_value(wanted)}"
            )
        return fail(f"the image {quote(self.url)} is missing")


class TableShape(Rule):
    required = ("rows",)
    rows: list[list[str]]
    headers: list[str] = []
    caption: str = ""

    def judge(self, output: Output) -> Outcome:
        fault, previous = "the output has no table", ""
        for block in output.document.blocks:
            if table := block.table:
                rows = [texts for row in table.rows if any(texts := [cell.plain for cell in row])]
                headers = [cell.plain for row in table.rows[:1] for cell in row if is_marked(cell)]
                # Markdown has no captions, so the line before the table may stand for one.
                captions = [table.caption.plain] if table.caption else ["", previous]
                if rows != self.rows:
                    found, wanted = next(
                        it for it in zip([*rows, None], [*self.rows, None], strict=False) if it[0] != it[1]
                    )
                    fault = f"the table has the row {show_value(found)} in place of {show_value(wanted)}"
                elif headers != self.headers:
                    fault = f"the table has the headers {show_value(headers)}, not {show_value(self.headers)}"
                elif _collapse(self.caption) not in captions:
                    fault = f"the table has the caption {quote(captions[0])}, not {quote(self.caption)}"
                else:
                    return PASS
            previous = block.plain
        return fail(fault)


RULES: dict[str, type[Rule]] = {
    "required_text": RequiredText,
    "rejected_text": RejectedText,
    "snippet_with": RequiredText,
    "snippet_without": RejectedText,
    "table_cells": TableCells,
    "min_blocks": MinBlocks,
    "field": Field,
    "missing_fields": MissingFields,
    "link": Link,
    "image": Image,
    "table_shape": TableShape,
}
