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


class Expression(Struct, frozen=True):
    text: str
    metric: str
    operator: str
    bound: float
    tag: str | None

    def holds(self, value: float) -> bool:
        return bool(_OPERATORS[self.operator](round(value, 12), self.bound))

    def explain(self, value: float) -> str:
        shown = f"{value:.4g}" if abs(value) < 1 else f"{value:.6g}"
        if self.holds(float(shown)) != self.holds(value):  # rounding must not seem to meet the bound
            shown = repr(value)
        return f"{self.metric} is {shown}, which {'meets' if self.holds(value) else 'misses'} {self.text}"


@lru_cache(maxsize=1024)
def parse_gate(text: str) -> Expression:
    found = _EXPRESSION.fullmatch(text)
    if not found:
        raise WebbenchError(
            f"cannot read {text!r}; write a metric, one of >= <= > < ==, and a number, as in 'text_edit>=0.9'"
        )
    metric, sign, bound, tag = found.groups()
    return Expression(f"{metric}{sign}{bound}" + (f"@{tag}" if tag else ""), metric, sign, float(bound), tag)


def parse_threshold(text: str) -> Expression:
    expression = parse_gate(text)
    if expression.tag:
        raise WebbenchError(f"only a gate can be limited to a tag: {text!r}")
    return expression
