"""Thresholds and gates: `text_edit>=0.9` or `text_edit>=before-0.01`, and for a gate also `text_edit>=0.9@finance`."""

import operator
import re
from functools import lru_cache

from msgspec import Struct

from ..errors import WebbenchError

_OPERATORS = {">=": operator.ge, "<=": operator.le, "==": operator.eq, ">": operator.gt, "<": operator.lt}
_BEFORE = "before"
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?"
_BOUND = rf"-?{_NUMBER}|(?-i:{_BEFORE})(?:\s*[+-]\s*{_NUMBER})?"
_EXPRESSION = re.compile(rf"\s*([\w.-]+)\s*(>=|<=|==|>|<)\s*({_BOUND})\s*(?:@\s*(\S.*?)\s*)?", re.I | re.A)
_DECIMALS = 12  # past these, a difference from the bound is the noise of floating point


class Expression(Struct, frozen=True):
    """A bound on a metric.

    `text` is the expression without spaces. If it `is_relative`, `bound` is added to the metric's earlier value, which
    the methods take as `before`.
    """

    text: str
    metric: str
    operator: str
    bound: float
    tag: str | None
    is_relative: bool = False

    def holds(self, value: float, before: float = 0.0) -> bool:
        """Whether the value meets the bound."""
        return bool(_OPERATORS[self.operator](round(value - before, _DECIMALS), self.bound))

    def explain(self, value: float, before: float = 0.0) -> str:
        """Return a sentence such as `text_edit is 0.85, which misses text_edit>=0.9`."""
        holds = self.holds(value, before)
        shown, shown_before = _format_value(value), _format_value(before)
        if self.holds(float(shown), float(shown_before)) != holds:  # rounding must not seem to meet the bound
            shown, shown_before = repr(value), repr(before)
        verb = "meets" if holds else "misses"
        if self.is_relative:
            return f"{self.metric} is {shown} and was {shown_before}, which {verb} {self.text}"
        return f"{self.metric} is {shown}, which {verb} {self.text}"


def _format_value(value: float) -> str:
    """Return a value with four significant digits, or with six from 1 on."""
    if abs(value) < 1:
        return f"{value:.4g}"
    return f"{value:.6g}"


@lru_cache(maxsize=1024)
def parse_gate(text: str) -> Expression:
    """Parse a bound on a whole run, or with `@tag` on the cases that have the tag."""
    match = _EXPRESSION.fullmatch(text)
    if not match:
        raise WebbenchError(
            f"cannot read {text!r}; write a metric, one of >= <= > < ==, and a number, as in 'text_edit>=0.9'"
            " or 'text_edit>=before-0.01'"
        )
    metric, sign, bound, tag = match.groups()
    bound = "".join(bound.split())
    spelling = f"{metric}{sign}{bound}"
    if tag:
        spelling += f"@{tag}"
    number = float(bound.removeprefix(_BEFORE) or 0)
    return Expression(spelling, metric, sign, number, tag, is_relative=bound.startswith(_BEFORE))


def parse_threshold(text: str) -> Expression:
    """Parse a bound on each single case, which can have no tag."""
    expression = parse_gate(text)
    if expression.tag:
        raise WebbenchError(f"only a gate can be limited to a tag: {text!r}")
    return expression
