"""Messages that must not mislead."""

import shutil
import sys

import pytest_webbench as wb


def webbench(project, *arguments):
    return project.pytester.run(f"{sys.prefix}/bin/webbench", *arguments)


def test_the_context_of_unwanted_text_is_whole_words():
    output = "Bicycles travel free on every route. Share this story with everybody aboard tonight."
    (outcome,) = wb.check([{"type": "absent", "text": "Share this story"}], output)
    assert outcome.message.endswith("has 'on every route. share this story with everybody'")


def test_diff_names_the_file_that_is_past_a_limit(project):
    project.write({"fine.md": "Text", "deep.html": "<div>" * 3000 + "Text"})
    result = webbench(project, "diff", "fine.md", "deep.html")
    assert result.ret == 2
    result.stderr.fnmatch_lines(["*deep.html: the markup is nested past the limit*"])


def test_a_worse_case_shows_its_damage_among_much_that_is_unjudged(project):
    notes = [" ".join(f"note{number}word{index}" for index in range(40)) for number in range(5)]
    kept = [f"The boat number {number} does not leave from the north pier on Sundays." for number in range(90)]
    blocks = [f"<p>{text}</p>" for text in kept]
    lines = list(kept)
    for number, note in reversed(list(enumerate(notes))):
        blocks.insert(10 * number + 1, f'<div class="box-{"abcde"[number]}">{note}</div>')
        lines.insert(10 * number + 1, note)
    output = "\n\n".join([*kept[:-1], kept[-1].replace("not ", "")])
    project.write({"a/source.html": "".join(blocks), "a/snapshot.md": "\n\n".join(lines), "out/a.md": output})
    message = project.run("a", extractor="recorded:out").checks("a")["snapshot"]["message"]
    assert message.startswith("worse than the snapshot: unjudged: ")
    assert "'not' is missing" in message


def test_no_earlier_output_is_offered_after_a_run_in_another_checkout(project, tmp_path):
    case = {"a/source.html": "<p>The ferry is not late.</p>", "a/snapshot.md": "The ferry is not late."}
    project.write(
        {**case, "pytest.ini": "", "webbench.yaml": "extractor: recorded:out", "out/a.md": "The ferry is late."}
    )
    assert "webbench review" in project.run().text
    shutil.copytree(project.path, tmp_path / "checkout")
    run = project.run("--dist=load", f"--tx=popen//chdir={tmp_path}/checkout", own_process=True)
    assert (run.code, run.verdicts) == (1, {"a": "worse"})
    assert "webbench review" not in run.text
    assert webbench(project, "accept", "a", "--worse").ret == 2
    assert (project.path / "a/snapshot.md").read_text() == "The ferry is not late."
