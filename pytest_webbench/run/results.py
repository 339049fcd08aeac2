"""What is known of a case once it has been judged. These records are the `cases` of the JSON summary."""

from typing import Literal

from msgspec import Struct, field

from ..extraction import Healing
from ..verdict.notes import Note, Verdict, Words
from .excerpt_records import Excerpts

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
    excerpts: Excerpts | None = None
