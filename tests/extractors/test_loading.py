"""Loading an extractor, and what a failure to do so says."""

import sys

import pytest

from pytest_webbench import Case
from pytest_webbench.errors import WebbenchError, require
from pytest_webbench.extractors.calling import describe
from pytest_webbench.extractors.extractor import Extractor
from pytest_webbench.extractors.loading import load
from pytest_webbench.settings.schema import Spec


@pytest.mark.parametrize("isolate", [True, False])
def test_the_frames_that_load_an_extractor_are_left_out(tmp_path, monkeypatch, isolate):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "unloadable_tool.py").write_text("raise KeyError('licence')")
    extractor = Extractor(Spec("unloadable_tool:run"), tmp_path, {}, isolate=isolate)
    try:
        error = extractor.run(Case(name="a", query="anything"), "", timeout=60).error
    finally:
        extractor.close()
    assert "unloadable_tool.py:1" in error
    assert "pytest_webbench" not in error


def test_a_base_exception_while_loading_is_an_ordinary_failure(tmp_path, monkeypatch):
    (tmp_path / "unusual_tool.py").write_text("class Refusal(BaseException): pass\nraise Refusal('no licence')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(Exception) as raised:
        load(Spec("unusual_tool:run"), tmp_path)
    assert describe(raised.value).startswith("raised Refusal: no licence (")


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("import its_absent_dependency", "ModuleNotFoundError: No module named 'its_absent_dependency'"),
        ("from json import gone", "ImportError: cannot import name 'gone'"),
    ],
)
def test_a_tool_with_a_broken_dependency_is_not_called_missing(tmp_path, monkeypatch, source, said):
    (tmp_path / "broken_tool.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(WebbenchError) as raised:
        require("broken_tool", "broken-tool")
    assert said in str(raised.value)
    assert "broken_tool.py:1" in str(raised.value)
    assert "pip install" not in str(raised.value)
    assert source in describe(raised.value)


def test_a_missing_tool_says_how_to_install_it():
    with pytest.raises(WebbenchError, match="pip install absent-tool"):
        require("absent_tool.part", "absent-tool")
