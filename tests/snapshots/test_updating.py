"""Storing a snapshot, and refusing to."""

from functools import partial

import pytest
from samples import ALL, A, B, C, D, article, text

from pytest_webbench.cases.model import Case
from pytest_webbench.extraction import Extraction
from pytest_webbench.snapshots.folders import SnapshotFolder, SnapshotLocation
from pytest_webbench.snapshots.updating import SnapshotUpdater

PAGE = "<nav>Home</nav><h1>Title</h1><p>First <b>bold</b> sentence here.</p><p>Second sentence here.</p><p>Subscribe now</p>"
TEXT = "Title\n\nFirst bold sentence here.\n\nSecond sentence here."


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
    assert "sign-up leaked on 2 pages" in run.text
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
    project.run("--snapshot-update", *arguments, extractor="ext:run", own_process="interrupt" in arguments[-1])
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


def test_an_update_by_a_failed_node_id_or_lf_takes_the_worse_page(project):
    project.write(
        {
            "c/a/source.html": article(A, B, C, D),
            "c/a/expected.md": ALL,
            "c/a/snapshot.md": ALL,
            "out/a.md": text(A, B, D),
        }
    )
    assert project.run("c", extractor="recorded:out").failed == {"a::omission"}
    refused = project.run("c/a/source.html::extract", "--snapshot-update", extractor="recorded:out")
    assert (refused.code, refused.case("a")["snapshot"]) == (1, "refused")
    assert project.run("c", "--lf", "--snapshot-update", "--webbench-accept-worse", extractor="recorded:out").code == 0
    assert (project.path / "c/a/snapshot.md").read_text() == text(A, B, D)


OLD, NEW = Extraction("old"), Extraction("new")
UNREADABLE = "a.x.json"


def updater_in(folder, file, against=None):
    """Return the updater of the extractor `x`, for a case whose only snapshot is this file."""
    (folder / file).write_text(OLD.content)
    baseline = SnapshotLocation((SnapshotFolder(folder),), "a").baseline("x", is_alone=True, other_names=[])
    return SnapshotUpdater("a", baseline, partial(baseline.in_force.read, Case(name="a"), None), against=against)


@pytest.mark.parametrize(
    ("file", "tries", "action", "notice"),
    [
        pytest.param("a.x.md", [OLD], None, "", id="identical"),
        pytest.param("a.x.md", [NEW], "written", "", id="another try comes first"),
        pytest.param("a.x.md", [OLD, NEW], "written", "", id="a further try"),
        pytest.param("a.md", [OLD], "written", "", id="borrowed"),
        pytest.param("a.y.md", [OLD], "written", "'y' stay, and were not compared", id="abandoned"),
        pytest.param(UNREADABLE, [OLD], "written", "is set aside", id="unreadable"),
    ],
)
def test_storing(tmp_path, file, tries, action, notice):
    updater = updater_in(tmp_path, file)
    assert updater.has_snapshot
    report = updater.store(tries, is_same=True)
    assert (report.action, report.failure, len(report.notices)) == (action, "", bool(notice))
    assert notice in "".join(report.notices)
    assert (tmp_path / "a.x.md").read_text() == tries[0].content


def test_a_snapshot_that_cannot_be_written_is_an_error(tmp_path):
    updater = updater_in(tmp_path, "a.md")
    (tmp_path / "a.x.md").mkdir()
    report = updater.store([NEW], is_same=False, left_out=2)
    assert (report.action, report.is_error, "cannot be written" in report.failure) == (None, True, True)
    assert report.notices == ["a: not stored, for damage of their own: 2 of its tries"]


@pytest.mark.parametrize(
    ("file", "is_unchanged", "action"),
    [("a.x.md", True, None), ("a.x.md", False, "refused"), ("a.md", True, "refused")],
)
def test_damaged_tries_fail_only_if_there_was_something_to_store(tmp_path, file, is_unchanged, action):
    report = updater_in(tmp_path, file).refuse_tries("text lost", is_unchanged=is_unchanged)
    assert (report.action, "the output is worse: text lost" in report.failure) == (action, bool(action))


@pytest.mark.parametrize("against", [None, "git:main"])
@pytest.mark.parametrize(
    ("file", "notices", "fails", "is_error"),
    [
        pytest.param("a.x.md", 0, False, False, id="own"),
        pytest.param("a.md", 1, False, False, id="borrowed"),
        pytest.param("a.y.md", 0, True, False, id="abandoned"),
        pytest.param(UNREADABLE, 0, True, True, id="unreadable"),
    ],
)
def test_a_baseline_other_than_the_own_snapshot_is_reported(tmp_path, against, file, notices, fails, is_error):
    report = updater_in(tmp_path, file, against).check_baseline()
    assert (len(report.notices), bool(report.failure), report.is_error) == (notices, fails, is_error)
    assert ("git:main" in report.failure) == bool(against and fails)
