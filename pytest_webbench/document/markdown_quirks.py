"""Edits to Markdown before it is parsed, where extractors' output departs from CommonMark."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

import pyromark

from ..extraction import PAGE_BREAK
from ..extraction.joining import PARAGRAPH_END, continues_a_table
from . import formulas, placeholders
from .origins import Edit

_Range = tuple[int, int]

_OPTIONS = pyromark.Options
PARSER = pyromark.Markdown(
    options=_OPTIONS.ENABLE_TABLES
    | _OPTIONS.ENABLE_STRIKETHROUGH
    | _OPTIONS.ENABLE_FOOTNOTES
    | _OPTIONS.ENABLE_TASKLISTS
    | _OPTIONS.ENABLE_GFM
)

_PREFIX = re.compile(r"[ \t>]*")
_DELIMITER_ROW = re.compile(r"\n[ \t>]*+(?=[^\n|]*\|)\|?(?:[ \t]*+:?-++:?[ \t]*+(?:\||(?=\n)|\Z))++[ \t]*+(?=\n|\Z)")
_BODY_ROWS = re.compile(r"(?:\n(?![ \t>]*(?:[\n\f]|\Z|#{1,6} |```|~~~|[-*+] [^|\n]*(?:\n|\Z)))[^\n\f]*)*")
_PAGE_BREAK = re.compile(r"\f(?:[ \t]*+[\n\f])*+")
_PIPE = re.compile(r"(?<!\\)\|")
_TAG = re.compile(r"<[A-Za-z][\w-]*\s[^<>]*=[^<>]*>")
_PAGE_TAG = re.compile(r"</?page_(?:header|footer|number)>")
_MARKER_GAP = re.compile(r"^[ >]*(?:#{1,6}|[-*+]|\d{1,9}[.)])(\xa0)", re.MULTILINE)
_GITHUB_FORMULA = re.compile(r"\$(?<!\\\$)`([^`\n]+)`\$")
_ENTITY = re.compile(r"&#?\w+;")


class MarkdownFixes:
    """Finds the edits that keep the parser from mangling formulas or dropping cells.

    Once `edits` is exhausted, `formulas` has the formulas that the edits replace with placeholders.
    """

    def __init__(self, source: str) -> None:
        self._source = source
        self._tables: list[_Range] = []
        self.formulas: list[str] = []
        self.wide_rows: list[tuple[int, str]] = []  # with their offsets: those whose last cells a renderer would drop

    def edits(self) -> Iterator[Edit]:
        source = self._source
        if PAGE_BREAK in source:
            yield from self._fix_page_breaks()
        if "|" in source:
            yield from self._fix_tables()
        if "$`" in source:
            yield from self._set_github_formulas_aside()
        if "$" in source or "\\" in source:
            yield from self._set_formulas_aside()
        if "<page_" in source:  # not a valid tag name in CommonMark
            for tag in _PAGE_TAG.finditer(source):
                if not self._in_code(tag.start()):
                    yield *tag.span(), tag[0].replace("_", "-")
        if "\xa0" in source:  # after a marker, a no-break space would undo the heading or the list
            for gap in _MARKER_GAP.finditer(source):
                yield *gap.span(1), " "

    @cached_property
    def _verbatim_ranges(self) -> tuple[list[_Range], list[_Range]]:
        """The ranges of code, and the ranges of addresses and attributes."""
        # The parser counts bytes. In an ASCII copy, those are the positions of the original's characters.
        source = self._source.encode("ascii", "replace").decode()
        code: list[_Range] = []
        addresses = [tag.span() for tag in _TAG.finditer(source) if '="' in tag[0]]
        for definition in pyromark.reference_definitions(source).values():
            addresses.append((definition["span"]["start"], definition["span"]["end"]))
        label_end = 0
        for event, where in PARSER.events_with_range(source):
            start, end = where["start"], where["end"]
            if not isinstance(event, dict) or "Start" in event:
                continue
            ended = event.get("End")
            if "Code" in event or ended == "CodeBlock":
                code.append((start, end))
            elif ended == "Image" or (ended == "Link" and source[start] == "<"):
                addresses.append((start, end))
            elif ended == "Link":
                addresses.append((max(start, label_end), end))
            label_end = end
        return sorted(code), sorted(addresses)

    def _in_code(self, position: int) -> bool:
        return bool(_range_at(self._verbatim_ranges[0], position))

    def _fix_page_breaks(self) -> Iterator[Edit]:
        """Yield edits that let each page start a block of its own, or go on with the rows of a table."""
        source, position = self._source, 0
        has_fences = "```" in source or "~~~" in source
        for page_break in _PAGE_BREAK.finditer(source):
            start = position + len(source[position : page_break.start()].rstrip())
            position = page_break.end()
            is_inside_a_line = start + 1 == position and source[position : position + 1].islower()
            if is_inside_a_line or (has_fences and self._in_code(page_break.start())):
                continue
            line = source[source.rfind("\n", 0, start) + 1 : start].lstrip()
            yield start, position, "\n" if continues_a_table(line, source, position) else PARAGRAPH_END

    def _fix_tables(self) -> Iterator[Edit]:
        """Yield edits that widen a header to the longest row, and let a table follow a paragraph directly."""
        source, position = self._source, 0
        while delimiter := _DELIMITER_ROW.search(source, position):
            top = source.rfind("\n", 0, delimiter.start()) + 1
            header = source[top : delimiter.start()]
            position, columns = delimiter.end(), _cell_count(delimiter[0][1:])
            if _cell_count(header) != columns or "|" not in header:
                continue
            body = _BODY_ROWS.match(source, position)
            assert body
            position = body.end()
            self._tables.append((top, position))
            surplus = max(map(_cell_count, body[0].split("\n"))) - columns
            start = top + _indent(header)
            # pulldown-cmark lets a table interrupt a paragraph only if it opens with a pipe.
            interrupts_paragraph = source[start] != "|" and top > 1 and source[top - 2] != "\n"
            if (surplus <= 0 and not interrupts_paragraph) or self._in_code(delimiter.end() - 1):
                continue
            if interrupts_paragraph:
                yield start, start, "|"
            if surplus > 0:
                self.wide_rows += _wide_rows(body, columns)
                yield delimiter.start(), delimiter.start(), _more_cells(header, " |", surplus)
                yield delimiter.end(), delimiter.end(), _more_cells(delimiter[0], "-|", surplus)

    def _set_aside(self, start: int, end: int, formula: str) -> Edit:
        """Keep a formula, and return the edit that puts a placeholder in its place."""
        if _range_at(self._tables, start):
            formula = formula.replace("\\|", "|")
        self.formulas.append(formula)
        return start, end, f"{placeholders.FORMULA_START}{len(self.formulas) - 1}{placeholders.FORMULA_END}"

    def _set_github_formulas_aside(self) -> Iterator[Edit]:
        """Yield an edit for each formula in GitHub's spelling: inline code between two dollar signs."""
        for formula in _GITHUB_FORMULA.finditer(self._source):
            start, end = formula.span()
            if _range_at(self._verbatim_ranges[0], start + 1) == (start + 1, end - 1):
                yield self._set_aside(start, end, f"${formula[1]}$")

    def _set_formulas_aside(self) -> Iterator[Edit]:
        source, position = self._source, 0
        while candidate := formulas.FORMULA.search(source, position):
            start, end = candidate.span()
            position = start + 1
            if not formulas.is_formula(candidate) or not self._may_be_formula(start, end):
                continue
            formula = _ENTITY.sub(lambda entity: html.unescape(entity[0]), candidate[0])
            if "\n" in formula and source[source.rfind("\n", 0, start) + 1 : start].lstrip().startswith(">"):
                formula = re.sub(r"\n[ >]*", "\n", formula)
            yield self._set_aside(start, end, formula)
            position = end

    def _may_be_formula(self, start: int, end: int) -> bool:
        """Whether a range starts outside addresses, starts and ends outside code, and crosses no cells.

        Code wholly inside a display formula is an indented line of it.
        """
        text = self._source[start:end]
        if _range_at(self._verbatim_ranges[1], start) or self._in_code(start) or self._in_code(end - 1) or "`" in text:
            return False
        crosses_cells = "\n" in text or _PIPE.search(text)
        return not (crosses_cells and _range_at(self._tables, start))


def _indent(line: str) -> int:
    """Return the length of the white space and quote markers that open a line."""
    prefix = _PREFIX.match(line)
    assert prefix
    return prefix.end()


def _cell_count(line: str) -> int:
    row = line[_indent(line) :].rstrip().replace("\\|", "")
    return row.removeprefix("|").removesuffix("|").count("|") + 1


def _wide_rows(body: re.Match[str], columns: int) -> Iterator[tuple[int, str]]:
    """Yield the offset and the text of each row that has text past the header's last column."""
    for row in re.finditer(r"[^\n]+", body[0]):
        cells = _PIPE.split(row[0][_indent(row[0]) :].removeprefix("|"))
        if "".join(cells[columns:]).strip():
            yield body.start() + row.start(), row[0]


def _more_cells(line: str, cell: str, number: int) -> str:
    """Return the text to append to a table's line to give it `number` more cells."""
    if line.rstrip().endswith("|"):
        return cell * number
    return "|" + cell * number


def _range_at(ranges: list[_Range], position: int) -> _Range | None:
    """Return the one of these sorted ranges that holds a position, or None."""
    index = bisect_right(ranges, position, key=lambda pair: pair[0])
    if index and position < ranges[index - 1][1]:
        return ranges[index - 1]
    return None
