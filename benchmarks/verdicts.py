"""How often verdicts without a reference are right. docs/witness.md explains the method."""

import argparse
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import permutations
from pathlib import Path
from random import Random

import pytest_webbench as wb

SENTENCE = re.compile(r"(?:^|(?<=[.!?] ))[A-Za-z][^.!?*|\[\]<>\n]{30,}", re.MULTILINE)
IN_A_SENTENCE: dict[str, tuple[str, Callable[[str], str]]] = {
    "word lost": (r"(?<= )[a-z]{3,} ", lambda word: ""),
    "word invented": (r"(?<=[a-z]) (?=[a-z])", lambda space: " not "),
    "word misspelt": (r"(?<= )[a-z]{5,}", lambda word: f"{word[:2]}q{word[3:]}z"),
    "digit": (r"\d", lambda digit: str((int(digit) + 3) % 10)),
    "glue": (r"(?<=[a-z]) (?=[a-z])", lambda space: ""),
    "mojibake": (r"(?<=[a-z])e(?=[a-z])", lambda letter: "Ã©"),
}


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
    hidden = parts.add_parser("faults", help="Hide single faults in new outputs.")
    hidden.add_argument("cases", type=Path, help="fixture folders, each with a snapshot.md")
    hidden.add_argument("outputs", type=Path, help="a NAME.md for each")
    hidden.add_argument("--rounds", type=int, default=1)
    hidden.set_defaults(run=faults)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
