"""From files to items, and selecting among those."""

import pytest
from samples import rows


@pytest.mark.parametrize(
    ("arguments", "code", "cases"),
    [
        (["fixtures/good/source.html::no-menu"], 0, ["good"]),
        (["-m", "news", "--strict-markers", "-W", "error"], 0, ["good"]),
        (["-k", "bad and not omission", "-p", "no:cacheprovider", "-p", "no:xdist"], 0, ["bad"]),
        (["-x", "--cov=.", "--cov-report="], 1, ["bad"]),
    ],
    ids=["node id", "tag", "keyword", "exit first"],
)
def test_selection(suite, arguments, code, cases):
    run = suite.run(*arguments, extractor="builtin")
    assert (run.code, list(run.verdicts)) == (code, cases)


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


def test_a_tag_never_acts_as_one_of_pytests_marks(project):
    project.write({"a/source.md": "Boats.", "a/expected.md": "Boats.", "a/expected.yaml": "tags: [skip]"})
    run = project.run("-m", "tag_skip", "--strict-markers", extractor="builtin")
    assert (run.code, list(run.verdicts)) == (0, ["a"])


def test_a_bad_setting_is_reported_once_for_all_its_cases(suite):
    suite.run(extractor="nowhere:run").result.assert_outcomes(errors=1)


def test_the_snapshot_of_a_removed_row_fails_until_a_full_update(project):
    project.write({"d.jsonl": rows(1), "webbench_snapshots/d/gone.html": "Boats."})
    run = project.run("--snapshot-update-new-only", extractor="column:html")
    assert (run.code, "1 snapshot of cases that d.jsonl no longer has" in run.text) == (1, True)
    assert project.run("--snapshot-update", extractor="column:html").code == 0
    assert "webbench_snapshots/d/gone.html" not in project.files()
