"""olmOCR-bench's dialect, where the same names mean other things than in ParseBench."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from ...document import html
from ...document.headers import is_marked
from ...document.model import Cell, Table
from ...document.scripts import SUPERSCRIPTS
from ...document.tex import canonical_tex, is_readable
from ...inputs.quoting import quote, quote_some
from .. import search
from ..base import EPSILON, PASS, Outcome, Output, Rule, RuleError, fail
from ..parsebench.grids import Direction, Grid
from ..parsebench.styles import runs
from ..parsebench.tables import TableCell
from ..parsebench.text import Baseline, ends_of, judge_order

_FOLDING = str.maketrans("‘’‚“”„＿–—‑‒−µ", "'''\"\"\"_-----μ")
_EMPHASIS = [re.compile(rf"(?<![A-Za-z0-9]){mark}(.*?){mark}(?![A-Za-z0-9])") for mark in ("__", r"\*", "_")]
_FORMULAS = [re.compile(it, re.DOTALL) for it in (r"\\\((.+?)\\\)", r"\\\[(.+?)\\\]", r"\$\$(.+?)\$\$", r"\$(.+?)\$")]


def _normalize(text: str) -> str:
    text = re.sub(r"\*\*(.*?)\*\*", r"\1", re.sub(r"</?[bi]>", "", re.sub(r"<br/?>", " ", text)))
    for emphasis in _EMPHASIS:
        text = emphasis.sub(r"\1", text)
    return unicodedata.normalize("NFC", re.sub(r"\s+", " ", text)).translate(_FOLDING)


def _text(output: Output) -> str:
    return _normalize(output.document.text if output.extraction.format == "html" else output.extraction.content)


def _reaches(needle: str, text: str, max_diffs: int) -> bool:
    if max_diffs >= len(needle):
        raise RuleError(f"max_diffs {max_diffs} would let anything match {quote(needle)}")
    return needle in text or search.partial(needle, text) >= 1 - max_diffs / len(needle) - EPSILON


class Present(Rule):
    required = ("text",)
    text: str
    max_diffs: int = 0
    case_sensitive: bool = True
    first_n: int | None = None
    last_n: int | None = None

    def is_in(self, text: str) -> bool:
        needle = _normalize(self.text)
        return _reaches(*((needle, text) if self.case_sensitive else (needle.lower(), text.lower())), self.max_diffs)

    def judge(self, output: Output) -> Outcome:
        text = ends_of(output.view(_text), self.first_n, self.last_n)
        return PASS if self.is_in(text) else fail(f"{quote(self.text)} is missing{search.closest(self.text, text)}")


class Absent(Present):
    judges_blank_output = True

    def judge(self, output: Output) -> Outcome:
        found = self.is_in(ends_of(output.view(_text), self.first_n, self.last_n))
        return fail(f"{quote(self.text)} should be absent, but is in the output") if found else PASS


class Format(Present, kw_only=True):
    format: Literal["heading", "bold", "italic"]

    def judge(self, output: Output) -> Outcome:
        document = output.document
        spans = [text.text[start:end] for text in document.texts for start, end in runs(text, self.format)]
        spans += [heading.text for heading in document.headings if self.format == "heading"]
        found = any(self.is_in(_normalize(span)) for span in spans)
        return PASS if found else fail(f"{quote(self.text)} is not marked as {self.format}")


class Order(Rule):
    required = ("before", "after")
    before: str
    after: str
    max_diffs: int = 0

    def __post_init__(self) -> None:
        if self.max_diffs > min(len(self.before), len(self.after)) // 2:
            raise ValueError("max_diffs is over half the length of an anchor")

    def judge(self, output: Output) -> Outcome:
        text = output.view(_text)
        before, after = (
            list(search.find_all(_normalize(it), text, self.max_diffs)) for it in (self.before, self.after)
        )
        return judge_order(self.before, self.after, min(before, default=None), max(after, default=None))


def _pipe_tables(content: str) -> Iterator[Table]:
    """Any two lines with a pipe make a table here. The first row and the first column are its headings."""
    for has_pipe, run in groupby(content.splitlines(), lambda line: "|" in line):
        if has_pipe and len(lines := list(run)) > 1:
            rows = [line.strip().removeprefix("|").removesuffix("|") for line in lines if line.strip("|-: \t")]
            table = Table()
            table.rows = [
                [Cell(text, header=0 in (top, left)) for left, text in enumerate(row.split("|"))]
                for top, row in enumerate(rows)
            ]
            yield table


def _grids(output: Output, only_html: bool) -> list[Grid]:
    content = output.extraction.content
    tables = [block.table for block in html.parse(content, find_formulas=False) if block.table]
    tables += [] if only_html else _pipe_tables(content)
    return [Grid(table, lambda cell: _normalize(cell.text).strip()) for table in tables]


class TableRule(TableCell):
    def searched(self, output: Output) -> list[Grid]:
        return output.view(_grids, self.ignore_markdown_tables)

    def fold(self, text: str) -> str:
        return _normalize(text).strip()

    def related(self, grid: Grid, row: int, column: int, relation: str) -> list[Cell]:
        cell = grid.rows[row][column]
        if not relation.endswith("heading"):
            return grid.neighbours(cell, relation)  # type: ignore[arg-type]
        direction: Direction = "up" if relation == "top_heading" else "left"
        passed = grid.beyond(cell, direction)
        headings = list(filter(is_marked, passed))
        return headings or [other for other in passed if (other.row if direction == "up" else other.column) == 0]


def _formulas(output: Output, ignore_dollars: bool) -> list[str]:
    content, bodies = output.extraction.content, []
    for pattern in _FORMULAS[: 2 if ignore_dollars else 4]:
        bodies += pattern.findall(content)
        content = pattern.sub("", content)
    return bodies


def _formula_key(tex: str) -> str:
    """olmOCR-bench compares where glyphs stand, so it sees no equation number, upright letter or column."""
    return canonical_tex(tex, keep_tags=False, keep_upright=False, keep_columns=False)


class Math(Rule):
    required = ("math",)
    math: str
    ignore_dollar_delimited: bool = False

    def judge(self, output: Output) -> Outcome:
        wanted = _formula_key(self.math)
        if not wanted or not is_readable(wanted):
            raise RuleError(f"{quote(self.math)} is not valid TeX")
        found = output.view(_formulas, self.ignore_dollar_delimited)
        for key in map(_formula_key, found):
            if is_readable(key) and f" {wanted} " in f" {key} ":
                return PASS
        nearest = sorted(found, key=lambda body: -search.partial(self.math, body))[:1]
        return fail(f"the formula {quote(self.math)} is missing; the closest is {quote_some(nearest) or 'none'}")


class BaselineRule(Baseline):
    def counted_text(self, output: Output) -> str:
        content = output.extraction.content
        return re.sub(r"!\[.*?\]\(.*?\)", "", content) if self.max_length_skips_image_alt_tags else content

    def repetition(self, output: Output) -> str | None:
        text = re.sub(r"\s+", " ", output.extraction.content)
        for unit in (text[-size:] for size in range(1, 6)):
            if text.endswith(unit * (min(self.max_repeats, len(text)) + 1)):
                return f"the output ends in more than {self.max_repeats} copies of {quote(unit)}"
        return None


class Footnote(Rule):
    required = ("marker",)
    marker: str
    appears_before_marker: str = ""
    appears_after_marker: str = ""
    max_diffs: int = 0

    def judge(self, output: Output) -> Outcome:
        content, marker = output.extraction.content, re.escape(self.marker)
        raised = {plain: char for char, plain in SUPERSCRIPTS.items() if plain.isdigit()}
        spellings = [rf"\[\^{marker}\](?!:)", rf"<sup[^>]*>\s*{marker}\s*</sup>"]
        if all(char in raised for char in self.marker):
            digit = f"[{''.join(raised.values())}]"
            spellings.append(f"(?<!{digit}){''.join(raised[char] for char in self.marker)}(?!{digit})")
        places = [found.span() for found in re.finditer("|".join(spellings), content)]
        before, after = _letters(self.appears_before_marker), _letters(self.appears_after_marker)
        for start, end in places:
            left = _letters(content[max(start - 200, 0) : start])[-2 * len(before) :]
            right = _letters(content[end : end + 200])[: 2 * len(after)]
            if all(
                _reaches(wanted, text, self.max_diffs) for wanted, text in ((before, left), (after, right)) if wanted
            ):
                return PASS
        where = f"between {quote(self.appears_before_marker)} and {quote(self.appears_after_marker)}"
        return fail(f"the footnote marker {quote(self.marker)} is " + (f"not {where}" if places else "missing"))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, _normalize(text).lower()))


RULES: dict[str, type[Rule]] = {
    "olmocr:present": Present,
    "olmocr:absent": Absent,
    "olmocr:order": Order,
    "olmocr:table": TableRule,
    "olmocr:math": Math,
    "olmocr:baseline": BaselineRule,
    "olmocr:format": Format,
    "olmocr:footnote": Footnote,
}
