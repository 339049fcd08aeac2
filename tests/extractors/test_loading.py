"""What a failure says about an extractor that cannot be loaded."""

import sys

import pytest

from pytest_webbench import Case
from pytest_webbench.extractors.extractor import Extractor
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
