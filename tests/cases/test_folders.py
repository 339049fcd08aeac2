"""Fixture folders."""

import re

import pytest

from pytest_webbench.cases import folders
from pytest_webbench.errors import InputError


def folder_with(project, names):
    project.write({f"cases/a/{name}": "" for name in names.split()})
    return project.path / "cases/a"


@pytest.mark.parametrize(
    ("names", "is_fixture"),
    [
        ("SOURCE.html expected.md", True),
        ("source.html snapshot.md", True),
        ("source.html expcted.md", True),
        ("source.html notes.md", False),
        ("source.py expected.md", False),
        ("source expected.md", False),
    ],
)
def test_what_is_a_fixture(project, names, is_fixture):
    assert folders.is_fixture(folder_with(project, names)) is is_fixture


@pytest.mark.parametrize(
    ("names", "said"),
    [
        ("source.pdf", "already has the source source.html"),
        ("expected.md expected.txt", "already has the reference expected.md"),
        ("expected.yaml expected.yml", "already has the expectations"),
        ("expcted.md", "did you mean 'expected.md'?"),
        ("expected.doc", "would not be read"),
        ("Snapshot.md", "in lower case"),
        ("snapshot.MD", "in lower case"),
    ],
)
def test_a_file_that_would_be_ignored_is_refused(project, names, said):
    with pytest.raises(InputError, match=re.escape(said)):
        folders.read(folder_with(project, f"source.html {names}") / "source.html")


def test_a_fixture_is_one_case(project):
    project.write({"cases/a/expected.yaml": "tags: sea"})
    (case,) = folders.read(folder_with(project, "source.html expected.txt expected.md.bak") / "source.html")
    assert (case.name, case.reference.format, case.tags, case.rules_are_promises) == ("a", "text", ["sea"], True)


def test_readabilitys_metadata_becomes_field_rules(project):
    project.write({"cases/a/expected-metadata.json": {"byline": None, "dir": None, "lang": "en", "readerable": True}})
    (case,) = folders.read(folder_with(project, "source.html") / "source.html")
    assert ([rule.id for rule in case.rules], case.rules_are_promises) == (["byline", "lang"], False)


@pytest.mark.parametrize(
    ("names", "is_among_cases", "reported"),
    [
        ("expected.md snapshot.md", False, ["expected.md"]),
        ("expected.md sorce.html", False, ["expected.md"]),
        ("snapshot.md", False, ["snapshot.md"]),
        ("expected.md ../b/source.html", False, ["expected.md"]),
        ("expected.md", True, ["expected.md"]),
        ("expected.md", False, []),
        ("expected.png", True, []),
        ("expected.md source.html", True, []),
    ],
    ids=str,
)
def test_a_lost_source_is_reported_once(project, names, is_among_cases, reported):
    files = folder_with(project, names).iterdir()
    assert [file.name for file in files if folders.has_lost_its_source(file, is_among_cases=is_among_cases)] == reported


def test_new_fixtures_do_not_go_into_a_dataset(project):
    project.write({"d.jsonl": ""})
    dataset, cases = project.path / "d.jsonl", project.path / "cases"
    assert folders.home_of_new_fixtures([dataset, cases], project.path) == cases
    assert folders.home_of_new_fixtures([dataset], project.path) == project.path / "fixtures"
