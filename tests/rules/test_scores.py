"""The metrics that come from rules' outcomes."""

from types import SimpleNamespace

import pytest

import pytest_webbench as wb
from pytest_webbench.rules import RULES, build, judge_all
from pytest_webbench.rules.scores import rule_metrics


def metrics_of(*scored):
    """The metrics of rules that are given as a type, a score and perhaps a category."""
    specs, outcomes = [], []
    for name, score, *category in scored:
        dialect, _, kind = name.rpartition(":")
        specs.append(SimpleNamespace(type=kind, dialect=dialect, category=category[0] if category else None))
        outcomes.append(None if score is None else wb.Outcome(score == 1, score))
    return rule_metrics(specs, [], outcomes, wb.Output(wb.Extraction()))[0]


@pytest.mark.parametrize(
    ("scored", "metric", "expected"),
    [
        pytest.param(
            [("present", 1), ("absent", 0), ("is_bold", None)], "rule_pass_rate", 1 / 2, id="rules that do not apply"
        ),
        pytest.param(
            [("missing_word_percent", 1), ("order", 0)], "content_faithfulness", 2 / 3, id="order at half weight"
        ),
        pytest.param(
            [("missing_word_percent", 1), ("missing_word_percent", 1), ("extra_content", 0)],
            "content_faithfulness",
            1 / 2,
            id="each type once",
        ),
        pytest.param(
            [("order", 1, "text_content"), ("order", 0, "table"), ("order", 0, "mine")],
            "content_faithfulness",
            1 / 2,
            id="another category",
        ),
        pytest.param([("is_bold", 0.5)], "semantic_formatting", 5 / 6, id="wanted styles only"),
        pytest.param([("is_not_bold", 0.5)], "semantic_formatting", 5 / 9, id="unwanted styles only"),
        pytest.param(
            [("is_title", 0), ("is_latex", 1), ("is_code_block", 0.5)],
            "semantic_formatting",
            0.3 / 1.4,
            id="LaTeX and code at a fifth",
        ),
        pytest.param(
            [("chart_data_point", 1), ("table", 0, "chart"), ("present", 0)],
            "chart_pass_rate",
            1 / 2,
            id="any type in the chart category",
        ),
        pytest.param([("layout", 1), ("present", 0)], "element_pass_rate", 1, id="layout"),
        pytest.param(
            [("olmocr:present", 1, "a"), ("olmocr:math", 1, "a"), ("olmocr:order", 0, "b")],
            "olmocr_score",
            1 / 2,
            id="each olmOCR category once",
        ),
        pytest.param(
            [("snippet_with", 1), ("snippet_without", 0), ("snippet_without", 0)],
            "snippet_precision",
            1 / 3,
            id="leaked snippets",
        ),
        pytest.param(
            [("snippet_with", 1), ("snippet_with", 0), ("snippet_without", 1)],
            "snippet_recall",
            1 / 2,
            id="lost snippets",
        ),
        pytest.param(
            [("snippet_with", 1), ("snippet_with", 0), ("snippet_without", 0)],
            "snippet_f1",
            1 / 2,
            id="lost and leaked snippets",
        ),
        pytest.param([("field", 1), ("field", 0)], "field_accuracy", 1 / 2, id="fields"),
        pytest.param([("expected_url", 1), ("expected_fragment", 0)], "url_recall", 1, id="addresses"),
    ],
)
def test_a_metric_follows_its_definition(scored, metric, expected):
    assert metrics_of(*scored)[metric] == pytest.approx(expected)


def test_a_metric_without_rules_is_absent():
    assert metrics_of(("present", 1)) == {"rule_pass_rate": 1}


@pytest.mark.parametrize(
    ("rules", "parts", "metric", "expected"),
    [
        pytest.param(
            [{"type": "expected_source", "source_id": name} for name in "bcz"],
            {"hits": [wb.Hit(id=name) for name in "abc"]},
            "mrr",
            1 / 2,
            id="best rank",
        ),
        pytest.param(
            [{"type": "required_text", "text": "harbour"}],
            {"content": "the harbxur wall"},
            "char_f1",
            6 / 7,
            id="nearest stretch",
        ),
    ],
)
def test_metrics_that_read_the_output(rules, parts, metric, expected):
    specs = list(map(wb.RuleSpec.of, rules))
    built = [build(spec, RULES) for spec in specs]
    output = wb.Output(wb.Extraction(**parts))
    metrics, _ = rule_metrics(specs, built, judge_all(specs, built, output), output)
    assert metrics[metric] == pytest.approx(expected)
