"""Which tables a PDF's page makes sure, and what their cells are.

A page is typed as text. A character is half as wide as the type is large, two spaces part phrases, `_` draws a horizontal rule
under the line before it, `|` draws a vertical one, and `*` before a word makes it bold.
"""

import random
import re
from itertools import product
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_webbench.sources.pdf.drawing import Drawing, joined_rules
from pytest_webbench.sources.pdf.fonts import Font
from pytest_webbench.sources.pdf.tables import RuledText, tables_of
from pytest_webbench.sources.pdf.words import PdfBox, Visibility, Word

SIZE, LEADING, CHARACTER, SPACE = 10, 12, 5, 3
SERIF, BOLD, FIXED = Font("Serif"), Font("Serif-Bold", is_bold=True), Font("Mono", is_fixed_pitch=True)


def word(text, left, baseline, font=SERIF, size=SIZE):
    box = PdfBox(left, baseline - 0.9 * size, left + (len(text) * CHARACTER + CHARACTER - SPACE), baseline + 0.2 * size)
    return Word(text, box, box, 0, baseline, size, font, True, False, Visibility.VISIBLE)


def typed(page, font=SERIF):
    words, rules, baseline = [], [], 0
    for line in dedent(page).strip("\n").splitlines():
        if line.strip() and not line.strip("_ "):
            for rule in re.finditer("_+", line):
                rules.append(PdfBox(rule.start() * CHARACTER, baseline + 3, rule.end() * CHARACTER, baseline + 3.5))
            continue
        baseline += LEADING
        for found in re.finditer(r"\||(\*?)([^\s|]+)", line):
            left = found.start() * CHARACTER
            if found[2]:
                words.append(word(found[2], left + len(found[1]) * CHARACTER / 5, baseline, BOLD if found[1] else font))
            else:
                rules.append(PdfBox(left + 2, baseline - 9, left + 2.5, baseline + 3))
    return words, Drawing(joined_rules(rules), [], [], [], [], [])


def rows(table):
    """Return a table as lines. `^` marks a cell that may continue, `<` one that may join, and `~` a spanned position."""
    grid = {}
    for cell in table.cells:
        grid |= dict.fromkeys(product(cell.rows, cell.columns), "~")
        marks = "^" * cell.may_continue + "<" * cell.may_join_left
        grid[cell.rows.start, cell.columns.start] = marks + " ".join(word.text for word in cell.words)
    height, width = (max(place) + 1 for place in zip(*grid, strict=True))
    return ["|".join(grid.get((row, column), "") for column in range(width)) for row in range(height)]


def sure_tables(words, drawing):
    return [rows(table) for table in tables_of(RuledText(words, drawing), []) if table.is_sure]


FRUIT = ["Fruit|Crates|Price", "Apples|12|3.50", "Pears|7|4.25", "Plums|31|2.10"]
TABLES = {
    "no rules": (
        """
        The harvest of this year was sold at the market in town.

        Fruit     Crates    Price
        Apples        12     3.50
        Pears          7     4.25
        Plums         31     2.10

        The rest of it went to the press, as it does each year.
        """,
        [FRUIT],
    ),
    "beside prose": (
        """
        The harvest of this year was sold    Fruit    Crates   Price
        at the market in town, where the     Apples       12    3.50
        buyers from the coast had come to    Pears         7    4.25
        fill their vans before the frost     Plums        31    2.10
        and the first snow shut the pass.
        """,
        [FRUIT],
    ),
    "above a justified line": (
        """
        Fruit     Crates    Price
        Apples        12     3.50
        Pears          7     4.25
        Plums         31     2.10

        All   of   these   ripen
        before the first frost.
        """,
        [FRUIT],
    ),
    "side by side": (
        """
        _______________________      _______________________
        Fruit    Crates   Price      Fruit    Crates   Price
        _______________________      _______________________
        Apples       12    3.50      Apples       12    3.50
        Pears         7    4.25      Pears         7    4.25
        Plums        31    2.10      Plums        31    2.10
        _______________________      _______________________
        """,
        [FRUIT, FRUIT],
    ),
    "stacked with a caption between": (
        """
        Fruit     Crates    Price
        Apples        12     3.50
        Pears          7     4.25
        Plums         31     2.10
        Table 2
        Fruit     Crates    Price
        Apples        12     3.50
        Pears          7     4.25
        Plums         31     2.10
        """,
        [FRUIT, FRUIT],
    ),
    "leaders": (
        """
        Fruit            Crates    Price
        Apples . . . . . .   12     3.50
        Pears ...........     7     4.25
        Plums . . . . . .    31     2.10
        """,
        [FRUIT],
    ),
    "spanning head and sections": (
        """
        ____________________________________
                      First half of year
                     _______________________
        Fruit        Crates   Price    Share
        ____________________________________
        *Pome
        Apples           12    3.50      24%
        Pears             7    4.25      14%
        *Stone
        Plums            31    2.10      62%
        ____________________________________
        """,
        [
            [
                "Fruit|First half of year|~|~",
                "~|Crates|Price|Share",
                "Pome|||",
                "Apples|12|3.50|24%",
                "Pears|7|4.25|14%",
                "Stone|||",
                "Plums|31|2.10|62%",
            ]
        ],
    ),
    "one rule under two heads": (
        """
        __________________________________________________________
                           Spring                  Autumn
                _________________________________________________
        Fruit     Crates   Price   Share   Crates   Price   Share
        __________________________________________________________
        Apples        12    3.50     24%       40    2.50     80%
        Pears          7    4.25     14%       10    3.25     20%
        __________________________________________________________
        """,
        [
            [
                "Fruit|Spring|~|~|Autumn|~|~",
                "~|Crates|Price|Share|Crates|Price|Share",
                "Apples|12|3.50|24%|40|2.50|80%",
                "Pears|7|4.25|14%|10|3.25|20%",
            ]
        ],
    ),
    "wrapped labels": (
        """
        Fruit                Crates    Price
        Apples from the          12     3.50
        northern slope
        Pears of the old          7     4.25
        Dutch kind
        Plums                    31     2.10
        """,
        [
            [
                "Fruit|Crates|Price",
                "Apples from the northern slope|12|3.50",
                "Pears of the old|7|4.25",
                "^Dutch kind||",
                "Plums|31|2.10",
            ]
        ],
    ),
    "signs apart from their numbers": (
        """
        Apples    $    3.50    (0.2)
        Pears     $   14.25    (0.4)
        Plums     $    2.10    (0.1)
        """,
        [["Apples|$|<3.50|<(0.2)", "Pears|$|<14.25|<(0.4)", "Plums|$|<2.10|<(0.1)"]],
    ),
    "grid with paragraphs, spans, a title and a note": (
        """
        _____________________________________
        | Table 1. Care of the trees        |
        _____________________________________
        | Tree   | Season | Work            |
        _____________________________________
        | Apple  | Winter | Prune it.       |
        |        |        | Burn the wood.  |
                 ____________________________
        |        | Summer | Thin the fruit  |
        _____________________________________
        | Plum   | No work is needed        |
        _____________________________________
        | Source: the gardener              |
        _____________________________________
        """,
        [
            [
                "Tree|Season|Work",
                "Apple|Winter|Prune it. Burn the wood.",
                "~|Summer|Thin the fruit",
                "Plum|No work is needed|~",
            ]
        ],
    ),
    "grid without rules between its rows": (
        """
        __________________________
        | Fruit  | Crates | Price|
        __________________________
        | Apples |     12 |  3.50|
        | Pears  |      7 |  4.25|
        | Plums  |     31 |  2.10|
        __________________________
        """,
        [FRUIT],
    ),
    "right to left": (
        """
        _______________________
        | מחיר | הפרי שם      |
        _______________________
        | 12   | Red Fuji תפוח|
        _______________________
        """,
        [["מחיר|שם הפרי", "12|תפוח Red Fuji"]],
    ),
}


@pytest.mark.parametrize(("page", "expected"), TABLES.values(), ids=TABLES)
def test_cells_are_found_in_any_order_of_drawing(page, expected):
    words, drawing = typed(page)
    assert sure_tables(words, drawing) == expected
    random.Random(0).shuffle(words)
    assert sure_tables(words, drawing) == expected


TEXTS = {
    "two columns of prose": """
        The harvest of this year was sold    Nobody had thought that the plums
        at the market in town, where the     would fetch so much, least of all
        buyers from the coast had come to    the old man who had planted them
        fill their vans before the frost.    in the year of the great flood.
        """,
    "numbered list": """
        1.   Pick the apples
        2.   Wash them
        3.   Press them
        """,
    "references": """
        [1]   Abel, Pruning, 1999
        [2]   Brandt, Grafting, 2004
        [3]   Cole, Cider, 2011
        """,
    "justified lines": """
        Wash   each   ripe   plum   with   care
        then   boil   them   down   very   soft
        till   they   turn   into   dark   jam.
        """,
    "sidebar": """
        _________________________
        | Did you know?         |
        _________________________
        | Plums ripen in August |
        | and keep for a week.  |
        _________________________
        """,
}


@pytest.mark.parametrize("page", TEXTS.values(), ids=TEXTS)
def test_text_in_columns_is_no_table(page):
    assert tables_of(RuledText(*typed(page)), []) == []


DOUBTFUL = {
    "contents": """
        1    Planting . . . . . . .    3
        2    Pruning  . . . . . . .   11
        3    Picking  . . . . . . .   24
        4    Pressing . . . . . . .   30
        """,
    "index": """
        apples . . . .  31      pears  . . . . 7, 12
        bark . . . . .   4      plums  . . . .    40
        cider  . . . .  18      roots  . . . .     2
        """,
    "form": """
        ____________________________
        | Name:    | Ada Brandt    |
        ____________________________
        | Orchard: | North slope   |
        ____________________________
        """,
    "labels and values": """
        Orchard      North slope
        Owner        Ada Brandt
        Soil         Loam
        """,
    "authors": """
        *Abel           *Brandt         *Cole
        Pome Institute  Cider School    Plum Trust
        abel@a.example  ada@b.example   cole@c.example
        """,
    "equations": """
        a + b    =   12      (1)
        a - b    =   4       (2)
        2a       =   16      (3)
        """,
    "blank form": """
        _____________________________________
        | Name   |        | Date   |        |
        _____________________________________
        | Street |        | Town   |        |
        _____________________________________
        """,
    "addresses": """
        *Bill to       *Ship to      *Terms
        Ada Brandt     Cole Ltd      Thirty days
        Mill Lane      Dock Road     By transfer
        """,
    "lists side by side": """
        ______________________________________
        • Pruning     • Picking     • Cider
        • Grafting    • Grading     • Perry
        • Mulching    • Packing     • Juice
        • Netting     • Storing     • Jam
        • Mowing      • Selling     • Vinegar
        ______________________________________
        """,
    "one row from the page before": """
        Plums         31     2.10
        """,
}


@pytest.mark.parametrize("page", DOUBTFUL.values(), ids=DOUBTFUL)
def test_what_may_be_written_as_text_is_not_sure(page):
    assert [table.is_sure for table in tables_of(RuledText(*typed(page)), [])] == [False]


def test_fixed_pitch_is_code_unless_the_whole_page_has_it():
    words, drawing = typed(TABLES["no rules"][0], FIXED)
    assert sure_tables(words, drawing) == [FRUIT]
    assert sure_tables([*words, word("Listing", 0, 200)], drawing) == []


def test_labels_in_a_figure_are_no_table():
    words, drawing = typed(TABLES["grid without rules between its rows"][0])
    assert tables_of(RuledText(words, drawing), [PdfBox(0, 0, 200, 100)]) == []


def test_shading_parts_rows():
    words, drawing = typed("""
        *Tree     *Work
        Apple     Prune it.
                  Burn the wood.
        Pear      Thin the fruit
        Plum      Net it.
                  Mind the wasps.
        """)
    drawing.fills.extend([PdfBox(0, 3, 130, 15), PdfBox(0, 39, 130, 51)])
    assert sure_tables(words, drawing) == [
        ["Tree|Work", "Apple|Prune it. Burn the wood.", "Pear|Thin the fruit", "Plum|Net it. Mind the wasps."]
    ]


def test_cells_that_are_centred_in_height_share_a_row():
    words = []
    for top, name, crates in [(20, "Apples", "12"), (52, "Pears", "17"), (84, "Plums", "31")]:
        words += [
            word(name, 0, top + 6),
            word(crates, 50, top + 6),
            word("Sold,", 100, top),
            word("net", 100, top + 12),
        ]
    assert sure_tables(words, Drawing([], [], [], [], [], [])) == [
        ["Apples|12|Sold, net", "Pears|17|Sold, net", "Plums|31|Sold, net"]
    ]


def test_a_raised_mark_stays_in_its_cell():
    words, drawing = typed(TABLES["no rules"][0])
    pears = next(word for word in words if word.text == "Pears")
    words.append(word("a", pears.upright.right, pears.baseline - 4, size=6))
    assert sure_tables(words, drawing)[0][2] == "Pears a|7|4.25"


PLACES = st.tuples(st.integers(0, 12), st.integers(0, 24))


@given(
    st.dictionaries(
        PLACES, st.sampled_from(["7", "3.50", "Plums", "and", "(2)", "$", "Marmalade-making", "."]), min_size=12
    ),
    st.lists(st.tuples(PLACES, st.integers(1, 12), st.booleans()), max_size=12),
)
def test_no_word_or_position_is_in_two_cells(texts, lines):
    words = [word(text, 25 * x, 5 * y) for (x, y), text in texts.items()]
    rules = [
        PdfBox(25 * x, 5 * y, 25 * (x + length * is_flat), 5 * y + 10 * length * (not is_flat))
        for (x, y), length, is_flat in lines
    ]
    tables = tables_of(RuledText(words, Drawing(rules, [], [], [], [], [])), [])
    used = [word for table in tables for cell in table.cells for word in cell.words]
    assert len(used) == len(set(used))
    for table in tables:
        places = [place for cell in table.cells for place in product(cell.rows, cell.columns)]
        assert len(places) == len(set(places))
        assert all(cell.words and cell.rows and cell.columns for cell in table.cells)
