"""Several extractors share one reading of each source."""

import pytest
from pdf_files import column, pages
from samples import BARGES, CARTS, STONES, article, text

from pytest_webbench.sources import CaseSource

OUTPUTS = {
    "whole": text(BARGES, CARTS, STONES),
    "short": text(BARGES, STONES),
    "other": "Nothing of this stands in the source at all.",
    "glued": text(BARGES.replace("the river", "theriver"), CARTS, STONES),
    "turned": text(STONES, CARTS, BARGES),
}
SOURCES = {
    "page/source.html": article(BARGES, CARTS, STONES),
    "paper/source.pdf": pages(column(BARGES, CARTS, STONES)),
    "broken/source.pdf": b"%PDF-1.7 and no more",
}
CASES = ["broken", "page", "paper"]


@pytest.fixture
def readings(monkeypatch):
    names, read = [], CaseSource._read

    def counted(self, source):
        names.append(source.path.parent.name)
        return read(self, source)

    monkeypatch.setattr(CaseSource, "_read", counted)
    return names


def run(project, *names):
    extractors = [f"--webbench-extractor={name}=recorded:{name}" for name in names]
    summary = project.run("cases", *extractors).summary
    return {
        (case["name"], case["extractor"]): (case["metrics"].get("fidelity"), case.get("no_fidelity"), case["findings"])
        for case in summary["cases"]
    }


def test_five_extractors_need_one_reading_and_are_judged_as_alone(project, readings):
    project.write({f"cases/{name}": source for name, source in SOURCES.items()})
    project.write({f"{name}/{case}.md": output for name, output in OUTPUTS.items() for case in CASES})
    together = run(project, *OUTPUTS)
    assert sorted(readings) == CASES
    assert len(together) == 15
    assert together["paper", "short"][0] < together["paper", "whole"][0] == 1
    alone = {}
    for name in OUTPUTS:
        alone |= run(project, name)
    assert alone == together


@pytest.mark.parametrize(
    ("name", "source", "settings"),
    [
        ("source.pdf", pages(column(BARGES), column(CARTS)), {"b/expected.yaml": "page: 1"}),
        ("source.html", article(BARGES, CARTS), {"b/webbench.yaml": "furniture: ['p:last-child']"}),
        ("source.html", article(BARGES, CARTS), {"b/webbench.yaml": "mask: ['Carts.*grew[.]']"}),
    ],
    ids=["page", "furniture", "mask"],
)
def test_the_same_bytes_are_read_again_under_other_settings(project, name, source, settings):
    project.write({f"a/{name}": source, f"b/{name}": source, "out/a.md": BARGES, "out/b.md": BARGES, **settings})
    extractors = ["--webbench-extractor=x=recorded:out", "--webbench-extractor=y=recorded:out"]
    cases = project.run("a", "b", "--webbench-gate=fidelity>0", *extractors).summary["cases"]
    fidelity = {(case["name"], case["extractor"]): case["metrics"]["fidelity"] for case in cases}
    assert max(fidelity["a", "x"], fidelity["a", "y"]) < 0.6
    assert min(fidelity["b", "x"], fidelity["b", "y"]) > 0.95


def test_two_cases_with_the_same_bytes_get_a_reading_each(project, readings):
    for case in "ab":
        project.write({f"cases/{case}/source.html": SOURCES["page/source.html"]})
        project.write({f"{name}/{case}.md": OUTPUTS[name] for name in ("whole", "short")})
    run(project, "whole", "short")
    assert readings == ["a", "b"]
