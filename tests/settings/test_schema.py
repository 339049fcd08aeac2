"""What the settings may be."""

import re

import msgspec
import pytest

from pytest_webbench.settings.schema import CaseMark, Settings, Template


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        pytest.param({"source": "{id}.html"}, "`source` must hold {name}", id="no name"),
        pytest.param({"expected": "{name}.{ext}.md"}, "the same other placeholders", id="other placeholders"),
        pytest.param({"expected": "{name}/../a.md"}, "`..` after a placeholder", id="leaves its folder"),
        pytest.param({"expectations": "{name}.md"}, "must end in .yaml", id="expectations"),
        pytest.param({"url": "example.org/{name}"}, "a whole address", id="no scheme"),
        pytest.param({"url": "https://example.org/{id}"}, "no placeholder that", id="placeholder in url"),
    ],
)
def test_a_faulty_template_is_refused(fields, said):
    with pytest.raises(ValueError, match=re.escape(said)):
        Template(**{"source": "{name}.html"} | fields)


def test_a_templates_folders_end_before_its_first_placeholder():
    assert Template("../a/b/p-{name}/x.html", expectations="{name}.YAML").folders == ["../a/b", ""]


@pytest.mark.parametrize(
    ("fields", "covers"),
    [
        pytest.param({"name": "news/*"}, True, id="pattern"),
        pytest.param({"name": "NEWS/*"}, False, id="letter case"),
        pytest.param({"name": "news/[1]"}, True, id="a name that looks like a pattern"),
        pytest.param({"tag": "hard"}, True, id="tag"),
        pytest.param({"name": "*", "tag": "easy"}, False, id="only the name fits"),
        pytest.param({"name": "blog/*", "tag": "hard"}, False, id="only the tag fits"),
    ],
)
def test_which_cases_a_mark_covers(fields, covers):
    assert CaseMark("why", **fields).covers("news/[1]", ["hard"]) is covers


def test_a_mark_says_which_cases_it_is_for():
    assert str(CaseMark("why", "a*", "hard")) == "the name 'a*' with the tag 'hard'"
    with pytest.raises(ValueError, match="give a `name` pattern or a `tag`"):
        CaseMark("why")


@pytest.mark.parametrize(
    ("key", "allowed", "refused"),
    [("tries", 1, 0), ("tries", 20, 21), ("jobs", 1, 0), ("jobs", 256, 257), ("timeout", 0.1, 0)],
)
def test_limits(key, allowed, refused):
    assert getattr(msgspec.convert({key: allowed}, Settings), key) == allowed
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert({key: refused}, Settings)
