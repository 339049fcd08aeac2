"""ParseBench's folder of JSON Lines files, with a rule in each row."""

import sys
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec
from msgspec import Struct

from ..errors import InputError
from ..inputs import datafiles
from .model import Case, Reader, Reference, RuleSpec, TableOptions
from .rule_files import CasesByFile, folder_reader
from .shapes import keys_in

_FILES = ("table.jsonl", "chart.jsonl", "text_content.jsonl", "text_formatting.jsonl", "layout.jsonl")


class _Row(Struct, gc=False):
    pdf: str
    type: str
    category: str | None = None
    id: str | int | None = None
    rule: dict[str, Any] | str | None = None
    page: int | None = None
    expected_markdown: str | None = None
    tags: list[str] | None = None


def _claims_rows(path: Path) -> bool:
    keys = keys_in(path, ".jsonl")
    # A damaged file in its usual place is a fault, not a stranger.
    if path.name in _FILES and (path.parent / "docs").is_dir() and "html" not in keys:
        return True
    return "pdf" in keys and not keys.isdisjoint(("rule", "category", "expected_markdown"))


def _read_rows(paths: list[Path]) -> CasesByFile:
    root = paths[0].parent
    cases: dict[str, Case] = {}
    by_file: CasesByFile = {}
    for path in paths:
        by_file[path], stem = {}, path.stem
        seen: dict[tuple[str, str], Case] = {}
        for line, _, row in datafiles.jsonl_rows(path, _Row):
            category = sys.intern(row.category or stem)
            if (case := seen.get((row.pdf, category))) is None:
                name = f"{'text' if category.startswith('text_') else category}/{PurePosixPath(row.pdf).stem}"
                if row.pdf not in cases:
                    cases[row.pdf] = Case(name=name, home=path, line=line, table_options=TableOptions()).with_source(
                        root, row.pdf
                    )
                case = seen[row.pdf, category] = by_file[path][row.pdf] = cases[row.pdf]
                case.saved_as += (name,)
                case.tags.append(category)
            _add_row(case, row, category, path, line)
    if (fallback := root / "expected_markdown.json").exists():
        file = datafiles.load_json(fallback)
        for pdf, truth in file.convert(file.value, dict[str, str | None]).items():
            if pdf in cases:
                _add_truth(cases[pdf], truth)
    for case in cases.values():
        if "table" in case.tags and not case.reference and not case.rules:
            case.problem = "the document has no expected_markdown"
    return by_file


def _add_truth(case: Case, truth: str | None) -> None:
    if truth and not case.reference:
        case.reference = Reference("markdown", partial(str, truth), "tables")


def _add_row(case: Case, row: _Row, category: str, path: Path, line: int) -> None:
    if row.tags:
        case.tags += [tag for tag in row.tags if tag not in case.tags]
    if row.expected_markdown:
        _add_truth(case, row.expected_markdown)
    fields, name = row.rule or {}, row.id
    # Most rows need nothing from inside their rule, which then stays a compact string until it is judged.
    if isinstance(fields, str) and (
        name is None or row.page or "trm_" in fields or "_rows" in fields or "_tables" in fields
    ):
        try:
            fields = msgspec.json.decode(fields, type=dict[str, Any])
        except msgspec.DecodeError as error:
            if row.type == "expected_markdown":
                raise InputError(path, f"invalid rule: {error}", line) from None
    if isinstance(fields, dict):
        name = fields.get("id") if name is None else name
        fields |= {"page": row.page} if row.page else {}
        add_table_options(case, fields, path, line)
    if row.type != "expected_markdown":
        case.rules.append(
            RuleSpec(sys.intern(row.type), fields, None if name is None else str(name), path, line, category)
        )


def add_table_options(case: Case, given: dict[str, Any], path: Path, line: int | None) -> None:
    if options := {name: given[name] for name in TableOptions.__struct_fields__ if given.get(name) is not None}:
        try:
            case.table_options = msgspec.convert(
                msgspec.to_builtins(case.table_options) | options, TableOptions, strict=False
            )
        except msgspec.ValidationError as error:
            raise InputError(path, f"invalid table option: {error}", line) from None


def rows_reader() -> Reader:
    return folder_reader(_claims_rows, _read_rows)
