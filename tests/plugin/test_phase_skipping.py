"""Items that are reported without their phases look like any other."""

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
