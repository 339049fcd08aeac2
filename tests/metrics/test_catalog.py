"""The built-in metrics by name, and `measure`."""

import pytest
from samples import html_table

import pytest_webbench as wb
from pytest_webbench.metrics import default_metrics, measure


@pytest.mark.parametrize(
    ("expected", "actual", "scores"),
    [
        (html_table("a b / c d"), html_table("w x / y z"), {"table_TEDS": 3 / 7, "table_TEDS_structure": 1}),
        ("<table><tr><td colspan=3>a</table>", html_table("a"), {"table_TEDS": 2 / 3}),
        (html_table("a b") + html_table("c d"), html_table("c d"), {"table_TEDS": 0.5}),
        (html_table("a b"), html_table("a b") + html_table("c d"), {"table_TEDS": 0.5, "gtrm": 1}),
        (
            "|a|b|\n|:-:|--|\n|c|d|",
            "<table><thead><tr><th>a</th> <th>b</th></tr></thead><tr><td>c</td><td>d</td></tr></table>",
            {"table_edit": 1, "table_TEDS": 1},
        ),
        ("|a|b|\n|-|-|\n| |1|", "|a|b|\n|-|-|\n|1| |", {"table_TEDS": 5 / 7}),
        ("Hello\n```\naaaa\n```", "Hello\n```\nbbbb\n```", {"text_edit": 14 / 18, "code_edit": 0, "overall": 7 / 18}),
        ("~~~\nx\n~~~", "    x", {"code_edit": 1}),
        ("costs $5. $$x$$", r"costs \$5. \(x\)", {"formula_edit": 1}),
        (" a\r\nb\n", "a\nb", {"text_edit": 1, "overall": 1}),
        ("Hello world", "Hello world", {"rouge5_f1": 1}),
        pytest.param("# a\n## b\n## c", "# a\n## b\n### c", {"outline_TEDS": 0.5}, marks=pytest.mark.floors),
        (wb.Extraction("Title\nsome text", "text"), "# Title\n\nsome **text**", {"text_edit": 1, "shingle_f1": 1}),
        ("a b c d e", "", {"shingle_recall": 0, "shingle_f1": 0, "text_edit": 0}),
    ],
    ids=[
        "other text",
        "other span",
        "lost table",
        "surplus table",
        "pipes against HTML",
        "moved cell",
        "code",
        "fence against indent",
        "prices",
        "line ends",
        "short ROUGE",
        "outline",
        "plain reference",
        "empty output",
    ],
)
def test_scores(expected, actual, scores):
    assert wb.score(expected, actual, scores) == pytest.approx(scores)


def test_a_metric_that_does_not_apply_is_absent():
    assert set(wb.score("It costs $5 or $10", "")) == {"text_edit", "overall", "shingle_recall", "shingle_f1"}
    assert "table_TEDS" not in wb.score(wb.Extraction("a b", "text"), html_table("a b"))
    with pytest.raises(wb.WebbenchError, match="did you mean 'table_TEDS'"):
        wb.score("a", "a", ["table_teds"])


@pytest.mark.parametrize(
    ("metric", "markup"),
    [
        pytest.param("table_TEDS", html_table("a b"), id="table"),
        pytest.param("outline_TEDS", "# a", id="outline"),
    ],
)
def test_a_side_without_the_thing_scores_0(metric, markup):
    assert wb.score(markup, "a", [metric]) == wb.score("a", markup, [metric]) == {metric: 0}
    assert wb.score("a", "b", [metric]) == {}


@pytest.mark.parametrize(
    ("expected", "score"),
    [
        pytest.param(wb.Extraction("tide"), 1 / 2, id="Markdown"),
        pytest.param(wb.Extraction("<p>tide</p>", "html"), 1, id="HTML"),
    ],
)
def test_markup_counts_only_between_like_formats(expected, score):
    assert wb.score(expected, "**tide**", ["text_edit"]) == {"text_edit": score}


def test_a_score_that_is_not_finite_is_an_error():
    with pytest.raises(wb.WebbenchError, match="the metric mine gave nan"):
        measure(wb.Document("a"), wb.Document("b"), ["mine"], {"mine": wb.Metric(lambda *_: float("nan"))})


def test_metrics_that_share_a_function_run_it_once():
    calls = []
    shared = wb.Metric(lambda *_: calls.append(1) or {"a": 0.1, "b": 0.2, "c": 0.3})
    scores = measure(wb.Document("a"), wb.Document("b"), ["a", "b"], dict.fromkeys("abc", shared))
    assert (scores, calls) == ({"a": 0.1, "b": 0.2}, [1])


def test_costly_metrics_are_not_among_the_defaults():
    assert default_metrics({"cheap": wb.Metric(max), "dear": wb.Metric(max, costly=True)}) == ["overall", "cheap"]


def test_char_f1_is_on_the_visible_text():
    assert wb.score("**abcd**", "ab", ["char_f1"]) == {"char_f1": pytest.approx(2 / 3)}


def test_gtrm_needs_a_table_in_the_reference():
    assert wb.score("a", html_table("a b"), ["gtrm"]) == {}
