"""What a run consists of, and whether it is a whole one."""

import pytest
from samples import rows

GATED = '[tool.webbench]\nextractor = "builtin"\nisolate = false\ngates = ["text_edit>=0.99"]\nscore_only = true\n'


@pytest.mark.parametrize(
    ("arguments", "outcome"),
    [
        pytest.param(["fixtures"], "failed", id="whole"),
        pytest.param(["-k", "good"], "skipped", id="deselected"),
        pytest.param(["fixtures/good", "-n1"], "skipped", id="uncollected under xdist"),
        pytest.param(["fixtures/good", "--webbench-strict"], "failed", id="strict"),
        pytest.param(["fixtures/good", "--webbench-gate=text_edit>=0.99"], "passed", id="a flag's gate"),
    ],
)
def test_a_gate_from_the_settings_needs_the_whole_run(suite, arguments, outcome):
    suite.write({"pyproject.toml": GATED})
    run = suite.run(*arguments)
    assert (run.summary["gates"][0]["outcome"], run.code) == (outcome, outcome == "failed")


def test_shards_share_out_the_cases_and_agree_on_the_whole(project):
    project.write({"d.jsonl": rows(8)})
    first, second = (project.run(f"--webbench-shard={number}/2", extractor="column:html") for number in (1, 2))
    assert sorted([*first.verdicts, *second.verdicts]) == [row["id"] for row in rows(8)]
    assert first.summary["plan"]["digest"] == second.summary["plan"]["digest"]
    assert (first.summary["plan"]["total"], first.summary["plan"]["expected"]) == (8, len(first.verdicts))


@pytest.mark.parametrize(("strict", "listed_under"), [("false", "notices"), ("true", "problems")])
def test_an_entry_that_matches_no_case_is_reported(project, strict, listed_under):
    entries = "[{name: row-0, reason: old}, {name: gone, reason: old}]"
    project.write({"d.jsonl": rows(2), "webbench.yaml": f"strict: {strict}\nexclude: {entries}"})
    (message,) = project.run(extractor="column:html").summary[listed_under]
    assert "exclude matches no case" in message
    assert "gone" in message


def test_a_run_that_excludes_every_case_fails(project):
    project.write({"d.jsonl": rows(1), "webbench.yaml": "exclude: [{name: '*', reason: old}]"})
    run = project.run(extractor="column:html")
    assert (run.code, run.summary["problems"]) == (1, ["every case is skipped or excluded"])
