"""Thresholds and gates: `text_edit>=0.9`, and for a gate also `text_edit>=0.9@finance`."""

import operator
import re
from functools import lru_cache

from msgspec import Struct

from ..errors import WebbenchError

_OPERATORS = {">=": operator.ge, "<=": operator.le, "==": operator.eq, ">": operator.gt, "<": operator.lt}
_EXPRESSION = re.compile(
    r"\s*([\w.-]+)\s*(>=|<=|==|>|<)\s*(-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?)\s*(?:@\s*(\S.*?)\s*)?", re.I | re.A
)
_DECIMALS = 12  # past these, a difference from the bound is the noise of floating point


class Expression(Struct, frozen=True):
    """A bound on a metric. `text` is its one spelling, without spaces."""

    text: str
    metric: str
    operator: str
    bound: float
    tag: str | None

    def holds(self, value: float) -> bool:
        return bool(_OPERATORS[self.operator](round(value, _DECIMALS), self.bound))

    def explain(self, value: float) -> str:
        """Such as `text_edit is 0.85, which misses text_edit>=0.9`."""
        if abs(value) < 1:
            shown = f"{value:.4g}"
        else:
            shown = f"{value:.6g}"
        if self.holds(float(shown)) != self.holds(value):  # rounding must not seem to meet the bound
            shown = repr(value)
        verb = "meets" if self.holds(value) else "misses"
        return f"{self.metric} is {shown}, which {verb} {self.text}"


@lru_cache(maxsize=1024)
def parse_gate(text: str) -> Expression:
    """A bound on a whole run, or with `@tag` on the cases that have the tag."""
    match = _EXPRESSION.fullmatch(text)
    if not match:
        raise WebbenchError(
            f"cannot read {text!r}; write a metric, one of >= <= > < ==, and a number, as in 'text_edit>=0.9'"
        )
    metric, sign, bound, tag = match.groups()
    spelling = f"{metric}{sign}{bound}"
    if tag:
        spelling += f"@{tag}"
    return Expression(spelling, metric, sign, float(bound), tag)


def parse_threshold(text: str) -> Expression:
    """A bound on each case."""
    expression = parse_gate(text)
    if expression.tag:
        raise WebbenchError(f"only a gate can be limited to a tag: {text!r}")
    return expression
