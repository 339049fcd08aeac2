"""The JSON summary of a run. docs/summary.schema.json is generated from these records."""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from ..errors import InputError
from ..inputs.files import read_text
from ..run.results import CaseResult, Status


class Scope(Struct):
    """The gates that one settings file, or the command line, sets for its cases."""

    gates: list[str]
    extractors: list[str]
    strict: bool = False
    partial: str | None = None  # why these gates cannot be judged on the cases that were selected


class Plan(Struct, kw_only=True):
    """What collection found: the extractors, the gates, and how many results to expect."""

    extractors: dict[str, str] = {}  # each one's spec
    against: str | None = None  # what took the place of the stored snapshots
    against_commit: str | None = None  # if that was git:REV
    scopes: dict[str, Scope] = {}
    expected: int = 0  # results, from this run
    total: int = 0  # cases, in all shards together
    digest: str = ""  # of those cases' ids
    shard: tuple[int, int] | None = None
    partial: str | None = None  # why this is not a whole run
    skipped: dict[str, str] = {}  # the cases that are no part of the suite, each with its reason
    problems: list[str] = []
    notices: list[str] = []
    environment: dict[str, str] = {}  # on its way from where the cases run to the summary


class Gate(Struct):
    """The outcome of one gate for one extractor."""

    expression: str
    extractor: str
    value: float | None
    outcome: Status
    message: str = ""
    scope: str = ""
    before: float | None = None  # for a relative gate; `value` is then over the same cases


class FidelityCases(Struct):
    """Which cases of a group are behind its fidelity.

    `only` says which were measured, if not all: those that `differ` from their snapshots, `new` ones, `both` sorts, or
    those for which the settings `asked`.
    """

    measured: int
    no_witness: int  # further cases, which were due but have no figure
    compared: int  # of those measured, the ones with a figure from before
    only: Literal["differ", "new", "both", "asked"] | None = None


class Group(Struct):
    """The figures of some of an extractor's cases: all of them, or those with one tag."""

    cases: int
    metrics: dict[str, float]
    applied_to: dict[str, int]  # for each metric, the number of cases behind it
    verdicts: dict[str, int]
    errors: int
    empty: int
    before: dict[str, float] = {}  # the same figures for the snapshots
    after: dict[str, float] = {}  # and for the outputs of just those cases
    compared: int = 0  # the number of those cases
    fidelity_cases: FidelityCases | None = None  # if fidelity was due for any


class ExtractorSummary(Group):
    """The figures of all of an extractor's cases, and those for each tag."""

    by_tag: dict[str, Group] = {}


class Cause(Struct):
    """One fault or repair, on however many pages. `cause` is from the fixed list, and `cases` are node ids, the worst first."""

    id: str
    label: str
    status: Literal["error", "new", "changed", "repair"]
    words: int = 0
    cases: list[str] = []
    kind: str = ""
    cause: str = ""
    example: str = ""
    extractors: list[str] = []


class Standings(Struct):
    """Each extractor's mean case score, best first, over the cases that all of them have a score for."""

    metric: str
    cases: int
    scores: dict[str, float]


class Duel(Struct):
    """A comparison of two extractors, on the cases that all extractors have a score for.

    `difference` is the mean of the first's score minus the second's.
    """

    metric: str
    first: str
    second: str
    wins: int
    losses: int
    ties: int
    difference: float
    low: float  # of the 95% interval
    high: float


class Summary(Struct, kw_only=True):
    """The result of a whole run, from which every report is rendered."""

    schema_version: Literal[1] = 1
    ok: bool
    environment: dict[str, str] = {}
    extractors: dict[str, ExtractorSummary] = {}
    gates: list[Gate] = []
    causes: list[Cause] = []  # in order of harm
    problems: list[str] = []  # what fails the run without being a check or a gate
    notices: list[str] = []  # what the user must be told, though it fails nothing
    reused: int = 0  # outputs that --webbench-reuse took from recordings
    leaderboard: Standings | None = None  # if there are several extractors
    comparisons: list[Duel] = []
    plan: Plan = msgspec.field(default_factory=Plan)
    cases: list[CaseResult] = []


def read_summary(path: Path) -> Summary:
    """Read a summary that an earlier run saved as JSON."""
    try:
        return msgspec.json.decode(read_text(path), type=Summary)
    except msgspec.DecodeError as error:
        raise InputError(path, f"is not a summary that this release of pytest-webbench can read: {error}") from None


def json_schema() -> dict[str, object]:
    """Return the content of docs/summary.schema.json. The records' docstrings are part of it."""
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(Summary)}
