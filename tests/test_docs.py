"""The manual's examples work, and it names what the product has."""

import re
import shlex
import shutil
import sys
import textwrap

import pytest
from helpers import ROOT

from pytest_webbench.faults.fidelity import METRICS as FIDELITY_METRICS
from pytest_webbench.rules import UNSUPPORTED, scores
from pytest_webbench.run.registry import Registry
from pytest_webbench.settings.schema import Settings

PATHS = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
PAGES = {path.name: path.read_text() for path in PATHS}
EXTRACTOR = "from pytest_webbench import CaseInput\nfrom pytest_webbench.extractors import builtin\ndef extract(html): return builtin.extract(html, CaseInput(name='', tags=[], suffix='.html', url=None, page=None, query=None, fields=[], selectors=[], selector_limits=None))"

# A stand-in for the README's two releases, of which the later one lets a notice through.
TRAFILATURA = """
import re
__version__ = {version!r}
def extract(data, **options):
    paragraphs = re.findall("<p>(.*?)</p>", data.decode())
    return "\\n\\n".join(paragraphs[:2] if __version__ == "2.0.0" else paragraphs)
"""
ARTICLE = "<article><p>The last crossing leaves at midnight.</p><p>Fares will not rise this year.</p></article>"


def examples(page, language):
    return [textwrap.dedent(found[1]) for found in re.findall(rf"(?s)(`{{3,}}){language}\n(.*?)\n *\1\n", PAGES[page])]


@pytest.mark.parametrize("page", ["hooks.md", "extractors.md", "robustness.md"])
def test_python_examples(project, page):
    project.write(
        {"mypackage.py": EXTRACTOR, "test_page.py": "\n".join([*examples(page, "python"), "def test_imported(): pass"])}
    )
    assert project.pytester.runpytest_subprocess("--hypothesis-seed=0").ret == 0


def test_every_example_rule_passes(project):
    rules = re.findall(r"`(\{type: .*?\})`", PAGES["rules.md"])
    project.write(
        {"a/source.md": examples("rules.md", "markdown")[0].encode(), "a/expected.yaml": f"rules: [{', '.join(rules)}]"}
    )
    run = project.run(extractor="builtin")
    assert (run.failed, len(run.having("passed"))) == (set(), len(rules) + 2)


def run_line(project, line):
    program, *arguments = shlex.split(line, comments=True)
    return project.pytester.run(f"{sys.prefix}/bin/{program}", *arguments)


def test_the_readmes_three_questions(project, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(project.path / "installed"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # the two releases have one size, and may have one time
    notice = '<div class="comments"><p>Please abide by our guidelines.</p></div>'
    project.write({"pages/plain.html": ARTICLE, "pages/forum.html": ARTICLE + notice})
    results = []
    for line in re.findall(r"(?m)^\$ (.*)", PAGES["README.md"]):
        if release := re.fullmatch(r"pip install .*trafilatura==(\S+)", line):
            project.write({"installed/trafilatura.py": TRAFILATURA.format(version=release[1])})
        else:
            results.append(run_line(project, line))
    assert [result.ret for result in results] == [0, 1, 0]
    results[0].stdout.fnmatch_lines(["*: fidelity *", "2 snapshots written."])
    results[2].stdout.fnmatch_lines(["Leaderboard, by mean fidelity *"])
    results[1].stdout.fnmatch_lines(
        [
            "*_ forum.html::snapshot _*",
            "worse than the snapshot: * leaked from the source *source: *, line 1*",
            "Overall level: * 0 up, 0 down, but 1 worse in ways that it does not measure.",
            "What broke",
            "2 cases: 1 worse, 1 same",
            "Review the 1 worse with: webbench review",
        ]
    )


def test_the_steps_of_adopting(project):
    project.write({"mypackage.py": EXTRACTOR, "page.html": (ROOT / "fixtures/article/source.html").read_bytes()})
    project.write({"pyproject.toml": examples("adopting.md", "toml")[0]})
    for line in examples("adopting.md", "sh")[0].splitlines():
        result = run_line(project, line)
        assert result.ret == 0
    result.stdout.fnmatch_lines(["1 case: 1 same"])


def test_the_example_of_findings(project):
    project.write(dict(zip(["old.md", "new.md"], examples("findings.md", "markdown"), strict=True)))
    command, *shown = examples("findings.md", "console")[0].splitlines()
    assert run_line(project, command.removeprefix("$ ")).outlines == shown


def test_the_example_of_verify(project, webbench):
    project.write(
        {"ferries.html": examples("verify.md", "html")[0], "ferries.md": examples("verify.md", "markdown")[0]}
    )
    command, *shown = examples("verify.md", "console")[0].splitlines()
    code, printed = webbench(*command.split()[2:])
    assert (code, printed.splitlines()) == (1, shown)


def test_settings_examples(project):
    shutil.copytree(ROOT / "fixtures", project.path / "fixtures")
    project.write(
        {
            "fixtures/webbench.yaml": examples("settings.md", "yaml")[0],
            "pyproject.toml": examples("adopting.md", "toml")[0],
        }
    )
    project.write({"fixtures/merged-cells/expected.yaml": examples("cases.md", "yaml")[0]})
    run = project.run()
    assert (run.code, run.having("xfailed")) == (0, {"merged-cells::is_strikeout"})


def test_the_manual_is_complete():
    toolbox = Registry()
    names = {
        "rules.md": [*(name.rpartition(":")[2] for name in toolbox.rules), *UNSUPPORTED],
        "metrics.md": [*toolbox.metrics, *scores.NAMES, *FIDELITY_METRICS],
        "extractors.md": toolbox.extractors,
        "settings.md": Settings.__struct_fields__,
    }
    assert [
        name for page, each in names.items() for name in each if not re.search(rf"[` ]{name}[`,}}]", PAGES[page])
    ] == []


def anchors(text):
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?s)(`{3,}).*?\1", "", text))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PATHS, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = []
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        if not path.exists() or (anchor and anchor not in anchors(path.read_text())):
            broken.append((target, anchor))
    assert broken == []
