"""Rule types, and judging an output by a list of rules."""

from .base import Outcome, Output, Rule, RuleError
from .catalog import RULES, UNSUPPORTED
from .judging import Broken, build, check_keys, check_types, judge_all

__all__ = [
    "RULES",
    "UNSUPPORTED",
    "Broken",
    "Outcome",
    "Output",
    "Rule",
    "RuleError",
    "build",
    "check_keys",
    "check_types",
    "judge_all",
]
