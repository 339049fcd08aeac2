"""Comparing tables by row and column, and noticing text that has left or entered one."""

import pytest

import pytest_webbench as wb
from pytest_webbench.diff.align.grids import pair_grids
from pytest_webbench.diff.align.tables import SpillDetector, TableComparison
from pytest_webbench.diff.align.word_breaks import WordBreaks
from pytest_webbench.diff.budgets import BudgetStatus
from pytest_webbench.diff.flattening import flatten
from pytest_webbench.document import Document

TOP = "|Grain|Note|\n|-|-|\n|Rye|dry|\n|Oat|wet|\n"


def with_note(note):
    return f"{TOP}|Spelt|{note}|\n"


# The old document, the new one, and whether text has left the table.
SPILLS = {
    "a row of two words": (with_note("old"), f"{TOP}\nSpelt old", True),
    "a row that is just lost": (with_note("old"), f"{TOP}\nOther words", False),
    "a row whose words stood outside before": (f"{with_note('old')}\nSpelt old", f"{TOP}\nSpelt old", False),
    "a row whose words stand in another order": (with_note("old"), f"{TOP}\nold Spelt", False),
    "a row of one word": (with_note(""), f"{TOP}\nSpelt", False),
    "half of a row's pairs": (with_note("a b c d"), f"{TOP}\nSpelt a b", False),
    "most of a row's pairs": (with_note("a b c d"), f"{TOP}\nSpelt a b c", True),
    "four words of a cell": (with_note("a b c d"), f"{with_note('')}\na b c d", True),
    "three words of a cell": (with_note("a b c"), f"{with_note('')}\na b c", False),
    "words that moved within the table": (with_note("a b c d"), with_note("").replace("dry", "dry a b c d"), False),
}


@pytest.mark.parametrize("direction", [1, -1], ids=["out of the table", "into the table"])
@pytest.mark.parametrize(("old", "new", "has_spilled"), SPILLS.values(), ids=SPILLS)
def test_spills(old, new, has_spilled, direction):
    flats = [flatten(Document(text)) for text in (old, new)][::direction]
    (grids,) = pair_grids(*flats, BudgetStatus())
    table = TableComparison(*grids, BudgetStatus(), WordBreaks())
    assert table.differences
    assert SpillDetector(*flats, [table]).has_spilled(table) == has_spilled


def table(*rows):
    return "\n".join(f"|{row}|" for row in (rows[0], "|".join("-" * (rows[0].count("|") + 1)), *rows[1:]))


HEAD, RYE, OAT, SPELT = "Grain|Sacks", "Rye|12", "Oat|30", "Spelt|7"
PEOPLE = table("Name|Job", "Ada|miller", "Bo|carter", "Cy|baker")
CAUSES = {
    "neighbouring rows are one loss": (table(HEAD, RYE, OAT, SPELT), table(HEAD, SPELT), ["table row lost"]),
    "rows apart are two": (table(HEAD, RYE, OAT, SPELT), table(HEAD, OAT), ["table row lost"] * 2),
    "both copies of a row": (table(HEAD, RYE, RYE, OAT), table(HEAD, OAT), ["table row lost"]),
    "a cell too many": (table(HEAD, RYE, OAT), table(HEAD, RYE, f"{OAT}|x"), ["table cell filled"]),
    "a column of a short table": (table(HEAD, RYE), table(HEAD, f"{RYE}|x"), ["table column added"]),
    "unlike rows in one place": (table(HEAD, RYE, OAT), table(HEAD, "Barley|999", OAT), ["table cells changed"]),
    "unlike tables of one size": (table("a|b", "c|d"), table("e|f", "g|h"), ["table cells changed"] * 2),
    "tables pair by their words": (
        f"{PEOPLE}\n\n{table(HEAD, RYE, OAT)}",
        table(HEAD, RYE, "Oat|31"),
        ["table text lost", "table cell changed"],
    ),
    "a merge beside another loss": (
        table(HEAD, RYE, OAT, "Corn|5", SPELT),
        table(HEAD, "Rye Oat|12 30", "Corn|5"),
        ["table rows merged", "table row lost"],
    ),
    "a space in a cell": (table(HEAD, "Rye|1 200"), table(HEAD, "Rye|1200"), ["words glued together"]),
}


@pytest.mark.parametrize(("old", "new", "causes"), CAUSES.values(), ids=CAUSES)
def test_causes(old, new, causes):
    assert [finding.cause for finding in wb.compare(old, new)] == causes
