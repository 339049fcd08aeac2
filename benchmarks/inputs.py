"""Seeded inputs for the benchmarks. Only the standard library is used, so the peers' interpreters can import this."""

import json
from pathlib import Path
from random import Random

WORDS = "freight passengers retail online north south total margin revenue costs harbour bridge annual review".split()  # noqa: SIM905


def grids(rows: int, columns: int, damage: float, seed: int = 0) -> tuple[list[list[str]], list[list[str]]]:
    """A table, and a copy in which this share of the cells is altered and a tenth as many rows are lost."""
    random = Random(f"{rows} {columns} {seed}")
    header = [f"{random.choice(WORDS)} {column}" for column in range(columns)]
    body = [
        [" ".join(random.sample(WORDS, 2)), *(f"{random.uniform(-99, 9999):,.1f}" for _ in header[1:])]
        for _ in range(rows - 1)
    ]

    def altered(cell: str) -> str:
        at = random.randrange(len(cell))
        return cell[:at] + random.choice("0ox7") + cell[at + 1 :] if random.random() < damage else cell

    return [header, *body], [header, *([*map(altered, row)] for row in body if random.random() > damage / 10)]


def as_html(grid: list[list[str]]) -> str:
    rows = (
        "".join(f"<{tag}>{cell}</{tag}>" for cell in row)
        for row, tag in zip(grid, ["th", *["td"] * len(grid)], strict=False)
    )
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def tables(rows: int, columns: int, damage: float = 0.5, seed: int = 0) -> tuple[str, str]:
    expected, actual = grids(rows, columns, damage, seed)
    return as_html(expected), as_html(actual)


def prose(size: int, seed: int = 0) -> str:
    """About this many characters, with word frequencies like a language's."""
    random = Random(seed)
    vocabulary = [
        "".join(Random(rank).choices("etaoinshrdlucmf", k=2 + rank.bit_length() // 2)) for rank in range(5000)
    ]
    words = iter(random.choices(vocabulary, [1 / rank for rank in range(1, 5001)], k=size // 2 + 100))
    paragraphs, length = [], 0
    while length < size:
        paragraphs.append(" ".join(" ".join(next(words) for _ in range(random.randint(6, 20))) + "." for _ in range(4)))
        length += len(paragraphs[-1]) + 2
    return "\n\n".join(paragraphs)


def with_one_change(size: int) -> tuple[str, str]:
    """A long document with headings, lists, links and bold text, and the same without one word in its middle."""
    blocks = []
    for index, paragraph in enumerate(prose(size).split("\n\n")):
        first, second, rest = paragraph.split(" ", 2)
        spellings = {
            0: f"## {first} {second}\n\n{rest}",
            3: f"**{first}** {second} {rest}",
            5: f"[{first} {second}](https://example.org/{index}) {rest}",
            7: "- " + paragraph.replace(". ", ".\n- "),
        }
        blocks.append(spellings.get(index % 10, paragraph))
    whole = "\n\n".join(blocks)
    space = whole.index(" ", whole.index(blocks[len(blocks) // 20 * 10 + 1]))
    return whole, whole[:space] + whole[whole.index(" ", space + 1) :]


def lightly_damaged(size: int) -> tuple[str, str]:
    paragraphs = prose(size).split("\n\n")
    damaged = [paragraph[9:] if index % 50 == 7 else paragraph for index, paragraph in enumerate(paragraphs)]
    return "\n\n".join(paragraphs), "\n\n".join(damaged)


def write_rows(path: Path, rows: int, menu_links: int = 2000) -> None:
    """A WebMainBench dataset. The columns `old` and `new` are saved outputs, which differ in two rows of three."""
    pages = [prose(4000, seed) for seed in range(50)]
    menu = '<div class="navigation"><a href="/elsewhere">Elsewhere</a></div>' * menu_links
    with path.open("w") as file:
        for number in range(rows):
            text = pages[number % 50]
            row = {"id": f"row-{number}", "html": f"{menu}<p>{text}</p>", "groundtruth_content": text}
            row["old"] = text[9:] if number % 3 else text
            row["new"] = text[:-9] if number % 2 else text
            print(json.dumps(row), file=file)


def write_case(folder: Path, expected: str, actual: str) -> None:
    """The fixture `case`, and its output for `recorded:.`."""
    (folder / "case").mkdir(exist_ok=True)
    (folder / "case/source.txt").touch()
    (folder / "case/expected.md").write_text(expected)
    (folder / "case.md").write_text(actual)


def zyte_pairs(folder: Path) -> list[tuple[str, str]]:
    truth = json.loads((folder / "ground-truth.json").read_bytes())
    outputs = json.loads((folder / "output/trafilatura.json").read_bytes())
    outputs = outputs.get("output", outputs)
    return [(page["articleBody"], outputs[key].get("articleBody") or "") for key, page in truth.items()]
