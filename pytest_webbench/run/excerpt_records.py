"""What the JSON summary holds of a case's documents, for the HTML report."""

from typing import Literal

from msgspec import Struct


class Piece(Struct, array_like=True):
    """A stretch of text, its styles, and the kind of the finding that it is part of."""

    text: str
    styles: str = ""
    kind: str = ""


class Part(Struct, array_like=True):
    pieces: list[Piece]
    rowspan: int = 1
    colspan: int = 1


class Line(Struct, array_like=True):
    """A block with one part, a table row with a part for each cell, or a `gap` where lines are left out."""

    tag: str
    parts: list[Part] = []


class Box(Struct):
    label: str
    bbox: tuple[float, float, float, float]
    page: int
    role: Literal["output", "passed", "failed"]


class Excerpts(Struct, omit_defaults=True):
    """The documents around their findings, for the HTML report."""

    reference: list[Line] | None = None
    snapshot: list[Line] | None = None
    output: list[Line] = []
    boxes: list[Box] = []
