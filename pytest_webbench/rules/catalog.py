"""The built-in rule types, by the name that a rule gives as its `type`."""

from collections.abc import Mapping

from .base import Rule
from .exact import expectations as exact
from .exact import hits
from .olmocr import checks as olmocr
from .parsebench import anchored_tables, bags, chart_arrays, charts, colours, layout, structure, styles, tables, text

RuleTypes = Mapping[str, type[Rule]]

UNSUPPORTED = frozenset(
    """form_field diagram_graph diagram_edge diagram_count table_marker_cells page_decoration watermark_removal
    rotate_check""".split()  # noqa: SIM905
)
RULES: dict[str, type[Rule]] = {
    name: rule
    for module in (
        text,
        bags,
        styles,
        colours,
        structure,
        tables,
        anchored_tables,
        charts,
        chart_arrays,
        layout,
        olmocr,
        exact,
        hits,
    )
    for name, rule in module.RULES.items()
}
DROPPING_SCRIPTS = {
    rule
    for module in (text, bags, styles, colours, structure, tables, anchored_tables, charts, chart_arrays)
    for rule in module.RULES.values()
    if rule.ignores_scripts
}
