"""The rules of olmOCR-bench's dialect, where the same type names mean other things than in ParseBench."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from ..document.character_classes import SUPERSCRIPTS
from ..document.headers import is_marked
from ..document.model import Cell, Table
from ..document.tex import canonical_tex, is_readable
from ..inputs.quoting import quote, quote_some
from . import search
from .base import EPSILON, PASS, Outcome, Output, Rule, RuleError, fail
from .parsebench.grids import NormalizedTable
from .parsebench.styles import styled_stretches
from .parsebench.tables import Relation, TableCell
from .parsebench.text import BaselineRule, ends_of, judge_order

_FOLDING = str.maketrans("‘’‚“”„＿–—‑‒−µ", "'''\"\"\"_-----μ")
_EMPHASIS = [re.compile(rf"(?<![A-Za-z0-9]){mark}(.*?){mark}(?![A-Za-z0-9])") for mark in ("__", r"\*", "_")]
_BRACKETED_FORMULAS = (re.compile(r"\\\((.+?)\\\)", re.DOTALL), re.compile(r"\\\[(.+?)\\\]", re.DOTALL))
_DOLLAR_FORMULAS = (re.compile(r"\$\$(.+?)\$\$", re.DOTALL), re.compile(r"\$(.+?)\$", re.DOTALL))
_IMAGE = re.compile(r"!\[.*?\]\(.*?\)")
_RAISED_DIGITS = {plain: raised for raised, plain in SUPERSCRIPTS.items() if plain.isdigit()}

_LONGEST_REPEATED_UNIT = 5  # characters; `baseline` does not notice copies of a longer one
_MARKER_CONTEXT = 200  # characters on each side of a footnote marker; text further off is not seen
_CONTEXT_SLACK = 2  # the text beside a marker must lie within this many times its own length


def _normalize(text: str) -> str:
    """Drop emphasis, and fold white space, quotes and dashes. Case and accents stay."""
    text = re.sub(r"<br/?>", " ", text)
    text = re.sub(r"</?[bi]>", "", text)
    text = re.sub(r"\*\*(.*?)\*\*", r"\1", text)
    for emphasis in _EMPHASIS:
        text = emphasis.sub(r"\1", text)
    text = re.sub(r"\s+", " ", text)
    return unicodedata.normalize("NFC", text).translate(_FOLDING)


def _searched_text(output: Output) -> str:
    """Return the text that these rules search: Markdown as it is written, and HTML as it is seen."""
    if output.extraction.format == "html":
        return _normalize(output.document.text)
    return _normalize(output.extraction.content)


def _contains(needle: str, text: str, max_diffs: int) -> bool:
    """Whether some stretch of the text is as like the needle as `max_diffs` demands."""
    if max_diffs >= len(needle):
        raise RuleError(f"max_diffs {max_diffs} would let anything match {quote(needle)}")
    least_similarity = 1 - max_diffs / len(needle)
    return needle in text or search.partial_similarity(needle, text) >= least_similarity - EPSILON


class OlmocrPresent(Rule):
    """The text occurs, with a similarity that `max_diffs` sets. Case counts unless the rule says otherwise."""

    required = ("text",)
    text: str
    max_diffs: int = 0
    case_sensitive: bool = True
    first_n: int | None = None
    last_n: int | None = None

    def text_to_search(self, output: Output) -> str:
        return ends_of(output.view(_searched_text), self.first_n, self.last_n)

    def is_in(self, text: str) -> bool:
        needle = _normalize(self.text)
        if not self.case_sensitive:
            needle, text = needle.lower(), text.lower()
        return _contains(needle, text, self.max_diffs)

    def judge(self, output: Output) -> Outcome:
        text = self.text_to_search(output)
        if self.is_in(text):
            return PASS
        return fail(f"{quote(self.text)} is missing{search.closest_hint(self.text, text)}")


class OlmocrAbsent(OlmocrPresent):
    """The text does not occur, by the same search as `OlmocrPresent`."""

    judges_blank_output = True

    def judge(self, output: Output) -> Outcome:
        if self.is_in(self.text_to_search(output)):
            return fail(f"{quote(self.text)} should be absent, but is in the output")
        return PASS


class OlmocrFormat(OlmocrPresent, kw_only=True):
    """The text is present within a heading, or within one bold or italic stretch."""

    format: Literal["heading", "bold", "italic"]

    def judge(self, output: Output) -> Outcome:
        if self.format == "heading":
            stretches = [heading.text for heading in output.document.headings]
        else:
            stretches = styled_stretches(output.document, self.format)
        if any(self.is_in(_normalize(stretch)) for stretch in stretches):
            return PASS
        return fail(f"{quote(self.text)} is not marked as {self.format}")


class OlmocrOrder(Rule):
    """The first `before` precedes the last `after`."""

    required = ("before", "after")
    before: str
    after: str
    max_diffs: int = 0

    def __post_init__(self) -> None:
        if self.max_diffs > min(len(self.before), len(self.after)) // 2:
            raise ValueError("max_diffs is over half the length of an anchor")

    def judge(self, output: Output) -> Outcome:
        text = output.view(_searched_text)
        earliest = min(search.find_all(_normalize(self.before), text, self.max_diffs), default=None)
        latest = max(search.find_all(_normalize(self.after), text, self.max_diffs), default=None)
        return judge_order(self.before, self.after, earliest, latest)


def _pipe_tables(content: str) -> Iterator[Table]:
    """Yield a table for each run of two or more lines that have a pipe."""
    for has_pipe, run in groupby(content.splitlines(), lambda line: "|" in line):
        lines = list(run)
        if has_pipe and len(lines) > 1:
            yield _pipe_table(lines)


def _pipe_table(lines: list[str]) -> Table:
    """Build a table whose first row and first column are its headings. A line of dashes is no row."""
    table = Table()
    for line in lines:
        if not line.strip("|-: \t"):
            continue
        is_first_row = not table.rows
        texts = line.strip().removeprefix("|").removesuffix("|").split("|")
        table.rows.append([Cell(text, header=is_first_row or column == 0) for column, text in enumerate(texts)])
    return table


def _grids(output: Output, only_html: bool) -> list[NormalizedTable]:
    """Return the output's HTML tables and, unless `only_html`, its pipe tables."""
    content = output.extraction.content
    from ..document.html import tables_as_written

    tables = tables_as_written(content)
    if not only_html:
        tables += _pipe_tables(content)
    return [NormalizedTable(table, lambda cell: _normalize(cell.text).strip()) for table in tables]


class OlmocrTable(TableCell):
    """As ParseBench's `table`, but a relation starts from the whole of a cell that spans."""

    def tables_to_search(self, output: Output) -> list[NormalizedTable]:
        return output.view(_grids, self.ignore_markdown_tables)

    def fold(self, text: str) -> str:
        return _normalize(text).strip()

    def related(self, grid: NormalizedTable, row: int, column: int, relation: Relation) -> list[Cell]:
        """Return a cell's neighbours on one side, or its headings: the marked ones, or else those at the edge."""
        cell = grid.rows[row][column]
        if relation == "top_heading":
            on_that_side = grid.beyond(cell, "up")
            outermost = [other for other in on_that_side if other.row == 0]
        elif relation == "left_heading":
            on_that_side = grid.beyond(cell, "left")
            outermost = [other for other in on_that_side if other.column == 0]
        else:
            return grid.neighbours(cell, relation)
        return list(filter(is_marked, on_that_side)) or outermost


def _formulas(output: Output, ignore_dollars: bool) -> list[str]:
    """Return the TeX of each formula. Each kind of delimiter takes what the earlier kinds left."""
    patterns = list(_BRACKETED_FORMULAS)
    if not ignore_dollars:
        patterns += _DOLLAR_FORMULAS
    content = output.extraction.content
    formulas = []
    for pattern in patterns:
        formulas += pattern.findall(content)
        content = pattern.sub("", content)
    return formulas


def _formula_key(tex: str) -> str:
    """Return the canonical TeX by which formulas are compared.

    olmOCR-bench compares where glyphs stand, so the key has no equation number, upright letter or column.
    """
    return canonical_tex(tex, keep_tags=False, keep_upright=False, keep_columns=False)


class OlmocrMath(Rule):
    """Some formula contains this one, in any spelling."""

    required = ("math",)
    math: str
    ignore_dollar_delimited: bool = False

    def judge(self, output: Output) -> Outcome:
        wanted = _formula_key(self.math)
        if not wanted or not is_readable(wanted):
            raise RuleError(f"{quote(self.math)} is not valid TeX")
        formulas = output.view(_formulas, self.ignore_dollar_delimited)
        for key in map(_formula_key, formulas):
            if is_readable(key) and f" {wanted} " in f" {key} ":
                return PASS
        nearest = sorted(formulas, key=lambda formula: -search.partial_similarity(self.math, formula))[:1]
        return fail(f"the formula {quote(self.math)} is missing; the closest is {quote_some(nearest) or 'none'}")


class OlmocrBaseline(BaselineRule):
    """As ParseBench's `baseline`, but on the source, and only a repetition at its very end counts."""

    def counted_text(self, output: Output) -> str:
        if self.max_length_skips_image_alt_tags:
            return _IMAGE.sub("", output.extraction.content)
        return output.extraction.content

    def repetition(self, output: Output) -> str | None:
        """Describe it if the output ends in too many copies of a short text, or else return None."""
        text = re.sub(r"\s+", " ", output.extraction.content)
        too_many = min(self.max_repeats, len(text)) + 1
        for size in range(1, _LONGEST_REPEATED_UNIT + 1):
            unit = text[-size:]
            if text.endswith(unit * too_many):
                return f"the output ends in more than {self.max_repeats} copies of {quote(unit)}"
        return None


class OlmocrFootnote(Rule):
    """The marker occurs as `[^1]`, `<sup>1</sup>` or `¹`, with the given text beside it."""

    required = ("marker",)
    marker: str
    appears_before_marker: str = ""
    appears_after_marker: str = ""
    max_diffs: int = 0

    def judge(self, output: Output) -> Outcome:
        markers = list(re.finditer(self._pattern(), output.extraction.content))
        if not markers:
            return fail(f"the footnote marker {quote(self.marker)} is missing")
        if any(map(self._is_in_context, markers)):
            return PASS
        where = f"between {quote(self.appears_before_marker)} and {quote(self.appears_after_marker)}"
        return fail(f"the footnote marker {quote(self.marker)} is not {where}")

    def _pattern(self) -> str:
        """Return a pattern for the marker as a Markdown footnote, in `<sup>`, or in raised digits."""
        marker = re.escape(self.marker)
        spellings = [rf"\[\^{marker}\](?!:)", rf"<sup[^>]*>\s*{marker}\s*</sup>"]
        if set(self.marker) <= _RAISED_DIGITS.keys():
            raised = "".join(_RAISED_DIGITS[digit] for digit in self.marker)
            any_digit = f"[{''.join(_RAISED_DIGITS.values())}]"
            spellings.append(f"(?<!{any_digit}){raised}(?!{any_digit})")
        return "|".join(spellings)

    def _is_in_context(self, marker: re.Match[str]) -> bool:
        """Whether the rule's texts stand just before and after this occurrence of the marker."""
        start, end = marker.span()
        if before := _letters(self.appears_before_marker):
            left = _letters(marker.string[max(start - _MARKER_CONTEXT, 0) : start])
            if not _contains(before, left[-_CONTEXT_SLACK * len(before) :], self.max_diffs):
                return False
        if after := _letters(self.appears_after_marker):
            right = _letters(marker.string[end : end + _MARKER_CONTEXT])
            return _contains(after, right[: _CONTEXT_SLACK * len(after)], self.max_diffs)
        return True


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, _normalize(text).lower()))


RULES: dict[str, type[Rule]] = {
    "olmocr:present": OlmocrPresent,
    "olmocr:absent": OlmocrAbsent,
    "olmocr:order": OlmocrOrder,
    "olmocr:table": OlmocrTable,
    "olmocr:math": OlmocrMath,
    "olmocr:baseline": OlmocrBaseline,
    "olmocr:format": OlmocrFormat,
    "olmocr:footnote": OlmocrFootnote,
}
