"""The built-in rule types, by the name that a rule gives as its `type`."""

from collections.abc import Mapping

from . import olmocr
from .base import Rule
from .exact import expectations, hits, passages
from .parsebench import anchored_tables, bags, chart_arrays, charts, colours, layout, structure, styles, tables, text

RuleTypes = Mapping[str, type[Rule]]

# ParseBench has these too. A dataset that uses one still loads, and the rule is an error on its own check.
UNSUPPORTED = frozenset(
    """form_field diagram_graph diagram_edge diagram_count table_marker_cells page_decoration watermark_removal
    rotate_check""".split()  # noqa: SIM905
)

_ON_NORMALIZED_TEXT = {
    **text.RULES,
    **bags.RULES,
    **styles.RULES,
    **colours.RULES,
    **structure.RULES,
    **tables.RULES,
    **anchored_tables.RULES,
    **charts.RULES,
    **chart_arrays.RULES,
}
RULES: dict[str, type[Rule]] = {
    **_ON_NORMALIZED_TEXT,
    **layout.RULES,
    **olmocr.RULES,
    **expectations.RULES,
    **hits.RULES,
    **passages.RULES,
}

# These read `10²` as `10`, unless the user typed the rule: see parsebench/superscripts.py.
DROPPING_SCRIPTS = frozenset(rule for rule in _ON_NORMALIZED_TEXT.values() if rule.ignores_scripts)
