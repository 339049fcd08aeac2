"""How the layers of settings add up in a folder."""

import re

import pytest

from pytest_webbench.errors import WebbenchError
from pytest_webbench.inputs.records import NO_REASON
from pytest_webbench.settings.effective import SettingsTree, reason_for
from pytest_webbench.settings.layers import SettingOrigin, layer_of
from pytest_webbench.settings.schema import CaseMark


def tree_of(project, files, specs=(), **flags):
    project.write({"repo/pyproject.toml": "[tool.webbench]"} | {f"repo/{name}": text for name, text in files.items()})
    layer = layer_of(SettingOrigin(project.path), flags)
    return SettingsTree(project.path / "repo/pyproject.toml", layer, list(specs), [])


def settings_of(project, text, specs=()):
    return tree_of(project, {"a/webbench.yaml": text, "a/pages/p.html": ""}, specs).at(project.path / "repo/a")


def test_inner_layers_replace_outer_ones_and_flags_come_last(project):
    files = {
        "pyproject.toml": "[tool.webbench]\nseed = 1\ntries = 2\nskip = ['x']\npaths = 'cases'",
        "a/webbench.yaml": "{skip: z, jobs: 2, timeout: 5}",
        "a/b/webbench.yaml": "{seed: 2, jobs: 3, snapshot_dir: kept}",
    }
    tree, root = tree_of(project, files, seed=3), project.path / "repo"
    inner = tree.at(root / "a/b")
    assert (inner.seed, inner.tries, inner.skip, inner.jobs, inner.timeout) == (3, 2, ["z"], 3, 5)
    assert (inner.paths, inner.snapshot_dir) == ([root / "cases"], root / "a/b/kept")
    assert tree.at(root / "a/b/c") is inner
    assert tree.top.skip == ["x"]


def test_a_file_above_the_project_does_not_count(project):
    project.write({"webbench.yaml": "strict: true"})
    assert not settings_of(project, "").strict


def test_a_misnamed_file_is_refused(project):
    with pytest.raises(WebbenchError, match="would not be read"):
        tree_of(project, {"webbench.yml": ""}).at(project.path / "repo")


@pytest.mark.parametrize(
    ("text", "gates"),
    [
        pytest.param("m>=1", ["m>=1"], id="one"),
        pytest.param("[m>=1, m >= 1, {expression: m>=1}]", ["m>=1"], id="duplicates"),
        pytest.param("[{expression: m>=1, tag: hard}]", ["m>=1@hard"], id="tagged"),
    ],
)
def test_forms_of_gates(project, text, gates):
    assert [gate.text for gate in settings_of(project, f"gates: {text}").gates] == gates


def test_the_short_form_of_marks(project):
    settings = settings_of(project, "{xfail: {'a*': slow, b: false}, exclude: [{tag: old, reason: gone}]}")
    assert (settings.xfail, settings.exclude) == ([CaseMark("slow", "a*")], [CaseMark("gone", tag="old")])


@pytest.mark.parametrize(("name", "reason"), [("ab", "first"), ("b", NO_REASON), ("c", None)])
def test_the_first_mark_that_covers_a_case_gives_the_reason(name, reason):
    assert reason_for(name, [], [CaseMark("first", "a*"), CaseMark("", "*b")]) == reason


@pytest.mark.parametrize(
    ("text", "said"),
    [
        pytest.param("mask:\n- a\n- (", "webbench.yaml:3: '(' is not a regular expression", id="mask"),
        pytest.param("thresholds: m>=1@hard", "only a gate", id="threshold"),
        pytest.param("xfail: true", "xfail must say which cases", id="xfail"),
        pytest.param("paths: gone", "gone does not exist", id="path"),
        pytest.param("cases: [{source: 'gone/{name}.html'}]", "gone does not exist", id="template"),
        pytest.param("{paths: pages, snapshot_dir: .}", "would be taken for snapshots", id="snapshot_dir"),
        pytest.param("cases: [{source: '../{name}.html'}]", "is outside the folder", id="outside"),
    ],
)
def test_a_faulty_setting_is_refused(project, text, said):
    with pytest.raises(WebbenchError, match=re.escape(said)):
        settings_of(project, text).check_paths()


def test_a_pyproject_may_name_cases_outside_its_folder(project):
    settings = tree_of(project, {"pyproject.toml": "[tool.webbench]\ncases = [{source = '../{name}.html'}]"}).top
    settings.check_paths()
    assert settings.template_folders == [project.path]


@pytest.mark.parametrize(
    ("specs", "names"), [(["a"], {"a", "b"}), (["c=ext:b"], {"a", "c"})], ids=["one sits out", "one is renamed"]
)
def test_whose_snapshots_are_kept(project, specs, names):
    assert settings_of(project, "extractor: {a: 'ext:a', b: 'ext:b'}", specs).extractor_names == names
