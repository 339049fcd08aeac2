"""Two formulas are equal exactly if they render alike."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pytest_webbench as wb
from pytest_webbench.document.tex import canonical_tex, is_readable

# The spellings in one row are equal, and differ from those of every other row.
SPELLINGS = [
    ["x^2", "x^{2}", "{x}^{{2}}", "x²", " x ^ 2 ", r"\displaystyle x^2", r"x^2 \label{eq:a} \nonumber", "x^2_{}"],
    ["x2", r"x\,2"],
    ["x_2", "x₂", "x{_2}"],
    ["x^{12}", "x¹²"],
    ["x^12", "x^{1}2"],
    ["x^{-1}", "x⁻¹", "x^{−1}"],
    ["x_i^2", "x^2_i", "x_{i}²"],
    ["{x_i}^2", "x_i{}^2"],
    ["x_{i^2}"],
    ["{x^2}^3"],
    ["x^{2^3}"],
    ["a+b", "{a}+b", r"a \; + \! b", r"a~+\quad b", r"a\hspace{1em}+\kern2pt b", r"a\mathbin{+}b"],
    ["1,000", "1{,}000"],
    ["23", "2 3", r"2\,3"],
    [r"2\quad 3", r"2 \qquad\quad 3"],
    ["(a)", r"\left( a \right)", r"\Big(a\Big)", r"\bigl( a \bigr)", r"\Big{(}a\Big{)}"],
    ["a|_0", r"\left. a \right|_0", r"a\big\vert_0"],
    [r"\{a\}", r"\lbrace a\rbrace", r"\left\{a\right\}"],
    ["a", "{a}", r"\mathit{a}", "𝑎", r"\begin{equation}a\end{equation}", r"\begin{equation*} a \end{equation*}"],
    [r"\langle a\rangle", r"\left<a\right>", "⟨a⟩"],
    ["<a>", r"\lt a\gt"],
    [r"\frac{a}{b}", r"\frac ab", r"\dfrac a b", r"a \over b", r"{a\over b}"],
    [r"\frac{a+b}{c}", r"a+b \over c"],
    [r"\frac a+bc"],
    [r"a+{b \over c}", r"a+\frac bc"],
    [r"\binom ab", r"{a \choose b}"],
    [r"{a \atop b}"],
    [r"\sqrt{ab}"],
    [r"\sqrt a b", r"\sqrt{a}b"],
    [r"\sqrt[3]{x}", r"\sqrt [3] x"],
    [r"\sqrt{x}", r"\sqrt[]x"],
    [r"\hat x", r"\hat{x}"],
    [r"\bar x"],
    [r"\hat{x}_i"],
    [r"\hat{x_i}"],
    [r"\pi \le 4", r"\pi\leq4", "π ≤ 4"],
    [r"a \to b", r"a\rightarrow b", "a→b"],
    [r"a \ne b", r"a\not=b", "a≠b"],
    ["a-b", "a−b"],
    [r"\mathbb{R}", r"\mathbb R", "ℝ"],
    ["R"],
    [r"\mathbf{R}", r"{\bf R}", r"\textbf{R}", "𝐑", r"\mathbf{𝑅}"],
    [r"\boldsymbol{R}", r"\bm R", "𝑹"],
    [r"\mathcal{R}", "ℛ"],
    [r"\mathbf{x}_i", r"{\bf x}_i"],
    [r"\mathbf{x_i}", r"\bf x_i"],
    [r"\epsilon", "ϵ"],
    [r"\varepsilon", "ε"],
    [r"\boldsymbol\epsilon"],
    [r"\alpha b", r"\alpha{b}"],
    [r"\alphab"],
    ["f'", r"f^\prime", r"f^{\prime}", "f′", "f^{′}"],
    [r"f\prime"],
    ["f''", r"f^{\prime\prime}", "f″"],
    ["f'^2_i", r"f_i^{\prime 2}"],
    [r"90^\circ", "90°", r"90\,^{\circ}"],
    [r"\mathrm{d}x", r"{\rm d}x", r"\text{d}x", r"\operatorname{d}\!x"],
    ["dx"],
    [r"\sin x", r"\operatorname{sin}x", r"\mathrm{sin}\,x"],
    ["sin x"],
    [r"\text{not able}", r"\text{ not  able }", r"\mbox{not~able}"],
    [r"\text{notable}"],
    [r"\text{if $x$}", r"\text{if ${x}$}"],
    [r"\sum_i a", r"\sum\limits_{i} a", "∑_i a"],
    [r"\mathop{X}\limits^a"],
    ["X^a"],
    [r"1,\dots,n", r"1,\ldots,n", "1,...,n", "1,…,n"],
    [r"1+\dots+n", r"1+\cdots+n"],
    [r"a \pmod n", r"a\ (\mathrm{mod}\ n)"],
    [r"y=f \tag{4}", r"y=f \quad (4)", r"\tag{4} y=f", r"y=f \qquad\text{(4)}", r"y=f \eqno(4)", r"y=f\tag*{(4)}"],
    [r"y=f \tag{5}"],
    ["y=f(4)"],
    ["y=f"],
    [r"\begin{aligned}a&=b\\c&=d\end{aligned}", r"\begin{align*} a &= b \\[2pt] c &= d \\ \end{align*}"],
    [
        r"\begin{pmatrix}a&b\\c&d\end{pmatrix}",
        r"\left(\begin{matrix}a&b\\c&d\end{matrix}\right)",
        r"\left(\begin{array}{cc}a&b\\c&d\end{array}\right)",
    ],
    [r"\begin{bmatrix}a&b\\c&d\end{bmatrix}"],
    [r"\begin{pmatrix}a b\\c&d\end{pmatrix}"],
    [r"\begin{pmatrix}a&b c&d\end{pmatrix}"],
    [r"\begin{pmatrix}a&{b\\c}&d\end{pmatrix}"],
    [r"\left(\begin{array}{c|c}a&b\\c&d\end{array}\right)"],
    [r"\begin{cases}a&b\end{cases}", r"\left\{\begin{array}{ll}a&b\end{array}\right."],
    [r"\foo{ab}", r"\foo {ab}", r"{\foo{ab}}"],
    [r"\foo{a b}"],
    [r"\foo{a}b"],
    [r"\foo{a}{b}"],
    [r"\foo[1]{ab}"],
    [r"\foo[1]ab"],
    [r"\mathbf{\foo{ab}}"],
    [r"{\color{red}a}b"],
    [r"\color{red}ab"],
    [r"5\% a"],
    ["5% a"],
    ["5% b"],
]
BROKEN = [
    *("x^{2", "x^2}", "x^", "x^2^3", "x_1_2", "x^2'", "x^_2", "a\\", "{a&b}", r"\frac a", r"\sqrt", r"\sqrt[3{x}"),
    *(r"\left(a", r"a\right)", r"\left a\right)", r"\left{a\right}", r"\big a", r"a\over b\over c", r"\text{a_b}"),
    *(r"\begin{matrix}a", r"\begin{matrix}a\end{pmatrix}", r"a\end{matrix}", r"a\tag1\tag2", r"x^\foo{a}"),
    r"\frac\mathbf{a}{b}",
]


@pytest.mark.parametrize("spellings", SPELLINGS, ids=lambda spellings: spellings[0])
def test_spellings_are_equal(spellings):
    keys = {tex: canonical_tex(tex) for tex in spellings}
    assert keys == dict.fromkeys(spellings, keys[spellings[0]])
    assert is_readable(keys[spellings[0]])


def test_what_renders_otherwise_differs():
    formulas = [spellings[0] for spellings in SPELLINGS] + BROKEN
    assert [pair for pair in combinations(formulas, 2) if canonical_tex(pair[0]) == canonical_tex(pair[1])] == []


@pytest.mark.parametrize("tex", BROKEN)
def test_broken_tex_equals_only_itself(tex):
    assert not is_readable(canonical_tex(tex))
    assert canonical_tex(f" {tex}") == canonical_tex(tex)


@pytest.mark.parametrize(
    ("option", "first", "second"),
    [
        ("keep_tags", r"a=b \tag{1}", "a=b"),
        ("keep_tags", r"a=b \eqno(1)", "a=b"),
        ("keep_upright", r"\mathrm{d}x \text{ for all}", "dx for all"),
        ("keep_columns", r"\begin{aligned}a&=b\end{aligned}", "a=b"),
    ],
)
def test_an_option_overlooks_more(option, first, second):
    assert canonical_tex(first) != canonical_tex(second)
    assert canonical_tex(first, **{option: False}) == canonical_tex(second, **{option: False})


PIECES = sorted({piece for row in [*SPELLINGS, BROKEN] for tex in row for piece in (tex, *tex.split(), *tex)})


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=12).map("".join))
def test_it_never_raises(tex):
    assert isinstance(canonical_tex(tex), str)


@pytest.mark.parametrize(
    "unit", ["{", "x^{", r"\hat", r"\mathbf", r"\left(", "'", "{a}", r"\foo{a}", r"\quad(", "1", "a&", "\u0301\u0316"]
)
def test_long_input_is_read_to_its_end(unit):
    long = unit * 3000
    assert canonical_tex(f"{long} y") != canonical_tex(f"{long} z")


@pytest.mark.parametrize(
    ("formula", "output", "passed"),
    [
        (r"\frac{a}{b}^{2}", r"$\dfrac ab^2 \tag{1}$", True),
        (r"v_{\text{max}}", "$v_{max}$", True),
        (r"\text{d}x", r"$\mathrm{d}x$", True),
        (r"\sin x", "$sin x$", False),
        (r"\alpha b", r"$\alphab$", False),
        ("x^{12}", "$x^12$", False),
    ],
)
def test_is_latex(formula, output, passed):
    assert wb.check([{"type": "is_latex", "formula": formula}], output)[0].passed == passed


@pytest.mark.parametrize(
    ("math", "output", "passed"),
    [
        ("c=d", r"$$\begin{aligned} a &= b \\ c &= d \end{aligned}$$", True),
        (r"\mathrm{d}x", "$y dx$", True),
        ("x=2", "$x=2.5$", False),
        (r"\mathbf{x}=2", "$x=2$", False),
        ("x=2", "$x=2 + {y$", False),
    ],
)
def test_olmocr_math(math, output, passed):
    assert wb.check([{"type": "math", "math": math, "dialect": "olmocr"}], output)[0].passed == passed
