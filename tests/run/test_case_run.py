"""What one run of a case stores, scores and reports."""

import pytest
from samples import ALL, FAULTS, PAGE


@pytest.fixture
def worse(project):
    project.write({"c/a/source.html": PAGE, "c/a/expected.md": ALL, "c/a/snapshot.md": ALL})
    project.write({"out/a.md": FAULTS["digit"], "webbench.yaml": "extractor: recorded:out"})
    return project


@pytest.mark.parametrize(
    ("arguments", "action", "code"),
    [
        pytest.param([], None, 1, id="no update"),
        pytest.param(["--snapshot-update"], "refused", 1, id="update"),
        pytest.param(["--snapshot-update", "-k", "extract"], "refused", 1, id="refusal with the check deselected"),
        pytest.param(["--snapshot-update", "--webbench-accept-worse"], "written", 0, id="consent"),
    ],
)
def test_a_worse_output_is_stored_only_with_consent(worse, arguments, action, code):
    run = worse.run(*arguments)
    assert (run.case("a")["snapshot"], run.code) == (action, code)
    assert (worse.files()["c/a/snapshot.md"] != ALL.encode()) == (action == "written")
    assert run.case("a")["before"]["text_edit"] == 1 > run.case("a")["metrics"]["text_edit"]


def test_an_unreadable_snapshot_is_an_error_that_an_update_alone_does_not_clear(worse):
    worse.write({"c/a/snapshot.md": b"caf\xe9", "out/a.md": ALL})
    assert worse.run("--snapshot-update").checks("a")["snapshot"]["outcome"] == "error"
    assert worse.files()["c/a/snapshot.md"] == b"caf\xe9"


def test_a_failed_extraction_is_worse_than_a_snapshot_and_scores_nothing(worse):
    (worse.path / "out/a.md").rename(worse.path / "out/other.md")
    case = worse.run().case("a")
    assert (case["verdict"], case["metrics"]["text_edit"], case["metrics"]["success_rate"]) == ("worse", 0, 0)
    assert case["before"]["success_rate"] == 1
