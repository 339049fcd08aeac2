"""Markdown to HTML: CommonMark with pipe tables, strikeout and formulas, losing no text on the way."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import Any
from urllib.parse import quote

import pyromark

from . import formulas
from .edits import Edit, edited

Range = tuple[int, int]

_PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH)
_PREFIX = re.compile(r"[ \t>]*")
_DELIMITER_ROW = re.compile(r"\n[ \t>]*+(?=[^\n|]*\|)\|?(?:[ \t]*+:?-++:?[ \t]*+(?:\||(?=\n)|\Z))++[ \t]*+(?=\n|\Z)")
_BODY_ROWS = re.compile(r"(?:\n(?![ \t>]*(?:\n|\Z|#{1,6} |```|~~~|[-*+] [^|\n]*(?:\n|\Z)))[^\n]*)*")
_PIPE = re.compile(r"(?<!\\)\|")
_LONE_TILDE = re.compile(r"~(?<![~\\]~)(?!~)")
_RAW_CELL = re.compile(
    r"<(?:t[dh]|caption)\b[^<>]*>((?:[^<]|<(?!/?(?:t[dhr]|table|caption|pre|code)\b))*+)(?=</[tc])", re.I
)
_INLINE_MARKUP = re.compile(r"[*`]|~~|\]\(|\b_|\\[^\w\s]")
_TAG = re.compile(r"<[A-Za-z][\w-]*\s[^<>]*=[^<>]*>")
_PAGE_TAG = re.compile(r"</?page_(?:header|footer|number)>")
_FOOTNOTE = re.compile(r"^ {0,3}(\[)\^[^\]\s]+\]:", re.MULTILINE)
_MARKER_GAP = re.compile(r"^[ >]*(?:#{1,6}|[-*+]|\d{1,9}[.)])(\xa0)", re.MULTILINE)
_TICKED = re.compile(r"^[ \t>]*(?:[-*+]|\d{1,9}[.)])[ \t]+\[(X)\](?=\s)", re.MULTILINE)
_ENTITY = re.compile(r"&#?\w+;")


def to_html(source: str) -> str:
    if "</t" in source or "</T" in source:
        source = edited(source, _raw_cells(source))
    return _render(source)


def _render(source: str) -> str:
    return _PARSER.html(edited(source, _Repairs(source).edits()))


def _events(source: str) -> Iterator[tuple[str, Any, Range]]:
    # The parser counts bytes. In an ASCII copy, those are the positions of the original's characters.
    for event, where in _PARSER.events_with_range(source.encode("ascii", "replace").decode()):
        if isinstance(event, dict):
            ((kind, detail),) = event.items()
            yield kind, detail, (where["start"], where["end"])


def _within(ranges: list[Range], position: int) -> bool:
    index = bisect_right(ranges, position, key=lambda pair: pair[0])
    return index > 0 and position < ranges[index - 1][1]


def _raw_cells(source: str) -> Iterator[Edit]:
    """Parsers write Markdown inside HTML cells, where CommonMark would leave it as text."""
    cells = [cell for cell in _RAW_CELL.finditer(source) if _INLINE_MARKUP.search(cell[1])]
    if cells:
        raw = [where for kind, detail, where in _events(source) if kind == "Start" and detail == "HtmlBlock"]
        for cell in cells:
            if _within(raw, cell.start()) and _within(raw, cell.end()) and "\n\n" not in cell[1]:
                # The empty tag keeps a leading "-" or "#" from opening a block.
                inline = _render("<span></span>" + " ".join(cell[1].split())).strip()
                yield *cell.span(1), inline.removeprefix("<p>").removesuffix("</p>")


class _Repairs:
    """Edits that keep the parser from mangling formulas or dropping cells."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.tables: list[Range] = []

    def edits(self) -> Iterator[Edit]:
        source = self.source
        if "|" in source:
            yield from self._tables()
        if "$" in source or "\\" in source:
            yield from self._formulas()
        if "<page_" in source:  # not a valid tag name in CommonMark
            for tag in _PAGE_TAG.finditer(source):
                if not self._in_code(tag.start()):
                    yield *tag.span(), tag[0].replace("_", "-")
        if "\xa0" in source:  # after a marker, a no-break space would undo the heading or the list
            yield from ((*gap.span(1), " ") for gap in _MARKER_GAP.finditer(source))
        if "[^" in source:  # a footnote of one word would be taken for a link definition, and vanish
            for note in _FOOTNOTE.finditer(source):
                if not self._in_code(note.start(1)):
                    yield *note.span(1), "\\["
        if "[X]" in source:
            yield from ((*tick.span(1), "x") for tick in _TICKED.finditer(source) if not self._in_code(tick.start(1)))
        if "~" in source:  # only a double tilde strikes out
            for tilde in _LONE_TILDE.finditer(source):
                if not self._in_code(tilde.start()) and not _within(self._verbatim[1], tilde.start()):
                    yield *tilde.span(), "&#126;"

    @cached_property
    def _verbatim(self) -> tuple[list[Range], list[Range]]:
        """Where code is, and where addresses and attributes are."""
        code: list[Range] = []
        addresses = [tag.span() for tag in _TAG.finditer(self.source) if '="' in tag[0]]
        addresses += [(it["span"]["start"], it["span"]["end"]) for it in self._definitions()]
        last_end = 0
        for kind, detail, (start, end) in _events(self.source):
            if kind == "Code" or (kind == "End" and detail == "CodeBlock"):
                code.append((start, end))
            elif kind == "End" and detail in ("Link", "Image"):
                whole = detail == "Image" or self.source[start] == "<"
                addresses.append((start if whole else max(start, last_end), end))
            if kind != "Start":
                last_end = end
        return sorted(code), sorted(addresses)

    def _definitions(self) -> list[Any]:
        return list(pyromark.reference_definitions(self.source.encode("ascii", "replace").decode()).values())

    def _in_code(self, position: int) -> bool:
        return _within(self._verbatim[0], position)

    def _tables(self) -> Iterator[Edit]:
        source, position = self.source, 0
        while delimiter := _DELIMITER_ROW.search(source, position):
            top = source.rfind("\n", 0, delimiter.start()) + 1
            header = source[top : delimiter.start()]
            position, columns = delimiter.end(), _cell_count(delimiter[0][1:])
            if _cell_count(header) != columns or "|" not in header:
                continue
            body = _BODY_ROWS.match(source, position)
            assert body
            position = body.end()
            self.tables.append((top, position))
            surplus = max(map(_cell_count, body[0].split("\n"))) - columns
            start = top + _indent(header)
            # pulldown-cmark lets a table interrupt a paragraph only if it opens with a pipe.
            glued = source[start] != "|" and top > 1 and source[top - 2] != "\n"
            if (surplus > 0 or glued) and not self._in_code(delimiter.end() - 1):
                if glued:
                    yield start, start, "|"
                if surplus > 0:
                    yield delimiter.start(), delimiter.start(), _more_cells(header, " |", surplus)
                    yield delimiter.end(), delimiter.end(), _more_cells(delimiter[0], "-|", surplus)

    def _formulas(self) -> Iterator[Edit]:
        source, position = self.source, 0
        while found := formulas.FORMULA.search(source, position):
            start, end = found.span()
            position = start + 1
            if not formulas.is_formula(found) or _within(self._verbatim[1], start) or self._meets_code(start, end):
                continue
            if _within(self.tables, start) and (_PIPE.search(found[0]) or "\n" in found[0]):
                continue
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), found[0])
            if "\n" in text and source[source.rfind("\n", 0, start) + 1 : start].lstrip().startswith(">"):
                text = re.sub(r"\n[ >]*", "\n", text)
            if _within(self.tables, start):
                text = text.replace("\\|", "|")
            yield start, end, f'<wb-formula data-source="{quote(text, safe="")}"></wb-formula>'
            position = end

    def _meets_code(self, start: int, end: int) -> bool:
        # Code wholly inside a display formula is an indented line of it.
        return self._in_code(start) or self._in_code(end - 1) or "`" in self.source[start:end]


def _indent(line: str) -> int:
    prefix = _PREFIX.match(line)
    return prefix.end() if prefix else 0


def _cell_count(line: str) -> int:
    row = line[_indent(line) :].rstrip().replace("\\|", "")
    return row.removeprefix("|").removesuffix("|").count("|") + 1


def _more_cells(line: str, cell: str, number: int) -> str:
    return ("" if line.rstrip().endswith("|") else "|") + cell * number
