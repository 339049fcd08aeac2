"""Changes to a page that leave its content alone."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pytest_webbench as wb
from pytest_webbench.probes.perturbations import PERTURBATIONS, RESPELLINGS, VARIANTS
from pytest_webbench.strategies import pages


@settings(max_examples=30)
@given(pages(), st.integers(0, VARIANTS - 1))
def test_respellings_leave_the_content_alone(page, variant):
    original = wb.Extraction(page.html, "html")
    for name, perturb in RESPELLINGS.items():  # one generated page serves them all
        assert wb.compare(original, wb.Extraction(perturb(page.html, variant), "html")) == [], name


@pytest.mark.parametrize(
    ("name", "variant", "page", "changed"),
    [
        (
            "minify",
            0,
            "<p>a\n b</p>\n <p><b>c</b> <i>d</i></p><pre>e  f</pre>",
            "<p>a b</p><p><b>c</b> <i>d</i></p><pre>e  f</pre>",
        ),
        ("reindent", 0, "<html><p><b>a</b></p>", "<html>\n  <p><b>a</b>\n  </p>"),
        ("attribute-order", 0, "<img a=1 b />", "<img b a=1 />"),
        ("attribute-order", 1, "<p b c a><p b=1 a B=2>", "<p a b c><p b=1 a B=2>"),
        ("attribute-quotes", 0, """<p a="x" b='y' c="it's">""", """<p a='x' b="y" c="it's">"""),
        ("attribute-quotes", 1, '<p a="x" b="x y">', "<p a=x b='x y'>"),
        ("entities", 0, "a, &amp;", "a&#44; &#38;"),
        ("entities", 1, "é", "&#xE9;"),
        ("comments", 0, "<p>a b", "<!-- block --><p>a b"),
        ("comments", 2, "<p>a b c", "<p>a <!-- -->b c"),
        ("wrappers", 1, "a<article>b</article>", "a<article><div><div>b</div></div></article>"),
        ("wrappers", 2, "<!doctype html>a", "<!doctype html><div><div>a</div></div>"),
        ("class-suffixes", 0, '<p id="a" class="a language-c">', '<p id="a" class="a-x7f3a language-c">'),
    ],
)
def test_what_a_respelling_does(name, variant, page, changed):
    assert PERTURBATIONS[name](page, variant) == changed


@pytest.mark.parametrize(("variant", "before"), [(0, "<body><aside"), (1, "a</p><aside"), (2, "b</p><aside")])
def test_where_an_addition_goes(variant, before):
    assert before in PERTURBATIONS["ads"]("<body><p>a</p> <p>b</p></body>", variant)


def test_an_unknown_perturbation_is_refused(project):
    project.write({"a/source.html": "<p>a</p>", "webbench.yaml": "perturbations:\n- ads\n- minfy"})
    assert (
        "webbench.yaml:3: unknown perturbation 'minfy'"
        in project.run("a", "--webbench-perturb=1", extractor="builtin").text
    )
