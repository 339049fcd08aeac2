"""Two extractors that give a saved output of `upgrades.pdf`, whole or in chunks."""

from pathlib import Path

import pytest_webbench as wb

PARAGRAPHS_OF_A_PAGE, CHUNKS_OF_A_PAGE, OVERLAP_WORDS = 8, 10, 8


def whole(path: Path, version: str) -> str:
    return Path(version, "big.md").read_text()


def chunks(path: Path, version: str) -> list[wb.Chunk]:
    paragraphs = whole(path, version).split("\n\n")
    found = []
    for page, first in enumerate(range(0, len(paragraphs), PARAGRAPHS_OF_A_PAGE), 1):
        words = "\n\n".join(paragraphs[first : first + PARAGRAPHS_OF_A_PAGE]).split(" ")
        size = -(-(len(words) - OVERLAP_WORDS) // CHUNKS_OF_A_PAGE)
        for start in range(0, len(words) - OVERLAP_WORDS, size):
            found.append(wb.Chunk(" ".join(words[start : start + size + OVERLAP_WORDS]), page))
    return found
