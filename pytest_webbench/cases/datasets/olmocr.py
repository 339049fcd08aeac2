"""olmOCR-bench: rules in JSON Lines files, about pages of the PDFs beside them."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from ...errors import InputError
from ...inputs import datafiles
from ..model import Case, Reader, RuleSpec
from .formats import PARSEBENCH_KEYS, CasesByFile, folder_reader, keys_in


class _CommonKeys(Struct):
    """The keys that every rule has, beside those of its type."""

    pdf: str
    type: str
    page: int
    id: str | None = None


def claims(path: Path) -> bool:
    """Whether this is a file of olmOCR-bench's rules, or a damaged one beside a `pdfs` folder."""
    keys = keys_in(path, ".jsonl")
    if keys <= {"pdf", "page", "id"}:  # empty, or cut short
        return path.suffix == ".jsonl" and (path.parent / "pdfs").is_dir()
    return {"pdf", "type"} <= keys and keys.isdisjoint(PARSEBENCH_KEYS)


def _read_all(paths: list[Path]) -> CasesByFile:
    """Return a case for each page that has rules, tagged with the names of the files that hold them.

    As in olmOCR-bench itself, a PDF that has no `baseline` rule gets one for its first page.
    """
    cases: dict[str, Case] = {}
    by_file: CasesByFile = {path: {} for path in paths}

    def add(path: Path, pdf: str, page: int, rule: RuleSpec) -> None:
        """Add a rule to the case of its page, which is made if it is new, and tag that with the file's stem."""
        name = f"{pdf.removesuffix('.pdf')}_pg{page}"
        if name not in cases:
            case = Case(name=name, page=page, home=path, line=rule.line)
            cases[name] = case.with_source(path.parent / "pdfs", pdf)
        case = cases[name]
        case.rules.append(rule)
        case.tags.append(path.stem)
        by_file[path][name] = case

    first_mention: dict[str, Path] = {}
    with_baseline = set()
    for path in paths:
        for line, _, row in datafiles.jsonl_rows(path, dict[str, Any]):
            common = _common_keys(row, path, line)
            rule = RuleSpec(common.type, row, common.id, path, line, category=path.stem, dialect="olmocr")
            add(path, common.pdf, common.page, rule)
            first_mention.setdefault(common.pdf, path)
            if common.type == "baseline":
                with_baseline.add(common.pdf)
    for pdf, path in first_mention.items():
        if pdf not in with_baseline:
            rule = RuleSpec("baseline", {}, f"{pdf}_baseline", path, category="baseline", dialect="olmocr")
            add(path, pdf, 1, rule)
    return by_file


def _common_keys(row: dict[str, Any], path: Path, line: int) -> _CommonKeys:
    try:
        return msgspec.convert(row, _CommonKeys, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(path, f"invalid row: {error}", line) from None


def reader() -> Reader:
    return folder_reader(claims, _read_all)
