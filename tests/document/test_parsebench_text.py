"""The text that ParseBench's rules see."""

import pytest

from pytest_webbench.document import Document, parsebench_text

NORMALIZED = {
    "case, accents and punctuation": ("Café  – “A” -- b", {}, 'cafe - "a" - b'),
    "with its case": ("Café", {"keep_case": True}, "Cafe"),
    "marks that tell letters apart": ("がぎ", {}, "がぎ"),
    "dots at the end": ("a. b ...", {}, "a. b"),
    "visible text": ("a_b²", {}, "a b"),
    "a source": ("a_b²", {"is_source": True}, "a_b²"),
}
VISIBLE = {
    "no scripts": ("a<sup>1</sup>", {}, "a"),
    "scripts": ("a<sup>1</sup>", {"scripts": True}, "a1"),
    "a formula": (r"a $\frac{x}{2}$ b", {}, "a x2 b"),
    "no formulas": ("a $x^2$ b", {"formulas": False}, "a   b"),
    "touching styles": ("<b>a</b><i>b</i>c", {}, "a bc"),
    "a picture's description": ("```Mermaid\na\n```\n\n2. b", {}, "2. b"),
    "a table": ("<table><caption>c</caption><tr><td>a<td>b</table>", {}, "c\na b"),
    "no tables": ("|a|\n|-|\n\nb", {"tables": False}, "b"),
}
SENTENCES = {
    "a number is not cut": ("It costs 1.50 now. Come again!", ["it costs 1.50 now", "come again"]),
    "a short piece joins the next": ("Sacking. Sacked. We have rye.", ["sacking", "sacked we have rye"]),
    "or at the end the last": ("We have rye. Yes.", ["we have rye yes"]),
    "a list number and brackets": ("1) (We have rye)", ["we have rye"]),
    "leaders": ("Contents . . . . page", ["contents page"]),
}


@pytest.mark.parametrize(("text", "options", "normalized"), NORMALIZED.values(), ids=NORMALIZED)
def test_normalize(text, options, normalized):
    assert parsebench_text.normalize(text, **options) == normalized


@pytest.mark.parametrize(("markdown", "options", "text"), VISIBLE.values(), ids=VISIBLE)
def test_visible_text(markdown, options, text):
    assert parsebench_text.visible_text(Document(markdown), **options) == text


@pytest.mark.parametrize(("text", "keys"), SENTENCES.values(), ids=SENTENCES)
def test_sentences(text, keys):
    assert parsebench_text.sentences(text) == keys


@pytest.mark.parametrize(("rule_text", "text"), [("**a**", "a"), ("# a", "a"), ("<br>", "<br>"), (" a ", " a ")])
def test_a_rules_text_is_read_as_markdown(rule_text, text):
    assert parsebench_text.read(rule_text) == text


def test_words():
    pieces = parsebench_text.pieces("a 12水車 水")
    assert list(map(parsebench_text.units, pieces)) == [["a"], ["12"], ["水", "車"], ["水"]]
    assert list(map(parsebench_text.is_word, pieces)) == [False, True, True, True]


@pytest.mark.parametrize(("text", "without"), [("a.. b", "a b"), ("a . . b", "a b"), ("a. b.", "a. b.")])
def test_dot_runs(text, without):
    assert parsebench_text.without_dot_runs(text) == without
