"""Items that are reported without their phases look like any other."""

import json
import re
from xml.etree import ElementTree

import pytest

WATCHER = """
    def pytest_runtest_call(item):
        with open("called.txt", "a") as file:
            print(item.name, file=file)
"""


def junit(project, *arguments):
    run = project.run("--junitxml=out.xml", "-rA", *arguments, extractor="builtin")
    cases = ElementTree.parse(project.path / "out.xml").iter("testcase")
    tests = []
    for case in cases:
        tests.append((case.get("classname"), case.get("name"), [(part.tag, part.attrib, part.text) for part in case]))
    lines = [line for line in run.text.splitlines() if line.startswith(("PASSED", "XFAIL", "FAILED", "SKIPPED"))]
    return tests, lines, run.result.parseoutcomes()


@pytest.mark.parametrize(
    "flags",
    [[], ["--runxfail"], ["-x"], ["-k", "formatting or code or order"]],
    ids=["plain", "runxfail", "exit first", "some checks"],
)
def test_reports_are_the_same_with_a_plugin_that_sees_every_phase(snapshotted, flags):
    tests, lines, counts = junit(snapshotted, *flags)
    snapshotted.write({"conftest.py": WATCHER})
    assert junit(snapshotted, *flags) == (tests, lines, counts)
    assert len((snapshotted.path / "called.txt").read_text().split()) == len(tests) == len(lines)
    assert "formatting" in "".join(line for line in lines if not line.startswith("PASSED"))


def test_a_fixture_for_each_test_runs_for_each(snapshotted):
    snapshotted.write(
        {"conftest.py": "import pytest\n@pytest.fixture(autouse=True)\ndef each(): open('ran', 'a').write('x')"}
    )
    tests, _, _ = junit(snapshotted)
    assert len((snapshotted.path / "ran").read_text()) == len(tests)


def test_a_mark_on_one_item_holds(snapshotted):
    marker = """
        import pytest
        def pytest_collection_modifyitems(items):
            marks = {"code": pytest.mark.skip, "tables": pytest.mark.xfail(strict=True)}
            for item in items:
                assert item.funcargs == {}
                if item.name in marks:
                    item.add_marker(marks[item.name])
    """
    snapshotted.write({"conftest.py": marker})
    _, lines, counts = junit(snapshotted, "a")
    assert counts["skipped"] == 1
    assert [line for line in lines if line.startswith("FAILED") and "::tables" in line]


def test_a_run_that_stops_at_a_failure_still_reports_its_teardown(snapshotted):
    fixture = "import pytest\n@pytest.fixture(autouse=True, scope='module')\ndef each():\n    yield\n    1 / 0"
    snapshotted.write({"conftest.py": fixture})
    counts = snapshotted.run("b", "-x", extractor="builtin").result.parseoutcomes()
    assert (counts["failed"], counts["errors"]) == (1, 1)


def test_a_plugin_that_reads_reports_gets_three_for_each_item(snapshotted):
    reader = "def pytest_runtest_logreport(report): print(report.when, file=open('phases.txt', 'a'))"
    snapshotted.write({"conftest.py": reader})
    counts = snapshotted.run(extractor="builtin").result.parseoutcomes()
    phases = (snapshotted.path / "phases.txt").read_text().split()
    assert phases == ["setup", "call", "teardown"] * sum(counts.values())


@pytest.mark.parametrize("flags", [["-v", "-rA"], ["-q"], ["--sw-skip"]], ids=["verbose", "quiet", "stepwise"])
def test_the_terminal_says_the_same_when_only_calls_are_reported(snapshotted, flags):
    def printed():
        run = snapshotted.run("--cache-clear", *flags, extractor="builtin")
        without_times = re.sub(r"\d[\d.,]* ?m?s\b|\b\d+\.\d\b", "", run.text)  # a latency has one decimal, a score four
        return without_times.split()

    quick = printed()
    snapshotted.write({"conftest.py": "def pytest_runtest_logreport(report): pass"})
    assert [word for word in quick if word.strip("=")] == [word for word in printed() if word.strip("=")]


def test_a_finalizer_on_a_row_of_a_dataset_fails_in_a_teardown(project):
    row = {"html": "<p>The ferry returns in May.</p>", "groundtruth_content": "The ferry returns in May."}
    hook = """
        def pytest_runtest_logstart(nodeid):
            if nodeid == ITEMS[1].nodeid:
                ITEMS[1].parent.addfinalizer(lambda: 1 / 0)
        def pytest_collection_finish(session):
            global ITEMS
            ITEMS = session.items
    """
    rows = [json.dumps({"id": name, **row}) for name in "ab"]
    project.write({"data.jsonl": "\n".join(rows), "conftest.py": hook})
    run = project.run("data.jsonl", extractor="builtin")
    assert run.result.parseoutcomes()["errors"] == 1
    assert "ZeroDivisionError" in run.text
