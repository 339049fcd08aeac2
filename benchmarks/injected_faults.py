"""How many single faults are caught, once they are put into real outputs. docs/accuracy.md explains the method."""

import argparse
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate, combinations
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
SHORTEST_HALF = 20  # words
PIPE_TABLE = re.compile(r"^\|.*\n\|[-:| ]+\n(?:\|.*(?:\n|\Z))+", re.MULTILINE)
VALUE = re.compile(r"[\W_]*\d[\d\W_]*[A-Z]?[\W_]*")  # such as **$ 4,737** or 3.71T
FEWEST_ROWS_OF_VALUES = 2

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


def with_halves_swapped(output: str) -> str | None:
    """Return the output with its second half first, cut between two blocks. None if a half would be too short."""
    blocks = output.strip().split("\n\n")
    words_before = [0, *accumulate(len(block.split()) for block in blocks)]
    total = words_before[-1]
    cut = min(range(len(blocks)), key=lambda index: abs(words_before[index] - total / 2))
    if min(words_before[cut], total - words_before[cut]) < SHORTEST_HALF:
        return None
    return "\n\n".join(blocks[cut:] + blocks[:cut])


def rows_of(table: str) -> list[list[str]]:
    """Return the cells of each line of a pipe table, the line of dashes too."""
    return [re.split(r"(?<!\\)\|", line.strip()[1:].removesuffix("|")) for line in table.splitlines()]


def rows_of_values(rows: list[list[str]]) -> list[list[str]]:
    """Return the rows below the header that have a number in a cell of its own."""
    return [row for row in rows[2:] if any(map(VALUE.fullmatch, row))]


def tables_of(output: str) -> list[str]:
    """Return the pipe tables of values that the output has once. Other tables may be a parser's way to lay out text."""
    tables = [table for table in PIPE_TABLE.findall(output) if output.count(table) == 1]
    return [table for table in tables if len(rows_of_values(rows_of(table))) >= FEWEST_ROWS_OF_VALUES]


def flattened(table: str) -> str:
    """Return a table's text with a line for each row, and spaces between the cells."""
    header, _, *body = rows_of(table)
    return "".join(" ".join(" ".join(row).replace("<br>", " ").split()) + "\n" for row in (header, *body))


def with_columns_swapped(table: str, random: Random) -> str | None:
    """Return a table with two columns' values under each other's header. None if no two differ in most rows."""
    rows = rows_of(table)
    body = rows_of_values(rows)

    def differ(row: list[str], left: int, right: int) -> bool:
        cells = [cell.strip() for cell in row[left : right + 1 : right - left]]
        return len(set(cells)) == 2 and all(map(VALUE.fullmatch, cells))

    pairs = combinations(range(len(rows[0])), 2)
    unlike_pairs = [pair for pair in pairs if sum(differ(row, *pair) for row in body) > len(body) / 2]
    if not unlike_pairs:
        return None
    left, right = random.choice(unlike_pairs)
    for row in body:
        if right < len(row):
            row[left], row[right] = row[right], row[left]
    return "".join(f"|{'|'.join(row)}|\n" for row in rows)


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
