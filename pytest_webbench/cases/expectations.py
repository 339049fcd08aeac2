"""A fixture's expected.yaml or expected.json, in our shape or in one of Groundlane's three."""

import csv
import io
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from ..errors import WebbenchError
from ..inputs import datafiles
from ..inputs.records import excuse_of, listed
from ..settings.expressions import parse_threshold
from .model import Case, RuleSpec, Selector, SelectorLimits


class _Expected(Struct, forbid_unknown_fields=True, rename="camel"):
    url: str | None = None
    page: int | None = None
    description: str | None = None
    tags: list[str] | str = []
    thresholds: list[str] | str = []
    rules: list[Any] = []
    fields: dict[str, Any] | list[Selector] = {}
    selectors: dict[str, str] | list[Selector] = []
    xfail: str | bool | None = None
    # Groundlane's keys
    format: str | None = None
    base_url: str | None = None
    required_text: list[str] = []
    rejected_text: list[str] = []
    expected_blocks: int | None = None
    expected_table_cells: int | None = None
    metadata: dict[str, Any] = {}
    links: list[dict[str, Any]] = []
    images: list[dict[str, Any]] = []
    tables: list[dict[str, Any]] = []
    limits: SelectorLimits = field(default_factory=SelectorLimits)
    data: dict[str, Any] = {}
    missing_fields: list[str] | None = None


def field_rules(values: dict[str, Any], file: datafiles.DataFile, *keys: str, exact: bool = False) -> list[RuleSpec]:
    return [
        RuleSpec("field", {"name": name, "value": value, "exact": exact}, name, file.path, file.line(*keys, name))
        for name, value in values.items()
    ]


def add_expectations(case: Case, path: Path) -> None:
    file = datafiles.load(path)
    given = {} if file.value is None else file.value
    given = {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given
    expected = file.convert(given, _Expected)
    case.url, case.page, case.xfail = expected.url or expected.base_url, expected.page, excuse_of(expected.xfail)
    case.tags, case.thresholds = listed(expected.tags), listed(expected.thresholds)
    case.selector_limits = expected.limits
    for index, threshold in enumerate(case.thresholds):
        try:
            parse_threshold(threshold)
        except WebbenchError as error:
            raise file.error(str(error), "thresholds", index) from None
    case.path, case.line = path, file.line("thresholds")

    names = set()
    for index, rule in enumerate(expected.rules):
        case.rules.append(spec := RuleSpec.of(rule, path, file.line("rules", index), is_typed=True))
        if spec.id is not None and spec.id in names:
            raise file.error(f"the rule id {spec.id!r} is given twice", "rules", index)
        names.add(spec.id)
    if isinstance(expected.selectors, dict):
        expected.selectors = [Selector(name, selector=css) for name, css in expected.selectors.items()]
    if isinstance(expected.fields, dict):
        case.selectors = expected.selectors
        case.rules += field_rules(expected.fields, file, "fields")
    else:
        case.selectors = expected.fields
    case.rules += field_rules(expected.data, file, "data", exact=True) + field_rules(
        expected.metadata, file, "metadata"
    )
    case.rules += _groundlane_rules(expected, case, file)


def _groundlane_rules(expected: _Expected, case: Case, file: datafiles.DataFile) -> list[RuleSpec]:
    rules: dict[tuple[str, str], list[dict[str, Any]]] = {
        ("required_text", "requiredText"): [{"text": text} for text in expected.required_text],
        ("rejected_text", "rejectedText"): [{"text": text} for text in expected.rejected_text],
        ("link", "links"): expected.links,
        ("image", "images"): expected.images,
        ("table_shape", "tables"): expected.tables,
    }
    if expected.expected_blocks is not None:
        rules["min_blocks", "expectedBlocks"] = [{"count": expected.expected_blocks}]
    if expected.expected_table_cells is not None:
        rules["table_cells", "expectedTableCells"] = [{"count": expected.expected_table_cells, "blank": _blanks(case)}]
    if expected.missing_fields is not None:
        rules["missing_fields", "missingFields"] = [{"names": expected.missing_fields}]
    return [
        RuleSpec(kind, rule, None, file.path, file.line(key)) for (kind, key), each in rules.items() for rule in each
    ]


def _blanks(case: Case) -> int | None:
    if not case.source or case.source.suffix != ".csv":
        return None
    return sum(not cell.strip() for row in csv.reader(io.StringIO(case.source.text(), newline="")) for cell in row)
