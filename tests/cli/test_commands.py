"""The `webbench` command."""

import json
import sys

import pytest
from helpers import without_timings
from samples import SHORT_MARKDOWN, SHORT_PAGE, rows

MAIN = "from pytest_webbench.cli import main; raise SystemExit(main())"


@pytest.fixture
def webbench(project):
    return lambda *arguments: project.pytester.run(sys.executable, "-c", MAIN, *arguments)


def test_add_makes_a_fixture_and_never_overwrites(project, webbench):
    project.write({"saved page.html": SHORT_PAGE, "pyproject.toml": '[tool.webbench]\nextractor = "builtin"'})
    assert webbench("add", "saved page.html", "--name=page", "--url=https://example.org/a: b").ret == 0
    assert project.files()["fixtures/page/expected.md"].decode() == SHORT_MARKDOWN
    assert project.run().code == 0
    before = project.files()
    assert (webbench("add", "saved page.html", "--name=page").ret, project.files()) == (2, before)


def test_diff(project, webbench):
    project.write(
        {
            "a.md": SHORT_MARKDOWN,
            "b.html": SHORT_PAGE.replace("<nav>Menu</nav>", ""),
            "c.md": SHORT_MARKDOWN.replace("**", ""),
        }
    )
    assert webbench("diff", "a.md", "b.html").ret == 0
    result = webbench("diff", "a.md", "c.md")
    assert (result.ret, result.outlines) == (1, ["formatting: bold lost: 'not' (paragraph 1, under 'Title')"])
    assert webbench("diff", "a.md", "missing.md").ret == 2


def test_merged_shards_equal_the_whole_run(project, webbench):
    data = rows(9, tags=["t"])
    data[4]["html"] = "something else"
    project.write(
        {
            "d.jsonl": data,
            "webbench.yaml": "extractor: {a: builtin, b: 'column:groundtruth_content'}\nscore_only: true\ngates: [text_edit>=0.99]",
        }
    )
    for shard in (1, 2, 3):
        run = project.run(f"--webbench-shard={shard}/3")
        assert (run.code, run.summary["gates"][0]["outcome"]) == (0, "skipped")
        project.write({f"shards/{shard}.json": run.summary})
    whole = project.run("d.jsonl").summary
    assert webbench("merge", "shards/3.json", "shards/1.json", "shards/2.json", "--json=merged.json").ret == 1
    assert without_timings(json.loads((project.path / "merged.json").read_bytes())) == without_timings(whole)
    assert "shard 3/3 is missing" in webbench("merge", "shards/1.json", "shards/2.json").stderr.str()
    assert (
        "both shard 1/3"
        in webbench("merge", "shards/1.json", "shards/1.json", "shards/2.json", "shards/3.json").stderr.str()
    )
    assert webbench("report", "merged.json", "--markdown=r.md", "--html=r.html").ret == 0
    assert "webbench failed" in (project.path / "r.md").read_text()


def test_a_command_keeps_its_inputs_and_leaves_no_stale_report(project, webbench):
    project.write({"d.jsonl": rows(4)})
    project.write(
        {"s.json": project.run("--webbench-shard=1/2", "--webbench-markdown=r.md", extractor="builtin").summary}
    )
    before = project.files()
    assert (webbench("report", "s.json", "--html=./s.json").ret, project.files()) == (2, before)
    assert webbench("merge", "s.json", "--markdown=r.md").ret == 2
    assert b"webbench passed" in before["r.md"]
    assert b"the run did not finish" in project.files()["r.md"]


def test_add_is_all_or_nothing(project, webbench):
    project.write({"p.html": SHORT_PAGE, "ext.py": "def run(text): return 'long ' * 9000"})
    small_disk = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))"
    arguments = ["add", "p.html", "--extractor=ext:run"]
    result = project.pytester.run(sys.executable, "-c", f"{small_disk}; {MAIN}", *arguments)
    assert (result.ret, "fixtures/p: cannot be written" in result.stderr.str()) == (2, True)
    assert [path.name for path in project.path.iterdir() if path.is_dir() and path.name != "__pycache__"] == []
    assert webbench(*arguments).ret == 0


def test_a_windows_code_page(project, webbench, monkeypatch):
    project.write({"a/source.md": "Тарифы вырастут", "a/expected.md": "Тарифы не вырастут"})
    project.write({"ext.py": "def run(text):\n    print(text)\n    return text"})
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    run = project.run("-s", extractor="ext:run", own_process=True)
    assert (run.failed, "UnicodeEncodeError" in run.text) == ({"a::omission"}, False)
    project.write({"s.json": run.summary})
    for arguments, code in ((["diff", "a/expected.md", "a/source.md"], 1), (["report", "s.json"], 0)):
        result = webbench(*arguments)
        assert (result.ret, result.errlines) == (code, [])
        assert r"\u043d\u0435" in result.stdout.str()
