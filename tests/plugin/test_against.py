"""`--webbench-against`."""

from samples import rows


def test_its_options_go_to_the_baseline_extractor_alone(project):
    project.write({"d.jsonl": rows(1), "ext.py": "def run(html, end=''): return html + end"})
    project.write({"webbench.yaml": "isolate: false"})
    run = project.run("--webbench-against=ext:run", "--webbench-option=against.end= advert", extractor="ext:run")
    assert (run.verdicts, run.summary["plan"]["against"]) == ({"row-0": "better"}, "ext:run (end= advert)")


def test_each_named_extractor_is_judged_against_its_own_recordings(project):
    project.write({"d.jsonl": rows(1), "old/a/row-0.html": "text of page 0", "old/b/row-0.md": "text of"})
    run = project.run(
        "--webbench-against=recorded:old", "--webbench-extractor=a=column:html", extractor="b=column:html"
    )
    assert {case["extractor"]: case["verdict"] for case in run.summary["cases"]} == {"a": "same", "b": "better"}


def test_a_commits_snapshots_take_the_place_of_those_on_disk(project):
    project.write({"d.jsonl": rows(1), "webbench_snapshots/d/row-0.md": "text of"})
    project.commit()
    project.write({"webbench_snapshots/d/row-0.md": "text of page 0"})
    assert project.run("--webbench-against=git:HEAD", extractor="column:html").verdicts == {"row-0": "better"}
