"""Large inputs, each at its usual size and at ten times it. No peer finishes these."""

import argparse
import shutil
from collections.abc import Callable
from pathlib import Path

import inputs
import upgrades
from processes import PYTEST, WEBBENCH, best_of, measure, report


def _many_tables(number: int) -> tuple[str, str]:
    expected, actual = zip(*(inputs.tables(10, 5, 0.1, seed) for seed in range(number)), strict=True)
    return "\n\nText.\n\n".join(expected), "\n\nText.\n\n".join(actual)


def _repetitive(size: int) -> tuple[str, str]:
    return "again and " * (size // 10), ("again and " * 99 + "again but ") * (size // 1100)


DOCUMENTS: dict[str, tuple[int, Callable[[int], tuple[str, str]]]] = {
    "A table of {:,}x20, 5% of cells damaged": (200, lambda rows: inputs.tables(rows, 20, 0.05)),
    "A table of {:,}x20, half of cells damaged": (200, lambda rows: inputs.tables(rows, 20)),
    "{:,} tables": (20, _many_tables),
    "{:,} characters, lightly damaged": (500_000, inputs.lightly_damaged),
    "{:,} characters, unrelated": (100_000, lambda size: (inputs.prose(size, 1), inputs.prose(size, 2))),
    "{:,} characters, repetitive": (100_000, _repetitive),
}


def documents(options: argparse.Namespace, scratch: Path) -> None:
    """A whole pytest run with the usual metrics and all findings, and `webbench diff`."""
    for title, (usual, make) in DOCUMENTS.items():
        for size in (usual, 10 * usual):
            inputs.write_case(scratch, *make(size))
            run = measure([*PYTEST, "case", "--webbench-extractor=recorded:.", "--webbench-json=summary.json"], scratch)
            diff = measure([*WEBBENCH, "diff", "case/expected.md", "case.md"], scratch)
            report(title.format(size), f"pytest {run}; `diff` {diff}")


def chunks(options: argparse.Namespace, scratch: Path) -> None:
    """A PDF whose output has lost a word on each page: as one string, and in ten overlapping chunks for each page."""
    for pages in (300, 1000):
        (folder := scratch / str(pages)).mkdir()
        upgrades.pdf(folder, pages)
        shutil.copy(Path(__file__).with_name("splitting.py"), folder)
        jobs = []
        for name in ("whole", "chunks"):
            shutil.copytree(folder / "cases", folder / name)
            run = [*PYTEST, name, f"--webbench-extractor=splitting:{name}", "--webbench-json=summary.json"]
            old, new = "--webbench-option=version=old", "--webbench-option=version=new"
            measure([*run, old, "--snapshot-update"], folder, codes=(0,))
            jobs.append(
                {
                    "changed": [*run, new],
                    "unchanged": [*run, old],
                    "verified": [*run, old, "--webbench-gate=fidelity>0"],
                }
            )
        for state in jobs[0]:
            whole, split = best_of(3, [(job[state], folder) for job in jobs], codes=(0, 1))
            work = f"A PDF of {pages:,} pages in {10 * pages:,} chunks, {state}"
            report(work, f"{split}, {split.seconds / whole.seconds:.2f} times as long", f"in one string: {whole}")


def datasets(options: argparse.Namespace, scratch: Path) -> None:
    for rows in (800, 8000):
        (folder := scratch / str(rows)).mkdir()
        inputs.write_rows(folder / "data.jsonl", rows)
        run = [*PYTEST, "--tb=no", "--webbench-extractor=column:old"]
        reports = ["--html=r.html", "--markdown=r.md", "--csv=r.csv"]
        commands = {
            "one row by node id": [*run, f"data.jsonl::row-{rows // 2}"],
            "scored, with JSON": [*run, "--webbench-score-only", "--webbench-json=summary.json"],
            "HTML, Markdown and CSV reports": [*WEBBENCH, "report", "summary.json", *reports],
        }
        if rows < 1000:
            commands["`--snapshot-update`"] = [*run, "--snapshot-update"]
            commands["`--webbench-audit`"] = [*run, "--webbench-audit"]
        for title, command in commands.items():
            report(f"{rows:,} rows, {title}", str(measure(command, folder)))
