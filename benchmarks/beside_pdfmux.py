"""How many single faults in real outputs of PDFs `wb.verify` finds, beside `pdfmux verify`.

For both tools, a fault is *flagged* if the damaged output gets a fault or a flag that the undamaged one lacks. It is *found*
if such a fault of `wb.verify` is also of a fitting kind and, for a fault of text, quotes the words that were changed.
"""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import injected_faults
import pdfmux_peer
from rapidfuzz.distance import Postfix, Prefix
from verdicts import share

import pytest_webbench as wb
from pytest_webbench.verdict.notes import Note

OF_TEXT = {
    "paragraph lost": {"omission", "alteration"},
    "digit": {"alteration", "omission", "hallucination", "tables", "formulas"},
    "glue": {"alteration"},
    "sentence invented": {"hallucination", "alteration"},
}
FITTING_KINDS = {**OF_TEXT, "halves swapped": {"order"}, "columns swapped": {"tables"}, "table flattened": {"tables"}}
QUOTED_WORDS = 3  # in a row, which a message must have of a longer change
POSITION = re.compile(r"\b(?:paragraph|heading|item|list|table|row|column|block|line|page) \d+")


class Injection(NamedTuple):
    name: str
    old: str  # a stretch that the output has once
    new: str


def injections(output: str, random: Random, rounds: int) -> Iterator[Injection]:
    """Yield each fault of text in up to `rounds` paragraphs, each fault of a table in every table, and swapped halves."""
    of_text = defaultdict(list)
    for paragraph in injected_faults.paragraphs_of(output, output):
        for name, changed in injected_faults.with_a_fault(paragraph, random):
            of_text[name].append(Injection(name, paragraph, changed))
    for name in OF_TEXT:
        yield from random.sample(of_text[name], min(rounds, len(of_text[name])))
    if swapped := injected_faults.with_halves_swapped(output):
        yield Injection("halves swapped", output, swapped)
    for table in injected_faults.tables_of(output):
        yield Injection("table flattened", table, injected_faults.flattened(table))
        if swapped := injected_faults.with_columns_swapped(table, random):
            yield Injection("columns swapped", table, swapped)


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def identity(fault: Note) -> tuple[object, ...]:
    """Return what tells a fault from others. Its message does not, since an injection nearby changes its context."""
    return fault.cause, fault.source, fault.words


def changed_phrases(injection: Injection) -> Iterator[str]:
    """Yield the runs of words that an injection takes out or puts in."""
    old, new = words_of(injection.old), words_of(injection.new)
    start = Prefix.similarity(old, new)
    end = Postfix.similarity(old[start:], new[start:])
    for words in (old[start : len(old) - end], new[start : len(new) - end]):
        if size := min(QUOTED_WORDS, len(words)):
            yield from (" ".join(words[first : first + size]) for first in range(len(words) - size + 1))


def concerns(fault: Note, injection: Injection) -> bool:
    """Whether a fault is of the injected kind and, for a fault of text, quotes the changed words."""
    if fault.kind not in FITTING_KINDS[injection.name]:
        return False
    if injection.name not in OF_TEXT:
        return True
    message = " ".join(words_of(POSITION.sub("", fault.message)))
    return any(f" {phrase} " in f" {message} " for phrase in changed_phrases(injection))


class Tally:
    """The trials by fault, and the outputs that they were made in."""

    def __init__(self) -> None:
        self.outputs: list[str] = []
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, name: str, *, found: bool, flagged: bool, by_pdfmux: bool) -> None:
        for row in (name, "All"):
            self._counts[row].update(tried=1, found=int(found), flagged=int(flagged), pdfmux=int(by_pdfmux))

    def print(self, title: str) -> None:
        print(f"\n{title}: {len(self.outputs)} outputs\n")
        print("| Fault | Found | Flagged | Flagged by pdfmux |\n|---|---|---|---|")
        for name in (*FITTING_KINDS, "All"):
            if counts := self._counts[name]:
                shares = [share(counts[column], counts["tried"]) for column in ("found", "flagged", "pdfmux")]
                print(f"| {name} | {' | '.join(shares)} |")


def try_faults(options: argparse.Namespace, source: Path, path: Path, tallies: dict[bool, Tally]) -> None:
    """Put each fault into the output at `path`, and count it in the tally for whether the source is a witness."""
    output, label = path.read_text(), f"{path.parent.name}.{path.stem}"
    trials = list(injections(output, Random(f"{options.seed} {path.stem}"), options.rounds))
    if not trials:
        return
    contents = [output.replace(injection.old, injection.new) for injection in trials]
    old_flags, *new_flags = pdfmux_peer.flags(source, [output, *contents], options.cache)
    before = wb.verify(source, output)
    known = Counter(map(identity, before.faults))
    tally = tallies[not before.no_witness]
    tally.outputs.append(label)
    for number, (injection, content, flags) in enumerate(zip(trials, contents, new_flags, strict=True)):
        faults = wb.verify(source, content).faults
        gained = Counter(map(identity, faults)) - known
        new_faults = [fault for fault in faults if identity(fault) in gained]
        is_found = any(concerns(fault, injection) for fault in new_faults)
        tally.add(injection.name, found=is_found, flagged=bool(new_faults), by_pdfmux=bool(flags - old_flags))
        if options.misses and not is_found and not before.no_witness:
            write_miss(options.misses, f"{label}.{number}.{injection.name}", content, injection, new_faults)


def write_miss(folder: Path, name: str, content: str, injection: Injection, new_faults: list[Note]) -> None:
    """Write the damaged output as NAME.md, and the injection and the new faults as NAME.txt."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.md").write_text(content)
    messages = "".join(f"{fault.kind}: {fault.message}\n" for fault in new_faults)
    (folder / f"{name}.txt").write_text(f"Was:\n{injection.old}\n\nIs:\n{injection.new}\n\nNew faults:\n{messages}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="a folder with NAME/source.pdf for each case")
    parser.add_argument("outputs", type=Path, nargs="+", help="for each parser, a folder with NAME.md for each case")
    parser.add_argument("--cache", type=Path, required=True, help="a folder in which pdfmux's reports are kept")
    parser.add_argument("--rounds", type=int, default=1, help="the paragraphs of an output to try for a fault of text")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", type=Path, help="a folder to write the outputs into whose fault was not found")
    options = parser.parse_args()
    sources = sorted(options.cases.glob("*/source.pdf"))
    if not sources:
        parser.error(f"{options.cases} has no NAME/source.pdf")
    tallies = {True: Tally(), False: Tally()}
    for folder in options.outputs:
        for source in sources:
            try_faults(options, source, folder / f"{source.parent.name}.md", tallies)
    tallies[True].print("With a witness")
    tallies[False].print("With no witness")
    print(f"\nNo witness: {', '.join(tallies[False].outputs) or 'none'}")
    untried = len(sources) * len(options.outputs) - sum(len(tally.outputs) for tally in tallies.values())
    print(f"{untried} outputs have no paragraph, table or halves to put a fault into")


if __name__ == "__main__":
    main()
