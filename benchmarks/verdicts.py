"""How often verdicts without a reference are right. docs/accuracy.md explains the method."""

import argparse
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import pytest_webbench as wb
from pytest_webbench.metrics.shingles import shingle_scores
from pytest_webbench.verdict.notes import VERDICTS, Words

CLEAR_GAP = 0.1  # of F1, past which one output is plainly better than another
TOLERATED_LOSS = 0.02  # of F1


class Scores(NamedTuple):
    f1: float
    fidelity: float | None  # None if the page has no content that is sure


class Page(NamedTuple):
    path: Path
    outputs: dict[str, str]  # by extractor
    f1: dict[str, float]


def oracle(options: argparse.Namespace) -> None:
    """Each of Zyte's recorded extractors is the snapshot, and each other one the output."""
    references = json.loads((options.zyte / "ground-truth.json").read_bytes())
    recordings = [json.loads(path.read_bytes()) for path in sorted(options.zyte.glob("output/*.json"))]
    counts: Counter[tuple[str, str]] = Counter()
    for key, row in references.items():
        page = options.zyte / f"html/{key}.html.gz"
        reference = wb.Extraction(row["articleBody"], "text")
        outputs = [wb.Extraction(saved.get("output", saved)[key]["articleBody"] or "", "text") for saved in recordings]
        for snapshot, output in permutations(outputs, 2):
            if snapshot.content != output.content:
                without = wb.judge(snapshot, output, page).verdict
                counts[without, wb.judge(snapshot, output, page, reference).verdict] += 1
    for (without, with_reference), number in sorted(counts.items()):
        print(f"{without} without the reference, {with_reference} with it: {number}")


def zyte_pages(folder: Path) -> Iterator[Page]:
    """Yield each of Zyte's pages with its recorded outputs. Their F1 is of shingles, against the reference."""
    references = json.loads((folder / "ground-truth.json").read_bytes())
    recordings = {path.stem: json.loads(path.read_bytes()) for path in sorted(folder.glob("output/*.json"))}
    for key, row in references.items():
        outputs = {name: saved.get("output", saved)[key]["articleBody"] or "" for name, saved in recordings.items()}
        f1 = {name: shingle_scores(row["articleBody"], output)["shingle_f1"] for name, output in outputs.items()}
        yield Page(folder / f"html/{key}.html.gz", outputs, f1)


def snippet_pages(folder: Path, recorded: Path) -> Iterator[Page]:
    """Yield each page of trafilatura's corpus with its outputs. Their F1 is of the snippets to have and to lack."""
    recordings = {path.stem: json.loads(path.read_bytes()) for path in sorted(recorded.glob("*.json"))}
    files = {path.name: path for path in folder.glob("*/*")}
    for row in json.loads((folder / "evaldata.json").read_bytes()).values():
        outputs = {name: saved[row["file"]] for name, saved in recordings.items()}
        yield Page(files[row["file"]], outputs, {name: snippet_f1(row, output) for name, output in outputs.items()})


def snippet_f1(row: dict[str, list[str]], output: str) -> float:
    text = " ".join(output.split())
    found, leaked = (sum(" ".join(snippet.split()) in text for snippet in row[key]) for key in ("with", "without"))
    return 2 * found / (found + leaked + len(row["with"])) if found else 0.0


def fidelity(options: argparse.Namespace) -> None:
    """Compare fidelity and verdicts, which see only the page, with F1 against a corpus's labels."""
    pages = snippet_pages(options.corpus, options.outputs) if options.outputs else zyte_pages(options.corpus)
    scores: dict[str, list[Scores]] = defaultdict(list)
    counts: Counter[str] = Counter()
    for page in pages:
        source = wb.Source(".html", wb.Source.of(page.path).read)
        outputs = {name: wb.Extraction(output, "text") for name, output in page.outputs.items()}
        on_page = {}
        for name, output in outputs.items():
            on_page[name] = Scores(page.f1[name], wb.verify(source, output).scores.get("fidelity"))
            scores[name].append(on_page[name])
        for old, new in permutations(outputs, 2):
            before, after = on_page[old], on_page[new]
            if before.fidelity is not None and after.fidelity is not None and after.f1 - before.f1 > CLEAR_GAP:
                counts["clear"] += 1
                counts["agreed"] += after.fidelity > before.fidelity
            if wb.judge(outputs[old], outputs[new], source).verdict in ("better", "equivalent"):
                counts["passed"] += 1
                counts["lost"] += before.f1 - after.f1 > TOLERATED_LOSS
    for name, own_scores in sorted(scores.items(), key=lambda item: -mean(own.f1 for own in item[1])):
        figures = [own.fidelity for own in own_scores if own.fidelity is not None]
        f1 = mean(own.f1 for own in own_scores)
        print(f"{name}: F1 {f1:.3f}; fidelity {mean(figures):.3f} on {len(figures)} of {len(own_scores)} pages")
    print(f"Fidelity agrees on {counts['agreed']} of {counts['clear']} pairs whose F1 differs by over {CLEAR_GAP}")
    print(f"{counts['lost']} of {counts['passed']} changes that pass lose over {TOLERATED_LOSS} of F1")


def upgrades(options: argparse.Namespace) -> None:
    """Count what is left unjudged when an old release's outputs are the snapshots, and a new one's the outputs."""
    sources = sorted(options.cases.glob("*/source.*"))
    if not sources:
        raise SystemExit(f"{options.cases} has no NAME/source.*")
    print("| Upgrade | `worse` | `changed` | `better` | `equivalent` | `same` | Left `changed` | Words unjudged |")
    print("|---" * 8 + "|")
    all_verdicts: Counter[str] = Counter()
    all_words: Counter[str] = Counter()
    without_witness = 0
    for old, new in options.pair:
        verdicts: Counter[str] = Counter()
        words: Counter[str] = Counter()
        for source in sources:
            case = source.parent.name
            snapshot, output = ((folder / f"{case}.md").read_text() for folder in (old, new))
            judgement = wb.judge(snapshot, output, source)
            own_words = Words.of(judgement.findings)
            verdicts[judgement.verdict] += 1
            words.update(damaged=own_words.damaged, unjudged=own_words.unjudged, repaired=own_words.repaired)
            without_witness += judgement.verdict == "changed" and bool(judgement.no_witness)
            if options.each:
                print(f"{new.name} {case}: {judgement.verdict}; {own_words}", file=sys.stderr)
        print_upgrade(f"{old.name} to {new.name}", verdicts, words)
        all_verdicts += verdicts
        all_words += words
    print_upgrade("All", all_verdicts, all_words)
    print("\nThe share left `changed` is of `worse`, `changed` and `better`; `equivalent` and `same` do not count.")
    print(f"{without_witness} of the `changed` outputs have no witness. They count in both shares.")


def print_upgrade(name: str, verdicts: Counter[str], words: Counter[str]) -> None:
    counts = [str(verdicts[verdict]) for verdict in VERDICTS if verdict != "new"]
    differing = verdicts["worse"] + verdicts["changed"] + verdicts["better"]
    cells = [name, *counts, share(verdicts["changed"], differing), share(words["unjudged"], words.total())]
    print(f"| {' | '.join(cells)} |", flush=True)


def share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / whole:.0%})" if whole else "0 of 0"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = parser.add_subparsers(required=True)
    against_references = parts.add_parser("oracle", help=oracle.__doc__)
    against_references.add_argument("zyte", type=Path)
    against_references.set_defaults(run=oracle)
    against_f1 = parts.add_parser("fidelity", help=fidelity.__doc__)
    against_f1.add_argument("corpus", type=Path, help="Zyte's benchmark, or with --outputs trafilatura's")
    against_f1.add_argument(
        "--outputs", type=Path, help="a folder with NAME.json for each extractor: texts by file name"
    )
    against_f1.set_defaults(run=fidelity)
    of_releases = parts.add_parser("upgrades", help=upgrades.__doc__)
    of_releases.add_argument("cases", type=Path, help="a folder with NAME/source.* for each case")
    of_releases.add_argument(
        "--pair",
        nargs=2,
        type=Path,
        action="append",
        required=True,
        metavar=("OLD", "NEW"),
        help="two folders with NAME.md for each case; may be repeated",
    )
    of_releases.add_argument("--each", action="store_true", help="also print each case's verdict and words, to stderr")
    of_releases.set_defaults(run=upgrades)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
