"""ParseBench's sidecars: a .test.json file beside each document."""

import csv
import io
import re
from functools import partial
from itertools import accumulate, dropwhile, pairwise
from pathlib import Path
from typing import Any

from msgspec import Struct

from ..inputs import datafiles
from ..inputs.files import read_text
from .model import Case, Reader, Reference, RuleSpec, TableOptions
from .parsebench import add_table_options
from .shapes import keys_in

_INPUTS = ("pdf", "docx", "png", "jpg", "jpeg", "jfif", "tif", "tiff", "bmp", "gif", "webp")
_SIDECAR = ".test.json"
_RULE_TYPE = re.compile(r'"type"\s*:\s*"(?!text"|table",\s*"html)')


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
    add_table_options(case, file.value, path, None)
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


SIDECARS = Reader(_claims_sidecar, _read_sidecar, single=True)
