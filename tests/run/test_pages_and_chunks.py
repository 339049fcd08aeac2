"""Pages and chunks through each kind of extractor, and through snapshots, recordings, tries and the commands."""

import json
import sys

import pytest
from paged_files import PAGES, PARAGRAPHS, split, timetable

MOVED = [PARAGRAPHS[0][0], f"{PARAGRAPHS[0][1]}\n\n{PAGES[1]}", PAGES[2]]
PIPELINE = """
    import json, pathlib, sys
    import pytest_webbench as wb

    def answers():
        path = pathlib.Path(__file__).with_name("answers.json")
        first, *others = json.loads(path.read_text())
        path.write_text(json.dumps([*others, first]))
        return first

    def extract(path):
        return [wb.Chunk(**item) if isinstance(item, dict) else item for item in answers()]

    def as_json():
        answer = answers()
        return json.dumps({"chunks": answer} if isinstance(answer[0], dict) else answer)

    if sys.argv[1:] == ["once"]:
        print(as_json())
    elif sys.argv[1:] == ["serve"]:
        for line in sys.stdin:
            print(as_json(), flush=True)
"""
SPECS = {
    "function": ["--webbench-extractor=pipeline:extract"],
    "cmd": [f"--webbench-extractor=cmd:{sys.executable} pipeline.py once", "--webbench-option=format=json"],
    "worker": [f"--webbench-extractor=worker:{sys.executable} pipeline.py serve"],
}


def chunks(size=12, overlap=4, wrong=None, pages=PAGES):
    items = [
        {"text": text, "page": number} for number, page in enumerate(pages, 1) for text in split(page, size, overlap)
    ]
    if wrong is not None:
        items[wrong]["page"] += 1
    return items


@pytest.fixture
def run(project):
    project.write({"a/source.pdf": timetable(), "pipeline.py": PIPELINE})

    def answering(*answers, flags=(), spec="function"):
        project.write({"answers.json": list(answers)})
        return project.run("a", *SPECS[spec], *flags)

    return answering


def causes(run):
    return run.verdicts["a"], [finding["cause"] for finding in run.case("a").get("findings", [])]


@pytest.mark.parametrize("spec", SPECS)
@pytest.mark.parametrize(("good", "bad"), [(PAGES, MOVED), (chunks(), chunks(wrong=1))], ids=["pages", "chunks"])
def test_a_wrong_page_is_worse_than_the_snapshot(run, spec, good, bad):
    assert run(good, flags=["--snapshot-update"], spec=spec).code == 0
    assert run(good, spec=spec).verdicts == {"a": "same"}
    worse = run(bad, spec=spec)
    assert (worse.code, causes(worse)) == (1, ("worse", ["text on the wrong page"]))


def test_a_snapshot_has_each_line_of_a_chunk_on_a_line(project, run):
    run(chunks(40, 0), flags=["--snapshot-update"])
    assert [path.name for path in project.path.glob("a/snapshot*")] == ["snapshot.json"]
    stored = (project.path / "a/snapshot.json").read_text()
    assert '\n    "| North Isle | 12.50 | 6.25 |",\n' in stored
    assert json.loads(stored)["chunks"][0] == {"page": 1, "lines": PAGES[0].split("\n")}


def test_a_snapshot_of_pages_is_their_text_with_form_feeds(project, run):
    run(PAGES, flags=["--snapshot-update"])
    assert (project.path / "a/snapshot.md").read_text() == "\n\f\n".join(PAGES)


def test_another_size_is_reviewed_in_one_decision(project, run, webbench):
    run(chunks(), flags=["--snapshot-update"])
    changed = run(chunks(7, 2), flags=["--webbench-html=report.html"])
    assert (changed.code, causes(changed)) == (1, ("changed", ["chunk boundaries moved"]))
    assert "chunk boundaries moved" in (project.path / "report.html").read_text()
    _, shown = webbench("show", "a")
    assert ("chunk boundaries moved" in shown, "{+" in shown) == (True, False)
    assert webbench("accept", "--cause", changed.case("a")["findings"][0]["group"])[0] == 0
    assert run(chunks(7, 2)).verdicts == {"a": "same"}


@pytest.mark.parametrize("output", [PAGES, chunks()], ids=["pages", "chunks"])
def test_a_recording_gives_the_same_output_again(project, run, webbench, output):
    run(output, flags=["--snapshot-update", "--webbench-record=out"])
    assert project.run("a", extractor="recorded:out").verdicts == {"a": "same"}
    assert webbench("verify", "a", "out")[0] == 0


def test_an_edited_recording_is_what_its_file_says(project, run):
    run(chunks(), flags=["--snapshot-update", "--webbench-record=out"])
    (file,) = project.path.glob("out/**/*.md")
    file.write_text(file.read_text().replace("Monday", "Friday"))
    assert "Friday" in project.run("a", extractor="recorded:out").case("a")["findings"][0]["message"]


@pytest.mark.parametrize(
    ("tries", "expected"),
    [
        pytest.param([chunks(wrong=1), chunks()], [], id="a flaky page"),
        pytest.param([chunks(wrong=1)], ["text on the wrong page"], id="a steady page"),
        pytest.param([chunks(7, 0), chunks(9, 0)], ["chunk boundaries moved"], id="other cuts each time"),
    ],
)
def test_only_what_every_try_has_counts(project, run, tries, expected):
    project.write({"webbench.yaml": "tries: 2"})
    run(chunks(), flags=["--snapshot-update"])
    assert causes(run(*tries))[1] == expected


def test_all_tries_of_chunks_are_stored(project, run):
    project.write({"webbench.yaml": "tries: 2"})
    run(chunks(7, 0), chunks(9, 0), flags=["--snapshot-update"])
    assert run(chunks(9, 0)).code == 0


def test_a_mask_leaves_the_cuts_where_they_are(project, run):
    project.write({"webbench.yaml": "mask: ['run \\d+']"})
    run(chunks(pages=[f"run 7 {PAGES[0]}", *PAGES[1:]]), flags=["--snapshot-update"])
    assert run(chunks(pages=[f"run 1234567 {PAGES[0]}", *PAGES[1:]])).verdicts == {"a": "equivalent"}


def test_skip_settles_the_boundaries(project, run):
    project.write({"webbench.yaml": "skip: chunk boundaries moved"})
    run(chunks(), flags=["--snapshot-update"])
    assert run(chunks(7, 2)).code == 0


@pytest.mark.parametrize(("output", "code"), [(PAGES, 0), (MOVED, 1), ({"chunks": chunks(wrong=1)}, 1), ([5], 1)])
def test_verify_reads_json(project, webbench, output, code):
    project.write({"in/a.pdf": timetable(), "out/a.json": output})
    for arguments in (("in", "out"), ("in/a.pdf", "out/a.json")):
        status, text = webbench("verify", *arguments)
        assert (status, "wrong page" in text or "item 0 is int" in text) == (code, bool(code))


def test_verify_leaves_json_that_lies_beside_a_text(project, webbench):
    project.write({"in/a.pdf": timetable(), "out/a.md": "\n\n".join(PAGES), "out/a.json": [5], "out/log.json": [5]})
    assert webbench("verify", "in", "out")[0] == 0


def test_diff_compares_two_snapshots_of_chunks(project, run, webbench):
    run(chunks(), flags=["--snapshot-update"])
    (project.path / "a/snapshot.json").rename("old.json")
    run(chunks(7, 2), flags=["--snapshot-update"])
    code, text = webbench("diff", "old.json", "a/snapshot.json")
    assert (code, text.startswith("chunks: chunk boundaries moved"), text.count("\n")) == (1, True, 1)
