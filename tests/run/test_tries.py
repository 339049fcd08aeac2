"""An extractor that varies: only what every new try has against every stored one counts."""

import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import ALL, FAULTS, PAGE, A, B, D, text

from pytest_webbench.cli import main
from pytest_webbench.document import Document
from pytest_webbench.sources import CaseSource
from pytest_webbench.verdict.standard import Standard
from pytest_webbench.verdict.steadiness import Steadiness

EXTRACTOR = """
    import json, pathlib
    import pytest_webbench as wb
    def extract(case):
        path = pathlib.Path(f"{case.name}.queue")
        first, *rest = json.loads(path.read_text())
        path.write_text(json.dumps(rest))
        return wb.Extraction(**first) if isinstance(first, dict) else first.strip()
"""


def noisy(*words, base=ALL):
    """A try for each word, in which that one is misspelt."""
    return [base.replace(word, f"{word}x", 1) for word in words]


STORED = noisy("wheel", "sacks", "guide")
NO_NOT = ALL.replace(" not", "")
# The new tries, the verdict, and how many of them it takes.
CASES = {
    "first_as_stored": (STORED[:1], "same", 1),
    "second_as_stored": (STORED[1:2], "equivalent", 1),
    "noise": (noisy("sluice", "climb"), "equivalent", 2),
    "noise_twice_on_a_word": ([*noisy("climb", "climb"), ALL], "equivalent", 3),
    "noise_thrice_in_other_ways": ([ALL.replace("climb", it) for it in ("clim", "climbx", "cilmb")], "equivalent", 3),
    "a_paragraph_comes_and_goes": ([text(A, B, D), *noisy("Children", "climb")], "equivalent", 3),
    "added_at_the_end": ([f"{ALL} um", ALL], "equivalent", 2),
    "once_empty": (["", ALL], "equivalent", 2),
    "always_empty": (["", "", ""], "worse", 3),
    "word_lost": (noisy("sluice", "must", "climb", base=NO_NOT), "worse", 3),
    "word_invented": (noisy("Flour", "sold", "hour", base=FAULTS["word_invented"]), "worse", 3),
    "always_another_number": ([ALL.replace("25", it) for it in ("26", "35", "52")], "worse", 3),
    "break_lost": (noisy("sluice", "Flour", "climb", base=FAULTS["paragraphs_joined"]), "worse", 3),
    "crash_on_the_second": ([NO_NOT, None], "worse", 2),
}


def run(project, queues, *flags):
    project.write({"moody.py": EXTRACTOR})
    for name, queue in queues.items():
        project.write({f"c/{name}/source.html": PAGE, f"{name}.queue": [*queue, ALL, ALL]})
    return project.run("c", "--webbench-tries=3", *flags, extractor="moody:extract")


def test_only_steady_differences_count(project):
    run(project, dict.fromkeys(CASES, STORED), "--snapshot-update")
    result = run(project, {name: case[0] for name, case in CASES.items()})
    assert result.verdicts == {name: case[1] for name, case in CASES.items()}
    left = {name: len(json.loads((project.path / f"{name}.queue").read_text())) for name in CASES}
    assert {name: len(case[0]) + 2 - left[name] for name, case in CASES.items()} == {
        name: case[2] for name, case in CASES.items()
    }
    assert [it["message"][:32] for it in result.case("word_lost")["findings"]] == ["'not' is missing from 'Children "]
    assert (result.case("noise")["flaky"], result.case("noise")["tries"]) == ({"text changed": 4}, 2)
    assert "Flaky differences, which pass\n  text changed: " in result.text
    assert "on a further try" in result.case("crash_on_the_second")["error"]


def test_an_emptied_try_is_not_stored_and_accept_stores_the_others(project):
    run(project, {"a": ["", ALL, STORED[0]]}, "--snapshot-update")
    assert (project.path / "c/a/snapshot.md").read_text() == ALL
    tries = noisy("sluice", "Flour", "hour", base=NO_NOT)
    assert run(project, {"a": tries}).verdicts == {"a": "worse"}
    assert main(["accept", "a", "--worse"]) == 0
    others = json.loads((project.path / "c/a/snapshot.json").read_text())["tries"]
    assert {(project.path / "c/a/snapshot.md").read_text(), *(other["content"] for other in others)} == set(tries)


def stored_tries(project):
    data = project.path / "c/a/snapshot.json"
    others = json.loads(data.read_text())["tries"] if data.exists() else []
    return [(project.path / "c/a/snapshot.md").read_text(), *(other["content"] for other in others)]


DAMAGED = [NO_NOT, *noisy("sluice", "Flour")]
RESPELT = f"{ALL}\n"
WITH_A_FIELD = [{"content": content, "fields": {"author": "Ann"}} for content in DAMAGED]


@pytest.mark.parametrize(
    ("tries", "flags", "code", "stored"),
    [
        pytest.param(DAMAGED, [], 0, [ALL], id="only noise"),
        pytest.param([ALL, *DAMAGED[:2]], [], 0, [ALL], id="noise behind a first try that is the same"),
        pytest.param([NO_NOT, {"content": RESPELT}, DAMAGED[1]], [], 0, [RESPELT], id="one sound try"),
        pytest.param(WITH_A_FIELD, [], 1, [ALL], id="a change among noise"),
        pytest.param(DAMAGED, ["--webbench-accept-worse"], 0, DAMAGED, id="with consent"),
    ],
)
def test_an_update_stores_no_damaged_try(project, tries, flags, code, stored):
    run(project, {"a": [ALL]}, "--snapshot-update")
    result = run(project, {"a": tries}, "--snapshot-update", *flags)
    assert (result.code, sorted(stored_tries(project))) == (code, sorted(stored))
    assert ("--webbench-accept-worse" in result.checks("a")["snapshot"]["message"]) == bool(code)


def test_accept_needs_consent_if_every_try_is_damaged(project):
    run(project, {"a": [ALL]}, "--snapshot-update")
    assert run(project, {"a": WITH_A_FIELD}).verdicts == {"a": "changed"}
    assert (main(["accept", "a"]), stored_tries(project)) == (1, [ALL])


def test_a_try_that_repeats_itself_does_not_drive_out_the_others(project):
    run(project, {"a": [ALL, text(*[ALL] * 5), ALL]}, "--snapshot-update")
    assert stored_tries(project)[0] == ALL


@pytest.mark.parametrize(("authors", "verdict"), [(["Bo", "Cy", "Ann"], "equivalent"), (["Cy", "Cy", "Di"], "changed")])
def test_fields(project, authors, verdict):
    def signed(*names):
        return {"a": [{"content": ALL, "fields": {"author": name}} for name in names]}

    run(project, signed("Eve", "Ann", "Ann"), "--snapshot-update")
    assert run(project, signed(*authors)).verdicts["a"] in (verdict, "same")


def test_without_a_snapshot_the_reference_and_the_rules_judge_and_the_first_try_is_scored(project):
    for name in "ab":
        project.write(
            {f"c/{name}/expected.md": ALL, f"c/{name}/expected.yaml": "rules: [{type: present, text: must not}]"}
        )
    result = run(project, {"a": [NO_NOT, ALL], "b": [NO_NOT] * 3})
    assert result.failed == {"b::omission", "b::present"}
    assert result.case("a")["metrics"]["text_edit"] == result.case("b")["metrics"]["text_edit"] < 1


@given(st.integers())
def test_noise_never_hides_a_changed_number(seed):
    random = Random(seed)

    def tries(content):
        words = [word for word in content.split() if word.isalpha() and len(word) > 3]
        return [Document(it) for it in noisy(*random.sample(words, 3), base=content)]

    steadiness = Steadiness(Standard(CaseSource(None, None)), tries(ALL))
    for document in tries(FAULTS["digit"]):
        steadiness.add(document)
    comparison = steadiness.comparisons[0]
    assert any("25" in comparison.old.text_of(it.old) for it in steadiness.steady(0))
