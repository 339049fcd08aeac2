"""Results and gates in the terminal, the reports and the exit code."""

from xml.etree import ElementTree

import pytest
from samples import ALL, A, rows


def junit_cases(path):
    return {f"{case.get('classname')}::{case.get('name')}": case for case in ElementTree.parse(path).iter("testcase")}


@pytest.mark.parametrize("workers", [[], ["-n2"]], ids=["one process", "xdist"])
@pytest.mark.floors
def test_failures_and_gates_reach_the_terminal_junit_and_json(suite, workers):
    run = suite.run(
        "--junitxml=j.xml",
        "--webbench-gate=text_edit>=0.99",
        "--webbench-gate=text_edit>=0.99@news",
        *workers,
        extractor="builtin",
    )
    assert (run.code, run.failed, run.summary["ok"]) == (1, {"bad::omission"}, False)
    assert [gate["outcome"] for gate in run.summary["gates"]] == ["failed", "passed"]
    assert len(run.checks("bad")) == 12
    failures = {
        name: case.find("failure").get("message")
        for name, case in junit_cases(suite.path / "j.xml").items()
        if len(case)
    }
    assert sorted(message.partition(" (")[0] for message in failures.values()) == [
        "'not' is missing from 'It does not apply.'",
        "text_edit is 0.871, which misses text_edit>=0.99",
    ]
    assert "FAILED fixtures/bad/source.html::omission" in run.text
    assert "pytest_webbench/" not in run.text


def test_last_failed_and_collect_only(suite):
    assert suite.run("--co", extractor="builtin").summary is None
    suite.run(extractor="builtin")
    suite.run("--lf", extractor="builtin").result.assert_outcomes(failed=1, deselected=None)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--webbench-threshold=table_TEDS>=0.5"], "applies to no case"),
        (["--webbench-gate=table_TEDS>=0.5"], "has no value"),
        (["--webbench-gate=text_edit>=0.5@nwes"], "no case has the tag"),
        (["--webbench-html=fixtures/good/source.html/report.html"], "cannot be written"),
        (["test_other.py"], "no case was found"),
        (["test_other.py", "-n1"], "no case was found"),
    ],
    ids=["idle threshold", "idle gate", "unknown tag", "unwritable report", "no cases", "no cases under xdist"],
)
def test_a_run_that_judged_nothing_is_not_green(suite, arguments, said):
    suite.write({"test_other.py": "def test_it(): pass"})
    run = suite.run("--webbench-score-only", *arguments, extractor="builtin")
    assert (run.code, run.summary["ok"]) == (1, False)
    assert said in run.text


def test_last_failed_does_not_clear_a_failed_gate(project):
    project.write({"d.jsonl": [*rows(1), {"id": "bad", "html": "Boats", "groundtruth_content": "Ships"}]})
    gate = "--webbench-gate=text_edit>=0.99"
    assert project.run(gate, extractor="column:html").code == 1
    project.write({"d.jsonl": [*rows(1), {"id": "bad", "html": "Ships", "groundtruth_content": "Ships"}]})
    run = project.run("--lf", gate, extractor="column:html")
    assert (run.code, run.failed, "--lf left out some of its cases" in run.text) == (1, set(), True)


def test_the_worst_case_is_listed_first(project):
    outputs = {"slight": ALL.replace(" not", ""), "grave": A}
    project.write(
        {"d.jsonl": [{"id": name, "html": html, "groundtruth_content": ALL} for name, html in outputs.items()]}
    )
    text = project.run(extractor="column:html").text
    assert text.index("FAILED d.jsonl::grave") < text.index("FAILED d.jsonl::slight")


def test_a_shard_without_cases_passes(project):
    project.write({"d.jsonl": rows(1)})
    assert [project.run(f"--webbench-shard={number}/2", extractor="column:html").code for number in (1, 2)] == [0, 0]
