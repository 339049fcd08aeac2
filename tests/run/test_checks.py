"""`xfail` and `exclude` excuse only what they say."""

import pytest

KEPT, LOST = "Fares will not rise.", "The last boat leaves at ten."


@pytest.fixture
def suite(project):
    """A case that is known to lose a paragraph."""
    project.write({"a/source.md": KEPT, "a/expected.md": f"{KEPT}\n\n{LOST}", "out/a.md": KEPT})
    return project


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("a/expected.yaml", "xfail: false", 1),
        ("a/expected.yaml", "xfail: No", 1),
        ("a/expected.yaml", "xfail: off", 1),
        ("a/expected.json", '{"xfail": false}', 1),
        ("webbench.yaml", "xfail: {a: false}\nexclude: {a: no}", 1),
        ("webbench.yaml", "xfail: false", 1),
        ("a/expected.yaml", "xfail: yes", 0),
        ("a/expected.json", '{"xfail": true}', 0),
    ],
)
def test_false_means_false(suite, name, content, code):
    suite.write({name: content})
    run = suite.run(extractor="recorded:out")
    assert (run.code, run.checks("a")["omission"]["outcome"]) == (code, ["xfailed", "failed"][code])


@pytest.mark.parametrize(
    ("output", "failed"),
    [
        (KEPT, set()),
        (KEPT.replace("not ", ""), {"a::omission", "a::kept"}),
        ("", {"a::omission", "a::kept"}),
    ],
)
def test_xfail_never_excuses_worse(suite, output, failed):
    rules = f"rules: [{{type: present, text: not, id: kept}}, {{type: present, text: {LOST}}}]"
    suite.write({"a/expected.yaml": f"xfail: known\nthresholds: [text_edit>=1]\n{rules}"})
    suite.write({"a/snapshot.md": KEPT, "out/a.md": output})
    run = suite.run(extractor="recorded:out")
    assert (run.code, run.failed) == (bool(failed), failed)
    assert ("Causes, worst first" in run.text) == bool(failed)


def test_an_entry_that_matches_nothing_is_reported(suite):
    suite.write({"b/source.md": KEPT, "b/expected.md": KEPT, "out/b.md": KEPT})
    suite.write(
        {"webbench.yaml": "extractor: recorded:out\nxfail: {a: known, z*: gone}\nexclude: [{tag: nwes, reason: x}]"}
    )
    run = suite.run()
    assert (run.code, run.summary["notices"]) == (
        0,
        [
            "webbench.yaml:2: xfail matches no case: none has the name 'z*'",
            "webbench.yaml:3: exclude matches no case: none has the tag 'nwes'",
        ],
    )
    assert run.summary["notices"][0] in run.text
    assert suite.run("--webbench-strict").summary["problems"] == run.summary["notices"]
    assert suite.run("b").summary["notices"] == []
