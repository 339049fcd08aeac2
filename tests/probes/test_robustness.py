"""The search for changes to a page that break an extractor."""

import shlex
import subprocess
from random import Random

import pytest
from helpers import ROOT

from pytest_webbench import Case, Document, Extraction, Source
from pytest_webbench.extractors.calling import Attempt
from pytest_webbench.probes.robustness import Robustness

BRITTLE = "import lxml.html\ndef run(html): return ''.join(lxml.html.fromstring(html).xpath('//*[@class=\"story\"]/p[1]//text()'))"


@pytest.mark.floors
def test_a_brittle_extractor_is_shrunk_to_one_change(project):
    project.write(
        {
            "ext.py": BRITTLE,
            "fixtures/a/source.html": (ROOT / "fixtures/article/source.html").read_bytes(),
            "fixtures/a/expected.yaml": "rules: [{type: present, text: crossing}]",
        }
    )
    first, second = (
        project.run("--webbench-perturb=10", extractor="ext:run").checks("a")["robustness"] for _ in range(2)
    )
    assert first == second
    assert first["message"].startswith(
        "after the change class-suffixes, omission: a passage of 28 words is missing: 'The last crossing"
    )
    subprocess.run(shlex.split(first["message"].partition("fixture: ")[2]), cwd=project.path, check=True)
    assert project.run(extractor="ext:run").failed == {"a-class-suffixes::omission"}
    project.write({"webbench.yaml": "perturbations: [minify, entities]"})
    assert project.run("fixtures/a", "--webbench-perturb=10", extractor="ext:run").code == 0


def test_boilerplate_that_a_change_brings_is_called_a_leak(project):
    everything = "import lxml.html\ndef run(html): return lxml.html.fromstring(html).body.text_content()"
    page = "<html><body><p>The night ferry returns in May.</p></body></html>"
    project.write({"ext.py": everything, "a/source.html": page, "webbench.yaml": "perturbations: [cookie-banner]"})
    run = project.run("a", "--webbench-perturb=1", extractor="ext:run")
    assert "leaked from the source" in run.checks("a")["robustness"]["message"]


def search(html, breaks_on, wanted, tries=1, crashes=False):
    """Search with an extractor that goes wrong on any page that has `breaks_on`."""

    def extract(case):
        is_broken = breaks_on in case.source.text()
        if is_broken and crashes:
            return Attempt(error="crashed")
        return Attempt(Extraction("wrong" * is_broken))

    case = Case(name="a", source=Source(".html", html.encode))
    page = Document(html, "html", is_page=True)
    robustness = Robustness(case, page, extract, lambda output, source: output.content.split())
    return robustness.search(wanted, tries, Random(0))


@pytest.mark.parametrize("crashes", [False, True], ids=["other output", "crash"])
def test_the_first_try_has_every_wanted_kind(crashes):
    assert search("<p>a</p>", "cookie", [], crashes=crashes) == (("cookie-banner", 0),)
    assert search("<p>a</p>", "cookie", ["ads"], crashes=crashes) is None


def test_further_tries_draw_other_variants():
    assert search("<p>a</p>", "<footer>", ["navigation"]) is None
    assert search("<p>a</p>", "<footer>", ["navigation"], tries=10) == (("navigation", 2),)


def test_a_respelling_that_changes_the_content_is_not_held_against_the_extractor():
    assert search("<p>a, b</p>", "&#44;", ["entities"], tries=5) == (("entities", 0),)
    assert search("<xmp>a, b</xmp>", "&#44;", ["entities"], tries=5) is None
