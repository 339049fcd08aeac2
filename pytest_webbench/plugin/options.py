"""Command-line flags."""

import argparse
import re
from typing import Any

import pytest

REPORTS = ("json", "html", "markdown", "csv")
# Flags that override the setting of the same name.
SETTINGS = (
    "snapshot_dir",
    "thresholds",
    "gates",
    "strict",
    "score_only",
    "metrics",
    "items",
    "timeout",
    "tries",
    "jobs",
    "seed",
)

_LONGEST_TIMEOUT_SECONDS = 1e6  # a longer one is refused

# Flags, ours and others', that write files, choose among the cases or take them to other processes; and their values when off.
_OFF_VALUES = {
    **dict.fromkeys(f"webbench_{name}" for name in (*REPORTS, "record", "reuse", "shard", "perturb", "audit")),
    **dict.fromkeys(("xmlpath", "numprocesses")),
    **dict.fromkeys(("update_snapshots", "update_new_snapshots_only", "distload", "looponfail"), False),
    **dict.fromkeys(("keyword", "markexpr"), ""),
    "dist": "no",
}


def switch_off_all_but_extraction(flags: argparse.Namespace) -> None:
    """Switch off the flags that write files, select cases or start xdist.

    A run that serves a command gets the project's `addopts`, which are meant for runs of tests.
    """
    for name, off in _OFF_VALUES.items():
        if hasattr(flags, name):
            setattr(flags, name, off)


def add_to(parser: pytest.Parser) -> None:
    """Add the `--webbench-*` flags. Each is None unless it is given, and only then overrides a setting."""
    group = parser.getgroup("webbench", "regression tests for extractors and parsers")

    def add(flag: str, help: str, dest: str | None = None, **details: Any) -> None:
        group.addoption(
            f"--webbench-{flag}", dest=f"webbench_{dest or flag.replace('-', '_')}", default=None, help=help, **details
        )

    add("extractor", "The extractor to test. Repeat it to compare several.", action="append", metavar="[NAME=]SPEC")
    add("option", "A keyword argument for the extractor.", action="append", metavar="[NAME.]KEY=VALUE")
    add("cases", "Each file that fits is a case, as in 'docs/{name}.pdf'.", action="append", metavar="TEMPLATE")
    add("threshold", "Must hold for each case, as in 'text_edit>=0.9'.", "thresholds", action="append", metavar="EXPR")
    add(
        "gate",
        "Must hold for the run, as in 'overall>=0.8', 'overall>=before-0.005' or 'overall>=0.8@TAG'.",
        "gates",
        action="append",
        metavar="EXPR",
    )
    add("metric", "A costly metric to add, such as rouge5_f1.", "metrics", action="append", metavar="NAME")
    add("strict", "Also fail on the verdicts new and better, and on a skipped gate.", action="store_true")
    add("score-only", "Score everything; only errors, thresholds and gates can fail.", action="store_true")
    add(
        "items",
        "One test item for each check, for each case, or (auto) by the number of rules and --webbench-score-only.",
        choices=("auto", "check", "case"),
    )
    add("timeout", "Time limit for one extraction (default: 120).", type=_parse_seconds, metavar="SECONDS")
    add("tries", "For an extractor that varies: count only what N outputs agree on.", type=_parse_count, metavar="N")
    add("jobs", "How many extractions run at once (default: 1).", type=_parse_count, metavar="N")
    add("snapshot-dir", "Keep snapshots here, not beside the cases.", metavar="DIR")
    add("against", "Judge against the snapshots of git:REV, or against an extractor's outputs.", metavar="X")
    add("accept-worse", "With --snapshot-update: also accept outputs that are judged worse.", action="store_true")
    add("record", "Save the outputs, for recorded:DIR.", metavar="DIR")
    add("reuse", "With --webbench-record: extract only what has no recording there.", action="store_true")
    add("shard", "Run one share of the cases, counting from 1.", type=_parse_shard, metavar="I/N")
    add(
        "perturb",
        "Also try each HTML case with N sets of harmless changes to its markup.",
        type=_parse_count,
        metavar="N",
    )
    add("seed", "The seed of those changes, and of the audit (default: 0).", type=int, metavar="N")
    add("audit", "Inject faults into each output, and report which ones the suite catches.", action="store_true")
    for report in REPORTS:
        add(report, f"Write the {report} report.", metavar="PATH")
    add("reduce", argparse.SUPPRESS, metavar="FOLDER")  # how `webbench reduce` hands over its job


def _parse_shard(text: str) -> list[int]:
    match = re.fullmatch(r"(\d+)/(\d+)", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError(f"write I/N with I from 1 to N, not {text!r}")
    return [int(match[1]), int(match[2])]


def _parse_count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"must be a whole number above 0, not {text!r}")
    return int(text)


def _parse_seconds(text: str) -> float:
    if not 0 < float(text) <= _LONGEST_TIMEOUT_SECONDS:
        raise argparse.ArgumentTypeError(f"must be a number of seconds above 0, not {text!r}")
    return float(text)
