"""Measures each feature beside its fastest peer, which it installs from PyPI. docs/speed.md explains the method."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import earlier
import interfaces
import pdfmux_peer
import scale
from processes import PYTEST, WEBBENCH, best_of, measure, report, timed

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
    ours = timed(sys.executable, "ours", job)
    for rival in rivals:
        theirs = timed(peer("python", options.peer_python), rival, job)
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
    command.append(f"-ocache_dir={scratch}/cache")  # pytest would load the node ids of an earlier benchmark
    for mode in (["--webbench-score-only"], [], ["--webbench-items=check"]):
        (ours,) = best_of(1 if "--webbench-items=check" in mode else 3, [([*command, *mode], options.rules)], (0, 1))
        figures = [f"{cost.cpu:.1f} CPU s, {cost.megabytes:.0f} MB" for cost in (ours, theirs)]
        report(
            f"Rules, {f'`{mode[0]}`' if mode else 'default'}",
            figures[0],
            f"parse-bench: {figures[1]}",
            theirs.cpu / ours.cpu,
        )


def verify(options: argparse.Namespace, scratch: Path) -> None:
    """Both tools check a folder of PDFs against one parser's Markdown, and write JSON."""
    sources, outputs = options.pdfs[:2]
    commands = [
        [*WEBBENCH, "verify", sources, outputs, "--json", "ours.json"],
        pdfmux_peer.command(sources, outputs, Path("theirs.json")),
    ]
    ours, theirs = best_of(3, [(command, scratch) for command in commands], codes=(0, 1))
    # A crash exits with 1 too, and must not count as speed.
    number = len(list(sources.glob("*.pdf")))
    for name, key in (("ours.json", "cases"), ("theirs.json", "documents")):
        if len(json.loads((scratch / name).read_bytes())[key]) != number:
            raise SystemExit(f"{name} does not report on {number} PDFs")
    figures = [f"{cost.cpu:.1f} CPU s, {cost.megabytes:.0f} MB" for cost in (ours, theirs)]
    report(f"`webbench verify`, {number} PDFs", figures[0], f"pdfmux: {figures[1]}", theirs.cpu / ours.cpu)


def parsers(options: argparse.Namespace, scratch: Path) -> None:
    """Several parsers in one run, which reads each PDF once, beside a run for each."""
    sources, *outputs = options.pdfs
    shutil.copytree(sources, scratch / "sources")
    command = [*PYTEST, "--webbench-cases=sources", "--webbench-score-only", "--webbench-gate=fidelity>0"]
    flags = [f"--webbench-extractor={folder.name}=recorded:{folder}" for folder in outputs]
    jobs = [([*command, *flags], scratch), *(([*command, flag], scratch) for flag in flags)]
    together, *alone = best_of(3, jobs)
    apart = sum(cost.cpu for cost in alone)
    work = f"{len(outputs)} parsers in one run"
    report(work, f"{together.cpu:.1f} CPU s", f"a run for each: {apart:.1f} CPU s", apart / together.cpu)


def startup(options: argparse.Namespace, scratch: Path) -> None:
    for name in ("article", "chart", "price"):
        shutil.copytree(HERE.parent / "fixtures" / name, scratch / "small" / name)
    (scratch / "other").mkdir()
    (scratch / "other/test_empty.py").write_text("def test_nothing(): pass\n")
    jobs = [(PYTEST[:-2], "other"), ([*PYTEST, "--webbench-extractor=builtin"], "small"), (PYTEST, "other")]
    bare, *ours = (cost.seconds for cost in best_of(20, [(command, scratch / folder) for command, folder in jobs]))
    for work, seconds in zip(("Three small fixtures", "A project that does not use the plugin"), ours, strict=True):
        report(work, f"{seconds:.3f} s", f"pytest with one empty test: {bare:.3f} s", bare / seconds)


def everyday(options: argparse.Namespace, scratch: Path) -> None:
    """Nothing has changed since the snapshots were stored."""
    shutil.copy(options.zyte / "ground-truth.json", scratch)
    shutil.copytree(options.zyte / "html", scratch / "html")
    command = [*PYTEST, "--webbench-extractor=trafilatura"]
    measure([*command, "--snapshot-update"], scratch, codes=(0,))
    modes = [[], ["--webbench-jobs=2"], ["-pxdist", "-n2"]]
    jobs = [([sys.executable, HERE / "bare_loop.py", scratch], scratch)]
    jobs += [([*command, *mode], scratch) for mode in modes]
    bare, *ours = (cost.seconds for cost in best_of(7, jobs))
    for mode, seconds in zip(modes, ours, strict=True):
        work = "An everyday run" + "".join(f", `{flag}`" for flag in mode[-1:])
        report(work, f"{seconds:.2f} s, {seconds / bare:.2f} times as long", f"the bare loop: {bare:.2f} s")


def install(options: argparse.Namespace, scratch: Path) -> None:
    """What a plain install adds to an empty environment, with the compiled files."""

    def megabytes() -> float:
        return sum(path.lstat().st_blocks * 512 for path in scratch.rglob("*")) / 2**20

    subprocess.run([sys.executable, "-m", "venv", scratch], check=True)
    empty = megabytes()
    subprocess.run([scratch / "bin/python", "-m", "pip", "install", "--quiet", HERE.parent], check=True)
    report("A plain install", f"{megabytes() - empty:.0f} MB")


_BESIDE_PEERS = (tables, text, rules, verify, parsers, startup, everyday, install)
_BESIDE_A_COMMIT = (earlier.compare, earlier.upgrade, earlier.rows, earlier.memory, earlier.collection)
_ALONE = (scale.documents, scale.chunks, scale.datasets, interfaces.interfaces)
PARTS = {part.__name__: part for part in (*_BESIDE_PEERS, *_BESIDE_A_COMMIT, *_ALONE)}
NEEDS = {
    "rules": "rules",
    **dict.fromkeys(("verify", "parsers"), "pdfs"),
    **dict.fromkeys(("text", "everyday", "compare", "upgrade"), "zyte"),
}


def _absolute(path: str) -> Path:
    return Path(path).absolute()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--zyte", type=_absolute, help="a clone of scrapinghub/article-extraction-benchmark")
    parser.add_argument("--rules", type=Path, help="a folder with a ParseBench dataset/ and its saved results/")
    parser.add_argument(
        "--pdfs", nargs="+", type=_absolute, help="a folder of NAME.pdf, then one of NAME.md for each parser"
    )
    parser.add_argument("--peer-python", default=sys.executable, help="Python 3.12 or later, which parse-bench needs")
    parser.add_argument("--commit", default="be890cf", help="the earlier commit to run beside (default: release 0.2.0)")
    parser.add_argument("--rows", type=int, default=8000, help="the size of the large dataset")
    options = parser.parse_args()
    if options.pdfs and len(options.pdfs) < 2:
        parser.error("--pdfs needs a folder of outputs after the folder of PDFs")
    print("| Work | pytest-webbench | Peer | Speed ratio |\n|---|---|---|---|")
    for name in options.parts or PARTS:
        if name in NEEDS and not getattr(options, NEEDS[name]):
            print(f"{name} is left out: it needs --{NEEDS[name]}", file=sys.stderr)
            continue
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[name](options, Path(scratch))


if __name__ == "__main__":
    main()
