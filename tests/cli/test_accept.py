"""`webbench accept`."""

import json

import msgspec
import pytest
from samples import ALL, FAULTS, PAGE

from pytest_webbench.run.pending import checksum
from pytest_webbench.run.results import CaseResult

FIXTURE = {"source.html": PAGE, "snapshot.md": ALL}
JUDGED = FIXTURE | {"expected.md": ALL, "expected.yaml": "tags: [mill]"}
TEMPLATE = {
    "webbench.yaml": "cases: [{source: 'p/{name}.html', expected: 'r/{name}.md', expectations: 'e/{name}.yaml'}]",
    "p/a.html": PAGE,
    "r/a.md": ALL,
    "e/a.yaml": "tags: [mill]",
}


def test_accept_by_name_and_verdict(suite, webbench):
    assert (webbench("accept", "box", "nothing")[0], webbench("accept")[0], suite.accepted()) == (2, 2, set())
    code, said = webbench("accept", "cut", "box", "--better")
    assert (code, suite.accepted(), "add --worse" in said) == (1, {"box", "mended"}, True)
    assert (webbench("accept", "cut", "--worse")[0], suite.accepted()) == (0, {"box", "mended", "cut"})


def test_accept_by_cause_waits_for_every_cause_of_a_case(suite, webbench):
    box, note = suite.cause("text gained from div.box"), suite.cause("text lost from div.note")
    assert f"{box}  text gained from div.box on 2 pages" in webbench("review", "--list")[1]
    code, said = webbench("accept", "--cause", box)
    assert (code, suite.accepted(), f"Waiting: both also has text lost from div.note ({note})" in said) == (
        0,
        {"box"},
        True,
    )
    assert (webbench("accept", "--cause", note[:5])[0], suite.accepted()) == (0, {"box", "both"})
    assert (webbench("accept", "--cause", suite.cause("text lost from p"))[0], len(suite.accepted())) == (1, 2)
    assert webbench("accept", "--cause", "zz")[0] == 2


def test_cases_may_follow_causes(suite, webbench):
    box, note = suite.cause("text gained from div.box"), suite.cause("text lost from div.note")
    assert (webbench("accept", "--cause", box, "nothing")[0], suite.accepted()) == (2, set())
    assert (webbench("accept", "--cause", box, note[:6], "mended")[0], suite.accepted()) == (
        0,
        {"box", "both", "mended"},
    )


def test_a_word_that_could_start_a_cause_or_a_case(suite, webbench):
    box, note = suite.cause("text gained from div.box"), suite.cause("text lost from div.note")
    for name in (note[:2], f"{note[:4]}x"):
        suite.write({f"c/{name}/source.html": PAGE, f"c/{name}/snapshot.md": FAULTS["glued"], f"out/{name}.md": ALL})
    suite.run("c", extractor="recorded:out")
    assert (webbench("accept", "--cause", box, note[:4])[0], suite.accepted()) == (2, set())
    assert f"Accepted {note[:2]}." in webbench("accept", "--cause", box, note[:2])[1]
    assert suite.accepted() == {"box"}


def test_a_cause_stays_open_when_its_case_is_refused(suite, webbench):
    lost = suite.cause("text lost from p")
    assert webbench("accept", "--cause", lost)[0] == 1
    assert lost in webbench("review", "--list")[1]


@pytest.mark.parametrize(
    ("files", "edited"),
    [
        *(pytest.param(JUDGED, name, id=f"edited {name}") for name in JUDGED),
        *(
            pytest.param(FIXTURE, name, id=f"added {name}")
            for name in ("snapshot.json", "expected.md", "expected.json")
        ),
        pytest.param(FIXTURE | {"expected.json": {"tags": ["mill"]}}, "expected.json", id="edited expected.json"),
        *(pytest.param(TEMPLATE, name, id=f"template's {name}") for name in TEMPLATE),
    ],
)
def test_accept_refuses_after_a_file_has_changed(project, webbench, files, edited):
    project.write({f"a/{name}": content for name, content in files.items()} | {"out/a.md": ALL})
    project.run("a", "--snapshot-update", extractor="recorded:out")
    project.write({"out/a.md": FAULTS["digit"]})
    project.run("a", extractor="recorded:out")
    project.write({f"a/{edited}": "edited"})
    before = project.files()
    code, said = webbench("accept", "a", "--worse")
    assert (code, f"{edited} has changed since the run" in said, project.files()) == (1, True, before)


def test_only_the_last_run_is_reviewed(suite, webbench):
    suite.write({"out/box.md": ALL})
    (suite.path / "out/digit.md").unlink()
    suite.run("c", extractor="recorded:out")
    assert webbench("accept", "box")[0] == 2
    assert (webbench("accept", "digit", "--worse")[0], suite.accepted()) == (1, set())


def test_rows_data_and_several_extractors(project, webbench):
    rows = [{"track_id": name, "html": PAGE, "groundtruth_content": ALL} for name in ("one", "two")]
    source = "import pytest_webbench as wb\ndef extract(html, by):\n    return wb.Extraction(TEXT, fields={'by': by})\n"
    project.write({"d.jsonl": rows, "mill.py": source.replace("TEXT", repr(ALL))})
    both = ["--webbench-extractor=a=mill:extract", "--webbench-extractor=b=mill:extract"]
    project.run("d.jsonl", *both, "--webbench-option=by=Ann", "--snapshot-update")
    project.run("d.jsonl", *both, "--webbench-option=by=Bo")
    assert webbench("accept", "one")[0] == 2
    assert webbench("accept", "one", "--extractor", "b")[0] == webbench("accept", "d.jsonl::two::a")[0] == 0
    stored = {
        path.name: json.loads(path.read_text())["fields"]["by"]
        for path in project.path.glob("webbench_snapshots/d/*.json")
    }
    assert stored == {"one.a.json": "Ann", "one.b.json": "Bo", "two.a.json": "Bo", "two.b.json": "Ann"}
    project.write({"d.jsonl": rows[::-1]})
    assert webbench("accept", "one")[0] == 1


def test_a_reports_command_writes_just_what_the_report_showed(suite, webbench):
    box, note = suite.cause("text gained from div.box"), suite.cause("text lost from div.note")
    shown = checksum([msgspec.convert(suite.last.case("box"), CaseResult)])
    assert (webbench("accept", "--cause", box, note, "--from-report", shown)[0], suite.accepted()) == (2, set())
    assert (webbench("accept", "--cause", box, "--from-report", shown)[0], suite.accepted()) == (0, {"box"})
