"""Runs under pytest-xdist."""

import subprocess
import sys

import pytest
from samples import rows


def test_settings_in_a_subfolder_are_enough_even_under_xdist(suite):
    suite.write({"fixtures/webbench.yaml": "extractor: builtin\ngates: [text_edit>=0.99]\nscore_only: true\n"})
    result = suite.pytester.runpytest_inprocess("-n1", "-p", "no:randomly")
    assert result.ret == 1
    result.stdout.fnmatch_lines(["*text_edit is 0.871*"])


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
    result = project.pytester.runpytest_inprocess("-n1", "-p", "no:randomly")
    assert (result.ret, f"scheduler {said}" in result.stdout.str()) == (0, True)
