"""Running a case once for all of its items."""

from helpers import without_timings
from samples import COUNTING, rows


def test_a_fixture_that_fails_is_an_error_of_every_item_in_any_order(snapshotted):
    conftest = """
        import pytest
        @pytest.fixture(autouse=True, scope="session")
        def server(): 1 / 0
        def pytest_collection_modifyitems(items): items.sort(key=lambda item: item.name)
    """
    snapshotted.write({"conftest.py": conftest})
    assert snapshotted.run("a", extractor="builtin").result.parseoutcomes() == {"errors": 12}


def test_each_case_is_extracted_once_however_it_is_run(project):
    project.write({"data.jsonl": rows(12), "ext.py": COUNTING})
    summaries = []
    for arguments in ([], ["-n2"], ["-p", "randomly"], ["--webbench-items=case"]):
        summaries.append(without_timings(project.run(*arguments, extractor="ext:run").summary))
        assert sorted((project.path / "calls.log").read_text().split()) == sorted(f"row-{n}" for n in range(12))
        (project.path / "calls.log").unlink()
    assert summaries[0]["ok"]
    assert all(summary == summaries[0] for summary in summaries)


def test_pdb_stops_inside_the_extractor(project):
    project.write({"data.jsonl": rows(1), "ext.py": "def run(html):\n    secret = 41\n    raise KeyError"})
    command = [*project.pytester._getpytestargs(), "--pdb", "--webbench-extractor=ext:run"]
    result = project.pytester.run(*command, stdin=b"p secret + 1\nc\n")
    assert result.ret != 0
    result.stdout.fnmatch_lines(["*Pdb*42"])


def test_the_summary_has_only_the_selected_checks(project):
    project.write({"d.jsonl": rows(1)})
    assert list(project.run("-k", "omission", extractor="column:html").checks("row-0")) == ["omission"]


def test_a_case_whose_fixture_fails_still_counts_and_shows_no_secret(project, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "SECRET-0123456789")
    conftest = """
        import os, pytest
        @pytest.fixture(autouse=True, scope="session")
        def server():
            print(os.environ["MY_TOKEN"])
            raise OSError(os.environ["MY_TOKEN"])
    """
    project.write({"d.jsonl": rows(1), "conftest.py": conftest})
    run = project.run("--webbench-items=case", extractor="column:html")
    assert (run.metrics["success_rate"], "SECRET-0123456789" in run.text) == (0, False)
    assert run.case("row-0")["error"].startswith("the case could not run: OSError")
