"""WebMainBench's rows."""

import pytest

from pytest_webbench.cases.datasets.webmainbench import blocks_as_markdown, claims, read, without_marks
from pytest_webbench.cases.datasets.webmainbench_marks import marked_content


def test_webmainbench_generations(project):
    marked = '<div data-anno-uid="u1">NAV<p cc-select="true" class="lead mark-selected" style=""><marked-text>keep</marked-text> it</p>TAIL<p style="display:none" cc-select="true">hidden</p></div>'
    nested = [
        [
            {"type": "title", "content": {"title_content": "keep", "level": "2"}},
            {"type": "paragraph", "content": [{"c": "it", "t": "code-inline"}]},
        ]
    ]
    rows = [
        {
            "id": "old",
            "track_id": "new",
            "html": "",
            "groundtruth_content": "keep it",
            "convert_main_content": "no",
            "out": "keep it",
            "meta": {"level": "hard", "code": ["inline"], "table": []},
        },
        {"id": "marks", "html": marked, "groundtruth_content": None, "out": "keep [it](/x)"},
        {"id": "nested", "html": "", "groundtruth_content_list": nested, "out": "## keep\n\n`it`"},
        {
            "id": "flat",
            "html": "",
            "content_list": [{"type": "equation-interline", "content": "x^2"}],
            "out": "$$x^2$$",
        },
        {"id": "list-page", "html": "", "marked_type": "unwanted", "unwanted_reason": "list"},
    ]
    project.write({"d.jsonl": rows, "e.json": {"samples": rows[:1]}, "spy.py": "def run(html): raise ValueError(html)"})
    project.write({"webbench.yaml": "isolate: false"})
    run = project.run(extractor="column:out")
    assert (run.code, len(run.summary["cases"])) == (0, 5)
    assert run.summary["cases"][3]["tags"] == ["hard", "code", "code_inline"]
    assert "1 case left out: the row is marked unwanted (list)" in run.text
    seen = project.run("d.jsonl::marks", extractor="spy:run").case("marks")["error"]
    assert '<div>NAV<p class="lead">keep it</p>TAIL<p style="display:none">hidden</p></div>' in seen


def case_of(project, **row):
    project.write({"d.jsonl": [{"html": "<p>page</p>"} | row]})
    (case,) = read(project.path / "d.jsonl")
    return case


@pytest.mark.parametrize(
    ("row", "reference"),
    [
        pytest.param({"content": "b", "groundtruth_content": "a"}, "a", id="most trusted"),
        pytest.param({"groundtruth_content": "", "main_html": "<p>a</p>"}, "<p>a</p>", id="empty gives way"),
        pytest.param({"groundtruth_content": ""}, "", id="only empty"),
        pytest.param({"groundtruth_content": None}, None, id="none"),
    ],
)
def test_which_reference_counts(project, row, reference):
    case = case_of(project, **row)
    assert (case.reference and case.reference.read()) == reference


def test_names_problems_and_skips(project):
    assert (case_of(project).name, case_of(project, id=0).name) == ("row-1", "0")
    assert case_of(project, id="old", track_id="new").saved_as == ("old",)
    assert case_of(project, html=None).problem == "the row has no `html` text"
    assert case_of(project, marked_type="Unable").skip == "the row is marked unable"


@pytest.mark.parametrize(
    ("name", "keys", "is_claimed"),
    [
        ("d.jsonl", "html id", True),
        ("d.json", "html id", False),
        ("d.json", "html track_id", True),
        ("d.jsonl", "id track_id", False),
    ],
)
def test_which_files_are_claimed(project, name, keys, is_claimed):
    project.write({name: [dict.fromkeys(keys.split(), "x")]})
    assert claims(project.path / name) is is_claimed


@pytest.mark.parametrize(
    ("block", "markdown"),
    [
        pytest.param({"type": "heading", "level": 9, "content": "a"}, "###### a", id="deep heading"),
        pytest.param({"type": "code", "content": {"code_content": "a", "language": "c"}}, "```c\na\n```", id="code"),
        pytest.param({"type": "code", "inline": True, "content": "a"}, "`a`", id="inline code"),
        pytest.param({"type": "equation-inline", "content": "x"}, "$x$", id="inline formula"),
        pytest.param({"type": "formula", "content": "$x$"}, "$x$", id="delimited formula"),
        pytest.param(
            {"type": "list", "content": {"list_attribute": "ordered", "items": [{"c": "a"}]}}, "1. a", id="list"
        ),
        pytest.param({"content": "a", "children": [{"content": "b"}]}, "a\n\nb", id="children"),
    ],
)
def test_blocks_as_markdown(block, markdown):
    assert blocks_as_markdown([block]) == markdown


def test_marks_are_removed_and_the_pages_own_attributes_stay():
    marked = '<style id="cc-extraStyle">a{}</style><p class="cc-unloaded" data-cc-select="1">a</p>'
    assert without_marks(marked) == '<p data-cc-select="1">a</p>'


def test_what_is_pruned_leaves_a_space():
    content = marked_content('<p>out<b cc-select="true">a</b><i>out</i><b cc-select="true">b</b>out</p>')
    assert '<p><b cc-select="true">a</b><span> </span><b cc-select="true">b</b> </p>' in content
