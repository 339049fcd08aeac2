"""A rendered formula is read once."""

import pytest

from pytest_webbench.document import Document, mathml

X, TWO = "<mi>x</mi>", "<mn>2</mn>"
FORMULAS = {
    "a fraction": (f"<math display=block><mfrac>{X}{TWO}</mfrac></math>", (r"\frac{x}{2}", True)),
    "a root": (f"<math><mroot>{X}{TWO}</mroot></math>", (r"\sqrt[2]{x}", False)),
    "a square root": (f"<math><msqrt>{TWO}{X}</msqrt></math>", (r"\sqrt{2x}", False)),
    "an accent": (f"<math><mover>{X}<mo>→</mo></mover></math>", (r"\vec{x}", False)),
    "a function": (f"<math><mi>sin</mi><mo>&#x2061;</mo>{X}</math>", (r"\sin x", False)),
    "a TeX annotation": (f"<math>{X}<annotation encoding=application/x-tex>y</annotation></math>", ("y", False)),
    "another annotation": (f"<math>{X}<annotation encoding=maple>y</annotation></math>", ("x", False)),
    "alt text": (f"<math alttext=y>{X}</math>", ("y", False)),
    "MathJax": ("<script type='math/tex; mode=display'>y</script>", ("y", True)),
    "another script": ("<script>y</script>", None),
}
SCRIPT = "<script type=math/tex>x</script>"
COPIES = {
    "KaTeX": (f"<span class=katex><math>{X}</math><span class=katex-html>copy</span></span>", "x"),
    "KaTeX without its wrapper": (f"<math>{X}</math><span class=katex-html>copy</span>", "x"),
    "MathJax": (f"<span class=MathJax_Preview>copy</span> <span class=MathJax>copy</span>{SCRIPT}", "x"),
    "a rendering apart from the source": (f"<span class=MathJax>y</span> and {SCRIPT}", "y and x"),
    "a rendering alone": ("<span class=katex-html>y</span>", "y"),
}


@pytest.mark.parametrize(("markup", "formula"), FORMULAS.values(), ids=FORMULAS)
def test_the_tex(markup, formula):
    assert mathml.formula_in_markup(markup) == formula


@pytest.mark.parametrize(("markup", "text"), COPIES.values(), ids=COPIES)
def test_a_copy_is_left_out(markup, text):
    assert Document(f"<p>{markup}</p>", "html").text == text
