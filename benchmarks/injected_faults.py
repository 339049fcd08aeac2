"""How many single faults are caught, once they are put into real outputs. docs/witness.md explains the method."""

import argparse
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

import pytest_webbench as wb

SENTENCE = re.compile(r"(?:^|(?<=[.!?] ))[A-Za-z][^.!?*|\[\]<>\n]{30,}", re.MULTILINE)
IN_A_SENTENCE: dict[str, tuple[str, Callable[[str], str]]] = {
    "word lost": (r"(?<= )[a-z]{3,} ", lambda word: ""),
    "word invented": (r"(?<=[a-z]) (?=[a-z])", lambda space: " not "),
    "word misspelt": (r"(?<= )[a-z]{5,}", lambda word: f"{word[:2]}q{word[3:]}z"),
    "word doubled": (r"(?<= )[a-z]{3,} ", lambda word: word * 2),
    "words swapped": (r"(?<= )([a-z]{3,}) (?!\1)[a-z]{3,}(?= )", lambda words: " ".join(reversed(words.split()))),
    "digit": (r"\d", lambda digit: str((int(digit) + 3) % 10)),
    "glue": (r"(?<=[a-z]) (?=[a-z])", lambda space: ""),
    "mojibake": (r"(?<=[a-z])e(?=[a-z])", lambda letter: "Ã©"),
}
OF_A_PARAGRAPH: dict[str, Callable[[str], str]] = {
    "paragraph lost": lambda paragraph: "",
    "paragraph repeated": lambda paragraph: f"{paragraph}\n\n{paragraph}",
    "paragraph shredded": lambda paragraph: "\n\n".join(paragraph.split()),
    "sentence invented": lambda paragraph: f"{paragraph} Otters were seen to file their taxes here.",
}
SHORTEST_PARAGRAPH = 80  # characters

Trial = tuple[str, bool, str]  # the kind of fault, whether it was caught, and where it was put


def paragraphs_of(output: str, snapshot: str) -> list[str]:
    """Return the paragraphs of prose that the output has once, and the snapshot has too."""
    known = " ".join(snapshot.split())
    prose = [it for it in output.split("\n\n") if len(it) > SHORTEST_PARAGRAPH and it[0].isalpha() and "|" not in it]
    return [it for it in prose if " ".join(it.split()) in known and output.count(it) == 1]


def with_a_fault(paragraph: str, random: Random) -> Iterator[tuple[str, str]]:
    """Yield each kind of fault that a paragraph can have, with the paragraph as it is then."""
    for name, change in OF_A_PARAGRAPH.items():
        if (changed := change(paragraph)) != paragraph:  # a script without spaces cannot be shredded
            yield name, changed
    sentences = [sentence.span() for sentence in SENTENCE.finditer(paragraph)]
    for name, (pattern, change) in IN_A_SENTENCE.items():
        if places := [place for span in sentences for place in re.compile(pattern).finditer(paragraph, *span)]:
            place = random.choice(places)
            yield name, paragraph[: place.start()] + change(place[0]) + paragraph[place.end() :]


def damaged(output: str, paragraphs: list[str], random: Random) -> Iterator[tuple[str, str]]:
    """Yield the output with each kind of fault in turn, in a paragraph that is drawn anew for each."""
    for wanted in (*OF_A_PARAGRAPH, *IN_A_SENTENCE):
        paragraph = random.choice(paragraphs)
        if (changed := dict(with_a_fault(paragraph, random)).get(wanted)) is not None:
            yield wanted, output.replace(paragraph, changed)
    if len(paragraphs) > 1:
        first, second = random.sample(paragraphs, 2)
        yield "paragraphs swapped", output.replace(first, "\0").replace(second, first).replace("\0", second)


def verify(source: Path, snapshot: str, output: str, random: Random) -> Iterator[Trial]:
    """With no snapshot, a fault is caught if `verify` lists more words as faulty, or more faults."""
    before = wb.verify(source, output)
    if not (paragraphs := paragraphs_of(output, output)) or "checked_share" not in before.scores:
        return
    for name, content in damaged(output, paragraphs, random):
        faults = wb.verify(source, content).faults
        has_more_words = sum(fault.words for fault in faults) > sum(fault.words for fault in before.faults)
        yield name, has_more_words or len(faults) > len(before.faults), content


def hidden(source: Path, snapshot: str, output: str, random: Random) -> Iterator[Trial]:
    """In an upgrade that is not `worse` by itself, a fault is caught if that makes it so."""
    before = wb.judge(snapshot, output, source)
    if not (paragraphs := paragraphs_of(output, snapshot)) or before.verdict == "worse":
        return
    for name, content in damaged(output, paragraphs, random):
        judgement = wb.judge(snapshot, content, source)
        if not judgement.no_witness:
            yield name, judgement.verdict == "worse", content


def beside_a_repair(source: Path, snapshot: str, output: str, random: Random) -> Iterator[Trial]:
    """One fault is mended as another comes, in the same or the next paragraph. It is caught if the case fails."""
    if not (paragraphs := paragraphs_of(output, output)):
        return
    index = random.randrange(len(paragraphs))
    mended = paragraphs[index]
    for old_name, old in with_a_fault(mended, random):
        paragraph = random.choice(paragraphs[index : index + 2])
        name, new = random.choice(list(with_a_fault(paragraph, random)))
        if name != old_name:
            content = output.replace(paragraph, new)
            verdict = wb.judge(output.replace(mended, old), content, source).verdict
            yield name, verdict in ("worse", "changed"), f"{old_name}: {old}\n{content}"


def main() -> None:
    methods = {method.__name__: method for method in (verify, hidden, beside_a_repair)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("method", choices=methods)
    parser.add_argument("cases", type=Path, help="a folder with NAME/source.* for each case")
    parser.add_argument("snapshots", type=Path, help="a folder with the old output, NAME.md, for each")
    parser.add_argument("outputs", type=Path, help="the same with the new output")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", type=Path, help="a folder to write the outputs into whose fault was missed")
    options = parser.parse_args()
    caught: Counter[str] = Counter()
    tried: Counter[str] = Counter()
    for source in sorted(options.cases.glob("*/source.*")):
        case = source.parent.name
        snapshot, output = ((folder / f"{case}.md").read_text() for folder in (options.snapshots, options.outputs))
        for name, is_caught, content in methods[options.method](
            source, snapshot, output, Random(f"{options.seed} {case}")
        ):
            tried[name] += 1
            caught[name] += is_caught
            if options.misses and not is_caught:
                (options.misses / f"{case}.{name}.md").write_text(content)
    for name in sorted(tried):
        print(f"{name}: {caught[name]} of {tried[name]}")
    print(f"{caught.total()} of {tried.total()} are caught ({caught.total() / tried.total():.1%})")


if __name__ == "__main__":
    main()
