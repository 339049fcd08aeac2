"""How checks come out, and what `xfail` and `exclude` excuse."""

import pytest

from pytest_webbench.cases.model import RuleSpec
from pytest_webbench.run.checklist import Checklist
from pytest_webbench.run.checks import checks_after_failure, relative_check
from pytest_webbench.run.results import CaseResult
from pytest_webbench.settings.expressions import parse_threshold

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
    assert ("What broke" in run.text) == bool(failed)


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


def test_the_first_selected_check_carries_an_extractions_error():
    checklist = Checklist([RuleSpec("present", {})], (), ("order",), has_robustness=False)
    checks = checks_after_failure(checklist, "it crashed", {"order", "snapshot"})
    assert [(check.outcome, check.score) for check in checks.values()] == [
        ("skipped", None),
        ("error", 0),
        ("skipped", 0),
        ("skipped", None),
    ]
    assert checks["order"].message == "it crashed"


@pytest.mark.parametrize(
    ("before", "after", "outcome"),
    [
        pytest.param({"overall": 0.5}, {"overall": 0.5}, "passed", id="equal"),
        pytest.param({"overall": 0.5}, {"overall": 0.4}, "failed", id="lower"),
        pytest.param({"overall": 0.5}, {}, "failed", id="lost"),
        pytest.param({}, {"overall": 0.4}, "skipped", id="none before"),
    ],
)
def test_a_relative_threshold(before, after, outcome):
    result = CaseResult(name="a", nodeid="a", extractor="x", tags=[], verdict="changed", metrics=after, before=before)
    assert relative_check(parse_threshold("overall>=before"), result).outcome == outcome


@pytest.mark.parametrize(
    ("expected", "flags", "failed"),
    [
        pytest.param("rules: [{type: present, text: Fares}]", [], set(), id="a rule"),
        pytest.param("rules: [{type: present, text: Fares}]", ["--webbench-strict"], {"b::snapshot"}, id="strict"),
        pytest.param("thresholds: [success_rate>=1]", [], {"b::snapshot"}, id="a threshold that ignores the content"),
    ],
)
def test_a_case_without_a_snapshot_needs_a_check_of_its_content(project, expected, flags, failed):
    project.write({"b/source.md": KEPT, "b/expected.yaml": expected, "out/b.md": KEPT})
    assert project.run(*flags, extractor="recorded:out").failed == failed


def test_a_worse_case_shows_its_damage_among_much_that_is_unjudged(project):
    notes = [" ".join(f"note{number}word{index}" for index in range(40)) for number in range(5)]
    kept = [f"The boat number {number} does not leave from the north pier on Sundays." for number in range(90)]
    blocks = [f"<p>{text}</p>" for text in kept]
    lines = list(kept)
    for number, note in reversed(list(enumerate(notes))):
        blocks.insert(10 * number + 1, f'<div class="box-{"abcde"[number]}">{note}</div>')
        lines.insert(10 * number + 1, note)
    output = "\n\n".join([*kept[:-1], kept[-1].replace("not ", "")])
    project.write({"a/source.html": "".join(blocks), "a/snapshot.md": "\n\n".join(lines), "out/a.md": output})
    message = project.run("a", extractor="recorded:out").checks("a")["snapshot"]["message"]
    assert message.startswith("worse than the snapshot: unjudged: ")
    assert "'not' is missing" in message
