"""Measures each feature beside its fastest peer, which it installs from PyPI. docs/speed.md explains the method."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import scale
from processes import PYTEST, best_of, measure, report

HERE = Path(__file__).parent
PEERS = HERE.parent / ".venv-peers"


@cache
def peer(program: str, python: str) -> Path:
    if not (PEERS / "complete").exists():
        pip = [PEERS / "bin/python", "-m", "pip", "install", "--quiet"]
        subprocess.run([python, "-m", "venv", PEERS], check=True)
        subprocess.run(
            [
                *pip,
                "parse-bench[fast]==1.0.4",
                "apted",
                "docling-metrics-table",
                "jieba",
                "jsonlines",
                "openai",
                "python-dotenv",
            ],
            check=True,
        )
        subprocess.run([*pip, "--no-deps", "webmainbench"], check=True)  # it pins a numpy that the others cannot use
        (PEERS / "complete").touch()
    return PEERS / "bin" / program


def compare(options: argparse.Namespace, work: str, job: list[str], rivals: list[str]) -> None:
    def seconds(python: str | Path, tool: str) -> float:
        done = subprocess.run([python, HERE / "timed.py", tool, *job], check=True, stdout=subprocess.PIPE, text=True)
        return float(done.stdout.split()[-1])

    ours = seconds(sys.executable, "ours")
    for rival in rivals:
        theirs = seconds(peer("python", options.peer_python), rival)
        report(work, f"{ours * 1000:,.1f} ms", f"{rival.replace('_', '-')}: {theirs * 1000:,.1f} ms", theirs / ours)


def tables(options: argparse.Namespace, scratch: Path) -> None:
    for size in (["15", "8"], ["40", "12"], ["150", "10"]):
        compare(options, f"`table_TEDS`, {'x'.join(size)}", ["table_TEDS", *size], ["apted", "docling"])
    compare(options, "`gtrm`, 40x12", ["gtrm", "40", "12"], ["parse_bench"])


def text(options: argparse.Namespace, scratch: Path) -> None:
    compare(options, "WebMainBench's six metrics, 181 pages", ["score", options.zyte], ["webmainbench"])
    compare(options, "`wb.compare`, the same pages", ["compare", options.zyte], ["webmainbench"])


def rules(options: argparse.Namespace, scratch: Path) -> None:
    evaluate = [
        "evaluation",
        "run",
        "results",
        "--test_cases_dir",
        "dataset",
        "--report_dir",
        scratch / "report",
        "--max_workers",
        "1",
        "--export_html",
        "False",
    ]
    theirs = measure([peer("parse-bench", options.peer_python), *evaluate], options.rules, codes=(0,))
    command = [*PYTEST, "dataset", "--webbench-extractor=recorded:results", f"--webbench-json={scratch}/summary.json"]
    for mode in (["--webbench-score-only"], [], ["--webbench-items=check"]):
        (ours,) = best_of(1 if "--webbench-items=check" in mode else 3, [([*command, *mode], options.rules)], (0, 1))
        figures = [f"{cost.cpu:.1f} CPU s, {cost.megabytes:.0f} MB" for cost in (ours, theirs)]
        report(
            f"Rules, {f'`{mode[0]}`' if mode else 'default'}",
            figures[0],
            f"parse-bench: {figures[1]}",
            theirs.cpu / ours.cpu,
        )


def startup(options: argparse.Namespace, scratch: Path) -> None:
    for name in ("article", "chart", "price"):
        shutil.copytree(HERE.parent / "fixtures" / name, scratch / "small" / name)
    (scratch / "other").mkdir()
    (scratch / "other/test_empty.py").write_text("def test_nothing(): pass\n")
    jobs = [(PYTEST[:-2], "other"), ([*PYTEST, "--webbench-extractor=builtin"], "small"), (PYTEST, "other")]
    bare, *ours = (cost.seconds for cost in best_of(20, [(command, scratch / folder) for command, folder in jobs]))
    for work, seconds in zip(("Three small fixtures", "A project that does not use the plugin"), ours, strict=True):
        report(work, f"{seconds:.3f} s", f"pytest with one empty test: {bare:.3f} s", bare / seconds)


def workers(options: argparse.Namespace, scratch: Path) -> None:
    command = [*PYTEST, "-p", "xdist", options.zyte, "--webbench-extractor=trafilatura", "--webbench-score-only"]
    one, two = (cost.seconds for cost in best_of(5, [(command, scratch), ([*command, "-n2"], scratch)]))
    report("trafilatura on 181 pages, `-n 2`", f"{two:.1f} s", f"one process: {one:.1f} s", one / two)


PARTS = {part.__name__: part for part in (tables, text, rules, startup, workers, scale.documents, scale.datasets)}
NEEDS = {"text": "zyte", "workers": "zyte", "rules": "rules"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument(
        "--zyte", type=lambda path: Path(path).absolute(), help="a clone of scrapinghub/article-extraction-benchmark"
    )
    parser.add_argument("--rules", type=Path, help="a folder with a ParseBench dataset/ and its saved results/")
    parser.add_argument("--peer-python", default=sys.executable, help="Python 3.12 or later, which parse-bench needs")
    options = parser.parse_args()
    print("| Work | pytest-webbench | Peer | Speed ratio |\n|---|---|---|---|")
    for name in options.parts or PARTS:
        if name in NEEDS and not getattr(options, NEEDS[name]):
            print(f"{name} is left out: it needs --{NEEDS[name]}", file=sys.stderr)
            continue
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[name](options, Path(scratch))


if __name__ == "__main__":
    main()
