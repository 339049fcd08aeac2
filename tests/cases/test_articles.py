"""Zyte's and trafilatura's benchmarks."""

import gzip

import pytest

from pytest_webbench.cases.datasets.articles import TRAFILATURA, ZYTE


def test_zyte_and_trafilatura(project):
    project.write(
        {
            "z/ground-truth.json": {"p": {"articleBody": "one two three four five"}, "q": {"articleBody": "six seven"}},
            **{f"z/html/{name}.html.gz": gzip.compress(b"<p>x</p>") for name in "pq"},
            "z/output/tool.json": {
                "version": "1",
                "output": {"p": {"articleBody": "one two three four five"}, "q": {"articleBody": None}},
            },
            "t/evaldata.json": {"hard::a.html": {"file": "a é.html", "with": ["Grüße", "lost"], "without": ["Menu"]}},
            "t/eval/a é.html": "<nav>Menu</nav><meta charset=iso-8859-1><p>Grüße</p>".encode("latin-1"),
        }
    )
    zyte = project.run("z", extractor="recorded:z/output/tool.json")
    assert (
        zyte.metrics["shingle_precision"],
        zyte.metrics["shingle_f1"],
        zyte.summary["extractors"]["default"]["empty"],
    ) == (1, pytest.approx(2 / 3), 1)
    snippets = project.run("t", extractor="builtin")
    assert (snippets.failed, snippets.metrics["snippet_f1"]) == ({"hard::a.html::snippet_with-2"}, pytest.approx(2 / 3))


@pytest.mark.parametrize(
    ("name", "beside", "is_claimed"),
    [
        pytest.param("ground-truth.json", [], True, id="by name"),
        pytest.param("mine.json", ["html/p.html"], True, id="beside pages"),
        pytest.param("tool.json", [], False, id="saved outputs"),
        pytest.param("tool.json", ["html/p.html", "ground-truth.json"], False, id="beside the ground truth"),
    ],
)
def test_saved_outputs_are_not_taken_for_the_ground_truth(project, name, beside, is_claimed):
    project.write({name: {"p": {"articleBody": "text"}}} | dict.fromkeys(beside, ""))
    assert ZYTE.claims(project.path / name) is is_claimed


def test_a_snippet_entrys_address_and_names(project):
    project.write({"d.json": {"https://a.example/": {"file": "é.txt", "with": []}}, "cache/e\u0301.txt": ""})
    (case,) = TRAFILATURA.read(project.path / "d.json")
    assert (case.url, case.saved_as, case.source.suffix) == ("https://a.example/", ("é.txt", "é"), ".html")
