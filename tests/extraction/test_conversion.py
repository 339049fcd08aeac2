"""What an extractor returns reaches its snapshot whole, or fails its case."""

import json
from dataclasses import dataclass
from types import MappingProxyType

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pytest_webbench as wb
from pytest_webbench.extraction import as_extraction, from_data
from pytest_webbench.inputs import limits
from pytest_webbench.snapshots.files import Snapshot

QUERY = {"queries.jsonl": [{"id": "boats", "query": "boats", "expectedSourceIds": ["night"]}]}


def returning(project, value, *flags):
    project.write({"webbench.yaml": "isolate: false"})
    project.write({"conftest.py": f"def pytest_webbench_extractors(): return {{'mine': lambda case: {value}}}"})
    return project.run(*flags, extractor="mine")


def test_the_api_takes_a_list_for_rules_on_hits():
    (outcome,) = wb.check([{"type": "expected_source", "source_id": "b"}], ["a", "b"])
    assert outcome.message == "found at rank 2"


def test_every_key_of_a_hit_counts_but_its_score(project):
    project.write(QUERY)
    returning(project, [{"id": "night", "text": "will not sail", "score": 0.9}], "--snapshot-update")
    assert returning(project, [{"id": "night", "text": "will not sail", "score": 0.8}]).code == 0
    run = returning(project, [{"id": "night", "text": "will sail", "score": 0.9}])
    assert run.verdicts == {"boats": "changed"}
    assert """the 'text' of hit 1: "will not sail" became "will sail\"""" in run.text


@pytest.mark.parametrize(
    ("parts", "complaint"),
    [
        pytest.param(
            {"elements": [{"label": "Text", "bbox": [0, 0, 1, 1], "content": "x"}]}, "`content`", id="element"
        ),
        pytest.param({"margins": [{"head": "x"}]}, "`head`", id="margins"),
        pytest.param({"hits": {"night": "will not sail"}}, "Expected `array`", id="hits by id"),
        pytest.param({"fields": {"rows": {1: "a", "1": "b"}}}, "the key '1' twice", id="keys that JSON merges"),
    ],
)
def test_data_that_would_be_dropped_is_refused(parts, complaint):
    with pytest.raises(wb.WebbenchError, match=complaint):
        as_extraction(wb.Extraction(**parts))


@pytest.mark.parametrize("spec", ["cmd:cat", "worker:sh -c 'read line; cat a/source.txt'"])
def test_a_program_that_prints_a_key_twice_fails(project, spec):
    project.write({"a/source.txt": '{"content": "one", "content": "two"}\n', "a/expected.md": "two"})
    run = project.run("--webbench-option=format=json", "--snapshot-update", extractor=spec)
    assert "the key 'content' twice" in run.case("a")["error"]


@dataclass
class Invoice:
    items: list


class Series:
    """What matters of pandas' class."""

    def items(self):
        return [("north", 12)]

    def tolist(self):
        return [12]


@pytest.mark.parametrize(
    ("value", "stored"),
    [
        pytest.param(set("fedcba"), list("abcdef"), id="set"),
        pytest.param(Series(), {"north": 12}, id="series"),
        pytest.param(MappingProxyType({"north": 12}), {"north": 12}, id="mapping"),
        pytest.param(Invoice([1]), {"items": [1]}, id="dataclass"),
    ],
)
def test_a_field_keeps_its_labels_and_has_one_order(value, stored):
    assert as_extraction(wb.Extraction(fields={"it": value})).fields == {"it": stored}


KEYS = st.sampled_from(["text", "extra", "metadata", "source_id"])
VALUES = st.recursive(st.text("ab", min_size=1), lambda inner: st.dictionaries(KEYS, inner, min_size=1), max_leaves=4)


@given(st.dictionaries(KEYS, VALUES))
def test_a_hit_comes_back_from_its_snapshot_with_all_its_texts(tmp_path_factory, hit):
    output = as_extraction([{"id": "x", **hit}], is_query=True)
    snapshot = Snapshot(tmp_path_factory.mktemp("hit"), "snapshot", "default")
    snapshot.write(output, was_readable=True)
    assert snapshot.read(wb.Case(name="a"), output) == output
    assert json.dumps(output.hits[0].extra).count("b") == json.dumps(hit).count("b")


def test_damage_to_the_repeats_alone_is_worse(project):
    rule = {"pdf": "a.pdf", "page": 1, "id": "tide", "type": "present", "text": "tide"}
    project.write({"bench/tests.jsonl": [rule], "bench/pdfs/a.pdf": "%PDF"})
    project.write({f"saved/a_pg1_repeat{number}.md": "tide" for number in (1, 2, 3)})
    assert project.run("bench", "--snapshot-update", extractor="recorded:saved").code == 0
    assert list(project.run("bench", extractor="recorded:saved").verdicts.values()) == ["same"]
    project.write({f"saved/a_pg1_repeat{number}.md": "time" for number in (2, 3)})
    run = project.run("bench", extractor="recorded:saved")
    assert (run.code, list(run.verdicts.values())) == (1, ["worse"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        pytest.param({"repeats": ["Boats sail."]}, {"repeats": ["Boats sink."]}, id="a repeat that no rule looks at"),
        pytest.param({"fields": {"to": [{"zip": "501"}]}}, {"fields": {"to": [{"zip": 501}]}}, id="a nested type"),
    ],
)
def test_a_change_that_nothing_judges_does_not_pass(project, old, new):
    project.write({"a/source.md": "Boats sail.", "a/expected.md": "Boats sail."})
    returning(project, {"content": "Boats sail.", **old}, "--webbench-option=format=json", "--snapshot-update")
    run = returning(project, {"content": "Boats sail.", **new}, "--webbench-option=format=json")
    assert run.verdicts == {"a": "changed"}


@pytest.mark.parametrize(
    ("returned", "content"),
    [
        pytest.param(None, "", id="nothing"),
        pytest.param("\ufeffa\r\nb\rc", "a\nb\nc", id="line ends"),
        pytest.param("\ud83d\ude00\ud800", "😀\ufffd", id="surrogates"),
        pytest.param(wb.Extraction("a\r\n", "text"), "a\n", id="in an Extraction"),
    ],
)
def test_content_is_cleaned(returned, content):
    assert as_extraction(returned, "text") == wb.Extraction(content, "text")


@pytest.mark.parametrize(
    ("returned", "hit"),
    [
        pytest.param(7, wb.Hit(id="7"), id="a number"),
        pytest.param("https://e.org", wb.Hit(id="https://e.org", url="https://e.org"), id="an address"),
        pytest.param({"id": None, "sourceId": 7, "page": 2}, wb.Hit(id="7", extra={"page": 2}), id="a source id"),
        pytest.param({"id": "a", "source_id": "b"}, wb.Hit(id="a", extra={"source_id": "b"}), id="two ids"),
    ],
)
def test_a_hit_may_come_in_many_forms(returned, hit):
    assert as_extraction([returned], is_query=True).hits == [hit]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        pytest.param(7, "expected an object", id="no object"),
        pytest.param({"text": "a"}, "has no key 'text'", id="an unknown key"),
        pytest.param({"cost": float("nan")}, "invalid Extraction", id="not a number"),
    ],
)
def test_invalid_data_is_refused(data, said):
    with pytest.raises(wb.WebbenchError, match=said):
        from_data(data)


def test_an_output_may_be_as_long_as_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "OUTPUT_CHARS", 4)
    assert from_data({"content": "1234", "fields": None}).content == "1234"
    with pytest.raises(wb.WebbenchError, match="the limit is 4"):
        as_extraction("12345")
