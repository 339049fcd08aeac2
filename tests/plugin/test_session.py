"""The main job, as a user runs it."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest
from helpers import without_timings
from samples import COUNTING, SHORT_MARKDOWN, SHORT_PAGE, rows


@pytest.fixture
def suite(project):
    project.write(
        {
            "fixtures/good/source.html": SHORT_PAGE,
            "fixtures/good/expected.md": SHORT_MARKDOWN,
            "fixtures/good/expected.yaml": "tags: [news]\nrules:\n  - {type: absent, text: Menu, id: no-menu}\n",
            "fixtures/bad/source.html": SHORT_PAGE.replace("<b>not</b> ", ""),
            "fixtures/bad/expected.md": SHORT_MARKDOWN,
        }
    )
    return project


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


def test_each_case_is_extracted_once_however_it_is_run(project):
    project.write({"data.jsonl": rows(12), "ext.py": COUNTING})
    summaries = []
    for arguments in ([], ["-n2"], ["-p", "randomly"], ["--webbench-items=case"]):
        summaries.append(without_timings(project.run(*arguments, extractor="ext:run").summary))
        assert sorted((project.path / "calls.log").read_text().split()) == sorted(f"row-{n}" for n in range(12))
        (project.path / "calls.log").unlink()
    assert summaries[0]["ok"]
    assert all(summary == summaries[0] for summary in summaries)


@pytest.mark.parametrize(
    ("arguments", "code", "cases"),
    [
        (["fixtures/good/source.html::no-menu"], 0, ["good"]),
        (["-m", "news", "--strict-markers", "-W", "error"], 0, ["good"]),
        (["-k", "bad and not omission", "-p", "no:cacheprovider", "-p", "no:xdist"], 0, ["bad"]),
        (["-x", "--cov=.", "--cov-report="], 1, ["bad"]),
    ],
)
def test_selection(suite, arguments, code, cases):
    run = suite.run(*arguments, extractor="builtin")
    assert (run.code, list(run.verdicts)) == (code, cases)


def test_last_failed_and_collect_only(suite):
    assert suite.run("--co", extractor="builtin").summary is None
    suite.run(extractor="builtin")
    suite.run("--lf", extractor="builtin").result.assert_outcomes(failed=1, deselected=None)


def test_a_gate_from_the_settings_needs_the_whole_run(suite):
    suite.write(
        {"pyproject.toml": '[tool.webbench]\nextractor = "builtin"\ngates = ["text_edit>=0.99"]\nscore_only = true\n'}
    )
    for arguments, outcome in (
        (["fixtures"], "failed"),
        (["-k", "good"], "skipped"),
        (["fixtures/good", "-n2"], "skipped"),
        (["fixtures/good", "--webbench-strict"], "failed"),
    ):
        run = suite.run(*arguments)
        assert (run.summary["gates"][0]["outcome"], run.code) == (outcome, outcome == "failed")
    assert suite.run("fixtures/good", "--webbench-gate=text_edit>=0.99").summary["gates"][0]["outcome"] == "passed"


def test_folder_settings_override_the_project_and_flags_override_both(suite):
    suite.write(
        {
            "pyproject.toml": '[tool.webbench]\nextractor = "builtin"\nthresholds = ["text_edit>=0.99"]\n',
            "fixtures/bad/webbench.yaml": "thresholds: [text_edit>=0.5]\nskip: [omission]\n",
        }
    )
    run = suite.run()
    assert (run.code, run.checks("bad")["omission"]["outcome"]) == (0, "skipped")
    assert "text_edit>=0.99" in run.checks("good")
    assert suite.run("--webbench-threshold=text_edit>=0.9").failed == {"bad::text_edit>=0.9"}


def test_settings_in_a_subfolder_are_enough_even_under_xdist(suite):
    suite.write({"fixtures/webbench.yaml": "extractor: builtin\ngates: [text_edit>=0.99]\nscore_only: true\n"})
    result = suite.pytester.runpytest_subprocess("-n2")
    assert result.ret == 1
    result.stdout.fnmatch_lines(["*text_edit is 0.871*"])


def test_xfail_and_exclude(suite):
    suite.write(
        {
            "webbench.yaml": "extractor: builtin\nxfail: [{name: 'b*', reason: a known bug}]\nexclude: [{tag: news, reason: retired}]\ngates: [text_edit>=0.5]"
        }
    )
    run = suite.run()
    assert (run.code, run.having("xfailed"), list(run.verdicts)) == (0, {"bad::omission"}, ["bad"])
    assert run.summary["gates"][0]["value"] == pytest.approx(23 / 31)
    assert "1 case left out: retired" in run.text


def test_many_rules_share_an_item_by_type(project):
    rules = [{"type": "present", "text": f"word{n}."} for n in range(60)] + [
        {"type": "order", "before": "word1.", "after": "word2."}
    ]
    project.write({"a/source.md": " ".join(f"word{n}." for n in range(58)), "a/expected.json": {"rules": rules}})
    run = project.run(extractor="builtin")
    run.result.assert_outcomes(passed=3, failed=1)
    assert run.failed == {"a::present-59", "a::present-60"}
    project.run("--webbench-items=check", extractor="builtin").result.assert_outcomes(passed=61, failed=2)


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


def test_a_dead_worker_fails_the_run(project):
    project.write(
        {
            "data.jsonl": rows(3),
            "webbench.yaml": "isolate: false",
            "ext.py": "import os\ndef run(html): return os._exit(0) if '1' in html else html",
        }
    )
    run = project.run("-n2", "--webbench-items=case", "--webbench-gate=text_edit>=0.5", extractor="ext:run")
    assert (run.code, run.summary["ok"], run.summary["gates"][0]["outcome"]) == (1, False, "failed")


def test_socket_workers(project, free_port):
    project.write({"data.jsonl": rows(4), "webbench.yaml": "extractor: column:html\ngates: [text_edit>=1]"})
    serve = [sys.executable, "-u", "-m", "execnet.script.socketserver", f"127.0.0.1:{free_port}"]
    with subprocess.Popen(serve, cwd=project.path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as server:
        try:
            server.stdout.readline()
            run = project.run("--dist=load", f"--tx=socket=127.0.0.1:{free_port}//chdir={project.path}")
        finally:
            server.kill()
    assert (run.code, len(run.verdicts), run.summary["gates"][0]["outcome"]) == (0, 4, "passed")


def test_without_an_extractor_nothing_is_collected_or_imported(suite):
    heavy = {"lxml", "msgspec", "numpy", "rapidfuzz", "yaml", "hypothesis", "pytest_webbench.settings.effective"}
    suite.write({"test_light.py": f"import sys\ndef test_it(): assert not {heavy} & set(sys.modules)"})
    suite.pytester.runpytest_subprocess("-p", "no:randomly").assert_outcomes(passed=1)


def test_settings_without_an_extractor_stay_light_but_are_checked(suite):
    suite.write({"test_light.py": "import sys\ndef test_it(): assert not {'lxml', 'rapidfuzz'} & set(sys.modules)"})
    for table, code in (("strict = true", 0), ('extracter = "builtin"', 4)):
        suite.write({"pyproject.toml": f"[tool.webbench]\n{table}"})
        assert suite.pytester.runpytest_subprocess("-p", "no:randomly").ret == code


def test_a_plain_run_imports_neither_hypothesis_nor_numpy(suite):
    suite.write({"test_z.py": "import sys\ndef test_it(): assert not {'hypothesis', 'numpy'} & set(sys.modules)"})
    assert suite.run("fixtures/good", "test_z.py", extractor="builtin", own_process=True).code == 0


def test_pdb_stops_inside_the_extractor(project):
    project.write({"data.jsonl": rows(1), "ext.py": "def run(html):\n    secret = 41\n    raise KeyError"})
    command = [*project.pytester._getpytestargs(), "--pdb", "--webbench-extractor=ext:run"]
    result = project.pytester.run(*command, stdin=b"p secret + 1\nc\n")
    assert result.ret != 0
    result.stdout.fnmatch_lines(["*Pdb*42"])


SCHEDULER = """
    import pytest
    from xdist.scheduler import LoadScheduling
    class Mine(LoadScheduling): pass
    def pytest_terminal_summary(config):
        if session := config.pluginmanager.get_plugin("dsession"):
            print("scheduler", type(session.sched).__name__, "_send_tests" in vars(session.sched))
"""
OWN_SCHEDULER = """
    @pytest.hookimpl(trylast=True)
    def pytest_xdist_make_scheduler(config, log): return Mine(config, log)
"""


@pytest.mark.parametrize(
    ("settings", "own", "said"),
    [
        ("strict: true", "", "LoadScheduling False"),
        ("extractor: builtin", "", "LoadScheduling True"),
        ("extractor: builtin", OWN_SCHEDULER, "Mine False"),
    ],
    ids=["no extractor", "an extractor", "a scheduler of one's own"],
)
def test_the_scheduler_is_touched_only_if_it_is_the_default_and_has_cases(project, settings, own, said):
    project.write({"conftest.py": SCHEDULER + own, "data/test_doc.txt": ">>> 1\n1", "data/d.jsonl": rows(1)})
    project.write({"data/webbench.yaml": settings})
    result = project.pytester.runpytest_subprocess("-n1")
    assert (result.ret, f"scheduler {said}" in result.stdout.str()) == (0, True)
