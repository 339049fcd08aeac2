"""What a run consists of, and whether it is a whole one."""


def test_a_gate_from_the_settings_needs_the_whole_run(suite):
    suite.write(
        {"pyproject.toml": '[tool.webbench]\nextractor = "builtin"\ngates = ["text_edit>=0.99"]\nscore_only = true\n'}
    )
    for arguments, outcome in (
        (["fixtures"], "failed"),
        (["-k", "good"], "skipped"),
        (["fixtures/good", "-n2"], "skipped"),
        (["fixtures/good", "--webbench-strict"], "failed"),
    ):
        run = suite.run(*arguments)
        assert (run.summary["gates"][0]["outcome"], run.code) == (outcome, outcome == "failed")
    assert suite.run("fixtures/good", "--webbench-gate=text_edit>=0.99").summary["gates"][0]["outcome"] == "passed"
