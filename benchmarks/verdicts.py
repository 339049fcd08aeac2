"""How often verdicts without a reference are right. docs/witness.md explains the method."""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import pytest_webbench as wb
from pytest_webbench.metrics.shingles import shingle_scores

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
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
