"""What all subcommands share: arguments, errors and the encoding of their output."""

import sys

import pytest

from pytest_webbench.cli.arguments import parse

MAIN = "from pytest_webbench.cli import main; raise SystemExit(main())"


def test_a_windows_code_page(project, monkeypatch):
    project.write({"a/source.md": "Тарифы вырастут", "a/expected.md": "Тарифы не вырастут"})
    project.write({"ext.py": "def run(text):\n    print(text)\n    return text"})
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    run = project.run("-s", extractor="ext:run", own_process=True)
    assert (run.failed, "UnicodeEncodeError" in run.text) == ({"a::omission"}, False)
    project.write({"s.json": run.summary})
    for arguments, code in ((["diff", "a/expected.md", "a/source.md"], 1), (["report", "s.json"], 0)):
        result = project.pytester.run(sys.executable, "-c", MAIN, *arguments)
        assert (result.ret, result.errlines) == (code, [])
        assert r"\u043d\u0435" in result.stdout.str()


def test_only_a_command_that_runs_pytest_takes_unknown_arguments(capsys):
    assert parse(["reduce", "a", "-k", "b", "--max"]).pytest_arguments == ["-k", "b", "--max"]
    with pytest.raises(SystemExit):
        parse(["show", "a", "-k"])
    assert "unrecognized arguments: -k" in capsys.readouterr().err
