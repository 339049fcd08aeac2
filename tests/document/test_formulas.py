"""Telling formulas from other uses of the same signs, in text and in Markdown."""

import pytest

from pytest_webbench.document import Document, formulas

CANDIDATES = {
    "a letter": ("so $x$ is", True),
    "a number": ("so $2x$ is", True),
    "after a unit's number": ("5$/kg or x$ y", False),
    "after an ideograph": ("水$x$", True),
    "notation after a letter": ("a$x^2$", True),
    "prices in prose": ("$5 a month or US$ 50", False),
    "across a closing tag": ("$a</b>c$", False),
    "shell variables": ("$A:$B", False),
    "wrapped twice": ("$a+\nb+\nc$", True),
    "wrapped three times": ("$a+\nb+\nc+\nd$", False),
    "a price on each line": ("$5\n6$", False),
    "wrapped prose": ("$a=b\nsome words$", False),
    "wrapped commands": ("$\\alpha\n\\beta$", True),
    "blank": ("$$ $$", False),
    "words in display": ("$$some words$$", True),
    "a command in brackets": (r"\[\alpha words\]", True),
    "a sum in brackets": (r"\[a+b\]", True),
    "a letter in brackets": (r"\[a\]", False),
    "a padded letter in brackets": (r"\[ a \]", True),
    "padded prose in brackets": (r"\[ some words \]", False),
    "words with notation": (r"\(speed=x\)", True),
    "other words with notation": (r"\(скорость=x\)", False),
}
MARKDOWN = {
    "an autolink": ("<https://mill.example/$a$/b>", []),
    "an image": ("![$a$](b.png)", []),
    "a link's label": ("[$a$](/$b$)", ["a"]),
    "a definition": ("[a]: /$b$\n\n[a]", []),
    "an attribute": ('<span title="$a$">b</span>', []),
    "GitHub's spelling": ("$`a*b*c`$", ["a*b*c"]),
    "around code": ("$a `b` c$", []),
    "an escaped pipe in a cell": ("|$a\\|b$|\n|-|", ["a|b"]),
    "an escaped pipe outside": ("$a\\|b$", ["a\\|b"]),
    "across cells": ("|$a|b$|\n|-|-|", []),
    "after other scripts": ("水車 `$a$` $b$", ["b"]),
}


@pytest.mark.parametrize(("text", "is_formula"), CANDIDATES.values(), ids=CANDIDATES)
def test_a_candidate(text, is_formula):
    assert formulas.is_formula(formulas.FORMULA.search(text)) == is_formula


@pytest.mark.parametrize(("markdown", "texs"), MARKDOWN.values(), ids=MARKDOWN)
def test_in_markdown(markdown, texs):
    assert Document(markdown).formulas == texs
