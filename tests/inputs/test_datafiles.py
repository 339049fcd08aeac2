"""JSON and JSON Lines, and the lines of their values."""

from pathlib import Path

import pytest

import pytest_webbench as wb
from pytest_webbench.inputs import datafiles, limits


def test_rows_have_their_line_and_offset(tmp_path):
    path = tmp_path / "d.jsonl"
    path.write_bytes(b'\xef\xbb\xbf{"a": 1}\n\n{"a": "\\ud800"}\n')
    assert list(datafiles.jsonl_rows(path, dict)) == [(1, 0, {"a": 1}), (3, 13, {"a": "\ufffd"})]
    assert datafiles.jsonl_row(path, 3, 13) == {"a": "\ufffd"}


def test_a_row_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 9)
    path = tmp_path / "d.jsonl"
    path.write_bytes(b'{"a": 1}\n{"a": 10}\n')
    with pytest.raises(wb.InputError, match=r"d\.jsonl:2: the row is longer"):
        list(datafiles.jsonl_rows(path, dict))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        pytest.param(r'"\udc00"', "\ufffd", id="lone"),
        pytest.param(r'"\ud83d\ude00"', "😀", id="a pair"),
        pytest.param(r'"\\ud800"', r"\ud800", id="an escaped backslash"),
    ],
)
def test_only_lone_surrogates_are_replaced(text, value):
    assert datafiles.parse_json(Path("a.json"), text).value == value


@pytest.mark.parametrize(
    ("name", "text"),
    [
        pytest.param("a.json", '{"url": 1,\n"inner": {\n"url": 2}}', id="JSON"),
        pytest.param("a.yaml", "url: 1\ninner:\n  url: 2", id="YAML"),
    ],
)
def test_the_line_of_a_value(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    file = datafiles.load(tmp_path / name)
    assert [file.line("url"), file.line("inner", "url"), file.line("inner", "absent")] == [1, 3, 2]
