"""The texts, pages and rows that tests of several packages share."""

A = "The mill wheel turns whenever the sluice is open."
B = "Flour is sold in sacks of 25 pounds, and never loose."
C = "Children must not climb on the millstones."
D = "A guide shows visitors round at every full hour."
E = "Swallows nest under the roof in summer."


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
