"""olmOCR-bench: rules in JSON Lines files, about pages of the PDFs beside them."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from ..errors import InputError
from ..inputs import datafiles
from .model import Case, Reader, RuleSpec
from .rule_files import CasesByFile, folder_reader
from .shapes import keys_in


class _Header(Struct):
    pdf: str
    type: str
    page: int
    id: str | None = None


def claims(path: Path) -> bool:
    keys = keys_in(path, ".jsonl")
    if keys <= {"pdf", "page", "id"}:  # empty, or cut short
        return path.suffix == ".jsonl" and (path.parent / "pdfs").is_dir()
    return {"pdf", "type"} <= keys and keys.isdisjoint(("rule", "category", "expected_markdown"))


def _read_all(paths: list[Path]) -> CasesByFile:
    cases: dict[str, Case] = {}
    by_file: CasesByFile = {path: {} for path in paths}

    def add(pdf: str, page: int, rule: RuleSpec) -> None:
        assert rule.path and rule.category
        name = f"{pdf.removesuffix('.pdf')}_pg{page}"
        if name not in cases:
            cases[name] = Case(name=name, page=page, home=rule.path, line=rule.line).with_source(
                rule.path.parent / "pdfs", pdf
            )
        by_file[rule.path][name] = cases[name]
        cases[name].rules.append(rule)
        cases[name].tags.append(rule.path.stem)

    first_mention: dict[str, Path] = {}
    with_baseline = set()
    for path in paths:
        for line, _, row in datafiles.jsonl_rows(path, dict[str, Any]):
            try:
                header = msgspec.convert(row, _Header, strict=False)
            except msgspec.ValidationError as error:
                raise InputError(path, f"invalid row: {error}", line) from None
            add(header.pdf, header.page, RuleSpec(header.type, row, header.id, path, line, path.stem, "olmocr"))
            first_mention.setdefault(header.pdf, path)
            with_baseline.update([header.pdf] if header.type == "baseline" else [])
    for pdf, path in first_mention.items():
        if pdf not in with_baseline:
            add(pdf, 1, RuleSpec("baseline", {}, f"{pdf}_baseline", path, None, "baseline", "olmocr"))
    return by_file


def reader() -> Reader:
    return folder_reader(claims, _read_all)
