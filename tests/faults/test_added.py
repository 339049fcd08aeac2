"""Text that an output has and its source has not."""

from faults.judges import cases, faults_of, html, pictured_pdf, quoted
from samples import ALL, PAGE, ROWS, A, B, C, D, E, article, text

from pytest_webbench.faults.model import Certainty

SURE, LIKELY, POSSIBLE = Certainty.SURE, Certainty.LIKELY, Certainty.POSSIBLE
OTTERS = "Otters were seen to file their taxes here."
BADGERS = "Badgers hold a raffle every other week."
PICTURED = article(A, f"{B} <img src=sack.png> {C}", D)
TABLE = article(A, B, "<table><tr><th>Grain<th>Sacks<tr><td>Rye<td>12<tr><td>Oats<td>7<tr><td>Spelt<td>3</table>", C)


@cases(
    ("page", "output", "fault"),
    {
        "wrong number": (PAGE, ALL.replace("25", "52"), ("text changed", SURE, "25", "52")),
        "invented word": (PAGE, ALL.replace("is sold", "is rarely sold"), ("text invented", SURE, "", "rarely")),
        "stray sign": (PAGE, ALL.replace("is sold", "is § sold"), ("text added", SURE, "", "§")),
        "invented paragraph": (PAGE, text(A, B, OTTERS, C, D), ("text invented", SURE, "", OTTERS)),
        "two invented sentences are one fault": (
            PAGE,
            text(A, B, f"{OTTERS} {BADGERS}", C, D),
            ("text invented", SURE, "", f"{OTTERS} {BADGERS}"),
        ),
        "invented sentence in place of an image": (
            PICTURED,
            text(A, f"{B} {OTTERS} {C}", D),
            ("text invented", SURE, "", OTTERS),
        ),
        "invented sentence beside an image": (
            PICTURED,
            text(A, f"{B} ![](sack.png) {OTTERS} {C}", D),
            ("text invented", SURE, "", OTTERS),
        ),
        "garbled line": (
            PAGE,
            ALL.replace(C, "Chlldren rnust nct clirnb cn thc rnillstones!"),
            ("text changed", SURE, C, "Chlldren rnust nct clirnb cn thc rnillstones!"),
        ),
        "footer": (article(A, B, C, D, after=f"<footer>{E}</footer>"), text(ALL, E), ("text leaked", SURE, "", E)),
        "comment of a reader": (
            article(A, B, C, D, after=f"<div class=comments><p>{E}</div>"),
            text(ALL, E),
            ("text leaked", POSSIBLE, "", E),
        ),
        "text that a click may reveal": (
            article(A, B, f"<p hidden>{E}</p>", C, D),
            text(A, B, E, C, D),
            ("text leaked", LIKELY, "", E),
        ),
        "wrong cell": (TABLE, text(A, B, ROWS.replace("12", "21"), C), ("table cell changed", SURE, "12", "21")),
        "emptied cell": (TABLE, text(A, B, ROWS.replace("12", ""), C), ("table cell emptied", SURE, "12", "")),
    },
)
def test_the_fault_of_added_text(page, output, fault):
    assert quoted(html(page), output) == [fault]


@cases(
    ("source", "output", "unchecked"),
    {
        "a label for an image": (html(PICTURED), text(A, f"{B} Photo {C}", D), "Photo"),
        "a raised sign that is typed": (html(PAGE.replace("25", "2<sup>5</sup>")), ALL.replace("25", "2^5"), "2^5"),
        "text that a picture in a PDF may hold": (pictured_pdf(A, B, C, D), text(ALL, OTTERS), OTTERS),
    },
)
def test_text_that_may_be_right_is_unchecked_and_no_fault(source, output, unchecked):
    faults = faults_of(source, output)
    assert faults.listed == []
    assert list(map(faults.output.text_of, faults.unchecked)) == [unchecked]


def test_an_output_may_mend_a_source_that_is_garbled():
    assert quoted(html(PAGE.replace("wheel", "whÃ©el")), ALL.replace("wheel", "whéel")) == []


def test_an_optional_block_is_a_fault_only_inside_a_sentence():
    source = html(article(A, B, f"<figure><figcaption>{E}</figcaption></figure>", C, D))
    assert quoted(source, text(A, B, E, C, D)) == []
    inside = text(A, B.replace("sacks of", f"sacks {E} of"), C, D)
    assert ("text leaked", SURE, "", E) in quoted(source, inside)


def test_a_repeated_passage_is_placed_at_its_original():
    faults = faults_of(html(PAGE), text(ALL, B))
    (fault,) = faults.all
    assert fault.difference.old.start == faults.judge.flat.text.index(B)
