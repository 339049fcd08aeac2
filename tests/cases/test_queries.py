"""Retrieval tests and search benchmarks."""

import pytest

from pytest_webbench.cases.datasets.queries import claims, read
from pytest_webbench.errors import InputError


def test_queries_rank_hits_and_count_failures(project):
    def query(name, **more):
        return {
            "id": name,
            "category": "facts",
            "query": name,
            "expectedUrls": ["https://a.example/deep"],
            "expectedFragments": ["TIDE"],
            **more,
        }

    project.write(
        {
            "queries.json": {
                "queries": [query("right"), query("prefix"), query("nothing", expectedUrls=[]), query("error")]
            },
            "retrieval.json": [{"query": "ids", "expectedSourceIds": ["b", "b", "z"]}],
            "ext.py": """
                def run(query):
                    urls = {"right": "https://A.example/deep/#top", "prefix": "https://a.example"}
                    return {"ids": ["a", {"sourceId": "b"}], "nothing": []}[query] if query not in urls else [{"url": urls[query], "title": "Tide"}]
            """,
        }
    )
    project.write({"webbench.yaml": "isolate: false"})
    run = project.run(extractor="ext:run")
    assert {
        name: run.metrics[name] for name in ("retrieval_recall", "mrr", "url_recall", "fragment_recall")
    } == pytest.approx({"retrieval_recall": 0.5, "mrr": 0.5, "url_recall": 1 / 3, "fragment_recall": 0.5})
    assert {check.partition("::")[0] for check in run.failed} == {"ids", "prefix", "nothing", "error"}
    assert (run.case("ids")["hits"], run.checks("ids")["expected_source"]["message"]) == (["a", "b"], "found at rank 2")


@pytest.mark.parametrize(
    ("keys", "most"),
    [
        ("expectedSourceIds: [a]", 10),
        ("expectedUrls: [a]\nnotes: mine", 5),
        ("expectedFragments: [a]\nmaxResults: 2", 2),
    ],
    ids=["retrieval", "search", "given"],
)
def test_how_many_hits_count(project, keys, most):
    project.write({"q.yaml": f"query: tide\n{keys}"})
    (case,) = read(project.path / "q.yaml")
    assert claims(project.path / "q.yaml")
    assert [rule.fields.get("max_results") for rule in case.rules] == [None, most]


@pytest.mark.parametrize(
    ("query", "said"),
    [
        pytest.param({"query": " ", "expectedUrls": ["a"]}, "is empty", id="blank"),
        pytest.param({"query": "tide", "expectedSourceIds": []}, "expects no source id", id="expects nothing"),
        pytest.param({"query": "tide", "expectedUrls": [], "maxResult": 1}, "unknown key", id="misspelt key"),
    ],
)
def test_a_faulty_query_is_refused_at_its_line(project, query, said):
    project.write({"q.jsonl": [query]})
    with pytest.raises(InputError, match=f"q.jsonl:1: .*{said}"):
        list(read(project.path / "q.jsonl"))
