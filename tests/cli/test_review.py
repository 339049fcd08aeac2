"""`webbench review`, and what a run prints to lead to it."""

from samples import ALL, A, B, C, D, E, article, text


def test_a_run_ends_with_its_causes_and_the_next_command(suite):
    run = suite.last
    assert [(it["label"], it["status"], it["words"], len(it["cases"])) for it in run.summary["causes"]] == [
        ("text lost from p", "new", 7, 1),
        ("text changed in p", "new", 1, 1),
        ("text gained from div.box", "changed", 14, 2),
        ("text lost from div.note", "changed", 3, 1),
        ("space restored", "repair", 1, 1),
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
    assert rows[2].startswith(f"| text lost from p | 7 words damaged | 1 | cut | {C!r} is missing")
    assert next(row for row in rows if " | worse | " in row).startswith("| cut | worse | 7 damaged |")


def test_review_needs_no_second_extraction(suite, webbench):
    suite.run("c", "-n2", extractor="mill:extract", own_process=True)
    # Refuse the cut, skip the digit, accept the box, open the note and accept its case, refuse the digit, lock in the rest.
    code, said = webbench("review", typed="r\nwhat\ns\naccept\no\na\nr\na\n")
    assert (code, suite.accepted()) == (1, {"box", "both", "mended"})
    assert "5 decisions: 3 snapshots written, 2 still failing." in said
    assert len((suite.path / "calls.log").read_text().split()) == len(suite.last.summary["cases"])
    assert (webbench("review")[0], webbench("review", typed="a\na\n")[0], len(suite.accepted())) == (1, 0, 5)
    assert set(suite.run("c", extractor="recorded:out").verdicts.values()) == {"same"}


def test_many_causes_are_decided_by_kind(project, webbench):
    for letter in "abcdefghijklmn":
        page = article(A, B, f"<div class={letter}>{C}</div>")
        project.write(
            {f"c/{letter}/source.html": page, f"c/{letter}/snapshot.md": text(A, B), f"out/{letter}.md": text(A, B, C)}
        )
    project.run("c", extractor="recorded:out")
    assert "1 decision: 14 snapshots written" in webbench("review", typed="a\n")[1]


def test_without_a_run_there_is_nothing_to_review(project, webbench):
    project.write({"pytest.ini": "[pytest]"})
    assert webbench("review") == (
        2,
        "webbench: there is no run in pytest's cache, here or above; run the tests first\n",
    )
