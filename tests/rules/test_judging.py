"""Building rules from their written form, and judging by them. A typed rule is never weaker than it reads."""

import pytest
from helpers import judge_rule
from msgspec.structs import replace

import pytest_webbench as wb
from pytest_webbench.errors import LimitError
from pytest_webbench.rules import RULES, Broken, build, judge_all

TABLE = "| Unit | 2024 |\n|---|---|\n| Retail | 41.5 |"


@pytest.mark.parametrize(
    ("rule", "output", "said"),
    [
        (
            {"type": "present", "text": "Gross income"},
            "See Grxss income.",
            "'Gross income' is missing; the closest is 'grxss income'",
        ),
        (
            {"type": "absent", "text": "cookies"},
            "We use cookies.",
            "'cookies' should be absent, but the output has 'we use cookies.'",
        ),
        ({"type": "chart_data_point", "value": 45, "labels": ["Retail", "2024"]}, TABLE, "the cell there has '41.5'"),
        ({"type": "table", "cell": "41.5", "left": "Online"}, TABLE, "its left should be 'Online', but is 'Retail'"),
        ({"type": "is_not_bold", "text": "x"}, " ", "the output is empty"),
        ({"type": "present"}, "a", "malformed present rule: Object missing required field `text`"),
        ({"type": "present", "text": " "}, "a", "`text` is empty"),
        ({"type": "form_field", "label": "a"}, "a", "not supported"),
        (
            {"type": "layout", "page": 1, "bbox": [0, 0, 1, 1], "canonical_class": "Table"},
            wb.Extraction(elements=[wb.Element("Text", (0, 0, 1, 1))]),
            "classification failed",
        ),
    ],
    ids=[
        "near miss",
        "context",
        "chart cell",
        "table neighbour",
        "blank output",
        "missing field",
        "empty field",
        "unsupported",
        "layout",
    ],
)
def test_a_failure_says_why(rule, output, said):
    (outcome,) = wb.check([rule], output)
    assert (outcome.passed, outcome.score) == (False, 0)
    assert said in outcome.message


def test_an_unknown_type_raises():
    with pytest.raises(wb.WebbenchError, match="did you mean 'is_bold'"):
        wb.check([{"type": "isbold", "text": "a"}], "a")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("- {type: present, text: Sales, zebras}", "'zebras' is a key with no value"),
        ("- {type: table, cell: 1,136}", "'136' is a key with no value"),
        ("- {type: present, text: Sales, count}", "'count' is a key with no value"),
        ("- {type: present, text: Sales, net: zebras}", "unknown present key 'net'"),
        ("- {type: chart_data_point, value: 1, labels: [Sales, 1,136]}", "'1,136' would be two items"),
        ("- text: Sales #42\n  type: present", "'#42' would be a comment"),
        ("- text: !zebras Sales\n  type: present", "'!zebras' would be a YAML tag"),
        ("- left:\n  type: table\n  cell: 1", "'left' has no value"),
        ("- {type: heading_structure, headings: [{text: Sales, levle: 2}]}", "unknown heading_structure key 'levle'"),
    ],
)
def test_a_slip_is_refused(project, typed, said):
    project.write({"a/source.md": "Sales", "a/expected.yaml": f"rules:\n{typed}"})
    run = project.run(extractor="builtin")
    assert (run.code, f"expected.yaml:2: {said}" in run.text) == (2, True)


def test_a_slip_in_a_query_is_refused(project):
    project.write({"q.jsonl": "\n" + '{"query": "a", "expectedUrls": [], "expectedFragment": ["b"]}'})
    assert "q.jsonl:2: unknown key 'expectedFragment'" in project.run(extractor="builtin").text


def test_truth_values_and_merges(project):
    project.write(
        {
            "webbench.yaml": "strict: No\nisolate: off\nextractor: {spec: 'ext:run', options: {loud: no, language: no}}",
            "ext.py": """
                import pytest_webbench as wb
                def run(text, loud, language):
                    return wb.Extraction(text, fields={"loud": loud, "language": language, "free": True})
            """,
            "a/source.md": "no Sales",
            "a/expected.yaml": """
                fields: {loud: no, language: no, free: Yes}  # the second is text
                rules:
                  - &loose {id: loose, type: present, text: sales, case_sensitive: no}
                  - &exact {id: exact, type: present, text: no, case_sensitive: yes}
                  - {<<: [*exact, *loose], id: first-wins, text: sales}
                  - {<<: [*loose, *exact], id: other-way}
            """,
        }
    )
    run = project.run()
    assert (run.failed, run.checks("a")["first-wins"]["outcome"]) == ({"a::first-wins"}, "failed")


def test_check_is_as_strict():
    with pytest.raises(wb.WebbenchError, match="did you mean 'case_sensitive'"):
        wb.check([{"type": "present", "text": "a", "casesensitive": True}], "A")
    (outcome,) = wb.check([{"type": "is_bold", "text": "**"}], "a")
    assert (outcome.passed, outcome.score) == (False, 0)


@pytest.mark.parametrize(
    ("outputs", "passed"),
    [
        pytest.param(["time", "tide", "tide"], True, id="two of three"),
        pytest.param(["tide", "time", "time"], False, id="one of three"),
        pytest.param(["tide", "time"], False, id="a tie"),
    ],
)
def test_repeats_go_by_the_majority(outputs, passed):
    extraction = wb.Extraction(outputs[0], repeats=outputs[1:])
    assert judge_rule("present", {"text": "tide"}, extraction).passed == passed


@pytest.mark.parametrize(
    ("name", "message"),
    [
        pytest.param("absent", "", id="absent"),
        pytest.param("present", "the output is empty, so it lacks 'tide'", id="present"),
        pytest.param("is_not_bold", "the output is empty", id="negative style"),
    ],
)
def test_a_blank_output_fails_unless_the_rule_judges_it(name, message):
    assert judge_rule(name, {"text": "tide"}, " ").message == message


class Giving(wb.Rule):
    """Returns its `result`, or raises it."""

    result: object

    def judge(self, output):
        if isinstance(self.result, Exception):
            raise self.result
        return self.result


def outcome_for(result):
    spec = wb.RuleSpec.of({"type": "mine"})
    return judge_all([spec], [Giving(result=result)], wb.Output(wb.Extraction("a")))[0]


@pytest.mark.parametrize(
    ("result", "said"),
    [
        pytest.param(KeyError("k"), "KeyError", id="crash"),
        pytest.param(wb.WebbenchError("no"), "malformed mine rule: no", id="own error"),
        pytest.param(True, "not an Outcome", id="no outcome"),
        pytest.param(wb.Outcome(True, 1.5), "not an Outcome", id="score over 1"),
        pytest.param(wb.Outcome(False, -0.5), "not an Outcome", id="score under 0"),
    ],
)
def test_a_faulty_rule_type_is_broken(result, said):
    outcome = outcome_for(result)
    assert (type(outcome), outcome.passed, outcome.score) == (Broken, False, 0)
    assert said in outcome.message


def test_a_limit_on_the_input_is_no_fault_of_the_rule():
    with pytest.raises(LimitError):
        outcome_for(LimitError("too deep"))


def test_a_null_stands_for_the_default():
    assert judge_rule("present", {"text": "a", "max_diffs": None}, "a").passed


@pytest.mark.parametrize(
    ("fields", "passed"),
    [
        pytest.param('{"text": "a", "own_key": 1}', True, id="plain"),
        pytest.param('{"text": "a", "max_diffs": null}', True, id="with a null"),
        pytest.param('{"text": "a', False, id="cut short"),
    ],
)
def test_a_dataset_gives_its_fields_as_json(fields, passed):
    spec = replace(wb.RuleSpec.of({"type": "present"}), fields=fields, is_typed=False)
    (outcome,) = judge_all([spec], [build(spec, RULES)], wb.Output(wb.Extraction("a")))
    assert outcome.passed == passed
