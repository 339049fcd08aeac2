"""From flags and settings to a run."""

import pytest


def test_folder_settings_override_the_project_and_flags_override_both(suite):
    suite.write(
        {
            "pyproject.toml": '[tool.webbench]\nextractor = "builtin"\nthresholds = ["text_edit>=0.99"]\n',
            "fixtures/bad/webbench.yaml": "thresholds: [text_edit>=0.5]\nskip: [omission]\n",
        }
    )
    run = suite.run()
    assert (run.code, run.checks("bad")["omission"]["outcome"]) == (0, "skipped")
    assert "text_edit>=0.99" in run.checks("good")
    assert suite.run("--webbench-threshold=text_edit>=0.9").failed == {"bad::text_edit>=0.9"}


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        pytest.param(["--webbench-reuse"], "needs --webbench-record", id="reuse without a folder"),
        pytest.param(["--webbench-shard=0/2"], "write I/N", id="shard 0"),
        pytest.param(["--webbench-shard=3/2"], "write I/N", id="shard past the last"),
        pytest.param(["--webbench-tries=0"], "a whole number above 0", id="no tries"),
        pytest.param(["--webbench-timeout=0"], "a number of seconds above 0", id="no time"),
        pytest.param(["--webbench-against="], "needs git:REV", id="against nothing"),
        pytest.param(
            ["--webbench-against=builtin", "--snapshot-update"], "writes no snapshots", id="against and update"
        ),
    ],
)
def test_a_bad_flag_is_a_usage_error(project, flags, said):
    run = project.run(*flags, extractor="column:html")
    assert (run.code, said in run.text) == (pytest.ExitCode.USAGE_ERROR, True)
