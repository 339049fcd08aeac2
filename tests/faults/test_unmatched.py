"""Why an output has text that is not aligned with its source."""

import json

from faults.judges import cases, html, pdf, pictured_pdf, quoted
from samples import ALL, PAGE, A, B, C, D, E, article, text

from pytest_webbench.faults.model import Certainty
from pytest_webbench.faults.unmatched import looks_like_code

STYLE = ".wheel { color: brown; margin: 0 auto; }"
THEME = article(A, "Water is the theme of this year's fair.", B)


@cases(
    ("sample", "expected"),
    {
        "a script": ("window.tally = function (mill) { return mill.sacks || []; };", True),
        "a style sheet": (STYLE, True),
        "JSON": ('{"grain": "rye", "sacks": 12}', True),
        "a script with long data": ("load('rye'); " * 20 + "a" * 9000, True),
        "prose": (ALL, False),
        "long prose with one tag": (f"{ALL} <br> {ALL}", False),
    },
)
def test_what_looks_like_code(sample, expected):
    assert looks_like_code(sample) is expected


@cases(
    ("page", "output", "cause", "surplus"),
    {
        "a doubled word": (PAGE, ALL.replace("full", "full full"), "text repeated", "full"),
        "a doubled word before one that starts alike": (
            THEME,
            text(A, "Water is the the theme of this year's fair.", B),
            "text repeated",
            "the",
        ),
        "a word that the page has elsewhere": (PAGE, ALL.replace("is sold", "is not sold"), "text invented", "not"),
        "a doubled paragraph": (PAGE, text(ALL, B), "text repeated", B),
        "a doubled short line": (article(A, "Map", B), text(A, "Map", B, "Map"), "text repeated", "Map"),
        "a style sheet": (article(A, f"<style>{STYLE}</style>", B), text(A, STYLE, B), "text leaked", STYLE),
        "a line of broken markup": (PAGE, text(A, B, "|", C, D), "text added", "|"),
    },
)
def test_the_reason_for_surplus_text(page, output, cause, surplus):
    assert quoted(html(page), output) == [(cause, Certainty.SURE, "", surplus)]


@cases(
    ("source", "output"),
    {
        "a short label": (html(PAGE), text("Summary", ALL)),
        "a long label": (html(PAGE), text("Slide 1: notes of the speaker follow", ALL)),
        "a label before a paragraph": (html(PAGE), ALL.replace(C, f"Note: {C}")),
        "a list number": (html(PAGE), ALL.replace(C, f"(iv) {C}")),
        "a title in brackets": (
            html(PAGE.replace("sluice", "<abbr title='water gate'>sluice</abbr>")),
            ALL.replace("sluice", "sluice (water gate)"),
        ),
        "front matter": (html(PAGE), f"---\nsite: Millers of the old river trust\n---\n{ALL}"),
        "text of embedded data": (
            html(article(A, B, C, D, f"<script>{json.dumps({'body': E})}</script>")),
            text(ALL, E),
        ),
        "a page that scripts fill": (html(article(A)), ALL),
        "code that a picture may show": (pictured_pdf(A, B, C, D), text(ALL, STYLE)),
        "scattered words of a PDF": (pdf(A, B, C, D), text(ALL, "wheel sacks visitors sluice")),
        "a table of contents": (pdf(A, B, C, D), text(f"[{C}](#c)", ALL)),
    },
)
def test_text_that_an_extractor_may_rightly_add_is_no_fault(source, output):
    assert quoted(source, output) == []
