"""From flags and settings to a run."""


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
