"""Reading a case's expected.yaml or expected.json, in our shape or in one of Groundlane's three."""

import csv
import io
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from ..errors import WebbenchError
from ..inputs import datafiles
from ..inputs.records import excuse_of, listed, without_nulls
from ..settings.expressions import parse_threshold
from ..settings.page_selectors import read_selectors, refuse_unquoted_ids
from .model import Case, RuleSpec, Selector, SelectorLimits


class _ExpectationsFile(Struct, forbid_unknown_fields=True, rename="camel"):
    """The keys that the file may have."""

    url: str | None = None
    page: int | None = None
    description: str | None = None
    tags: list[str] | str = []
    thresholds: list[str] | str = []
    rules: list[Any] = []
    fields: dict[str, Any] | list[Selector] = {}
    selectors: dict[str, str] | list[Selector] = []
    content: list[str] | str | None = None
    furniture: list[str] | str | None = None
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
    """Return a `field` rule for each name and value of the mapping that stands at `keys` in the file."""
    rules = []
    for name, value in values.items():
        fields = {"name": name, "value": value, "exact": exact}
        rules.append(RuleSpec("field", fields, id=name, path=file.path, line=file.line(*keys, name)))
    return rules


def add_expectations(case: Case, path: Path) -> None:
    """Read an expectations file, and set the case's rules, thresholds, tags and other fields from it."""
    file = datafiles.load(path)
    refuse_unquoted_ids(file)
    if file.value is None:
        expected = _ExpectationsFile()
    else:
        expected = file.convert(without_nulls(file.value), _ExpectationsFile)
    case.url = expected.url or expected.base_url
    case.page = expected.page
    case.xfail = excuse_of(expected.xfail)
    case.tags = listed(expected.tags)
    case.selectors = _selectors(expected)
    case.selector_limits = expected.limits
    if expected.content is not None:
        case.content = read_selectors("content", expected.content, file.error)
    if expected.furniture is not None:
        case.furniture = read_selectors("furniture", expected.furniture, file.error)

    case.thresholds = listed(expected.thresholds)
    _check_thresholds(case.thresholds, file)
    case.path = path
    case.line = file.line("thresholds")

    case.rules += _listed_rules(expected.rules, file)
    if isinstance(expected.fields, dict):
        case.rules += field_rules(expected.fields, file, "fields")
    case.rules += field_rules(expected.data, file, "data", exact=True)
    case.rules += field_rules(expected.metadata, file, "metadata")
    case.rules += _groundlane_rules(expected, case, file)


def _selectors(expected: _ExpectationsFile) -> list[Selector]:
    """Return the file's selectors. Groundlane lists them under `fields`; our `selectors` may just map names to CSS."""
    if isinstance(expected.fields, list):
        return expected.fields
    if isinstance(expected.selectors, dict):
        return [Selector(name, selector=css) for name, css in expected.selectors.items()]
    return expected.selectors


def _check_thresholds(thresholds: list[str], file: datafiles.DataFile) -> None:
    """Refuse a threshold that cannot be parsed, at its own line."""
    for index, threshold in enumerate(thresholds):
        try:
            parse_threshold(threshold)
        except WebbenchError as error:
            raise file.error(str(error), "thresholds", index) from None


def _listed_rules(given: list[Any], file: datafiles.DataFile) -> list[RuleSpec]:
    """Return the rules under the `rules` key. Refuse an id that is given twice."""
    rules = []
    ids = set()
    for index, fields in enumerate(given):
        rule = RuleSpec.of(fields, file.path, file.line("rules", index), is_typed=True)
        if rule.id is not None and rule.id in ids:
            raise file.error(f"the rule id {rule.id!r} is given twice", "rules", index)
        ids.add(rule.id)
        rules.append(rule)
    return rules


def _groundlane_rules(expected: _ExpectationsFile, case: Case, file: datafiles.DataFile) -> list[RuleSpec]:
    """Return the rules that Groundlane's keys stand for, each placed at its key."""
    rules = []

    def add(key: str, rule_type: str, fields: dict[str, Any]) -> None:
        rules.append(RuleSpec(rule_type, fields, path=file.path, line=file.line(key)))

    for text in expected.required_text:
        add("requiredText", "required_text", {"text": text})
    for text in expected.rejected_text:
        add("rejectedText", "rejected_text", {"text": text})
    for link in expected.links:
        add("links", "link", link)
    for image in expected.images:
        add("images", "image", image)
    for table in expected.tables:
        add("tables", "table_shape", table)
    if expected.expected_blocks is not None:
        add("expectedBlocks", "min_blocks", {"count": expected.expected_blocks})
    if expected.expected_table_cells is not None:
        add(
            "expectedTableCells",
            "table_cells",
            {"count": expected.expected_table_cells, "blank": _count_blank_cells(case)},
        )
    if expected.missing_fields is not None:
        add("missingFields", "missing_fields", {"names": expected.missing_fields})
    return rules


def _count_blank_cells(case: Case) -> int | None:
    """Return how many cells of a CSV source are blank, or None for any other source."""
    if not case.source or case.source.suffix != ".csv":
        return None
    rows = csv.reader(io.StringIO(case.source.text(), newline=""))
    return sum(not cell.strip() for cell in chain.from_iterable(rows))
