"""What pytest and other plugins see of the items, also of those that are reported without their phases."""

import gc
import sys
from xml.etree import ElementTree

import pytest

PAGE = "<p>The <b>night</b> ferry returns in May.</p>"
WATCHER = """
    def pytest_runtest_call(item):
        with open("called.txt", "a") as file:
            print(item.name, file=file)
"""


@pytest.fixture
def suite(project):
    """Each case has a known fault, and `b` a new one as well."""
    for name in "ab":
        project.write({f"{name}/source.html": PAGE, f"{name}/expected.md": "The night ferry returns in May."})
    assert project.run("--snapshot-update", extractor="builtin").code == 0
    project.write({"b/source.html": PAGE.replace("May", "June")})
    return project


def junit(project, *arguments):
    run = project.run("--junitxml=out.xml", "-rA", *arguments, extractor="builtin")
    cases = ElementTree.parse(project.path / "out.xml").iter("testcase")
    tests = [(it.get("classname"), it.get("name"), [(part.tag, part.attrib, part.text) for part in it]) for it in cases]
    lines = [line for line in run.text.splitlines() if line.startswith(("PASSED", "XFAIL", "FAILED", "SKIPPED"))]
    return tests, lines, run.result.parseoutcomes()


@pytest.mark.parametrize("flags", [[], ["--runxfail"], ["-x"], ["-k", "formatting or code or order"]])
def test_reports_are_the_same_with_a_plugin_that_sees_every_phase(suite, flags):
    tests, lines, counts = junit(suite, *flags)
    suite.write({"conftest.py": WATCHER})
    assert junit(suite, *flags) == (tests, lines, counts)
    assert len((suite.path / "called.txt").read_text().split()) == len(tests) == len(lines)
    assert "formatting" in "".join(line for line in lines if not line.startswith("PASSED"))


@pytest.mark.parametrize("plugin", ["skipping", "terminal", "cacheprovider", "capture", "debugging", "setuponly"])
def test_a_run_needs_none_of_pytests_optional_plugins(suite, plugin):
    gate = "--webbench-gate=success_rate>=1"
    assert suite.run("a", f"-pno:{plugin}", gate, extractor="builtin").code == 0
    run = suite.run(f"-pno:{plugin}", gate, extractor="builtin")
    assert (run.code, run.failed) == (1, {"b::alteration"})


def test_without_the_skipping_plugin_a_marked_case_runs_and_a_known_fault_is_skipped(suite):
    suite.write({"conftest.py": "def pytest_itemcollected(item): item.add_marker('skip')"})
    run = suite.run("a", "-pno:skipping", "-rs", extractor="builtin")
    assert (run.code, run.verdicts, run.result.parseoutcomes()["skipped"]) == (0, {"a": "same"}, 1)


def test_a_fixture_for_each_test_runs_for_each(suite):
    suite.write(
        {"conftest.py": "import pytest\n@pytest.fixture(autouse=True)\ndef each(): open('ran', 'a').write('x')"}
    )
    tests, _, _ = junit(suite)
    assert len((suite.path / "ran").read_text()) == len(tests)


def test_a_mark_on_one_item_holds(suite):
    marker = """
        import pytest
        def pytest_collection_modifyitems(items):
            marks = {"code": pytest.mark.skip, "tables": pytest.mark.xfail(strict=True)}
            for item in items:
                assert item.funcargs == {}
                if item.name in marks:
                    item.add_marker(marks[item.name])
    """
    suite.write({"conftest.py": marker})
    _, lines, counts = junit(suite, "a")
    assert counts["skipped"] == 1
    assert [line for line in lines if line.startswith("FAILED") and "::tables" in line]


def test_scoring_has_one_item_for_each_case_and_the_json_every_check(suite):
    whole = suite.run(extractor="builtin")
    scored = suite.run("--webbench-score-only", extractor="builtin")
    assert scored.result.parseoutcomes() == {"passed": 2}
    assert scored.checks("b") == whole.checks("b")
    assert scored.failed == {"b::alteration"}
    by_check = suite.run("--webbench-score-only", "--webbench-items=check", extractor="builtin")
    assert by_check.result.parseoutcomes() == {"passed": 2 * len(whole.checks("b"))}
    held = suite.run("--webbench-score-only", "--webbench-threshold=text_edit>=0.99", extractor="builtin")
    assert held.result.parseoutcomes() == {"failed": 2}


def test_the_interpreter_is_left_as_it_was_found(suite):
    interval = sys.getswitchinterval()
    suite.write({"test_z.py": "import gc\nassert gc.isenabled()\ndef test_it(): assert gc.isenabled()"})
    assert suite.run("a", "test_z.py", extractor="builtin").code == 0
    assert (gc.isenabled(), gc.get_freeze_count(), sys.getswitchinterval()) == (True, 0, interval)


def test_a_run_of_cases_alone_leaves_nothing_frozen(suite):
    assert suite.run("a", extractor="builtin").code == 0
    assert gc.get_freeze_count() == 0


def test_large_pages_do_not_pile_up_in_memory(project):
    census = """
        import weakref
        from pytest_webbench.sources.web import WebPage
        PAGES = weakref.WeakSet()
        make = WebPage.__init__
        def watched(self, *arguments):
            PAGES.add(self)
            make(self, *arguments)
        WebPage.__init__ = watched
        def pytest_runtest_logreport(report):
            if report.failed:
                with open("pages.txt", "a") as file:
                    print(len(PAGES), file=file)
    """
    page = '<div><a href="/">Elsewhere</a></div>' * 3000 + PAGE
    for name in "abcdef":
        project.write({f"{name}/source.html": page, f"old/{name}.md": "The night ferry returns in May."})
        project.write({f"new/{name}.md": "The ferry returns in May."})
    assert project.run(*"abcdef", "--snapshot-update", extractor="recorded:old").code == 0
    project.write({"conftest.py": census})
    project.run(*"abcdef", extractor="recorded:new", own_process=True)
    counts = list(map(int, (project.path / "pages.txt").read_text().split()))
    assert counts == [1] * 6


def test_a_run_that_stops_at_a_failure_still_reports_its_teardown(suite):
    fixture = "import pytest\n@pytest.fixture(autouse=True, scope='module')\ndef each():\n    yield\n    1 / 0"
    suite.write({"conftest.py": fixture})
    counts = suite.run("b", "-x", extractor="builtin").result.parseoutcomes()
    assert (counts["failed"], counts["errors"]) == (1, 1)


def test_the_users_own_tests_can_count_on_the_collector(suite):
    test = """
        import gc, weakref
        class Ring: pass
        RINGS = [Ring()]
        RINGS[0].me = RINGS[0]
        def test_freed():
            watched = weakref.ref(RINGS.pop())
            gc.collect()
            assert watched() is None
    """
    suite.write({"test_z.py": test})
    assert suite.run("a", "test_z.py", extractor="builtin").code == 0


def test_a_file_that_a_conftest_left_open_is_still_found(suite):
    leak = "class Ring: pass\nRINGS = [Ring()]\nRINGS[0].me, RINGS[0].file = RINGS[0], open(__file__)\n"
    suite.write({"conftest.py": leak + "def pytest_runtestloop(): RINGS.clear()"})
    run = suite.run("a", "-Werror", extractor="builtin", own_process=True)
    assert run.code != 0
    assert "ResourceWarning" in run.text


def test_a_fixture_that_fails_is_an_error_of_every_item_in_any_order(suite):
    conftest = """
        import pytest
        @pytest.fixture(autouse=True, scope="session")
        def server(): 1 / 0
        def pytest_collection_modifyitems(items): items.sort(key=lambda item: item.name)
    """
    suite.write({"conftest.py": conftest})
    assert suite.run("a", extractor="builtin").result.parseoutcomes() == {"errors": 12}
