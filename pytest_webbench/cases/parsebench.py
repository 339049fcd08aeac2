"""ParseBench: its folder of JSON Lines files, and its .test.json sidecars."""

import csv
import io
import re
import sys
from functools import partial
from itertools import accumulate, dropwhile, pairwise
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec
from msgspec import Struct

from ..errors import InputError
from ..inputs import datafiles
from ..inputs.files import read_text
from .model import Case, Reader, Reference, RuleSpec, TableOptions
from .rule_files import CasesByFile, folder_reader
from .shapes import keys_in

_FILES = ("table.jsonl", "chart.jsonl", "text_content.jsonl", "text_formatting.jsonl", "layout.jsonl")
_INPUTS = ("pdf", "docx", "png", "jpg", "jpeg", "jfif", "tif", "tiff", "bmp", "gif", "webp")
_SIDECAR = ".test.json"
_RULE_TYPE = re.compile(r'"type"\s*:\s*"(?!text"|table",\s*"html)')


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
        _add_table_options(case, fields, path, line)
    if row.type != "expected_markdown":
        case.rules.append(
            RuleSpec(sys.intern(row.type), fields, None if name is None else str(name), path, line, category)
        )


def _add_table_options(case: Case, given: dict[str, Any], path: Path, line: int | None) -> None:
    if options := {name: given[name] for name in TableOptions.__struct_fields__ if given.get(name) is not None}:
        try:
            case.table_options = msgspec.convert(
                msgspec.to_builtins(case.table_options) | options, TableOptions, strict=False
            )
        except msgspec.ValidationError as error:
            raise InputError(path, f"invalid table option: {error}", line) from None


class _Sidecar(Struct):
    test_rules: list[dict[str, Any]] | None = None
    expected_markdown: str | None = None
    tags: list[str] | None = None
    ontology: str | None = None


def _input_names(path: Path) -> list[str]:
    stem = path.name[: -len(_SIDECAR)]
    return [f"{stem}.{spelling}" for suffix in _INPUTS for spelling in (suffix, suffix.upper())]


def _claims_sidecar(path: Path) -> bool:
    if not path.name.lower().endswith(_SIDECAR) or path.parent.name.endswith((".parse", ".images", ".v2.screenshots")):
        return False
    has_keys = not keys_in(path, ".json").isdisjoint(("test_rules", "expected_markdown"))
    return has_keys or any(path.with_name(name).exists() for name in _input_names(path))


def _read_sidecar(path: Path) -> list[Case]:
    file = datafiles.load_json(path)
    sidecar, stem, group = file.convert(file.value, _Sidecar), path.name[: -len(_SIDECAR)], path.parent.name
    case = Case(name=f"{group}/{stem}", tags=[group, *(sidecar.tags or ())], table_options=TableOptions())
    case.saved_as = (f"text/{stem}",) if group.startswith("text_") else ()
    shared = next((folder / "pdfs" for folder in path.parents[1:3] if (folder / "pdfs" / f"{stem}.pdf").exists()), None)
    if case.with_source(path.parent, *_input_names(path)).problem and shared:
        case.with_source(shared, f"{stem}.pdf")
    _add_table_options(case, file.value, path, None)
    beside = path.with_name(f"{stem}.md")
    if truth := sidecar.expected_markdown or (read_text(beside) if beside.exists() else None):
        only_tables = group == "table" or truth.lstrip().lower().startswith(("<table", "|"))
        case.reference = Reference(
            "markdown",
            partial(str, truth),
            "tables" if only_tables else "everything",
            None if sidecar.expected_markdown else beside,
        )
    starts = [0, *(found.start() for found in _RULE_TYPE.finditer(file.text[:1_000_000]))]
    lines = list(accumulate((file.text.count("\n", *between) for between in pairwise(starts)), initial=1))[1:]
    for index, rule in enumerate(sidecar.test_rules or ()):
        spec = RuleSpec.of(
            rule, path, lines[index] if len(lines) == len(sidecar.test_rules or ()) else file.line("test_rules")
        )
        spec.category = group
        if spec.type == "layout" and sidecar.ontology:
            rule["ontology"] = sidecar.ontology
        if spec.type.startswith("chart_data_array_") and (data := path.with_name(f"{stem}.csv")).exists():
            rows = csv.reader(io.StringIO(read_text(data)))
            rule["data"] = list(dropwhile(lambda row: sum(bool(cell.strip()) for cell in row) <= 1, filter(None, rows)))
        case.tags += [str(tag) for tag in rule.get("tags") or ()]
        case.rules.append(spec)
    return [case]


def rows_reader() -> Reader:
    return folder_reader(_claims_rows, _read_rows)


SIDECARS = Reader(_claims_sidecar, _read_sidecar, single=True)
