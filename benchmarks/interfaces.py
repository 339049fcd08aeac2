"""An upgrade through every interface, at its usual size and at ten times it."""

import argparse
import shutil
import subprocess
import sys
import time
from pathlib import Path

import upgrades
from processes import PYTEST, WEBBENCH, Command, measure

_EACH_CASE = """
import json, pathlib, pytest_webbench as wb
def read(path):
    return json.loads(path.read_text()) if path.suffix == ".json" else path.read_text()
for path in pathlib.Path("old").iterdir():
    old, new = read(path), read(pathlib.Path("new", path.name))
    source = next(pathlib.Path("cases", path.stem).glob("source.*"))
"""
_RUN = [*PYTEST, "cases", "--webbench-extractor=recorded:new"]
_STEPS: dict[str, Command] = {
    "against": [*_RUN, "--webbench-against=git:HEAD"],
    "pytest": [*_RUN, "--webbench-json=summary.json", "--webbench-shard=1/1"],
    "`wb.judge`": [sys.executable, "-c", f"{_EACH_CASE}    wb.judge(old, new, source)"],
    "`wb.verify`": [sys.executable, "-c", f"{_EACH_CASE}    wb.verify(source, new)"],
    "`verify`": [*WEBBENCH, "verify", "cases", "new", "--json=verified.json"],
    "`diff`": [*WEBBENCH, "diff", "old", "new"],
    "`report`": [*WEBBENCH, "report", "summary.json", "--html=report.html", "--markdown=r.md", "--csv=r.csv"],
    "`merge`": [*WEBBENCH, "merge", "summary.json"],
    "`show`": [*WEBBENCH, "show", "big"],
    "`review`": ["sh", "-c", 'yes r | "$@" review', "sh", *WEBBENCH],  # it refuses each cause
    "`accept`": [*WEBBENCH, "accept", "big", "--worse"],
}


def _store_snapshots(folder: Path) -> None:
    (folder / "pytest.ini").touch()
    measure([*PYTEST, "cases", "--webbench-extractor=recorded:old", "--snapshot-update"], folder, codes=(0,))
    git = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org", "-c", "gc.auto=0"]
    for step in (["init"], ["add", "cases"], ["commit", "--message=Snapshots"]):
        subprocess.run([*git, *step], cwd=folder, check=True, capture_output=True)


def _seconds_in_a_browser(report: Path) -> float:
    """To open the report, and then its worst case."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"]).new_page()
        start = time.perf_counter()
        page.goto(report.as_uri())
        page.wait_for_selector("#case[aria-busy=false]", state="attached")
        page.keyboard.press("j")
        page.wait_for_selector("#case[aria-busy=false] h2", timeout=600_000)
        return time.perf_counter() - start


def interfaces(options: argparse.Namespace, scratch: Path) -> None:
    print(f"\n| Upgrade | {' | '.join(_STEPS)} | browser | Most memory |\n{'|---' * (len(_STEPS) + 3)}|")
    for title, (usual, write) in upgrades.SHAPES.items():
        for size in (usual, 10 * usual):
            (folder := scratch / f"{write.__name__}-{size}").mkdir()
            write(folder, size)
            _store_snapshots(folder)
            costs = [measure(command, folder) for command in _STEPS.values()]
            seconds = [*(cost.seconds for cost in costs), _seconds_in_a_browser(folder / "report.html")]
            cells = [
                title.format(size),
                *(f"{it:.1f}" for it in seconds),
                f"{max(it.megabytes for it in costs):.0f} MB",
            ]
            print(f"| {' | '.join(cells)} |", flush=True)
