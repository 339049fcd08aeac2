"""ParseBench's sidecars: a .test.json file beside each document."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import dropwhile
from pathlib import Path
from typing import Any

from msgspec import Struct

from ...inputs import datafiles
from ...inputs.files import read_text
from ..model import Case, Reader, Reference, RuleSpec, TableOptions
from .formats import keys_in
from .parsebench import add_table_options, case_name

_SOURCE_SUFFIXES = ("pdf", "docx", "png", "jpg", "jpeg", "jfif", "tif", "tiff", "bmp", "gif", "webp")
_SUFFIX = ".test.json"
_OUTPUT_FOLDERS = (".parse", ".images", ".v2.screenshots")  # endings of the folders that ParseBench itself skips
_SEARCHED_CHARS = 1_000_000  # with a rule past this, all of a file's rules are placed at its `test_rules` key
# The `type` of a rule, but not that of the content inside a layout rule.
_RULE_TYPE = re.compile(r'"type"\s*:\s*"(?!text"|table",\s*"html)')


class _Sidecar(Struct):
    """The keys of a .test.json file, apart from the table options."""

    test_rules: list[dict[str, Any]] | None = None
    expected_markdown: str | None = None
    tags: list[str] | None = None
    ontology: str | None = None


def _stem(path: Path) -> str:
    return path.name[: -len(_SUFFIX)]


def _source_names(stem: str) -> Iterator[str]:
    for suffix in _SOURCE_SUFFIXES:
        yield f"{stem}.{suffix}"
        yield f"{stem}.{suffix.upper()}"


def claims(path: Path) -> bool:
    """Whether this is a .test.json file with ParseBench's keys or, since it may be damaged, a document beside it."""
    if not path.name.lower().endswith(_SUFFIX) or path.parent.name.endswith(_OUTPUT_FOLDERS):
        return False
    if keys_in(path, ".json") & {"test_rules", "expected_markdown"}:
        return True
    return any(path.with_name(name).exists() for name in _source_names(_stem(path)))


def read(path: Path) -> list[Case]:
    """Return the one case of a sidecar. Its folder's name is its category."""
    file = datafiles.load_json(path)
    sidecar = file.convert(file.value, _Sidecar)
    stem = _stem(path)
    category = path.parent.name
    case = Case(name=f"{category}/{stem}", tags=[category, *(sidecar.tags or ())], table_options=TableOptions())
    if (saved_name := case_name(category, stem)) != case.name:
        case.saved_as = (saved_name,)
    _add_source(case, path)
    add_table_options(case, file.value, path, None)
    case.reference = _reference(sidecar, path)

    given_rules = sidecar.test_rules or []
    for fields, line in zip(given_rules, _rule_lines(file, len(given_rules)), strict=True):
        rule = RuleSpec.of(fields, path, line)
        rule.category = category
        if rule.type == "layout" and sidecar.ontology:
            fields["ontology"] = sidecar.ontology
        if rule.type.startswith("chart_data_array_") and (table := path.with_name(f"{stem}.csv")).exists():
            fields["data"] = _chart_data(table)
        case.tags += map(str, fields.get("tags") or ())
        case.rules.append(rule)
    return [case]


def _add_source(case: Case, path: Path) -> None:
    """Set the source to the document beside the sidecar, or else in a shared `pdfs` folder one or two levels up."""
    stem = _stem(path)
    case.with_source(path.parent, *_source_names(stem))
    for folder in path.parents[1:3]:
        if not case.source and (folder / "pdfs" / f"{stem}.pdf").exists():
            case.with_source(folder / "pdfs", f"{stem}.pdf")
            return


def _reference(sidecar: _Sidecar, path: Path) -> Reference | None:
    """Return the reference in `expected_markdown`, or else in the .md file beside the sidecar, or None."""
    markdown = sidecar.expected_markdown
    markdown_path = None
    if not markdown:
        markdown_path = path.with_name(f"{_stem(path)}.md")
        if markdown_path.exists():
            markdown = read_text(markdown_path)
    if not markdown:
        return None
    is_only_tables = path.parent.name == "table" or markdown.lstrip().lower().startswith(("<table", "|"))
    return Reference("markdown", partial(str, markdown), "tables" if is_only_tables else "everything", markdown_path)


def _rule_lines(file: datafiles.DataFile, rule_count: int) -> list[int | None]:
    """Return the line of each rule's `type`, or that of `test_rules` if those cannot be told from other `type`s."""
    lines: list[int | None] = []
    line = 1
    position = 0
    for match in _RULE_TYPE.finditer(file.text, 0, _SEARCHED_CHARS):
        line += file.text.count("\n", position, match.start())
        position = match.start()
        lines.append(line)
    if len(lines) == rule_count:
        return lines
    return [file.line("test_rules")] * rule_count


def _chart_data(path: Path) -> list[list[str]]:
    """Return the rows of a chart's CSV file, without empty lines and without the title rows at its top."""

    def is_title(row: list[str]) -> bool:
        return sum(bool(cell.strip()) for cell in row) <= 1

    rows = csv.reader(io.StringIO(read_text(path)))
    return list(dropwhile(is_title, filter(None, rows)))


READER = Reader(claims, read, single=True)
