"""The manual's examples work, and it names what the product has."""

import re
import shlex
import shutil
import sys
import textwrap

import pytest
from conftest import ROOT

from pytest_webbench.rules import UNSUPPORTED, scores
from pytest_webbench.run.toolbox import Toolbox
from pytest_webbench.settings.schema import Settings

PAGES = {path.name: path.read_text() for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))}
EXTRACTOR = "from pytest_webbench import CaseInput\nfrom pytest_webbench.extractors import builtin\ndef extract(html): return builtin.extract(html, CaseInput(name='', tags=[], suffix='.html', url=None, page=None, query=None, fields=[], selectors=[], selector_limits=None))"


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


def test_the_readmes_first_steps(project):
    project.write({"mypackage.py": EXTRACTOR, "page.html": (ROOT / "fixtures/article/source.html").read_bytes()})
    for line in examples("README.md", "sh")[1].splitlines()[1:]:
        program, *arguments = shlex.split(line, comments=True)
        result = project.pytester.run(f"{sys.prefix}/bin/{program}", *arguments)
        assert result.ret == 0
    result.stdout.fnmatch_lines(["1 case: 1 same"])


def test_settings_examples(project):
    shutil.copytree(ROOT / "fixtures", project.path / "fixtures")
    project.write(
        {
            "fixtures/webbench.yaml": examples("adopting.md", "yaml")[0],
            "pyproject.toml": examples("adopting.md", "toml")[0],
        }
    )
    project.write({"fixtures/merged-cells/expected.yaml": examples("cases.md", "yaml")[0]})
    run = project.run()
    assert (run.code, run.having("xfailed")) == (0, {"merged-cells::is_strikeout"})


def test_the_manual_is_complete():
    toolbox = Toolbox()
    names = {
        "rules.md": [*(name.rpartition(":")[2] for name in toolbox.rules), *UNSUPPORTED],
        "metrics.md": [*toolbox.metrics, *scores.NAMES],
        "extractors.md": toolbox.extractors,
        "adopting.md": Settings.__struct_fields__,
    }
    assert [
        name for page, each in names.items() for name in each if not re.search(rf"[` ]{name}[`,}}]", PAGES[page])
    ] == []


def test_links_lead_somewhere():
    for name, text in PAGES.items():
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
            assert (ROOT / ("" if name == "README.md" else "docs") / target).exists(), (name, target)
