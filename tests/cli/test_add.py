"""`webbench add`."""

import sys

from samples import SHORT_MARKDOWN, SHORT_PAGE

MAIN = "from pytest_webbench.cli import main; raise SystemExit(main())"


def test_add_makes_a_fixture_and_never_overwrites(project, webbench):
    project.write({"saved page.html": SHORT_PAGE, "pyproject.toml": '[tool.webbench]\nextractor = "builtin"'})
    assert webbench("add", "saved page.html", "--name=page", "--url=https://example.org/a: b")[0] == 0
    assert project.files()["fixtures/page/expected.md"].decode() == SHORT_MARKDOWN
    assert project.run().code == 0
    before = project.files()
    assert (webbench("add", "saved page.html", "--name=page")[0], project.files()) == (2, before)


def test_add_is_all_or_nothing(project, webbench, monkeypatch):
    project.write({"p.html": SHORT_PAGE, "ext.py": "def run(text): return 'long ' * 9000"})
    small_disk = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))"
    arguments = ["add", "p.html", "--extractor=ext:run"]
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # the limit would leave cut-off bytecode for later tests
    result = project.pytester.run(sys.executable, "-c", f"{small_disk}; {MAIN}", *arguments)
    assert (result.ret, "fixtures/p: cannot be written" in result.stderr.str()) == (2, True)
    assert [path.name for path in project.path.iterdir() if path.is_dir() and path.name != "__pycache__"] == []
    assert webbench(*arguments)[0] == 0
