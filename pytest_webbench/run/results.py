"""What is known of a case once it has been judged. These records are the `cases` of the JSON summary."""

from typing import Literal

from msgspec import Struct, field

from ..extraction import Healing
from ..verdict.notes import Note, Verdict, Words

Status = Literal["passed", "failed", "xfailed", "skipped", "error"]
FAILING = ("failed", "error")
MOST_FINDINGS = 60  # of a case, in order of harm; the rest are only counted, but for those that fail against a snapshot
MOST_HITS = 50


class Check(Struct, gc=False):
    name: str
    type: str
    outcome: Status
    score: float | None = None
    message: str = ""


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


class CaseResult(Struct, kw_only=True):
    name: str
    nodeid: str
    extractor: str
    spec: str = ""  # folders may give one name to different extractors
    tags: list[str]
    verdict: Verdict
    error: str | None = None
    metrics: dict[str, float] = {}
    before: dict[str, float] = {}  # the scores of the snapshot
    checks: list[Check] = []
    ratios: dict[str, tuple[float, float]] = {}
    before_ratios: dict[str, tuple[float, float]] = {}
    findings: list[Note] = []
    findings_left_out: int = 0
    words: Words = field(default_factory=Words)
    no_witness: str | None = None  # why the source could not testify, if it was asked
    empty: bool = False
    was_empty: bool = False  # the snapshot is
    expects_nothing: bool = False  # its reference is empty
    unscored: bool = False  # its reference or a metric failed, so it counts as 0 in every mean that it lacks
    healed: list[Healing] = []
    hits: list[str] = []  # in rank order
    snapshot: Literal["written", "refused"] | None = None
    notices: list[str] = []  # about its files, such as one that was set aside
    audit: dict[str, bool] = {}  # for each fault that was injected, whether it was caught
    scope: str = ""  # which of the plan's gates count this case
    excerpts: Excerpts | None = None
