"""What a misspelt or misplaced text still has of the right one."""

from faults.judges import cases, document
from samples import ROWS

from pytest_webbench.diff import Comparison
from pytest_webbench.faults.misspellings import nearly_right_text


def shared_text(right, written):
    comparison = Comparison(document(right), document(written))
    (difference,) = comparison.differences
    matches = nearly_right_text(comparison.alignment, difference)
    return [(comparison.old.text_of(match.old), comparison.new.text_of(match.new)) for match in matches]


@cases(
    ("right", "written", "shared"),
    {
        "a wrong letter": ("sluice", "slurce", [("slu", "slu"), ("ce", "ce")]),
        "a lost letter": ("sluice", "sluce", [("slu", "slu"), ("ce", "ce")]),
        "another letter case": ("sluice", "SLUICE", [("sluice", "SLUICE")]),
        "an unrelated word": ("sluice", "cellar", []),
        "a number is wrong as a whole": ("12345", "12346", []),
        "so is a decimal": ("1,234.5", "1,234.6", []),
        "nothing in its place": ("sluice", "", []),
    },
)
def test_the_letters_that_a_misspelt_word_has(right, written, shared):
    assert shared_text(f"We open the {right} at dawn.", f"We open the {written} at dawn.") == shared


@cases(("written", "count"), {"nearly right": ("a^2+b2", 1), "unrelated": (r"\sqrt{xyz}", 0)})
def test_a_formula_is_nearly_right_as_a_whole(written, count):
    assert len(shared_text("So $a^2+b^2$ holds.", f"So ${written}$ holds.")) == count


def test_misplaced_cells_keep_their_tokens():
    assert sorted(shared_text(ROWS, ROWS.replace("Rye|12", "12|Rye"))) == [("12", "12"), ("Rye", "Rye")]
