"""Text that a source has and its output has not."""

from faults.judges import cases, faults_of, html, pdf, quoted
from samples import ALL, PAGE, A, B, C, D, E, article, text

from pytest_webbench.faults.model import Certainty

SURE, MINOR = Certainty.SURE, Certainty.MINOR
CAPTIONED = article(A, B, f"<figure><figcaption>{E}</figcaption></figure>", C, D)
LONG = f"{E} They leave for the south in September, once their second brood has learnt to fly."
PDF = pdf(A, B, C, D)


@cases(
    ("source", "output", "lost", "certainty"),
    {
        "a word": (html(PAGE), ALL.replace(" not", ""), "not", SURE),
        "a paragraph": (html(PAGE), text(A, B, D), C, SURE),
        "two paragraphs in a row": (html(PAGE), text(A, D), f"{B}\n{C}", SURE),
        "a word inside a short caption": (html(CAPTIONED), text(A, B, E.replace("under ", ""), C, D), "under", MINOR),
        "a word inside a long caption": (
            html(CAPTIONED.replace(E, LONG)),
            text(A, B, LONG.replace("under ", ""), C, D),
            "under",
            SURE,
        ),
        "the end of a caption": (html(CAPTIONED), text(A, B, E.removesuffix(" in summer."), C, D), "in summer.", MINOR),
        "a word of a PDF": (PDF, ALL.replace(" not", ""), "not", SURE),
        "a paragraph of a PDF": (PDF, text(A, B, D), C, SURE),
        "one of two like paragraphs": (html(article(A, B, C, B, D)), ALL, B, SURE),
    },
)
def test_a_loss_is_one_fault_that_quotes_it(source, output, lost, certainty):
    assert quoted(source, output) == [("text lost", certainty, lost, "")]


@cases(
    ("source", "output"),
    {
        "a caption": (html(CAPTIONED), ALL),
        "a footer": (html(article(A, B, C, D, after=f"<footer>{E}</footer>")), ALL),
        "a tooltip": (html(PAGE.replace("is sold", "is <i role=tooltip>Help</i> sold")), ALL),
        "a bullet that became a list": (pdf(A, f"o {B}"), text(A, f"- {B}")),
        "a number that became a list": (pdf(A, f"a. {B}"), text(A, f"1. {B}")),
        "words that a parser has put elsewhere": (pdf(A, "Rye 12", "Oats 7"), text(A, "Rye Oats", "7", "12")),
    },
)
def test_what_may_be_left_out_is_no_fault(source, output):
    assert faults_of(source, output).listed == []


def test_the_lost_end_of_furniture_is_no_loss():
    source = html(article(A, B, C, D, after=f"<footer>{E}</footer>"))
    assert quoted(source, text(ALL, "Swallows nest under the roof")) == [
        ("text leaked", SURE, "", "Swallows nest under the roof")
    ]


def test_a_fault_counts_its_lost_words():
    (fault,) = faults_of(html(PAGE), text(A, B, D)).all
    assert fault.difference.words == len(C.split())


def test_the_words_that_an_output_of_a_pdf_has_nowhere_are_counted():
    faults = faults_of(PDF, text(A, B, D))
    assert sorted(faults.lacking_words.elements()) == ["children", "climb", "millstones", "must", "not", "on", "the"]
    assert [fault.is_by_count for fault in faults.all] == [True]
