"""A superscript or subscript that a user typed in a rule counts."""

import pytest

import pytest_webbench as wb

TABLE = "| Unit | Size |\n|---|---|\n| Harbour basin | {} |"


@pytest.mark.parametrize("typed", ["10²", "10<sup>2</sup>", "10&sup2;"])
@pytest.mark.parametrize(
    ("rule", "output"),
    [
        (lambda text: {"type": "present", "text": f"area is {text}"}, "The area<sup>1</sup> is {} m"),
        (
            lambda text: {"type": "order", "before": f"the basin holds about {text}", "after": "end"},
            "the basin holds about {} at the end",
        ),
        (lambda text: {"type": "missing_specific_word", "word": text}, "about {} m"),
        (lambda text: {"type": "missing_specific_sentence", "sentence": f"It is {text}"}, "It is {}."),
        (lambda text: {"type": "missing_word", "bag_of_word": {text: 1}}, "about {} m"),
        (lambda text: {"type": "is_title", "text": text}, "# {}"),
        (lambda text: {"type": "is_bold", "text": text}, "**{}**"),
        (lambda text: {"type": "table", "cell": text, "top_heading": "Size"}, TABLE),
        (
            lambda text: {"type": "table_no_right", "cell": f"about {text} square metres"},
            TABLE.format("about {} square metres"),
        ),
        (lambda text: {"type": "chart_data_point", "value": text, "labels": ["Size"]}, TABLE),
    ],
    ids=["present", "order", "word", "sentence", "bag", "title", "bold", "table", "anchored table", "chart"],
)
def test_a_superscript_in_a_rule_counts(rule, output, typed):
    shown = ["10²", "10<sup>2</sup>", "10³", "10<sup>3</sup>", "10₂", "10²³", "10", "102"]
    passing = [text for text in shown if wb.check([rule(typed)], output.format(text))[0].passed]
    assert passing == shown[:2]


def test_scripts_in_absence_and_in_messages():
    absent, present, sign = wb.check(
        [{"type": "absent", "text": "CO₂"}, {"type": "present", "text": "CO₂"}, {"type": "present", "text": "10⁻³"}],
        "CO₃ at 10<sup>−3</sup>",
    )
    assert (absent.passed, sign.passed) == (True, True)
    assert present.message.startswith("'CO₂' is missing")
