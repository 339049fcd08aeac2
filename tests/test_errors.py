"""Messages for users' faults."""

from pathlib import Path

import pytest

import pytest_webbench as wb
from pytest_webbench.errors import line_at, place, require, unknown


@pytest.mark.parametrize(
    ("name", "known", "hint"),
    [
        pytest.param("PRESNT", ["absent", "Present"], "did you mean 'Present'?", id="a typo"),
        pytest.param("xyz", ["b", "a"], "known: a, b", id="unlike"),
        pytest.param("xyz", [], "known: none", id="none known"),
    ],
)
def test_unknown(name, known, hint):
    assert unknown("type", name, known) == f"unknown type {name!r}; {hint}"


def test_a_place_starts_from_the_working_folder():
    assert str(wb.InputError(Path.cwd() / "a.md", "is wrong", 3)) == "a.md:3: is wrong"
    assert place(Path("a.md")) == "a.md"


def test_a_line_end_belongs_to_its_line():
    assert [line_at("a\nb", position) for position in range(3)] == [1, 1, 2]


@pytest.mark.parametrize(
    ("module", "said"),
    [
        pytest.param("webbench_absent.part", "pip install the-package", id="absent"),
        pytest.param(
            "webbench_broken", r"is installed, but importing it stops at .*webbench_broken\.py:1", id="broken"
        ),
    ],
)
def test_an_absent_dependency_is_told_from_a_broken_one(tmp_path, monkeypatch, module, said):
    (tmp_path / "webbench_broken.py").write_text("import webbench_absent")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(wb.WebbenchError, match=said):
        require(module, "the-package")
