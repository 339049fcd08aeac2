"""Commands with Windows paths, and POSIX commands beside them."""

import os
import shutil
import sys

import pytest
from helpers import attempt

from pytest_webbench.errors import WebbenchError
from pytest_webbench.extractors import programs
from pytest_webbench.extractors.extractor import Extractor
from pytest_webbench.settings.schema import Spec


def words(line):
    return programs.split_command(Spec(f"cmd:{line}"))


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        (r"C:\tools\x.exe {path}", [r"C:\tools\x.exe", "{path}"]),
        (r".\tool.exe --in ..\pages\ #1", [r".\tool.exe", "--in", "..\\pages\\", "#1"]),
        (r'"C:\Program Files\x.exe" --out="D:\my pages\"', [r"C:\Program Files\x.exe", "--out=D:\\my pages\\"]),
        (r' "\\host\share\x.exe" ""', [r"\\host\share\x.exe", ""]),
    ],
)
def test_a_windows_program_keeps_its_backslashes(line, wanted):
    assert words(line) == wanted


def test_on_windows_every_command_keeps_its_backslashes(monkeypatch):
    monkeypatch.setattr(programs, "_ON_WINDOWS", True)
    assert words(r"""venv\Scripts\python tools\x.py '{"a": 1}'""") == [
        r"venv\Scripts\python",
        r"tools\x.py",
        '{"a": 1}',
    ]


@pytest.mark.skipif(os.name != "posix", reason="a backslash escapes only on POSIX")
@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        (r"./my\ tool {path}", ["./my tool", "{path}"]),
        (r'sh -c "echo \"a\" C:\\b" #1', ["sh", "-c", r'echo "a" C:\b', "#1"]),
        (r"tr -d '\r' \\n", ["tr", "-d", r"\r", r"\n"]),
    ],
)
def test_posix_escapes_still_work(line, wanted):
    assert words(line) == wanted


@pytest.mark.skipif(os.name != "posix", reason="the program is a script")
def test_a_relative_program_is_found_beside_the_settings(tmp_path):
    (tmp_path / "bin").mkdir()
    program = tmp_path / "bin/tool.exe"
    program.write_text(f"#!{sys.executable}\nimport sys; print(sys.argv[1])")
    program.chmod(0o755)
    spec = r"cmd:.\bin\tool.exe rules\a.json"
    Extractor(Spec(spec), tmp_path, {}, isolate=False).close()
    assert attempt(spec, b"", ".txt", base=tmp_path).extraction.content == "rules\\a.json\n"


@pytest.fixture
def npx_on_windows(monkeypatch):
    monkeypatch.setattr(programs, "_ON_WINDOWS", True)
    monkeypatch.setattr(shutil, "which", {"npx": r"C:\nodejs\npx.CMD", "node": r"C:\nodejs\node.EXE"}.get)


def test_on_windows_a_bare_name_gets_its_suffix(npx_on_windows, tmp_path):
    arguments = programs.build_arguments(words("npx tool {path}"), {"path": r"C:\my pages\a.html"}, tmp_path)
    assert arguments == [r"C:\nodejs\npx.CMD", "tool", r"C:\my pages\a.html"]


@pytest.mark.parametrize("query", ["fish&chips", "%PATH%", 'a "b', "a\nb"])
def test_a_cases_text_never_becomes_a_command_of_a_batch_file(npx_on_windows, tmp_path, query):
    with pytest.raises(WebbenchError, match="npx is a batch file"):
        programs.build_arguments(words("npx tool {query}"), {"query": query}, tmp_path)
    assert programs.build_arguments(words("node tool {query}"), {"query": query}, tmp_path)[2] == query


def test_a_missing_program_is_named_as_it_was_written(tmp_path):
    with pytest.raises(WebbenchError) as raised:
        Extractor(Spec(r"cmd:C:\tools\x.exe {path}"), tmp_path, {}, isolate=False)
    assert r"the program 'C:\tools\x.exe'" in str(raised.value)
