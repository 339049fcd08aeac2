"""The settings `content` and `furniture`."""

import pytest
from samples import A, B, C, D, E, article, text

from pytest_webbench.document import Document
from pytest_webbench.settings.page_selectors import PageSelectors
from pytest_webbench.sources.web import WebPage

PAGE = article(A, B, f"<p class=note>{C}", after=f"<div class=extra><p>{D}</div><div id=comments><p>{E}</div>")
BODY = text(A, B)
# The initial of the role of the navigation and of A to E.
SETTLED = {
    "neither": ((), (), "FCCOOL"),
    "content": (("article",), (), "FCCCFF"),
    "several": (("article", "#comments"), (), "FCCCFC"),
    "whole page": (("body",), (), "CCCCCC"),
    "root": (("html",), (), "CCCCCC"),
    "furniture alone": ((), ("#comments",), "FCCOOF"),
    "furniture inside content": (("body",), (".note",), "CCCFCC"),
    "content inside furniture": (("p",), (".extra",), "FCCCFC"),
    "content that matches nothing": (("main",), (".extra",), "FCCOFL"),
    "content that matches no text": (("head",), (), "FCCOOL"),
}


def read(html, content=(), furniture=()):
    return WebPage(Document(html, "html", is_page=True), PageSelectors(content, furniture))


def initials(page):
    return "".join(page.role_at(line.stretch.start).name[0] for line in page.lines)


@pytest.mark.parametrize(("content", "furniture", "roles"), SETTLED.values(), ids=SETTLED)
def test_selectors_overrule_the_signs(content, furniture, roles):
    assert initials(read(PAGE, content, furniture)) == roles


def test_selected_furniture_is_not_taken_for_the_body():
    html = article(A, B, after=f"<div class=talk>{f'<p>{E}' * 6}</div>")
    assert initials(read(html, furniture=(".talk",))) == "FCCFFFFFF"


def test_a_part_of_a_line_makes_it_content_or_is_clutter():
    html = "<p>Rye costs <b>two</b> euros<p>Oats<table><tr><td>Spelt<td class=n>3<tr><td>Malt<td>4</table>"
    assert initials(read(html, content=("b, .n",))) == "CFCF"
    page = read(html, furniture=("b",))
    assert [page.is_clutter(word) for word in page.flat.words_in(page.lines[0].stretch)] == [False, False, True, False]


def write_cases(project, files, snapshot=BODY, output=BODY):
    for name, page in (("a", PAGE), ("b", PAGE.replace("extra", "more"))):
        project.write({f"c/{name}/source.html": page, f"c/{name}/snapshot.md": snapshot, f"out/{name}.md": output})
    project.write(files)


PLACES = {
    "unset": ({}, {"a": "changed", "b": "changed"}),
    "pyproject": ({"pyproject.toml": "[tool.webbench]\ncontent = 'article'"}, {"a": "better", "b": "better"}),
    "folder": ({"c/webbench.yaml": "furniture: [.extra]  # a box"}, {"a": "better", "b": "changed"}),
    "case": (
        {"c/webbench.yaml": "content: article", "c/b/expected.yaml": "content: body"},
        {"a": "better", "b": "worse"},
    ),
    "unset for a case": (
        {"c/webbench.yaml": "content: article", "c/b/expected.yaml": "content: []"},
        {"a": "better", "b": "changed"},
    ),
}


@pytest.mark.parametrize(("files", "verdicts"), PLACES.values(), ids=PLACES)
def test_the_settings_decide_verdicts_also_of_an_extractor_that_keeps_navigation(project, files, verdicts):
    write_cases(project, files, text("[Home](/)", A, B, D), text("[Home](/)", A, B))
    run = project.run("c", extractor="recorded:out")
    assert (run.verdicts, run.summary["problems"]) == (verdicts, [])


MALFORMED = {
    "pyproject": ("pyproject.toml", "[tool.webbench]\ncontent = 'p >'", "2: content: 'p >' is not a CSS selector"),
    "list": ("c/webbench.yaml", "furniture:\n- nav\n- 'a['", "3: furniture: 'a[' is not a CSS selector"),
    "empty": ("c/a/expected.yaml", "content: ''", "1: content: '' is not a CSS selector"),
    "id": ("c/webbench.yaml", "seed: 1\nfurniture: #comments", "2: YAML reads #comments as a comment"),
    "id in a list": ("c/a/expected.yaml", "content:\n  - div #story", "2: YAML reads #story as a comment"),
}


@pytest.mark.parametrize(("file", "setting", "message"), MALFORMED.values(), ids=MALFORMED)
def test_a_malformed_selector_is_refused_at_its_line(project, file, setting, message):
    write_cases(project, {file: setting})
    run = project.run("c", extractor="recorded:out")
    assert run.code
    assert f"{file}:{message}" in run.text


@pytest.mark.parametrize("file", ["c/webbench.yaml", "c/a/expected.yaml"])
def test_a_selector_that_matches_on_no_page_fails_an_unchanged_run(project, file):
    write_cases(project, {file: "furniture:\n- .extra\n- .extar"})
    run = project.run("c", extractor="recorded:out")
    assert (run.code, run.verdicts) == (1, {"a": "same", "b": "same"})
    assert run.summary["problems"] == [f"{file}:3: furniture: '.extar' matches on no page of this run"]


@pytest.mark.parametrize("arguments", [["c/b"], ["c", "--deselect=c/a"]], ids=["path", "deselected"])
def test_a_part_of_the_cases_need_not_match(project, arguments):
    write_cases(project, {"c/webbench.yaml": "furniture: .extra"})
    run = project.run(*arguments, extractor="recorded:out")
    assert (run.code, run.verdicts) == (0, {"b": "same"})
