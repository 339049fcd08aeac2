"""The verdict that a run gives each case, and the checks that fail for it."""

import pytest
from helpers import run_on

PAGE = "<nav>Home</nav><h1>Title</h1><p>First <b>bold</b> sentence here.</p><p>Second sentence here.</p><p>Subscribe now</p>"
TEXT = "Title\n\nFirst bold sentence here.\n\nSecond sentence here."
MARKED = TEXT.replace("bold", "**bold**")


# The snapshot and the output. A name starts with the verdict.
BY_THE_SOURCE = {
    "same": (TEXT, TEXT),
    "equivalent": (MARKED, MARKED.replace("**", "__")),
    "better-bold": (TEXT, MARKED),
    "better-heading": (TEXT, f"# {TEXT}"),
    "worse-heading": (f"# {TEXT}", TEXT),
    "worse-level": (f"# {TEXT}", f"### {TEXT}"),
    "worse-invented": (TEXT, TEXT.replace("Second", "*Second*")),
    "worse-lost": (TEXT, TEXT.replace("Second sentence here.", "")),
    "worse-appeal_gained": (TEXT, f"{TEXT}\n\nSubscribe now"),
    "worse-empty": (TEXT, ""),
}


def table(*rows):
    return "|a|b|\n|-|-|\n" + "\n".join(f"|{row}|" for row in rows)


RIGHT, IMAGE = table("c|1", "d|2", "e|3"), "One.\n\n![{}](c.png)\n\nTwo."
# The reference, a snapshot that is wrong already, and the output.
BY_THE_REFERENCE = {
    "worse-rows": (RIGHT, "a b c 1 d 2 e 3", table("c|1")),
    "worse-glued": ("We do not agree.", "We donot agree.", "We do agree."),
    "worse-repeat": (RIGHT, table("c|9", "d|2", "e|3"), table("c|9", "d|2", "e|3", "e|3")),
    "worse-not": ("Yes. Safe to eat.", "Yes.\n\nAnother story\n\nSafe to eat.", "Yes. not Safe to eat."),
    "worse-number": ("It costs 100 dollars.", "It costs dollars.", "It costs 10 dollars."),
    "worse-heading": ("## Results\n\ntext", "### Results\n\ntext", "Results\n\ntext"),
    "worse-image": (IMAGE.format("Chart"), IMAGE.format(""), "One.\n\nTwo."),
    "changed-cell": (RIGHT, table("c|9", "d|2", "e|3"), table("c|", "d|2", "e|3")),
    "better-image": (IMAGE.format("Chart"), "One.\n\nTwo.", IMAGE.format("")),
    "better-table": (RIGHT, "a b c 1 d 2 e 3", RIGHT),
}
LINKS_PAGE = "<p>First story.<p><a href=/1>More</a><p>Second story.<p><a href=/2>More</a>"
LINKS = "First story.\n\n[More](/1)\n\nSecond story.\n\n[More](/{})"
TWIN_LINKS = {"worse-twin": (LINKS.format(2), LINKS.format(1)), "better-twin": (LINKS.format(1), LINKS.format(2))}


def verdict_in(name):
    return name.partition("-")[0]


@pytest.fixture(scope="module")
def runs():
    """The runs that the tests share. `project` lasts for one test, so the first test to need a run makes it."""
    return {}


@pytest.fixture
def by_the_source(runs, request):
    """A plain run and a strict one."""
    if "source" not in runs:
        project = request.getfixturevalue("project")
        plain = run_on(project, {name: ("source.html", PAGE, *texts) for name, texts in BY_THE_SOURCE.items()})
        runs["source"] = plain, project.run("--webbench-strict", extractor="recorded:out")
    return runs["source"]


@pytest.fixture
def already_wrong(runs, request):
    if "wrong" not in runs:
        project = request.getfixturevalue("project")
        cases = {name: ("source.html", LINKS_PAGE, *texts) for name, texts in TWIN_LINKS.items()}
        for name, (reference, snapshot, output) in BY_THE_REFERENCE.items():
            project.write({f"c/{name}/expected.md": reference})
            cases[name] = ("source.txt", "", snapshot, output)
        runs["wrong"] = run_on(project, cases)
    return runs["wrong"]


@pytest.mark.parametrize("name", BY_THE_SOURCE)
def test_with_the_source_as_witness(by_the_source, name):
    plain, strict = by_the_source
    verdict = verdict_in(name)
    assert plain.verdicts[name] == verdict
    failed = {check for check in plain.failed if check.startswith(f"{name}::")}
    assert failed == ({f"{name}::snapshot"} if verdict in ("worse", "changed") else set())
    assert (f"{name}::snapshot" in strict.failed) == (verdict in ("worse", "changed", "better"))


def test_a_cause_names_its_page(by_the_source):
    plain, _ = by_the_source
    assert "heading lost on 1 page: worse-heading" in plain.text


@pytest.mark.parametrize("name", [*BY_THE_REFERENCE, *TWIN_LINKS])
def test_where_the_snapshot_was_already_wrong(already_wrong, name):
    assert already_wrong.verdicts[name] == verdict_in(name)
