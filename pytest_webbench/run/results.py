"""What is known of a case once it has been judged. These records are the `cases` of the JSON summary."""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct, field

from ..extraction import Healing
from ..sources.place import Place
from ..verdict.notes import Note, Verdict, Words
from ..verdict.records.verification import RecordVerification

Side = Literal["", "-", "+"]  # in both documents, only in the old one, only in the new one
Status = Literal["passed", "failed", "xfailed", "skipped", "error"]
FAILING = ("failed", "error")
MOST_FINDINGS = 60  # of a case, in order of harm; past that, only changes and the first of each cause are kept
TIE = 1e-9  # a smaller difference of two scores is neither a gain nor a loss
MOST_HITS = 50
CHECKED_SHARE = "checked_share"  # every case with fidelity has it. It is no quality, so it ranks and judges nothing.


class Run(Struct, array_like=True, omit_defaults=True, gc=False):
    """A stretch of text. `findings` are indexes in the case's. With the style `cut`, it says what is left out."""

    text: str
    styles: str = ""
    side: Side = ""
    findings: list[int] = []


class RowCell(Struct, array_like=True, omit_defaults=True):
    """`above` continues a cell of an earlier row, so that a row can be shown without its neighbours."""

    runs: list[Run]
    role: Literal["", "header", "above"] = ""
    colspan: int = 1


class Row(Struct, array_like=True, omit_defaults=True):
    """A line with one cell, or a row of a table. In a list, it has a `depth`, and a `marker` if it opens an item.

    For a row of both documents, `alone` has the line of each side that leaving out the other's runs would not give.
    """

    tag: str
    cells: list[RowCell]
    side: Side = ""
    depth: int = 0
    marker: str = ""
    alone: "dict[Side, Row]" = {}


@dataclass  # msgspec tells the members of a union apart only if just one is a Struct
class Gap:
    """So many lines are left out here, and so many of those differ."""

    lines: int
    differing: int = 0


Rows = list[Row | Gap]


class Diff(Struct, omit_defaults=True):
    """From one document to another, as they are shown and as they are written."""

    rendered: Rows = []
    raw: Rows = []


class Quotation(Struct):
    """What the source has at the place of some findings: markup inside the elements of `path`, or text."""

    findings: list[int]
    path: str
    runs: list[Run]
    is_near: bool = False  # the findings' text was not found in the source, so this is the text before it


class Picture(Struct, omit_defaults=True):
    """A page of a PDF as a PNG in Base64, or else why there is none."""

    page: int
    png: str = ""
    problem: str = ""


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


Stretch = tuple[int, int]  # the start and the stop of some text, in code points


class PlacedBlock(Struct, array_like=True, omit_defaults=True):
    """A block of a text. For a table, `rows` has each cell's start, stop, rowspan and colspan."""

    tag: str
    stretch: Stretch
    marker: str = ""
    rows: list[list[tuple[int, int, int, int]]] = []


class Spot(Struct, kw_only=True, omit_defaults=True):
    """A fault of an output, or the outcome of one `rule`, with where it stands.

    `marks` are in the output, and are empty stretches where text is missing. `judged` is in the reference or else the
    source, and so means the same for every extractor.
    """

    cause: str
    message: str = ""
    words: int = 0
    rule: str = ""
    score: float = 0.0
    marks: list[Stretch] = []
    judged: list[Stretch] = []
    reference: list[Run] = []
    place: Place | None = None
    source: Quotation | None = None


class PlacedOutput(Struct, kw_only=True, omit_defaults=True):
    """A whole output with its faults, so that it can be shown beside any other extractor's at the same place.

    `spelled` has what the characters for formulas and footnote marks stand for. Each of `matches` is a start in the
    reference or source, a start in `text`, and the length of what the two have in common there.
    """

    text: str
    blocks: list[PlacedBlock]
    styles: dict[str, list[Stretch]] = {}
    spelled: dict[int, str] = {}
    characters_left_out: int = 0
    matches: list[tuple[int, int, int]] = []
    spots: list[Spot] = []
    spots_left_out: int = 0


class Excerpts(Struct, omit_defaults=True):
    """The documents around their findings, for the HTML report.

    `opening` is an output that has no diff: its start, or its faults against the source. Only earlier releases wrote `reference`, `snapshot` and `output`.
    """

    from_snapshot: Diff | None = None
    from_reference: Diff | None = None
    opening: Rows | None = None
    quotations: list[Quotation] = []
    pictures: list[Picture] = []
    boxes: list[Box] = []
    boxes_left_out: int = 0
    placed: PlacedOutput | None = None  # if the case has several extractors
    reference: list[Line] | None = None
    snapshot: list[Line] | None = None
    output: list[Line] | None = None


class Check(Struct, gc=False):
    name: str
    type: str
    outcome: Status
    score: float | None = None
    message: str = ""


class ValueCounts(Struct):
    """How many of a record's texts and numbers its source has, and how many it lacks."""

    found: int
    absent: int

    @classmethod
    def of(cls, record: RecordVerification) -> "ValueCounts | None":
        """Return the counts, or None if no value was looked for."""
        return cls(record.found, record.values - record.found) if record.values else None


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
    tries: int = 1
    flaky: dict[str, int] = {}  # how many differences came and went among the tries, by cause
    no_witness: str | None = None  # why the source could not testify, if it was asked
    # Whether each selector of `content` and `furniture` matches on the page, by the message for a run where none does.
    selector_matches: dict[str, bool] = {}
    no_fidelity: str | None = None  # why it has no fidelity, if that was due
    values: ValueCounts | None = None  # of a record without a snapshot, if its source is a witness
    reused: bool | None = None  # with --webbench-reuse, whether the output is a recording's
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
    is_from_benchmark: bool = False  # then the benchmark's own metric ranks extractors
    excerpts: Excerpts | None = None

    @property
    def fails(self) -> bool:
        return any(check.outcome in FAILING for check in self.checks)

    @property
    def may_have_fallen(self) -> bool:
        """Whether the output has a change from its snapshot that could lower a score."""
        return self.verdict in ("worse", "changed")

    @property
    def has_net_gain(self) -> bool:
        """Whether the output is worse in some place, though its fidelity rose."""
        if self.verdict != "worse" or self.error or "fidelity" not in self.before:
            return False
        return self.metrics.get("fidelity", 0) > self.before["fidelity"] + TIE
