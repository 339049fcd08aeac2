"""Reviewing the last run without extracting again: `review`, `show` and `accept`, and what a run prints."""

import json

import pytest
from samples import ALL, FAULTS, PAGE, A, B, C, D, E, article, text

BOXED = article(A, B, C, D, f"<div class=box>{E}</div>", after="<div class=note>Mind the step</div>")
CASES = {
    "cut": (PAGE, ALL, text(A, B, D)),
    "digit": (PAGE, ALL, FAULTS["digit"]),
    "box": (BOXED, ALL, text(ALL, E)),
    "both": (BOXED, text(ALL, "Mind the step"), text(E, ALL)),
    "mended": (PAGE, FAULTS["glued"], ALL),
    "same": (PAGE, ALL, ALL),
}
EXTRACTOR = """
    from pathlib import Path
    def extract(case):
        with open("calls.log", "a") as log:
            print(case.name, file=log)
        return Path(f"out/{case.name}.md").read_text()
"""


@pytest.fixture
def suite(project):
    project.write({"mill.py": EXTRACTOR, "pytest.ini": "[pytest]"})
    for name, (page, snapshot, output) in CASES.items():
        project.write({f"c/{name}/source.html": page, f"c/{name}/snapshot.md": snapshot, f"out/{name}.md": output})
    project.last = project.run("c", extractor="recorded:out")
    return project


def accepted(project):
    stored = {name: (project.path / f"c/{name}/snapshot.md").read_text() for name in CASES if name != "same"}
    return {name for name, snapshot in stored.items() if snapshot == CASES[name][2]}


def cause(run, label):
    (found,) = [it["id"] for it in run.summary["causes"] if it["label"] == label]
    return found


def test_a_run_ends_with_its_causes_and_the_next_command(suite):
    run = suite.last
    assert [(it["label"], it["status"], it["words"], len(it["cases"])) for it in run.summary["causes"]] == [
        ("text lost from p", "new", 7, 1),
        ("text changed in p", "new", 1, 1),
        ("text gained from div.box", "changed", 14, 2),
        ("text lost from div.note", "changed", 3, 1),
    ]
    assert run.case("cut")["findings"][0]["group"] == run.summary["causes"][0]["id"]
    failed = [line.split("/")[1] for line in run.result.outlines if line.startswith("FAILED")]
    assert failed == ["cut", "digit", "both", "box"]
    assert run.result.outlines[-2] == "Review the 2 worse and 2 changed with: webbench review"
    assert suite.run("c/cut", extractor="recorded:out").summary["causes"][0]["id"] == run.summary["causes"][0]["id"]


def test_a_worse_case_does_not_hide_a_larger_unjudged_loss(project):
    page = article(f"<a href=/x>{A}</a>", B, C, D, f"<div>{E}</div>")
    files = {"source.html": page, "snapshot.md": text(f"[{A}](/x)", B, C, D, E)}
    project.write({f"c/a/{name}": content for name, content in files.items()} | {"out/a.md": ALL})
    first, second, _ = project.run("c", extractor="recorded:out").checks("a")["snapshot"]["message"].split("\n")
    assert first.startswith(f"worse than the snapshot: unjudged: {E!r} is missing")
    assert second.startswith("link lost")


def test_the_comment_leads_with_the_documents_that_lost_most(suite):
    suite.run("c", "--webbench-markdown=r.md", extractor="recorded:out")
    rows = [line for line in (suite.path / "r.md").read_text().splitlines() if line.startswith("| ")]
    assert rows[2].startswith(f"| cut | worse | 7 damaged | {C!r} is missing")


def test_show(suite, webbench, monkeypatch):
    code, said = webbench("show", "dig")
    assert (code, said.splitlines()[0]) == (0, "digit: worse (words: 1 damaged)")
    assert "sacks of [-25-] {+52+} pounds" in said
    assert "space restored: 'The millwheel turns' became 'The mill wheel turns'" in webbench("show", "c/mended")[1]
    assert webbench("show", "bo")[0] == webbench("show", "same")[0] == 2
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[31m[-25-]\x1b[0m" in webbench("show", "c/digit/source.html::snapshot")[1]


def test_accept_by_name_and_verdict(suite, webbench):
    assert (webbench("accept", "box", "nothing")[0], webbench("accept")[0], accepted(suite)) == (2, 2, set())
    code, said = webbench("accept", "cut", "box", "--better")
    assert (code, accepted(suite), "add --worse" in said) == (1, {"box", "mended"}, True)
    assert (webbench("accept", "cut", "--worse")[0], accepted(suite)) == (0, {"box", "mended", "cut"})


def test_accept_by_cause_waits_for_every_cause_of_a_case(suite, webbench):
    box, note = cause(suite.last, "text gained from div.box"), cause(suite.last, "text lost from div.note")
    assert f"{box}  text gained from div.box on 2 pages" in webbench("review", "--list")[1]
    code, said = webbench("accept", "--cause", box)
    assert (code, accepted(suite), f"Waiting: both also has text lost from div.note ({note})" in said) == (
        0,
        {"box"},
        True,
    )
    assert (webbench("accept", "--cause", note[:5])[0], accepted(suite)) == (0, {"box", "both"})
    assert (webbench("accept", "--cause", cause(suite.last, "text lost from p"))[0], len(accepted(suite))) == (1, 2)
    assert webbench("accept", "--cause", "zz")[0] == 2


def test_cases_may_follow_causes(suite, webbench):
    box, note = cause(suite.last, "text gained from div.box"), cause(suite.last, "text lost from div.note")
    assert (webbench("accept", "--cause", box, "nothing")[0], accepted(suite)) == (2, set())
    assert (webbench("accept", "--cause", box, note[:6], "mended")[0], accepted(suite)) == (
        0,
        {"box", "both", "mended"},
    )


def test_a_word_that_could_start_a_cause_or_a_case(suite, webbench):
    box, note = cause(suite.last, "text gained from div.box"), cause(suite.last, "text lost from div.note")
    for name in (note[:2], f"{note[:4]}x"):
        suite.write({f"c/{name}/source.html": PAGE, f"c/{name}/snapshot.md": FAULTS["glued"], f"out/{name}.md": ALL})
    suite.run("c", extractor="recorded:out")
    assert (webbench("accept", "--cause", box, note[:4])[0], accepted(suite)) == (2, set())
    assert f"Accepted {note[:2]}." in webbench("accept", "--cause", box, note[:2])[1]
    assert accepted(suite) == {"box"}


def test_a_cause_stays_open_when_its_case_is_refused(suite, webbench):
    lost = cause(suite.last, "text lost from p")
    assert webbench("accept", "--cause", lost)[0] == 1
    assert lost in webbench("review", "--list")[1]


FIXTURE = {"source.html": PAGE, "snapshot.md": ALL}
JUDGED = FIXTURE | {"expected.md": ALL, "expected.yaml": "tags: [mill]"}
TEMPLATE = {
    "webbench.yaml": "cases: [{source: 'p/{name}.html', expected: 'r/{name}.md', expectations: 'e/{name}.yaml'}]",
    "p/a.html": PAGE,
    "r/a.md": ALL,
    "e/a.yaml": "tags: [mill]",
}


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


def test_review_needs_no_second_extraction(suite, webbench):
    suite.run("c", "-n2", extractor="mill:extract", own_process=True)
    # Refuse the cut, skip the digit, accept the box, open the note and accept its case, refuse the digit, lock in the rest.
    code, said = webbench("review", typed="r\nwhat\ns\naccept\no\na\nr\na\n")
    assert (code, accepted(suite)) == (1, {"box", "both", "mended"})
    assert "5 decisions: 3 snapshots written, 2 still failing." in said
    assert len((suite.path / "calls.log").read_text().split()) == len(CASES)
    assert (webbench("review")[0], webbench("review", typed="a\na\n")[0], len(accepted(suite))) == (1, 0, 5)
    assert set(suite.run("c", extractor="recorded:out").verdicts.values()) == {"same"}


def test_many_causes_are_decided_by_kind(project, webbench):
    for letter in "abcdefghijklmn":
        page = article(A, B, f"<div class={letter}>{C}</div>")
        project.write(
            {f"c/{letter}/source.html": page, f"c/{letter}/snapshot.md": text(A, B), f"out/{letter}.md": text(A, B, C)}
        )
    project.run("c", extractor="recorded:out")
    assert "1 decision: 14 snapshots written" in webbench("review", typed="a\n")[1]


def test_only_the_last_run_is_reviewed(suite, webbench):
    suite.write({"out/box.md": ALL})
    (suite.path / "out/digit.md").unlink()
    suite.run("c", extractor="recorded:out")
    assert webbench("accept", "box")[0] == 2
    assert (webbench("accept", "digit", "--worse")[0], accepted(suite)) == (1, set())


def test_without_a_run_there_is_nothing_to_review(project, webbench):
    project.write({"pytest.ini": "[pytest]"})
    assert webbench("review") == (
        2,
        "webbench: there is no run in pytest's cache, here or above; run the tests first\n",
    )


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


def test_an_update_by_a_failed_node_id_or_lf_takes_the_worse_page(project):
    project.write({"c/a/source.html": PAGE, "c/a/expected.md": ALL, "c/a/snapshot.md": ALL, "out/a.md": text(A, B, D)})
    assert project.run("c", extractor="recorded:out").failed == {"a::omission"}
    refused = project.run("c/a/source.html::extract", "--snapshot-update", extractor="recorded:out")
    assert (refused.code, refused.case("a")["snapshot"]) == (1, "refused")
    assert project.run("c", "--lf", "--snapshot-update", "--webbench-accept-worse", extractor="recorded:out").code == 0
    assert (project.path / "c/a/snapshot.md").read_text() == text(A, B, D)
