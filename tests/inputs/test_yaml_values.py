"""YAML as plain data, without the slips that it would let pass."""

from pathlib import Path

import pytest

import pytest_webbench as wb
from pytest_webbench.inputs.yaml_values import YamlReader


def read(text):
    return YamlReader(Path("a.yaml"), text).read()


@pytest.mark.parametrize(
    ("text", "value"),
    [
        pytest.param("[no, 1.10, 010]", ["no", "1.10", "010"], id="scalars stay text"),
        pytest.param("[~, null, 'null']", [None, None, "null"], id="nulls"),
        pytest.param("{a: 1, <<: {a: 2, b: 2}}", {"a": "1", "b": "2"}, id="own keys win"),
        pytest.param("<<: [{a: 1}, {a: 2}]", {"a": "1"}, id="earlier merges win"),
        pytest.param("fields: a # b", {"fields": "a"}, id="a spaced comment"),
        pytest.param("url: a #b", {"url": "a"}, id="a tight comment elsewhere"),
        pytest.param("data: [1, 200]", {"data": ["1", "200"]}, id="spaced numbers"),
        pytest.param("rules:\n- value:", {"rules": [{"value": None}]}, id="an empty value of a rule"),
        pytest.param(
            "options: {data: [1,200], a: null}",
            {"options": {"data": ["1", "200"], "a": "null"}},
            id="options are left to their reader",
        ),
    ],
)
def test_values(text, value):
    assert read(text) == value


@pytest.mark.parametrize(
    ("text", "said"),
    [
        pytest.param("{a: b, c}", ":1: 'c' is a key with no value", id="a comma"),
        pytest.param("a: 1\na: 2", ":2: the key 'a' is given twice", id="a key twice"),
        pytest.param("[a]: 1", "a key must be text", id="a list as a key"),
        pytest.param("<<: a", "takes a mapping", id="a merged scalar"),
        pytest.param("fields: a #b", "would be a comment", id="a comment"),
        pytest.param("fields: !a b", "would be a YAML tag", id="a tag"),
        pytest.param("data: [1,200]", "would be two items", id="thousands"),
        pytest.param("rules:\n- left:", ":2: 'left' has no value", id="an empty key of a rule"),
        pytest.param("[" * 102 + "]" * 102, "1,000,000 values or 100 levels", id="too deep"),
    ],
)
def test_slips(text, said):
    with pytest.raises(wb.InputError, match=said):
        read(text)
