"""Which extractors run, and with which options."""

from pathlib import Path

import pytest

from pytest_webbench.errors import WebbenchError
from pytest_webbench.settings.layers import SettingOrigin, read_yaml
from pytest_webbench.settings.schema import Spec
from pytest_webbench.settings.specs import chosen_specs, configured_specs, with_options

FLAGS = SettingOrigin(Path())
CONFIGURED = {"old": (Spec("ext:old"), FLAGS), "new": (Spec("ext:new"), FLAGS)}


def configured(folder, text):
    (folder / "webbench.yaml").write_text(f"extractor: {text}")
    layer = read_yaml(folder / "webbench.yaml")
    return {name: spec for name, (spec, _) in configured_specs(layer.values["extractor"], layer.origin).items()}


@pytest.mark.parametrize(
    ("text", "specs"),
    [
        pytest.param("builtin", {"default": Spec("builtin")}, id="text"),
        pytest.param("{spec: x, format: html}", {"default": Spec("x", format="html")}, id="mapping"),
        pytest.param("{a: x, b: {spec: z}}", {"a": Spec("x"), "b": Spec("z")}, id="named"),
    ],
)
def test_forms_of_the_setting(tmp_path, text, specs):
    assert configured(tmp_path, text) == specs


def test_a_name_must_be_fit_for_a_file(tmp_path):
    with pytest.raises(WebbenchError, match="may hold only letters"):
        configured(tmp_path, "{a/b: x}")


@pytest.mark.parametrize(
    ("spec", "text", "options"),
    [
        pytest.param("x", "{a: 3, b: '3', c: [yes, no]}", {"a": 3, "b": "3", "c": [True, False]}, id="function"),
        pytest.param("x", "{languages: [no]}", {"languages": ["no"]}, id="Norwegian"),
        pytest.param("cmd:x", "{a: no}", {"a": "no"}, id="command"),
    ],
)
def test_unquoted_options(tmp_path, spec, text, options):
    assert configured(tmp_path, f"{{spec: '{spec}', options: {text}}}")["default"].options == options


@pytest.mark.parametrize(
    ("flags", "chosen"),
    [
        pytest.param([], {"old": "ext:old", "new": "ext:new"}, id="none"),
        pytest.param(["new"], {"new": "ext:new"}, id="configured"),
        pytest.param(["cmd:tool --mode=fast"], {"default": "cmd:tool --mode=fast"}, id="bare"),
        pytest.param(["old", "builtin"], {"old": "ext:old", "default": "builtin"}, id="one bare"),
        pytest.param(["builtin", "jina"], {"builtin": "builtin", "jina": "jina"}, id="two bare"),
        pytest.param(["new=ext:x"], {"new": "ext:x"}, id="named"),
    ],
)
def test_flags_choose_extractors(flags, chosen):
    assert {name: spec.spec for name, (spec, _) in chosen_specs(flags, FLAGS, CONFIGURED).items()} == chosen


@pytest.mark.parametrize("flags", [["ext:a", "ext:b"], ["a=x", "a=y"]], ids=["no names", "one name twice"])
def test_each_extractor_needs_a_name(flags):
    with pytest.raises(WebbenchError, match="a name of its own"):
        chosen_specs(flags, FLAGS, {})


def test_options_apply_to_all_extractors_or_to_one():
    specs = with_options(CONFIGURED, ["a=False", "old.b=[1]", "new.c=x=y", "old.format=html", "new.format=pdf"])
    assert specs["old"][0] == Spec("ext:old", {"a": False, "b": [1]}, "html")
    assert specs["new"][0] == Spec("ext:new", {"a": False, "c": "x=y", "format": "pdf"})
    assert CONFIGURED["old"][0] == Spec("ext:old")


@pytest.mark.parametrize(
    ("option", "said"),
    [("a", "write KEY"), ("=1", "write KEY"), ("other.a=1", "write KEY"), ("format=markdwon", "mean 'markdown'")],
)
def test_a_faulty_option_is_refused(option, said):
    with pytest.raises(WebbenchError, match=said):
        with_options(CONFIGURED, [option])
