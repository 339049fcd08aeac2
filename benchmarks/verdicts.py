"""How often verdicts without a reference are right. docs/witness.md explains the method."""

import argparse
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import permutations
from pathlib import Path
from random import Random
from statistics import mean
from typing import NamedTuple

import pytest_webbench as wb
from pytest_webbench.document import Document
from pytest_webbench.faults import faults_against_source
from pytest_webbench.faults.fidelity import fidelity_of
from pytest_webbench.metrics.shingles import shingle_scores
from pytest_webbench.sources import CaseSource

SENTENCE = re.compile(r"(?:^|(?<=[.!?] ))[A-Za-z][^.!?*|\[\]<>\n]{30,}", re.MULTILINE)
IN_A_SENTENCE: dict[str, tuple[str, Callable[[str], str]]] = {
    "word lost": (r"(?<= )[a-z]{3,} ", lambda word: ""),
    "word invented": (r"(?<=[a-z]) (?=[a-z])", lambda space: " not "),
    "word misspelt": (r"(?<= )[a-z]{5,}", lambda word: f"{word[:2]}q{word[3:]}z"),
    "digit": (r"\d", lambda digit: str((int(digit) + 3) % 10)),
    "glue": (r"(?<=[a-z]) (?=[a-z])", lambda space: ""),
    "mojibake": (r"(?<=[a-z])e(?=[a-z])", lambda letter: "Ã©"),
}
CLEAR_GAP = 0.1  # of F1, past which one output is plainly better than another
TOLERATED_LOSS = 0.02  # of F1


class Scores(NamedTuple):
    f1: float
    fidelity: float | None  # None if the page has no content that is sure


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
                counts[
                    wb.judge(snapshot, output, page).verdict, wb.judge(snapshot, output, page, reference).verdict
                ] += 1
    for (without, with_reference), number in sorted(counts.items()):
        print(f"{without} without the reference, {with_reference} with it: {number}")


def fidelity(options: argparse.Namespace) -> None:
    """Compare fidelity and verdicts, which see only the page, with F1 against Zyte's references."""
    references = json.loads((options.zyte / "ground-truth.json").read_bytes())
    recordings = {path.stem: json.loads(path.read_bytes()) for path in sorted(options.zyte.glob("output/*.json"))}
    scores: dict[str, list[Scores]] = {name: [] for name in recordings}
    counts: Counter[str] = Counter()
    for key, row in references.items():
        page = options.zyte / f"html/{key}.html.gz"
        outputs = {name: saved.get("output", saved)[key]["articleBody"] or "" for name, saved in recordings.items()}
        on_page = {name: scores_of(page, row["articleBody"], output) for name, output in outputs.items()}
        for name, own in on_page.items():
            scores[name].append(own)
        for old, new in permutations(outputs, 2):
            before, after = on_page[old], on_page[new]
            if before.fidelity is not None and after.fidelity is not None and after.f1 - before.f1 > CLEAR_GAP:
                counts["clear"] += 1
                counts["agreed"] += after.fidelity > before.fidelity
            judgement = wb.judge(wb.Extraction(outputs[old], "text"), wb.Extraction(outputs[new], "text"), page)
            if judgement.verdict in ("better", "equivalent"):
                counts["passed"] += 1
                counts["lost"] += before.f1 - after.f1 > TOLERATED_LOSS
    for name, own_scores in sorted(scores.items(), key=lambda item: -mean(own.f1 for own in item[1])):
        figures = [own.fidelity for own in own_scores if own.fidelity is not None]
        f1 = mean(own.f1 for own in own_scores)
        print(
            f"{name}: mean F1 {f1:.3f}; mean fidelity {mean(figures):.3f} on {len(figures)} of {len(own_scores)} pages"
        )
    print(f"Fidelity agrees on {counts['agreed']} of {counts['clear']} pairs whose F1 differs by over {CLEAR_GAP}")
    print(f"{counts['lost']} of {counts['passed']} changes that pass lose over {TOLERATED_LOSS} of F1")


def scores_of(page: Path, reference: str, output: str) -> Scores:
    """Return a plain text's F1 against its reference, and its fidelity to its page."""
    f1 = shingle_scores(reference, output)["shingle_f1"]
    source = CaseSource(wb.Source.of(page), None)
    if not source.witness:
        return Scores(f1, None)
    found = faults_against_source(source.witness, Document(output, "text"), source.addresses)
    return Scores(f1, fidelity_of(found).get("fidelity"))


def damaged(snapshot: str, output: str, random: Random) -> Iterator[tuple[str, str]]:
    """The output with one fault at a time, in text that the snapshot has too."""
    known = " ".join(snapshot.split())

    def is_kept(text: str) -> bool:
        return " ".join(text.split()) in known and output.count(text) == 1

    paragraphs = [it for it in output.split("\n\n") if len(it) > 80 and it[0].isalpha() and "|" not in it]
    paragraphs = list(filter(is_kept, paragraphs))
    if len(paragraphs) > 1:
        first, second = random.sample(paragraphs, 2)
        yield "paragraph lost", output.replace(first, "")
        yield "paragraph repeated", output.replace(second, f"{second}\n\n{second}")
        yield "paragraph shredded", output.replace(first, "\n\n".join(first.split()))
        yield "paragraphs swapped", output.replace(first, "\0").replace(second, first).replace("\0", second)
    sentences = list(filter(is_kept, SENTENCE.findall(output)))
    for name, (pattern, change) in IN_A_SENTENCE.items():
        if places := [place for sentence in sentences for place in re.finditer(pattern, sentence)]:
            place = random.choice(places)
            sentence = place.string
            yield name, output.replace(sentence, sentence[: place.start()] + change(place[0]) + sentence[place.end() :])


def faults(options: argparse.Namespace) -> None:
    """A case that is already `worse`, or whose source is no witness, is left out."""
    counts: Counter[tuple[str, str]] = Counter()
    random = Random(0)
    for source in sorted(options.cases.glob("*/source.*")):
        snapshot = source.with_name("snapshot.md").read_text()
        output = (options.outputs / f"{source.parent.name}.md").read_text()
        if wb.judge(snapshot, output, source).verdict == "worse":
            continue
        for _ in range(options.rounds):
            for name, content in damaged(snapshot, output, random):
                judgement = wb.judge(snapshot, content, source)
                if not judgement.no_witness:
                    counts[name, judgement.verdict] += 1
    for (name, result), number in sorted(counts.items()):
        print(f"{name}: {number} {result}")
    print(f"{sum(number for (_, result), number in counts.items() if result == 'worse')} of {counts.total()} are worse")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = parser.add_subparsers(required=True)
    against_references = parts.add_parser("oracle", help=oracle.__doc__)
    against_references.add_argument("zyte", type=Path)
    against_references.set_defaults(run=oracle)
    against_f1 = parts.add_parser("fidelity", help=fidelity.__doc__)
    against_f1.add_argument("zyte", type=Path)
    against_f1.set_defaults(run=fidelity)
    hidden = parts.add_parser("faults", help="Hide single faults in new outputs.")
    hidden.add_argument("cases", type=Path, help="fixture folders, each with a snapshot.md")
    hidden.add_argument("outputs", type=Path, help="a NAME.md for each")
    hidden.add_argument("--rounds", type=int, default=1)
    hidden.set_defaults(run=faults)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
