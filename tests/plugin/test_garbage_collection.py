"""A case is freed without the cycle collector, which is left as it was found."""

import gc
import sys

PAGE = "<p>The <b>night</b> ferry returns in May.</p>"


def test_the_interpreter_is_left_as_it_was_found(snapshotted):
    interval = sys.getswitchinterval()
    snapshotted.write({"test_z.py": "import gc\nassert gc.isenabled()\ndef test_it(): assert gc.isenabled()"})
    assert snapshotted.run("a", "test_z.py", extractor="builtin").code == 0
    assert (gc.isenabled(), gc.get_freeze_count(), sys.getswitchinterval()) == (True, 0, interval)


def test_a_run_of_cases_alone_leaves_nothing_frozen(snapshotted):
    assert snapshotted.run("a", extractor="builtin").code == 0
    assert gc.get_freeze_count() == 0


def test_large_pages_do_not_pile_up_in_memory(project):
    census = """
        import gc, weakref
        gc.disable()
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
    assert counts == [0] * 6


def test_the_users_own_tests_can_count_on_the_collector(snapshotted):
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
    snapshotted.write({"test_z.py": test})
    assert snapshotted.run("a", "test_z.py", extractor="builtin").code == 0


def test_a_file_that_a_conftest_left_open_is_still_found(snapshotted):
    leak = "class Ring: pass\nRINGS = [Ring()]\nRINGS[0].me, RINGS[0].file = RINGS[0], open(__file__)\n"
    snapshotted.write({"conftest.py": leak + "def pytest_runtestloop(): RINGS.clear()"})
    run = snapshotted.run("a", "-Werror", extractor="builtin", own_process=True)
    assert run.code != 0
    assert "ResourceWarning" in run.text
