"""Pointers and merge conflicts in place of a file's content."""

import gzip
import json
from html import escape
from pathlib import Path

import pytest

from pytest_webbench.errors import InputError
from pytest_webbench.inputs.git_leftovers import refuse_conflict, refuse_conflict_outside_code

TEXT = "Fares will not rise.\n"
CASE = {"a/source.md": TEXT, "a/expected.md": TEXT, "out/a.md": TEXT}
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'7' * 64}\nsize 812\n"
ROW = json.dumps({"id": "x", "html": "a", "content": "a"})


def conflict(ours, theirs):
    return f"{'<' * 7} HEAD\n{ours}\n{'=' * 7}\n{theirs}\n{'>' * 7} topic\n"


CONFLICT = conflict("Fares will not rise.", "Fares will rise.")


@pytest.mark.parametrize(
    "name",
    [
        "a/source.md",
        "a/expected.md",
        "a/snapshot.md",
        "a/snapshot.json",
        "a/expected.yaml",
        "out/a.md",
        "d.jsonl",
        "d.json",
    ],
)
def test_a_pointer_is_an_error(project, name):
    project.write(CASE | {name: POINTER})
    run = project.run("--webbench-score-only", extractor="recorded:out")
    assert run.code in (1, 2)
    assert f"{name}: is a Git LFS pointer" in run.text


@pytest.mark.parametrize("name", ["source.pdf", "source.html.gz"])
@pytest.mark.parametrize(
    "pointer", [POINTER.replace("\n", "\r\n"), "/annex/objects/SHA256E-s812--77.pdf\n"], ids=["LFS", "annex"]
)
def test_an_extractor_never_gets_a_pointer(project, name, pointer):
    project.write({f"a/{name}": pointer, "a/expected.md": TEXT, "ext.py": f"def run(path): return {TEXT!r}"})
    assert f"a/{name}: is a " in project.run(extractor="ext:run").case("a")["error"]


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("a/source.md", f"\ufeff{CONFLICT}".replace("\n", "\r\n"), 1),
        ("a/expected.md", f"Title\n\n{CONFLICT}", 3),
        ("a/snapshot.md", CONFLICT, 1),
        ("a/snapshot.md", f"```\n{CONFLICT}```\n", 2),
        ("a/snapshot.html", CONFLICT.partition(">")[0], 1),
        ("a/expected.yaml", conflict("url: a", "url: b"), 1),
        ("d.jsonl", f"{ROW}\n{conflict(ROW, ROW)}", 2),
    ],
    ids=["source", "reference", "snapshot", "fenced in a snapshot", "half resolved", "YAML", "dataset"],
)
def test_a_conflict_is_an_error(project, name, content, line):
    project.write(CASE | {name: content, "webbench.yaml": "xfail: {a: known}"})
    run = project.run("--webbench-score-only", "--snapshot-update", extractor="recorded:out")
    assert run.code in (1, 2)
    assert f"{name}:{line}: has merge-conflict markers" in run.text


def test_a_page_may_quote_a_conflict(project):
    fenced = f"Git writes:\n\n```\n{CONFLICT}```\n"
    page = f"<p>Git writes:</p><pre>{escape(CONFLICT)}</pre>"
    project.write({"html/source.html.gz": gzip.compress(page.encode()), "md/source.md": fenced})
    project.write({"html/expected.md": fenced, "md/expected.md": fenced})
    assert project.run("--snapshot-update", extractor="builtin").code == 0
    assert project.run(extractor="builtin").verdicts == {"html": "same", "md": "same"}
    assert project.run(extractor="cmd:echo Git writes:").verdicts == {"html": "worse", "md": "worse"}
    project.write({"md/snapshot.md": fenced + CONFLICT})
    assert project.run(extractor="builtin").failed == {"md::snapshot"}


def test_an_opening_marker_alone_is_no_conflict():
    opener = f"{'<' * 7} HEAD\n"
    refuse_conflict(Path("a.md"), f"{'=' * 7}\n{opener}")
    with pytest.raises(InputError, match=r"a\.md:1: "):
        refuse_conflict(Path("a.md"), f"{opener}{'=' * 7}\n")


def test_a_conflict_after_a_quoted_one_has_its_own_line():
    with pytest.raises(InputError, match=r"a\.md:8: "):
        refuse_conflict_outside_code(Path("a.md"), f"```\n{CONFLICT}```\n{CONFLICT}")
