"""The faults of markup and gaps on text that an output has of its source."""

from faults.judges import cases, certainties, html, pdf
from samples import ALL, PAGE, A, B, C, D, E, article, text

from pytest_webbench.faults.model import Certainty

SURE, MINOR = Certainty.SURE, Certainty.MINOR
ASIDE = article(A, B, f"<aside>{E}</aside>", C, D)


def captioned(caption):
    return article(A, B, f"<figure><figcaption>{caption}</figcaption></figure>", C, D)


@cases(
    ("page", "output", "cause", "certainty"),
    {
        "bold lost": (PAGE.replace("sold", "<b>sold</b>"), ALL, "bold lost", SURE),
        "bold made up": (PAGE, ALL.replace("sold", "**sold**"), "bold added", SURE),
        "heading lost": (article(A, "<h2>Our flour</h2>", B), text(A, "Our flour", B), "heading lost", SURE),
        "link to another place": (
            PAGE.replace("sluice", "<a href=/sluice>sluice</a>"),
            ALL.replace("sluice", "[sluice](/weir)"),
            "link target changed",
            SURE,
        ),
        "bold lost in a caption": (
            captioned(E.replace("roof", "<b>roof</b>")),
            text(A, B, E, C, D),
            "bold lost",
            MINOR,
        ),
        "glue in a caption": (
            captioned(E),
            text(A, B, E.replace("the roof", "theroof"), C, D),
            "words glued together",
            SURE,
        ),
        "break lost with an aside": (ASIDE, text(A, f"{B} {C}", D), "break lost", SURE),
        "space lost with an aside": (ASIDE, text(A, f"{B}{C}", D), "words glued together", SURE),
        "break in place of a tooltip": (
            PAGE.replace("is sold", "is <i role=tooltip>Help</i> sold"),
            ALL.replace("is sold", "is\n\nsold"),
            "break added",
            SURE,
        ),
    },
)
def test_the_fault_of_markup(page, output, cause, certainty):
    assert certainties(html(page), output) == [(cause, certainty)]


@cases(
    ("source", "output"),
    {
        "a break in place of an aside": (html(ASIDE), ALL),
        "the language of a code block": (
            html(article(A, "<pre>grind --fine</pre>", B)),
            text(A, "```sh\ngrind --fine\n```", B),
        ),
        "an absolute link on a page without an address": (
            html(PAGE.replace("sluice", "<a href=sluice>sluice</a>")),
            ALL.replace("sluice", "[sluice](https://mill.example/sluice)"),
        ),
        "a typed bullet that became a list": (html(article(A, f"- {B}", C)), text(A, f"- {B}", C)),
        "markup that the source cannot judge": (pdf(A, B, C, D), ALL.replace(B, f"> {B}")),
    },
)
def test_markup_that_may_be_right_is_no_fault(source, output):
    assert certainties(source, output) == []


def test_lost_text_has_not_lost_its_markup_too():
    source = html(PAGE.replace("must not", "must <b>not</b>"))
    assert certainties(source, text(A, B, D)) == [("text lost", SURE)]
