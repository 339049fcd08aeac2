"""Weighing changes of markup, of gaps and of a table's shape."""

from faults.judges import cases, html, pdf, weighed
from samples import ALL, PAGE, ROWS, A, B, C, D, E, article, text

from pytest_webbench.verdict.notes import Weight

DAMAGE, UNJUDGED, REPAIR = Weight.DAMAGE, Weight.UNJUDGED, Weight.REPAIR
BOLD_PAGE, BOLD = html(PAGE.replace("sold", "<b>sold</b>")), ALL.replace("sold", "**sold**")
TABLE = html(
    article(A, B, "<table><tr><th>Grain<th>Sacks<tr><td>Rye<td>12<tr><td>Oats<td>7<tr><td>Spelt<td>3</table>", C)
)
WITH_TABLE, FLATTENED = text(A, B, ROWS, C), text(A, B, "Grain Sacks Rye 12 Oats 7 Spelt 3", C)


@cases(
    ("source", "snapshot", "output", "weight", "cause"),
    {
        "bold lost": (BOLD_PAGE, BOLD, ALL, DAMAGE, "bold lost"),
        "bold restored": (BOLD_PAGE, ALL, BOLD, REPAIR, "bold added"),
        "bold made up": (html(PAGE), ALL, BOLD, DAMAGE, "bold added"),
        "made-up bold removed": (html(PAGE), BOLD, ALL, REPAIR, "bold lost"),
        "markup that the source cannot judge": (
            pdf(A, B, C, D),
            ALL,
            ALL.replace(B, f"> {B}"),
            UNJUDGED,
            "quote added",
        ),
        "table restored": (TABLE, FLATTENED, WITH_TABLE, REPAIR, "text turned into a table"),
        "bold restored in a caption": (
            html(article(A, B, f"<figure><figcaption><b>{E}</b></figcaption></figure>", C)),
            text(A, B, E, C),
            text(A, B, f"**{E}**", C),
            REPAIR,
            "bold added",
        ),
    },
)
def test_the_weight_of_markup(source, snapshot, output, weight, cause):
    assert weighed(snapshot, output, source) == [(weight, cause)]


def test_markup_that_is_restored_too_widely_is_damage():
    assert weighed(ALL, ALL.replace("sold in", "**sold in**"), BOLD_PAGE) == [(DAMAGE, "bold added")]


@cases(("extra", "weight"), {"mostly known": ("Note:", REPAIR), "mostly unknown": (f"Note: {E} {E}", UNJUDGED)})
def test_markup_is_a_repair_if_the_judge_wants_half_of_it(extra, weight):
    snapshot, output = text(A, f"{extra} {C}"), text(A, f"**{extra} {C}**")
    assert weighed(snapshot, output, html(article(A, f"<p><b>{C}</b></p>"))) == [(weight, "bold added")]


def test_one_style_does_not_excuse_the_loss_of_another():
    source = html(PAGE.replace("sold", "<b><i>sold</i></b>"))
    assert weighed(BOLD, ALL.replace("sold", "*sold*"), source) == [(DAMAGE, "bold lost"), (REPAIR, "italic added")]
