"""Which failures pytest lists in the terminal."""

import re
from xml.etree import ElementTree

import pytest

CASES = 12
WORDS = [letter * 5 for letter in "abcdefghijklmnop"]
WORST = ["c12", "c11", "c10"]


@pytest.fixture
def failing(project):
    """A project whose case number N has lost N words, with one failing test of the user's own."""
    for number in range(1, CASES + 1):
        kept = " ".join(WORDS[:-number])
        project.write({f"cases/c{number:02}/source.md": kept, f"cases/c{number:02}/expected.md": " ".join(WORDS)})
    project.write(
        {"echo.py": "def extract(text):\n    return text\n", "test_own.py": "def test_own():\n    assert 0\n"}
    )
    project.write({"webbench.yaml": "extractor: echo:extract\nisolate: false\n"})
    return project


def blocks(run):
    return re.findall(r"^_+ (\w+)\S* _+$", run.text, re.MULTILINE)


def short_lines(run):
    return re.findall(r"^FAILED (\S+)", run.text, re.MULTILINE)


@pytest.mark.floors
def test_only_the_worst_cases_and_other_tests_are_listed(failing):
    seen = "def pytest_terminal_summary(terminalreporter):\n    print('seen', len(terminalreporter.stats['failed']))\n"
    failing.write({"conftest.py": seen})
    run = failing.run("--junitxml=junit.xml")
    assert blocks(run) == ["test_own", *WORST]
    assert len(short_lines(run)) == 1 + len(WORST)
    run.result.stdout.fnmatch_lines(
        [
            "9 more failed checks left out; use -v or --tb=short",
            "seen 13",
            "*= short test summary info =*",
            "9 more failed checks left out; use -rf",
            "*= webbench =*",
            "*= 13 failed, *",
        ]
    )
    assert run.code == 1
    assert len(run.failed) == CASES
    assert len(ElementTree.parse(failing.path / "junit.xml").findall(".//failure")) == CASES + 1
    assert len(short_lines(failing.run("--lf", "-rf"))) == CASES + 1


@pytest.mark.floors
@pytest.mark.parametrize(
    ("flag", "block_count", "line_count"),
    [("-v", 13, 13), ("--tb=short", 13, 4), ("--tb=auto", 13, 4), ("--tb=no", 0, 4), ("-rfE", 4, 13), ("-rN", 4, 0)],
)
def test_a_flag_decides_what_its_section_lists(failing, flag, block_count, line_count):
    run = failing.run(flag)
    assert (len(blocks(run)), len(short_lines(run))) == (block_count, line_count)
    assert run.text.count("left out; use") == (block_count, line_count).count(4)


def test_a_case_that_is_left_out_can_be_shown(failing, webbench):
    for number in range(1, CASES + 1):
        failing.write({f"cases/c{number:02}/snapshot.md": " ".join(WORDS)})
    run = failing.run("cases")
    assert "9 more failed checks left out; use -v, --tb=short or webbench show CASE" in run.text
    assert "'ppppp' is missing" in webbench("show", "c01")[1]


def test_flags_in_addopts_count_as_given(failing, monkeypatch):
    failing.write({"pytest.ini": "[pytest]\naddopts = --tb=short\n"})
    monkeypatch.setenv("PYTEST_ADDOPTS", "-ra")
    run = failing.run()
    assert len(blocks(run)) == len(short_lines(run)) == CASES + 1


def test_a_few_failures_are_all_listed_worst_first(failing):
    run = failing.run("-k", "c0")
    assert blocks(run) == [f"c0{number}" for number in range(9, 0, -1)]
    assert "left out; use" not in run.text


def test_a_failed_gate_is_always_listed(failing):
    run = failing.run("cases", "--webbench-gate=text_edit>=1")
    assert "::gate::" in short_lines(run)[0]


def test_one_case_with_many_failed_checks_is_cut_too(failing):
    rules = [{"type": "present", "text": f"zulu {word}", "id": word} for word in WORDS]
    failing.write({"one/source.md": "Nothing here.", "one/expected.json": {"rules": rules}})
    run = failing.run("one")
    assert len(blocks(run)) == 10
    assert "6 more failed checks left out" in run.text
