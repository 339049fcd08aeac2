"""`webbench report`."""

from samples import rows


def test_a_command_keeps_its_inputs_and_leaves_no_stale_report(project, webbench):
    project.write({"d.jsonl": rows(4)})
    project.write(
        {"s.json": project.run("--webbench-shard=1/2", "--webbench-markdown=r.md", extractor="builtin").summary}
    )
    before = project.files()
    assert (webbench("report", "s.json", "--html=./s.json")[0], project.files()) == (2, before)
    assert webbench("merge", "s.json", "--markdown=r.md")[0] == 2
    assert b"webbench passed" in before["r.md"]
    assert b"the run did not finish" in project.files()["r.md"]
