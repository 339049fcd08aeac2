"""Reading one file's settings."""

import re
from pathlib import Path

import pytest

from pytest_webbench.errors import WebbenchError
from pytest_webbench.settings.layers import SettingOrigin, read_pyproject, read_yaml


@pytest.mark.parametrize(
    ("text", "values"), [("", {}), ("tries: 3\nseed:", {"tries": 3})], ids=["empty", "a key without a value"]
)
def test_a_layer_has_only_what_the_file_gives(project, text, values):
    project.write({"webbench.yaml": text})
    assert read_yaml(project.path / "webbench.yaml").values == values


def test_a_pyproject_without_our_table_gives_no_layer(project):
    project.write({"a/pyproject.toml": "[tool.ruff]", "b/pyproject.toml": "[tool.webbench]"})
    assert read_pyproject(project.path / "a/pyproject.toml") is None
    assert read_pyproject(project.path / "b/pyproject.toml").values == {}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        pytest.param("[tool.webbench", "pyproject.toml: invalid TOML", id="syntax"),
        pytest.param("[tool.webbench]\n\nstrcit = true", "pyproject.toml:3: unknown key 'strcit'", id="key"),
    ],
)
def test_a_faulty_pyproject_is_refused(project, text, said):
    project.write({"pyproject.toml": text})
    with pytest.raises(WebbenchError, match=re.escape(said)):
        read_pyproject(project.path / "pyproject.toml")


def test_paths_start_from_the_origin(tmp_path):
    origin = SettingOrigin(tmp_path / "a")
    assert origin.path("../b") == tmp_path / "b"
    assert origin.path("~/b") == Path.home() / "b"
