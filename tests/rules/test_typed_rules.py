"""A rule that a user typed is never weaker than it reads."""

import pytest

import pytest_webbench as wb

TABLE = "| Unit | Size |\n|---|---|\n| Harbour basin | {} |"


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


@pytest.mark.parametrize("typed", ["10²", "10<sup>2</sup>", "10&sup2;"])
@pytest.mark.parametrize(
    ("rule", "output"),
    [
        (lambda it: {"type": "present", "text": f"area is {it}"}, "The area<sup>1</sup> is {} m"),
        (
            lambda it: {"type": "order", "before": f"the basin holds about {it}", "after": "end"},
            "the basin holds about {} at the end",
        ),
        (lambda it: {"type": "missing_specific_word", "word": it}, "about {} m"),
        (lambda it: {"type": "missing_specific_sentence", "sentence": f"It is {it}"}, "It is {}."),
        (lambda it: {"type": "missing_word", "bag_of_word": {it: 1}}, "about {} m"),
        (lambda it: {"type": "is_title", "text": it}, "# {}"),
        (lambda it: {"type": "is_bold", "text": it}, "**{}**"),
        (lambda it: {"type": "table", "cell": it, "top_heading": "Size"}, TABLE),
        (
            lambda it: {"type": "table_no_right", "cell": f"about {it} square metres"},
            TABLE.format("about {} square metres"),
        ),
        (lambda it: {"type": "chart_data_point", "value": it, "labels": ["Size"]}, TABLE),
    ],
)
def test_a_superscript_in_a_rule_counts(rule, output, typed):
    shown = ["10²", "10<sup>2</sup>", "10³", "10<sup>3</sup>", "10₂", "10²³", "10", "102"]
    passing = [it for it in shown if wb.check([rule(typed)], output.format(it))[0].passed]
    assert passing == shown[:2]


def test_scripts_in_absence_and_in_messages():
    absent, present, sign = wb.check(
        [{"type": "absent", "text": "CO₂"}, {"type": "present", "text": "CO₂"}, {"type": "present", "text": "10⁻³"}],
        "CO₃ at 10<sup>−3</sup>",
    )
    assert (absent.passed, sign.passed) == (True, True)
    assert present.message.startswith("'CO₂' is missing")
