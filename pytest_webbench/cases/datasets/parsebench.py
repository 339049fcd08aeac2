"""ParseBench's folder of JSON Lines files, with a rule in each row."""

import sys
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec
from msgspec import Struct

from ...errors import InputError
from ...inputs import datafiles
from ..model import Case, Reader, Reference, RuleSpec, TableOptions
from .formats import PARSEBENCH_KEYS, CasesByFile, folder_reader, keys_in

_FILES = ("table.jsonl", "chart.jsonl", "text_content.jsonl", "text_formatting.jsonl", "layout.jsonl")


class _RuleRow(Struct, gc=False):
    """A line of one of the files: a rule for a document, or its reference."""

    pdf: str
    type: str
    category: str | None = None
    id: str | int | None = None
    rule: dict[str, Any] | str | None = None
    page: int | None = None
    expected_markdown: str | None = None
    tags: list[str] | None = None


def claims(path: Path) -> bool:
    """Whether this is one of ParseBench's JSON Lines files."""
    keys = keys_in(path, ".jsonl")
    # A damaged file in its usual place is claimed, so that it is reported.
    if path.name in _FILES and (path.parent / "docs").is_dir() and "html" not in keys:
        return True
    return "pdf" in keys and not keys.isdisjoint(PARSEBENCH_KEYS)


def _read_all(paths: list[Path]) -> CasesByFile:
    """Return a case for each document, with its rules from all of these files."""
    cases: dict[str, Case] = {}
    by_file: CasesByFile = {}
    for path in paths:
        by_file[path] = _read_file(path, cases)
    _add_separate_references(cases, paths[0].with_name("expected_markdown.json"))
    for case in cases.values():
        if "table" in case.tags and not case.reference and not case.rules:
            case.problem = "the document has no expected_markdown"
    return by_file


def _read_file(path: Path, cases: dict[str, Case]) -> dict[str, Case]:
    """Add a file's rows to `cases`, which is by document, and return the cases that the file mentions."""
    mentioned = {}
    default_category = path.stem
    by_pdf_and_category: dict[tuple[str, str], Case] = {}  # a document has hundreds of rows; only its first costs
    for line, _, row in datafiles.jsonl_rows(path, _RuleRow):
        category = sys.intern(row.category or default_category)
        case = by_pdf_and_category.get((row.pdf, category))
        if case is None:
            name = case_name(category, PurePosixPath(row.pdf).stem)
            if row.pdf not in cases:
                case = Case(name=name, home=path, line=line, table_options=TableOptions())
                cases[row.pdf] = case.with_source(path.parent, row.pdf)
            case = cases[row.pdf]
            case.saved_as += (name,)
            case.tags.append(category)
            mentioned[row.pdf] = case
            by_pdf_and_category[row.pdf, category] = case
        _add_row(case, row, category, path, line)
    return mentioned


def case_name(category: str, stem: str) -> str:
    """Return ParseBench's id for a document, under which it saves results.

    The `text_` categories share their documents.
    """
    if category.startswith("text_"):
        return f"text/{stem}"
    return f"{category}/{stem}"


def _add_separate_references(cases: dict[str, Case], path: Path) -> None:
    """Give cases that have no reference one from the file that maps documents to Markdown, if it exists."""
    if not path.exists():
        return
    file = datafiles.load_json(path)
    for pdf, markdown in file.convert(file.value, dict[str, str | None]).items():
        if pdf in cases:
            _add_reference(cases[pdf], markdown)


def _add_reference(case: Case, markdown: str | None) -> None:
    """Set a case's reference, which covers only tables, unless it has one."""
    if markdown and not case.reference:
        case.reference = Reference("markdown", partial(str, markdown), "tables")


def _add_row(case: Case, row: _RuleRow, category: str, path: Path, line: int) -> None:
    """Give the case a row's tags, reference, table options and rule."""
    if row.tags:
        case.tags += [tag for tag in row.tags if tag not in case.tags]
    if row.expected_markdown:
        _add_reference(case, row.expected_markdown)
    fields = _rule_fields(row, path, line)
    rule_id = row.id
    if isinstance(fields, dict):
        if rule_id is None:
            rule_id = fields.get("id")
        if row.page:
            fields["page"] = row.page
        add_table_options(case, fields, path, line)
    if row.type == "expected_markdown":  # such a row is no rule
        return
    if rule_id is not None:
        rule_id = str(rule_id)
    case.rules.append(RuleSpec(sys.intern(row.type), fields, rule_id, path, line, category))


def _rule_fields(row: _RuleRow, path: Path, line: int) -> dict[str, Any] | str:
    """Return a row's rule as a mapping, or as JSON text.

    Most rows need nothing from inside their rule, which then stays a compact string until it is judged.
    """
    rule = row.rule or {}
    if not isinstance(rule, str):
        return rule
    may_have_table_options = "trm_" in rule or "_rows" in rule or "_tables" in rule
    if row.id is not None and not row.page and not may_have_table_options:
        return rule
    try:
        return msgspec.json.decode(rule, type=dict[str, Any])
    except msgspec.DecodeError as error:
        if row.type == "expected_markdown":  # it is never judged, so nothing later would report this
            raise InputError(path, f"invalid rule: {error}", line) from None
        return rule


def add_table_options(case: Case, given: dict[str, Any], path: Path, line: int | None) -> None:
    """Change the case's table options by those that are among the keys of `given`."""
    changes = {name: given[name] for name in TableOptions.__struct_fields__ if given.get(name) is not None}
    if not changes:
        return
    options = msgspec.to_builtins(case.table_options) | changes
    try:
        case.table_options = msgspec.convert(options, TableOptions, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(path, f"invalid table option: {error}", line) from None


def reader() -> Reader:
    return folder_reader(claims, _read_all)
