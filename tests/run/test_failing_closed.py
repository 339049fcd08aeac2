"""Ways in which a run could look better than it is."""

import json

import pytest
from samples import rows

TABLE = "|a|b|\n|-|-|\n|1|2|"


def test_cases_outside_the_rootdir_keep_apart(project, monkeypatch):
    project.write(
        {"A/x/source.md": "one", "A/x/expected.md": "one", "B/x/source.md": "wrong", "B/x/expected.md": "right"}
    )
    project.write(
        {
            "repo/pyproject.toml": '[tool.pytest.ini_options]\n[tool.webbench]\nextractor = "builtin"\npaths = ["../A", "../B"]'
        }
    )
    monkeypatch.chdir(project.path / "repo")
    run = project.run()
    assert (run.code, [case["nodeid"] for case in run.summary["cases"]]) == (
        1,
        ["../A/x/source.md", "../B/x/source.md"],
    )


def test_no_case_is_no_pass(project):
    project.write(
        {
            "pyproject.toml": '[tool.webbench]\nextractor = "builtin"\npaths = ["fx"]\ngates = ["overall>=1"]',
            "fx/README": "",
            "tests/test_it.py": "def test_it(): pass",
        }
    )
    assert [project.run(*arguments).code for arguments in ([], ["."], ["tests"])] == [1, 1, 0]
    project.write({"fx/build/a/source.md": "one", "fx/build/a/expected.md": "one"})
    assert [
        project.run(*arguments).code for arguments in ([], ["-k", "typo"], ["-k", "typo", "--webbench-shard=1/1"])
    ] == [0, 5, 5]


def test_a_link_to_a_missing_dataset_fails_the_run(project):
    project.write({"data/webbench.yaml": "extractor: builtin", "data/a/source.md": "one", "data/a/expected.md": "one"})
    (project.path / "data/compile_commands.json").symlink_to("nowhere")
    assert project.run().code == 0
    (project.path / "data/rows.jsonl").symlink_to("annex/rows")
    for run in (project.run(), project.run("data", "-n2")):
        assert run.code == 1
        assert "data/rows.jsonl: is a link to annex/rows, which does not exist" in run.text
    assert project.run("data/a").code == 0


def test_a_broken_reference_metric_or_rule_raises_no_mean(project):
    project.write(
        {f"{name}/{side}.md": TABLE for name in ("good", "bad", "odd", "rule") for side in ("source", "expected")}
    )
    project.write(
        {
            "bad/expected.md": b"caf\xe9",
            "odd/source.md": f"{TABLE}\n\nodd",
            "rule/expected.yaml": "rules: [{type: fragile}]",
            "conftest.py": """
                import pytest_webbench as wb
                class Fragile(wb.Rule):
                    def judge(self, output): raise KeyError("oops")
                def pytest_webbench_rules(): return {"fragile": Fragile}
                def pytest_webbench_metrics(): return {"mine": lambda a, b: float("nan") if "odd" in b.text else 1.0 if b.text else None}
            """,
        }
    )
    run = project.run("-n2", extractor="builtin")
    assert run.failed == {"bad::extract", "odd::extract", "rule::fragile"}
    assert (run.metrics["table_TEDS"], run.metrics["mine"], run.metrics["shingle_f1"]) == (0.5, 0.5, 0.5)


def test_a_fork_or_a_nan_stays_with_its_case(project):
    project.write(
        {
            "d.jsonl": rows(4),
            "ext.py": "import os, pytest_webbench as wb\ndef run(html):\n    if '0' in html: os.fork()\n    return wb.Extraction(html, cost=float('nan' if '2' in html else 1))",
        }
    )
    run = project.run("--webbench-score-only", extractor="ext:run")
    assert run.failed == {"row-2::extract"}
    run.result.assert_outcomes(passed=3, failed=1)


def test_a_recording_serves_only_its_own_case(project):
    project.write({"A/d.jsonl": rows(1), "moved/d.jsonl": rows(1), "B/d.jsonl": [{**rows(1)[0], "html": "other"}]})
    project.run("A", "--webbench-record=saved", extractor="builtin")
    assert [project.run(folder, extractor="recorded:saved").metrics["success_rate"] for folder in ("moved", "B")] == [
        1,
        0,
    ]
    project.run("A", "--webbench-record=saved", extractor="cmd:false")
    assert project.run("A", extractor="recorded:saved").code == 1
    assert any(b"text of page 0" in data for name, data in project.files().items() if name.endswith(".bak"))


def test_snapshots_of_different_cases_never_share_a_file(project):
    project.write(
        {
            "fx/a/source.md": "one",
            "tests/fx/a/source.md": "two",
            "d.jsonl": [{"id": name, "html": name} for name in ("a", "a.v2")],
        }
    )
    project.run(
        ".",
        "--snapshot-update",
        "--webbench-snapshot-dir=tests/kept",
        "--webbench-extractor=v2=builtin",
        extractor="builtin",
    )
    assert sum(name.startswith("tests/kept") for name in project.files()) == 8


def test_an_old_summary_does_not_outlive_a_usage_error(project):
    project.write({"d.jsonl": rows(1), "real.json": {"ok": True}})
    (project.path / "s.json").symlink_to("real.json")
    assert project.pytester.runpytest_subprocess("--webbench-json=s.json", "--webbench-gate=foo>").ret == 4
    assert json.loads((project.path / "real.json").read_bytes())["ok"] is False


def test_an_autouse_fixtures_environment_reaches_the_extractor(project):
    project.write({"d.jsonl": rows(1), "ext.py": "import os\ndef run(html): return os.environ['PAGE']"})
    project.write(
        {
            "conftest.py": "import pytest\n@pytest.fixture(autouse=True)\ndef page(monkeypatch): monkeypatch.setenv('PAGE', 'text of page 0')"
        }
    )
    assert project.run(extractor="ext:run").code == 0


@pytest.mark.parametrize("nothing", ["", " \n\u200b", "<div><p></p></div>", "<!-- image -->", "![](logo.png)"])
def test_an_emptied_output_is_worse_and_refused(project, nothing):
    project.write({f"c/{name}/{file}": "Boats sail." for name in "ab" for file in ("source.txt", "snapshot.md")})
    project.write({"out/a.md": nothing, "out/b.md": "Boats sail.", "webbench.yaml": "skip: [omission, links]"})
    before = project.files()
    run = project.run("--snapshot-update", "--webbench-score-only", extractor="recorded:out")
    assert (run.code, run.verdicts, project.files()) == (1, {"a": "worse", "b": "same"}, before)
    assert "the output is empty, but the snapshot has 'Boats sail.'" in run.text


def test_a_run_of_empty_outputs_needs_empty_references(project):
    project.write(
        {"c/a/source.txt": "Boats sail.", "c/a/snapshot.md": "", "c/b/source.txt": "Menu", "c/b/expected.md": ""}
    )
    project.write({"c/b/snapshot.md": "Menu", "out/a.md": "", "out/b.md": "<div></div>"})
    run = project.run("--webbench-score-only", extractor="recorded:out")
    assert (run.code, "every output is empty (2 cases)" in run.text) == (1, True)
    alone = project.run("c/b", extractor="recorded:out")
    assert (alone.code, alone.verdicts) == (0, {"b": "better"})


@pytest.mark.parametrize(
    ("settings", "flags"), [("gates: [text_edit>=0.99]", []), ("", ["--webbench-gate=text_edit>=0.99"])]
)
def test_last_failed_does_not_clear_a_gate(project, settings, flags):
    project.write({f"c/{name}/{side}.md": "Boats sail." for name in "ab" for side in ("source", "expected")})
    project.write({"webbench.yaml": f"extractor: recorded:out\n{settings}", "c/b/snapshot.md": "Boats"})
    project.write({"out/a.md": "Boats", "out/b.md": "Boats"})
    assert project.run(*flags).failed == {"a::omission"}
    project.write({"out/a.md": "Boats sail."})
    run = project.run("--lf", *flags)
    assert (run.code, list(run.verdicts), "failed last time" in run.text) == (1, ["a"], True)
    project.write({"out/b.md": "Boats sail."})
    assert project.run("--lf", *flags).code == 0


def test_last_failed_does_not_clear_a_gate_by_running_no_case(project):
    project.write({"d.jsonl": rows(1), "webbench.yaml": "extractor: builtin\ngates: [text_edit>=2]"})
    project.write({"test_it.py": "def test_it(): assert 0"})
    project.run()
    project.write({"test_it.py": "def test_it(): assert 11"})
    run = project.run("--lf")
    assert (run.code, "the gate text_edit>=2 failed last time" in run.text) == (1, True)


def test_a_folders_own_extractor_may_not_be_all_empty(project):
    project.write(
        {"d.jsonl": rows(1), "pdf/webbench.yaml": "extractor: cmd:true", "webbench.yaml": "extractor: builtin"}
    )
    project.write({"pdf/a/source.pdf": "", "pdf/a/snapshot.md": ""})
    assert "every output of cmd:true is empty" in project.run().summary["problems"][0]
