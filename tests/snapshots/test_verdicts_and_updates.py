"""Snapshots and verdicts."""

import pytest

PAGE = "<nav>Home</nav><h1>Title</h1><p>First <b>bold</b> sentence here.</p><p>Second sentence here.</p><p>Subscribe now</p>"
TEXT = "Title\n\nFirst bold sentence here.\n\nSecond sentence here."
MARKED = TEXT.replace("bold", "**bold**")


def test_verdicts_with_the_source_as_witness(project):
    cases = {
        "same": (TEXT, TEXT),
        "equivalent": (MARKED, MARKED.replace("**", "__")),
        "better-bold": (TEXT, MARKED),
        "better-heading": (TEXT, f"# {TEXT}"),
        "worse-heading": (f"# {TEXT}", TEXT),
        "worse-level": (f"# {TEXT}", f"### {TEXT}"),
        "worse-invented": (TEXT, TEXT.replace("Second", "*Second*")),
        "worse-lost": (TEXT, TEXT.replace("Second sentence here.", "")),
        "changed-gained": (TEXT, f"{TEXT}\n\nSubscribe now"),
        "worse-empty": (TEXT, ""),
    }
    for name, (then, now) in cases.items():
        project.write({f"c/{name}/source.html": PAGE, f"c/{name}/snapshot.md": then, f"out/{name}.md": now})
    run = project.run(extractor="recorded:out")
    assert run.verdicts == {name: name.partition("-")[0] for name in cases}
    assert run.failed == {f"{name}::snapshot" for name in cases if name.startswith(("worse", "changed"))}
    assert "heading lost on 1 page: worse-heading" in run.text
    assert {"better-bold::snapshot", "better-heading::snapshot"} < project.run(
        "--webbench-strict", extractor="recorded:out"
    ).failed


def test_verdicts_where_the_snapshot_was_already_wrong(project):
    def table(*rows):
        return "|a|b|\n|-|-|\n" + "\n".join(f"|{row}|" for row in rows)

    right, image = table("c|1", "d|2", "e|3"), "One.\n\n![{}](c.png)\n\nTwo."
    cases = {
        "worse-rows": (right, "a b c 1 d 2 e 3", table("c|1")),
        "worse-glued": ("We do not agree.", "We donot agree.", "We do agree."),
        "worse-repeat": (right, table("c|9", "d|2", "e|3"), table("c|9", "d|2", "e|3", "e|3")),
        "worse-not": ("Yes. Safe to eat.", "Yes.\n\nAnother story\n\nSafe to eat.", "Yes. not Safe to eat."),
        "worse-number": ("It costs 100 dollars.", "It costs dollars.", "It costs 10 dollars."),
        "worse-heading": ("## Results\n\ntext", "### Results\n\ntext", "Results\n\ntext"),
        "worse-image": (image.format("Chart"), image.format(""), "One.\n\nTwo."),
        "changed-cell": (right, table("c|9", "d|2", "e|3"), table("c|", "d|2", "e|3")),
        "better-image": (image.format("Chart"), "One.\n\nTwo.", image.format("")),
        "better-table": (right, "a b c 1 d 2 e 3", right),
    }
    for name, (reference, then, now) in cases.items():
        project.write(
            {
                f"c/{name}/source.txt": "",
                f"c/{name}/expected.md": reference,
                f"c/{name}/snapshot.md": then,
                f"out/{name}.md": now,
            }
        )
    links = "First story.\n\n[More](/1)\n\nSecond story.\n\n[More](/{})"
    for name, then, now in (("worse-twin", 2, 1), ("better-twin", 1, 2)):
        project.write(
            {
                f"c/{name}/source.html": "<p>First story.<p><a href=/1>More</a><p>Second story.<p><a href=/2>More</a>",
                f"c/{name}/snapshot.md": links.format(then),
                f"out/{name}.md": links.format(now),
            }
        )
    verdicts = project.run(extractor="recorded:out").verdicts
    assert verdicts == {name: name.partition("-")[0] for name in [*cases, "worse-twin", "better-twin"]}


@pytest.fixture
def suite(project):
    for name in ("a", "b"):
        project.write(
            {f"c/{name}/source.html": PAGE, f"c/{name}/expected.txt": TEXT, f"out/{name}.md": f"Home\n\n{TEXT}"}
        )
    project.write({"webbench.yaml": "extractor: recorded:out"})
    assert project.run("--snapshot-update").code == 0
    return project


@pytest.mark.parametrize("workers", [[], ["-n2"]])
def test_an_unchanged_extractor_is_green_and_changes_no_file(suite, workers):
    before = suite.files(), (suite.path / "c/a/snapshot.md").stat().st_mtime_ns
    for update in ([], ["--snapshot-update"]):
        run = suite.run(*workers, *update)
        assert (run.code, run.having("xfailed")) == (0, {"a::hallucination", "b::hallucination"})
    assert (suite.files(), (suite.path / "c/a/snapshot.md").stat().st_mtime_ns) == before
    assert (suite.path / "c/a/snapshot.md").stat().st_mode == (suite.path / "c/a/source.html").stat().st_mode


@pytest.mark.floors
def test_what_is_worse_is_grouped_and_refused(suite):
    suite.write({f"out/{name}.md": f"{TEXT}\n\nSubscribe now" for name in "ab"})
    run = suite.run()
    assert run.failed == {"a::hallucination", "b::hallucination"}
    assert "'Subscribe now' leaked on 2 pages" in run.text
    assert suite.run("-k", "snapshot").failed == {"a::snapshot", "b::snapshot"}
    before = suite.files()
    assert (suite.run("--snapshot-update").code, suite.files()) == (1, before)
    assert suite.run("--snapshot-update", "--webbench-accept-worse").code == 0
    assert set(suite.run().verdicts.values()) == {"same"}


def test_promises_are_never_excused_but_dataset_rules_are(project):
    rule = {"type": "missing_word_percent", "bag_of_word": {"one": 1, "two": 1, "three": 1}}
    project.write(
        {
            "a/source.md": "one two",
            "a/expected.json": {"rules": [rule]},
            "docs/b.pdf": "",
            "out/a.md": "one two",
            "out/text/b.md": "one two",
        }
    )
    project.write({"text_content.jsonl": [{"pdf": "docs/b.pdf", "type": rule["type"], "rule": rule}]})
    project.run("--snapshot-update", extractor="recorded:out")
    run = project.run(extractor="recorded:out")
    assert (run.failed, run.having("xfailed")) == ({"a::missing_word_percent"}, {"text/b::missing_word_percent"})
    project.write({"out/text/b.md": "one"})
    assert project.run(extractor="recorded:out").verdicts["text/b"] == "worse"


def test_a_case_with_nothing_to_be_judged_by_fails(project):
    project.write({"c/a/source.html": PAGE})
    assert project.run("c", extractor="builtin").failed == {"a::snapshot"}
    assert project.run("c", "--snapshot-update", "--webbench-snapshot-dir=kept", extractor="mine=builtin").code == 0
    assert set(project.files()) == {"c/a/source.html", "kept/c/a/snapshot.mine.md"}
    assert project.run("--webbench-snapshot-dir=kept", extractor="mine=builtin").verdicts == {"a": "same"}


def test_fields_and_a_change_of_format(project):
    def extractor(content, format, price):
        project.write(
            {
                "ext.py": f"import pytest_webbench as wb\ndef run(html): return wb.Extraction({content!r}, {format!r}, {{'price': {price!r}}})"
            }
        )

    project.write({"c/a/source.html": PAGE})
    extractor("**a**", "markdown", 9)
    project.run("c", "--snapshot-update", extractor="ext:run")
    extractor("<b>a</b>", "html", 9)
    assert project.run("c", "--snapshot-update", extractor="ext:run").verdicts == {"a": "equivalent"}
    assert set(project.files()) == {
        "ext.py",
        "c/a/source.html",
        "c/a/snapshot.html",
        "c/a/snapshot.json",
        "c/a/snapshot.md.bak",
    }
    extractor("<b>a</b>", "html", 1000)
    assert "the field 'price' changed: 9 became 1000" in project.run("c", extractor="ext:run").text


ROWS = [{"id": name, "html": name, "groundtruth_content": name} for name in ("alpha", "beta", "gamma")]


@pytest.mark.parametrize(
    "arguments",
    [
        ["-k", "not beta"],
        ["--ignore=d.jsonl"],
        ["d.jsonl::alpha"],
        ["--deselect=d.jsonl::beta"],
        ["-n2"],
        ["--webbench-shard=1/2"],
        ["-x", "--webbench-option=fail=raise"],
        ["--webbench-option=fail=interrupt"],
    ],
    ids=" ".join,
)
def test_no_update_loses_a_snapshot_or_touches_another_file(project, arguments):
    project.write(
        {
            "d.jsonl": ROWS,
            "ext.py": "import os, time\ndef run(html, fail=None):\n    if fail == 'interrupt': os.kill(os.getppid(), 2); time.sleep(9)\n    return 1 / 0 if fail else html",
            "a/source.html": "one",
            "a/notes.md": "mine",
            "a/snapshot.md": "one",
            "a/snapshot.other.md": "another extractor's",
            "webbench_snapshots/d/notes.txt": "mine",
            **{f"webbench_snapshots/d/{row['id']}.md": row["id"] for row in ROWS},
        }
    )
    before = project.files()
    project.run("--snapshot-update", *arguments, extractor="ext:run", own_process=True)
    assert project.files() == before


@pytest.mark.floors
def test_a_dataset_that_lost_a_row_is_noticed(project):
    project.write({"d.jsonl": ROWS, "test_mine.py": "def test_it(snapshot): assert snapshot == 1"})
    project.run("--snapshot-update", extractor="column:groundtruth_content")
    project.write({"d.jsonl": ROWS[:2]})
    before = set(project.files())
    assert "1 snapshot of cases that d.jsonl no longer has" in project.run(extractor="column:groundtruth_content").text
    run = project.run("--snapshot-update", "-n2", extractor="column:groundtruth_content")
    assert run.code == 0
    assert "The unused snapshot webbench_snapshots/d/gamma.md is set aside as gamma.md.bak" in run.text
    assert before - set(project.files()) == {"webbench_snapshots/d/gamma.md"}
    assert "__snapshots__/test_mine.ambr" in project.files()
