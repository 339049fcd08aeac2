"""A finding, and the evidence that lets two comparisons be weighed against each other."""

from collections.abc import Hashable, Sequence
from typing import Any, Literal, NamedTuple, get_args

from msgspec import Struct

Kind = Literal[
    "omission",
    "hallucination",
    "duplication",
    "alteration",
    "order",
    "formatting",
    "links",
    "tables",
    "code",
    "formulas",
]
KINDS: tuple[Kind, ...] = get_args(Kind)


def kinds_judged(format: str, covers: str) -> tuple[Kind, ...]:
    """What a reference can say something about."""
    if covers == "tables":
        return ("tables",)
    return KINDS[:5] if format == "text" else tuple(kind for kind in KINDS if covers == "everything" or kind != "links")


class Finding(Struct, frozen=True):
    """One piece of damage. Findings with the same `cause` are the same fault, on whichever page."""

    kind: Kind
    message: str
    cause: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"


class Fact(NamedTuple):
    """A property that has different values on the two sides.

    `a` and `b` are tokens. `detail` tells apart facts that belong to the same token.
    """

    name: str
    a: int
    b: int
    expected: Any
    actual: Any
    detail: Hashable = None


class Difference(Struct, kw_only=True, eq=False):
    finding: Finding
    a: range  # where it is on each side, in tokens
    b: range
    lost: Sequence[int] = ()  # tokens of a that b lacks
    added: Sequence[int] = ()  # tokens of b that a lacks
    facts: Sequence[Fact] = ()
    moved: Sequence[int] = ()  # tokens of a that b has elsewhere
