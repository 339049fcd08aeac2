"""A PDF of three pages, and its right text."""

from functools import cache

from pdf_files import column, grid, pages

PARAGRAPHS = [
    [
        "The harbour board met on Monday to agree the winter timetable for all of its ferries.",
        "Crossings to the outer islands will stop whenever the wind is stronger than force seven.",
    ],
    [
        "Passengers with bicycles should wait beside the yellow gate until a deckhand calls them.",
        "Dogs travel free of charge, but must stay on a short lead below the upper deck.",
    ],
    ["Season tickets can be renewed at the pier office on any weekday before noon."],
]
ROWS = [["Route", "Adult", "Child"], ["North Isle", "12.50", "6.25"], ["Long Skerry", "18.00", "9.00"]]
TABLE = "| Route | Adult | Child |\n|---|---|---|\n| North Isle | 12.50 | 6.25 |\n| Long Skerry | 18.00 | 9.00 |"
PAGES = ["\n\n".join(PARAGRAPHS[0]), "\n\n".join(PARAGRAPHS[1]), f"{PARAGRAPHS[2][0]}\n\n{TABLE}"]
TEXT = "\n\n".join(PAGES)


@cache
def timetable():
    return pages(column(*PARAGRAPHS[0]), column(*PARAGRAPHS[1]), column(*PARAGRAPHS[2]) + grid(ROWS))


def split(text, size, overlap=0):
    """Cut a text after every `size` words, but never in a table row. Each chunk repeats `overlap` words."""
    units = [unit for line in text.splitlines(True) for unit in ([line] if "|" in line else line.split(" "))]
    units = [unit if unit.endswith("\n") else f"{unit} " for unit in units]
    starts = range(0, max(1, len(units) - overlap), size - overlap)
    return ["".join(units[start : start + size]).strip() for start in starts]
