"""The texts, pages and rows that tests of several packages share."""

A = "The mill wheel turns whenever the sluice is open."
B = "Flour is sold in sacks of 25 pounds, and never loose."
C = "Children must not climb on the millstones."
D = "A guide shows visitors round at every full hour."
E = "Swallows nest under the roof in summer."

# Paragraphs that wrap over several lines of a PDF.
BARGES = "Barges came up the river every autumn to carry the flour to the bakers of the town, and went back with coal for the winter."
CARTS = "Carts took the bran to the farms on the hill, where it was mixed with turnips and fed to the cattle until the grass grew."
STONES = "The stones were dressed twice a year by a man who walked from mill to mill with his picks in a leather bag on his back."
FLOODS = "Floods stopped the wheel for days on end, since the water stood as high below the weir as it did in the pond above it."


def text(*blocks):
    return "\n\n".join(blocks)


def article(*blocks, after=""):
    body = "\n".join(block if block.startswith("<") else f"<p>{block}</p>" for block in blocks)
    return f"<html><body class='has-sidebar'><nav><a href=/>Home</a></nav>\n<article>\n{body}\n</article>{after}</body></html>"


ALL, PAGE = text(A, B, C, D), article(A, B, C, D)
ROWS = "|Grain|Sacks|\n|-|-|\n|Rye|12|\n|Oats|7|\n|Spelt|3|"
# Each of these is worse than the text itself, and undoing it is better.
FAULTS = {
    "digit": ALL.replace("25", "52"),
    "word_lost": ALL.replace(" not", ""),
    "word_invented": ALL.replace("is sold", "is not sold"),
    "word_repeated": ALL.replace("full", "full full"),
    "words_swapped": ALL.replace("full hour", "hour full"),
    "misspelt": ALL.replace("sluice", "sluiee"),
    "mojibake": ALL.replace("wheel", "whÃ©el"),
    "comma_lost": ALL.replace(",", ""),
    "glued": ALL.replace("mill wheel", "millwheel"),
    "split": ALL.replace("millstones", "mill stones"),
    "cut_short": ALL.replace(" at every full hour.", ""),
    "stray_markup": ALL.replace("loose.", "loose. ]("),
    "paragraph_invented": text(A, B, "Otters were seen to file their taxes here.", C, D),
    "paragraph_repeated": text(A, B, C, D, A),
    "paragraphs_swapped": text(A, C, B, D),
    "paragraphs_joined": text(A, f"{B} {C}", D),
    "shredded": text(A, *B.split(), C, D),
}
SHORT_PAGE = "<nav>Menu</nav><article><h1>Title</h1><p>It does <b>not</b> apply.</p></article>"
SHORT_MARKDOWN = "# Title\n\nIt does **not** apply.\n"
COUNTING = """
    import pathlib
    def run(html, case):
        with open(pathlib.Path(__file__).with_name("calls.log"), "a") as log:
            log.write(case.name + "\\n")
        return html
"""


def rows(number, **extra):
    return [
        {"id": f"row-{n}", "html": f"text of page {n}", "groundtruth_content": f"text of page {n}", **extra}
        for n in range(number)
    ]


def dataset(*names):
    return [{"id": name, "html": name, "groundtruth_content": name} for name in names]


def pipes(rows):
    """A pipe table from rows such as "a b / c d", in which `.` is an empty cell."""
    head, *body = [["" if cell == "." else cell for cell in row.split()] for row in rows.split("/")]
    return "".join(f"|{'|'.join(row)}|\n" for row in [head, "-" * len(head), *body]) + "\n"


PORTS = pipes("Port Ships Cargo / Oslo 12 timber / Riga 34 grain")
ROWS_SWAPPED = pipes("Port Ships Cargo / Riga 12 timber / Oslo 34 grain")
COLUMNS_SWAPPED = pipes("Port Cargo Ships / Oslo 12 timber / Riga 34 grain")
SHORT_PORTS = pipes("Port Ships Cargo / Oslo 12 timber")
NARROW_PORTS = pipes("Port Ships / Oslo 12 / Riga 34")
SPANNED = "<table><tr><th rowspan={}>Port<th colspan={}>Ships<tr><td>in<td>out</table>"

# For each type: its fields, an output that passes, and outputs that fail.
ANCHORED_RULES = {
    "table_colspan": ({"cell": "Ships", "expected_colspan": 2}, SPANNED.format(2, 2), SPANNED.format(2, 3)),
    "table_rowspan": ({"cell": "Port", "expected_rowspan": 2}, SPANNED.format(2, 2), SPANNED.format(1, 2)),
    "table_same_row": ({"cell_a": "Oslo", "cell_b": "timber"}, PORTS, ROWS_SWAPPED, NARROW_PORTS),
    "table_same_column": ({"cell_a": "Ships", "cell_b": "34"}, PORTS, COLUMNS_SWAPPED, SHORT_PORTS),
    "table_header_chain": (
        {"data_cell": "12", "column_headers": ["Ships"], "row_headers": ["Oslo"]},
        PORTS,
        COLUMNS_SWAPPED,
        ROWS_SWAPPED,
    ),
    "table_adjacent_up": ({"anchor_cell": "Oslo", "expected_neighbor": "Port"}, PORTS, ROWS_SWAPPED),
    "table_adjacent_down": ({"anchor_cell": "Oslo", "expected_neighbor": "Riga"}, PORTS, ROWS_SWAPPED, SHORT_PORTS),
    "table_adjacent_left": ({"anchor_cell": "Ships", "expected_neighbor": "Port"}, PORTS, COLUMNS_SWAPPED),
    "table_adjacent_right": (
        {"anchor_cell": "Ships", "expected_neighbor": "Cargo"},
        PORTS,
        COLUMNS_SWAPPED,
        NARROW_PORTS,
    ),
    "table_top_header": ({"data_cell": "34", "expected_header": "Ships"}, PORTS, COLUMNS_SWAPPED),
    "table_left_header": ({"data_cell": "grain", "expected_header": "Riga"}, PORTS, ROWS_SWAPPED),
    "table_no_above": ({"cell": "Oslo"}, pipes(". Ships / Oslo 12"), SHORT_PORTS),
    "table_no_below": ({"cell": "Oslo"}, SHORT_PORTS, PORTS),
    "table_no_left": ({"cell": "Ships"}, pipes(". Ships / Oslo 12"), NARROW_PORTS),
    "table_no_right": ({"cell": "Ships"}, NARROW_PORTS, PORTS),
}


def html_table(rows):
    """An HTML table from rows such as "a b / c d"."""
    lines = ["".join(f"<td>{cell}</td>" for cell in row.split()) for row in rows.split("/")]
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"
