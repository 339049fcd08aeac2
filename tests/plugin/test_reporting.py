"""Results and gates in the terminal, the reports and the exit code."""

from xml.etree import ElementTree

import pytest


def junit_cases(path):
    return {f"{case.get('classname')}::{case.get('name')}": case for case in ElementTree.parse(path).iter("testcase")}


@pytest.mark.parametrize("workers", [[], ["-n2"]])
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
        (["test_other.py", "-n2"], "no case was found"),
    ],
)
def test_a_run_that_judged_nothing_is_not_green(suite, arguments, said):
    suite.write({"test_other.py": "def test_it(): pass"})
    run = suite.run("--webbench-score-only", *arguments, extractor="builtin")
    assert (run.code, run.summary["ok"]) == (1, False)
    assert said in run.text
