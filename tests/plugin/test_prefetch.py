"""Extracting ahead of judging, and many cases at once."""

import signal
import subprocess
import sys

import pytest
from helpers import eventually, is_gone, without_timings
from samples import dataset

# Each call leaves a line in `calls`. Calls wait for each other's lines, so no test depends on the machine's speed.
EXTRACTORS = """
    import os, pathlib, time
    def lines():
        return pathlib.Path("calls").read_text().splitlines()
    def note(html):
        with open("calls", "a") as file:
            file.write(f"{html} {os.getpid()}\\n")
    def wait_until(condition):
        deadline = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline, "it never came"
            time.sleep(0.01)
    def run(html, together=1):
        note(html)
        wait_until(lambda: len(lines()) >= together)
        print("said by", html)
        if html.startswith("raises"): raise ValueError(os.environ.get("MY_TOKEN"))
        if html == "vanishes": os._exit(3)
        if html.startswith("hangs"): time.sleep(600)
        if html == "outlasts": wait_until(pathlib.Path("failed").exists); time.sleep(0.3)
        return html
    async def later(html, together=1):
        return run(html, together)
    def earlier(html):
        note(f"earlier-{html}")
        return html
    def staged(html):
        note(html)
        return os.environ["STAGE"]
"""


def write(project, *names, conftest=""):
    project.write({"ext.py": EXTRACTORS, "d.jsonl": dataset(*names), "calls": "", "conftest.py": conftest})


def calls(project):
    return sorted(line.split()[0] for line in (project.path / "calls").read_text().splitlines())


def processes(project):
    return {line.split()[1] for line in (project.path / "calls").read_text().splitlines()}


def numbered(count):
    return [f"n{number:02}" for number in range(count)]


def test_cases_run_at_once_and_give_the_results_of_a_serial_run(project, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "SECRET-0123456789")
    write(project, "a", "raises1", "vanishes", "raises2", "b")
    at_once = project.run("--webbench-jobs=12", "--webbench-option=together=4", extractor="ext:later")
    assert calls(project) == ["a", "b", "raises1", "raises2", "vanishes"]
    assert all(map(is_gone, processes(project)))
    serial = project.run(extractor="ext:later")
    for case in (*at_once.summary["cases"], *serial.summary["cases"]):
        case["metrics"] = without_timings(case["metrics"])
    assert at_once.summary["cases"] == serial.summary["cases"]
    assert at_once.failed == {"raises1::extract", "vanishes::extract", "raises2::extract"}
    assert "SECRET" not in at_once.text
    for name in ("raises1", "vanishes", "raises2"):
        failure = at_once.text.partition(f"_ {name}::extract _")[2].partition("::extract _")[0]
        assert [line for line in failure.splitlines() if line.startswith("said by")] == [f"said by {name}"]


def test_one_job_works_a_few_cases_ahead_in_one_process(project):
    conftest = """
        import ext
        def pytest_runtest_logreport(report):
            if report.when == "call" and "n00" in report.nodeid:
                ext.wait_until(lambda: len(ext.lines()) >= 5)
                assert len(ext.lines()) == 5
    """
    write(project, *numbered(9), conftest=conftest)
    assert project.run(extractor="ext:run").code == 0
    assert (calls(project), len(processes(project))) == (numbered(9), 1)


def test_waiting_behind_a_hang_counts_against_no_other_case(project):
    write(project, "hangs", "a", "b")
    run = project.run("--webbench-timeout=1", extractor="ext:run")
    assert run.failed == {"hangs::extract"}
    assert run.case("a")["metrics"]["latency_ms"] < 1000 <= run.case("hangs")["metrics"]["latency_ms"]


def test_only_cases_that_will_run_are_extracted(project):
    conftest = """
        import pytest
        MARKS = {
            "n02": pytest.mark.skip,
            "n03": pytest.mark.skipif(True, reason=""),
            "n04": pytest.mark.xfail(run=False),
            "n05": pytest.mark.skipif(False, reason=""),
        }
        def pytest_collection_modifyitems(items):
            for item in items:
                if item.parent.name in MARKS:
                    item.add_marker(MARKS[item.parent.name])
    """
    write(project, *numbered(6), conftest=conftest)
    project.run("--webbench-jobs=4", "--setup-only", extractor="ext:run")
    assert calls(project) == []
    run = project.run("--webbench-jobs=4", "-k", "not n01", "--webbench-option=together=2", extractor="ext:run")
    assert (calls(project), run.failed) == (["n00", "n05"], set())


def test_a_run_that_stops_pays_for_little_and_records_it(project):
    conftest = """
        import pathlib, pytest
        @pytest.fixture(scope="session", autouse=True)
        def server():
            yield
            assert list(pathlib.Path("out").glob("**/*outlasts*")), "it was stopped during a call"
        def pytest_runtest_logreport(report):
            if report.failed:
                pathlib.Path("failed").touch()
    """
    write(project, "raises", "outlasts", *numbered(8), conftest=conftest)
    run = project.run(
        "-x", "--webbench-jobs=2", "--webbench-record=out", "--webbench-option=together=2", extractor="ext:run"
    )
    assert (run.failed, "during a call" in run.text) == ({"raises::extract"}, False)
    assert set(calls(project)) <= {"raises", "outlasts", "n00"}
    assert project.run("d.jsonl::outlasts", extractor="recorded:out").code == 0


def test_an_interrupt_leaves_no_process_and_keeps_what_was_paid_for(project):
    write(project, "hangs", "done", *[f"hangs{number}" for number in range(20)])
    flags = ["--webbench-extractor=ext:run", "--webbench-jobs=12", "--webbench-record=out", "-p", "no:randomly"]
    with subprocess.Popen(
        [sys.executable, "-m", "pytest", *flags],
        cwd=project.path,
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        has_filled_up = eventually(lambda: len(calls(project)) == 13)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == pytest.ExitCode.INTERRUPTED
    assert (has_filled_up, len(calls(project)), len(processes(project))) == (True, 13, 12)
    assert eventually(lambda: all(map(is_gone, processes(project))))
    recordings = [name for name in project.files() if name.startswith("out/")]
    assert recordings
    assert all("done" in name for name in recordings)


@pytest.mark.parametrize("scope", ["module", "session"])
def test_no_case_is_extracted_before_its_fixtures(project, scope):
    conftest = f"""
        import pytest
        @pytest.fixture(scope="{scope}", autouse=True)
        def stage(request):
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("STAGE", NAME)
                yield
    """
    project.write({"ext.py": EXTRACTORS})
    for folder in ("one", "two"):
        project.write({f"{folder}/__init__.py": "", f"{folder}/conftest.py": conftest.replace("NAME", repr(folder))})
        for name in "ab":
            project.write({f"{folder}/{name}/source.txt": name, f"{folder}/{name}/expected.txt": folder})
    run = project.run("--webbench-jobs=3", extractor="ext:staged")
    assert (run.code, run.metrics["text_edit"]) == (0, 1)
    assert ("one at a time where the autouse fixture 'stage'" in run.text) == (scope != "session")


@pytest.mark.parametrize(
    ("conftest", "count"),
    [
        ("@pytest.fixture(autouse=True)\ndef stage(request): enter(request.node)", 1),
        ("def pytest_runtest_setup(item): enter(item)", 1),
        ("@pytest.fixture(scope='module', autouse=True)\ndef stage(request): enter(request.node)", 0),
    ],
    ids=["function fixture", "setup hook", "module fixture"],
)
def test_each_row_gets_the_variables_of_its_own_setup(project, monkeypatch, conftest, count):
    monkeypatch.setenv("STAGE", "")
    enter = "import os, pytest\ndef enter(node): os.environ['STAGE'] = node.nodeid[:1 + 9 * COUNT].split(':')[-1]\n"
    project.write({"ext.py": EXTRACTORS, "conftest.py": enter.replace("COUNT", str(count)) + conftest})
    for file in "de":
        rows = [{"id": name, "html": name, "groundtruth_content": name if count else file} for name in "ab"]
        project.write({f"{file}.jsonl": rows})
    run = project.run("--webbench-jobs=3", extractor="ext:staged")
    assert (run.code, run.metrics["text_edit"], run.text.count("Despite `jobs`")) == (0, 1, count)


def test_an_extractor_in_pytests_process_stays_in_its_thread_and_the_run_says_so(project):
    conftest = """
        import threading
        def pytest_webbench_extractors():
            return {"here": lambda html: html if threading.current_thread() is threading.main_thread() else 1 / 0}
    """
    write(project, "a", "b", conftest=conftest)
    flags = ["--webbench-extractor=here", "--webbench-extractor=there=ext:run", "--webbench-option=there.together=2"]
    run = project.run("--webbench-jobs=2", *flags)
    assert (run.code, run.text.count("one at a time where here runs in pytest's own process")) == (0, 1)


def test_a_predecessor_runs_once_for_each_case(project):
    write(project, *numbered(6))
    flags = ["--webbench-extractor=a=ext:run", "--webbench-extractor=b=ext:later", "--webbench-against=ext:earlier"]
    run = project.run("--webbench-jobs=2", *flags)
    assert {case["verdict"] for case in run.summary["cases"]} == {"same"}
    assert calls(project) == [f"earlier-{name}" for name in numbered(6)] + sorted(numbered(6) * 2)


@pytest.mark.parametrize(("isolate", "most_loads"), [("true", 2), ("false", 1)])
def test_a_failed_load_is_not_repeated(project, isolate, most_loads):
    write(project, *numbered(6))
    project.write({"bad.py": "import ext\next.note('load')\nraise KeyError('licence')"})
    project.write({"webbench.yaml": f"jobs: 2\nisolate: {isolate}"})
    run = project.run(extractor="bad:run")
    assert ["could not be loaded: it raised KeyError" in case["error"] for case in run.summary["cases"]] == [True] * 6
    assert len(calls(project)) <= most_loads


def test_a_reader_is_used_only_in_pytests_thread(project):
    conftest = """
        import sqlite3
        import pytest_webbench as wb
        def read(path):
            database = sqlite3.connect(":memory:")
            for name in "abc":
                fetch = lambda name=name: database.execute("select ?", [name]).fetchone()[0].encode()
                yield wb.Case(name=name, source=wb.Source(".txt", fetch))
        def pytest_webbench_readers():
            return {"base": wb.Reader(lambda path: path.suffix == ".base", read)}
    """
    project.write({"ext.py": EXTRACTORS, "conftest.py": conftest, "d.base": ""})
    flags = ["--webbench-option=together=3", "--webbench-record=out", "--snapshot-update"]
    run = project.run("--webbench-jobs=3", *flags, extractor="ext:run")
    assert (run.code, len(run.summary["cases"])) == (0, 3)


@pytest.mark.parametrize("jobs", [0, 1000])
def test_an_absurd_number_of_jobs_is_refused(project, jobs):
    write(project, "a")
    run = project.run(f"--webbench-jobs={jobs}", extractor="ext:run")
    assert (run.code, "jobs" in run.text) == (pytest.ExitCode.USAGE_ERROR, True)


def test_an_xdist_worker_extracts_each_case_in_its_turn_and_the_run_says_so(project):
    conftest = """
        import ext
        def pytest_runtest_makereport(item, call):
            if call.when == "call":
                assert ext.lines()[-1].split()[0] in item.nodeid
    """
    write(project, *numbered(8), conftest=conftest)
    run = project.run("-n1", "--webbench-jobs=3", "--webbench-items=case", extractor="ext:run")
    assert (run.code, calls(project), len(processes(project))) == (0, numbered(8), 1)
    assert run.text.count("one at a time where an xdist worker runs them; use `jobs` without -n instead.") == 1
