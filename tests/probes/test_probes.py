"""Robustness checks and the audit."""

import shlex
import shutil
import subprocess

import pytest
from helpers import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import COUNTING

import pytest_webbench as wb
from pytest_webbench.probes.perturbations import RESPELLINGS, VARIANTS
from pytest_webbench.strategies import pages

BRITTLE = "import lxml.html\ndef run(html): return ''.join(lxml.html.fromstring(html).xpath('//*[@class=\"story\"]/p[1]//text()'))"


@pytest.fixture
def bundled(project):
    shutil.copytree(ROOT / "fixtures", project.path / "fixtures")
    return project


def test_builtin_is_robust_and_references_catch_every_fault(bundled):
    run = bundled.run("--webbench-perturb=25", "--webbench-audit", "--webbench-gate=audit_catch_rate>=1")
    assert (run.code, len({check for check in run.having("passed") if check.endswith("robustness")})) == (0, 7)
    assert len({fault for case in run.summary["cases"] for fault in case["audit"]}) == 19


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


def test_one_present_rule_catches_little(project):
    project.write(
        {
            "ext.py": COUNTING,
            "a/source.md": (ROOT / "fixtures/article/expected.md").read_bytes(),
            "a/expected.yaml": "rules: [{type: present, text: Night ferries}]",
        }
    )
    run = project.run("--webbench-audit", "--webbench-gate=audit_catch_rate>=0.9", extractor="ext:run")
    assert (run.code, run.failed) == (1, set())
    assert run.metrics["audit_catch_rate"] < 0.25
    assert "or `order` rules" in run.text
    assert set(project.files()) == {"ext.py", "a/source.md", "a/expected.yaml", "calls.log"}
    assert project.files()["calls.log"] == b"a\n"


@settings(max_examples=30)
@given(pages(), st.integers(0, VARIANTS - 1))
def test_respellings_leave_the_content_alone(page, variant):
    for name, perturb in RESPELLINGS.items():
        assert wb.compare(wb.Extraction(page.html, "html"), wb.Extraction(perturb(page.html, variant), "html")) == [], (
            name
        )


def test_boilerplate_that_a_change_brings_is_called_a_leak(project):
    everything = "import lxml.html\ndef run(html): return lxml.html.fromstring(html).body.text_content()"
    page = "<html><body><p>The night ferry returns in May.</p></body></html>"
    project.write({"ext.py": everything, "a/source.html": page, "webbench.yaml": "perturbations: [cookie-banner]"})
    run = project.run("a", "--webbench-perturb=1", extractor="ext:run")
    assert "leaked from the source" in run.checks("a")["robustness"]["message"]


def test_the_audit_does_not_ask_for_a_snapshot_that_is_there(project):
    project.write({"a/source.md": "# Ferries\n\nThe night ferry returns.", "webbench.yaml": "skip: [formatting]"})
    project.run("a", "--snapshot-update", extractor="builtin")
    run = project.run("a", "--webbench-audit", extractor="builtin")
    run.result.stdout.fnmatch_lines(["*heading lost*0/1*see what `skip` and `mask` hide"])
