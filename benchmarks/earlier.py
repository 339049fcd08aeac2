"""Today's code beside an earlier commit of it, each on its own copy of the same input."""

import argparse
import json
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import inputs
from processes import PYTEST, Cost, best_of, measure, report, timed

ROOT = Path(__file__).parents[1]
OLD_TRAFILATURA = "trafilatura==2.0.0"


@cache
def _python_of(commit: str) -> Path:
    """An interpreter that has the commit installed, and the same trafilatura as this one."""
    from trafilatura import __version__

    home = ROOT / f".venv-{commit}"
    if not (home / "complete").exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        wanted = [f"git+{ROOT.as_uri()}@{commit}", f"trafilatura=={__version__}"]
        subprocess.run([home / "bin/python", "-m", "pip", "install", "--quiet", *wanted], check=True)
        (home / "complete").touch()
    return home / "bin/python"


def _sides(options: argparse.Namespace, scratch: Path) -> list[tuple[list[str | Path], Path]]:
    """The pytest command and the folder of today's code, and those of the commit."""
    sides = []
    for name, python in (("today", sys.executable), ("earlier", _python_of(options.commit))):
        (scratch / name).mkdir(exist_ok=True)
        sides.append(([python, *PYTEST[1:]], scratch / name))
    return sides


def _both(options: argparse.Namespace, scratch: Path, work: str, *flags: str, tries: int = 1) -> None:
    jobs = [([*pytest, *flags], folder) for pytest, folder in _sides(options, scratch)]
    today, earlier = best_of(tries, jobs, codes=(0, 1))
    _report(options, work, today, earlier)


def _report(options: argparse.Namespace, work: str, today: Cost, earlier: Cost) -> None:
    report(work, str(today), f"{options.commit}: {earlier}", earlier.seconds / today.seconds)


def _save_outputs(zyte: Path, scratch: Path) -> None:
    """Those of an old trafilatura go to `old`, and those of the installed one to `new`."""
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
    subprocess.run([*pip, "--target", scratch / "old-release", OLD_TRAFILATURA], check=True)
    loop = [sys.executable, Path(__file__).with_name("bare_loop.py"), zyte]
    subprocess.run([*loop, scratch / "old"], check=True, env={"PYTHONPATH": str(scratch / "old-release")})
    subprocess.run([*loop, scratch / "new"], check=True)


def compare(options: argparse.Namespace, scratch: Path) -> None:
    _save_outputs(options.zyte, scratch)
    versions = [(path.read_text(), (scratch / "new" / path.name).read_text()) for path in (scratch / "old").iterdir()]
    (scratch / "pairs.json").write_text(json.dumps([(old, new) for old, new in versions if old != new]))
    jobs: dict[str, list[str | Path]] = {
        "two releases of trafilatura, where they differ": ["compare-saved", scratch / "pairs.json"],
        "Zyte's references and trafilatura": ["compare", options.zyte],
        "500,000 characters with one change": ["compare-long", "500000"],
    }
    for work, job in jobs.items():
        rounds = [
            [timed(python, "ours", job) for python in (sys.executable, _python_of(options.commit))] for _ in range(3)
        ]
        today, earlier = map(min, zip(*rounds, strict=True))
        report(
            f"`wb.compare`: {work}",
            f"{today * 1000:,.0f} ms",
            f"{options.commit}: {earlier * 1000:,.0f} ms",
            earlier / today,
        )
        reading = timed(sys.executable, "ours", [job[0].replace("compare", "read"), *job[1:]])
        report("Of that, reading both sides", f"{reading * 1000:,.0f} ms", ratio=earlier / reading)


def upgrade(options: argparse.Namespace, scratch: Path) -> None:
    """The snapshots are those of an old trafilatura, and Zyte's pages have references."""
    _save_outputs(options.zyte, scratch)
    for pytest, folder in _sides(options, scratch):
        shutil.copy(options.zyte / "ground-truth.json", folder)
        shutil.copytree(options.zyte / "html", folder / "html")
        measure([*pytest, "--webbench-extractor=recorded:../old", "--snapshot-update"], folder)
    old, new, summary = (
        "--webbench-extractor=recorded:../old",
        "--webbench-extractor=recorded:../new",
        "--webbench-json=summary.json",
    )
    _both(options, scratch, "An upgrade, from saved outputs, with JSON", new, summary, tries=5)
    _both(options, scratch, "The same with nothing changed, which is its floor", old, summary, tries=5)
    _both(options, scratch, "An upgrade, with the extraction", "--webbench-extractor=trafilatura", tries=3)


def rows(options: argparse.Namespace, scratch: Path) -> None:
    inputs.write_rows(scratch / "data.jsonl", options.rows)
    for _, folder in _sides(options, scratch):
        (folder / "data.jsonl").hardlink_to(scratch / "data.jsonl")
    size = f"{options.rows:,} rows ({(scratch / 'data.jsonl').stat().st_size / 1e9:.1f} GB)"
    old, new = "--webbench-extractor=column:old", "--webbench-extractor=column:new"
    _both(options, scratch, f"{size}, scored, with JSON", old, "--webbench-score-only", "--webbench-json=summary.json")
    _both(options, scratch, f"{size}, `--snapshot-update`", old, "--snapshot-update")
    _both(options, scratch, f"{size}, most differ from their snapshots", new, "--tb=no")


def memory(options: argparse.Namespace, scratch: Path) -> None:
    for _, folder in _sides(options, scratch):
        inputs.write_case(folder, *inputs.lightly_damaged(5_000_000))
    _both(
        options, scratch, "A 5 MB document", "case", "--webbench-extractor=recorded:.", "--webbench-json=summary.json"
    )


def collection(options: argparse.Namespace, scratch: Path) -> None:
    for _, folder in _sides(options, scratch):
        inputs.write_rows(folder / "data.jsonl", 20_000, menu_links=0)
    flags = ["--webbench-extractor=column:old", "--collect-only", "-qq"]
    _both(options, scratch, "Collecting 20,000 cases", *flags)
    _both(options, scratch, "The same, `--webbench-score-only`", *flags, "--webbench-score-only")
    (floor := scratch / "floor").mkdir()
    shutil.copy(Path(__file__).with_name("empty_items.py"), floor / "conftest.py")
    (floor / "data.rows").touch()
    report("As many items that do nothing, without the plugin", str(measure([*PYTEST[:-2], *flags[1:]], floor)))
