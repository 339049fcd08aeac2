"""Records through pytest and the commands, as a user has them."""

import json

import pytest
from invoices import INVOICE, PAGE, edited, pdf

ROPE, TAR, OAK = INVOICE["lines"]
WRONG = edited({"lines[1].total": 36.5})
WRONG_LINE = "the field 'lines[1].total' changed: 35.0 became 36.5; the source has only the old value"
ABSENT_LINE = "the field 'lines[1].total' is 36.5, which the source does not have"
EXTRACTOR = """
    import json, pathlib
    def extract(case):
        path = pathlib.Path(f"{case.name}.queue")
        first, *rest = json.loads(path.read_text())
        path.write_text(json.dumps(rest or [first]))
        return first
"""


def run(project, outputs, *arguments, source=("html", PAGE), **settings):
    """Run a case for each name, whose extractor returns these records in turn."""
    project.write({"ext.py": EXTRACTOR, "c/webbench.yaml": json.dumps({"isolate": False, **settings})})
    for name, records in outputs.items():
        project.write({f"c/{name}/source.{source[0]}": source[1], f"{name}.queue": records})
    return project.run("c", *arguments, extractor="ext:extract")


def findings(result, name):
    return [(note["status"], note["label"]) for note in result.case(name)["findings"]]


@pytest.mark.parametrize(
    ("source", "place"), [(("pdf", pdf()), "bbox"), (("html", PAGE), "element")], ids=["pdf", "page"]
)
def test_a_wrong_number_its_mending_and_a_new_order(project, source, place):
    stored = {"wrong": [INVOICE], "mended": [WRONG], "moved": [INVOICE], "kept": [INVOICE]}
    first = run(project, stored, "--snapshot-update", source=source)
    assert first.code == 0
    assert "The sources have 47 of the 48 values in 4 records; 1 may be computed or invented." in first.text
    assert f"mended: {ABSENT_LINE}" in first.text
    outputs = {"wrong": [WRONG], "mended": [INVOICE], "moved": [edited({"lines": [OAK, ROPE, TAR]})]}
    result = run(project, outputs, "--webbench-html=report.html", source=source)
    assert result.verdicts == {"wrong": "worse", "mended": "better", "moved": "changed", "kept": "same"}
    assert "Overall level: 1 field damaged, 1 mended and 1 unjudged change in the 3 records that differ." in result.text
    assert findings(result, "moved") == [("changed", "items of lines reordered")]
    (damage,) = result.case("wrong")["findings"]
    assert damage["message"].startswith(WRONG_LINE)
    assert place in damage["source"]
    excerpts = result.case("wrong")["excerpts"]
    assert '[["35.0", "", "-", [0]], ["36.5", "", "+", [0]]]' in json.dumps(excerpts["from_snapshot"])
    assert excerpts["quotations"][0]["findings"] == [0]


def test_a_value_that_the_source_lacks_fails_nothing_on_a_first_run(project):
    project.write({"c/a/expected.yaml": "fields: {seller: {name: Holm Chandlery}, 'lines[0].total': 1250.00}"})
    result = run(project, {"a": [WRONG]}, "--webbench-html=report.html")
    assert (result.code, result.summary["causes"]) == (0, [])
    assert findings(result, "a") == [("known", "field lines[].total not in the source")]
    assert "is 36.5, which the source does not have" in (project.path / "report.html").read_text()
    assert "Faults in" not in result.text


def test_one_decision_settles_a_field_in_all_cases(project, webbench):
    run(project, {"a": [INVOICE], "b": [INVOICE]}, "--snapshot-update")
    result = run(project, {"a": [WRONG], "b": [edited({"lines[2].total": 7.77})]})
    assert "Overall worse: 2 fields damaged, 0 mended and 0 unjudged changes in the 2 records" in result.text
    (cause,) = result.summary["causes"]
    assert cause["label"] == "field lines[].total changed"
    assert "  lines[1].total: [-35.0-] {+36.5+}  in {" in webbench("show", "a")[1]
    assert "2 snapshots written" in webbench("review", typed="a\n")[1]


@pytest.mark.parametrize(
    ("settings", "verdict"),
    [
        ({}, "worse"),
        ({"skip": ["fields"]}, "equivalent"),
        ({"skip": ["field changed"]}, "changed"),
        ({"skip": ["items reordered"], "mask": [r"2026-\d\d-\d\d"]}, "equivalent"),
    ],
    ids=str,
)
def test_skip_and_mask(project, settings, verdict):
    run(project, {"a": [INVOICE]}, "--snapshot-update")
    output = edited({"date": "2026-09-09", "lines": [TAR, ROPE, OAK]})
    assert run(project, {"a": [output]}, **settings).verdicts == {"a": verdict}


def test_a_rule_that_comes_to_pass_mends_only_its_own_path(project):
    project.write({f"c/{name}/expected.yaml": "fields: {'lines[1].total': 36.5}" for name in "ab"})
    run(project, {"a": [INVOICE], "b": [INVOICE]}, "--snapshot-update")
    also_lost = edited({"lines[1].total": 36.5, "lines[0].total": None})
    assert run(project, {"a": [WRONG], "b": [also_lost]}).verdicts == {"a": "better", "b": "worse"}


def test_tries_judge_each_path_by_itself(project):
    other = {"lines[0].total": 9.99}
    shuffled = edited({"lines": [{**TAR, "total": 37.5}, OAK, ROPE]})
    tries = {
        "steady": [edited({"lines[1].total": 36.5, **other}), shuffled, WRONG],
        "flaky": [WRONG, edited(other), edited({"lines[2].total": 9.99})],
        "lost_or_wrong": [WRONG, edited({"lines": [ROPE, OAK]}), WRONG],
        "as_stored": [WRONG],
        "half_mended": [INVOICE, edited({"lines[1].total": 37.5})],
    }
    stored = {name: [INVOICE] for name in tries} | {"half_mended": [WRONG]}
    stored["as_stored"] = [INVOICE, edited({"lines": [OAK, ROPE, WRONG["lines"][1]]})]
    run(project, stored, "--snapshot-update", tries=3)
    result = run(project, tries, tries=3)
    assert result.verdicts == {
        "steady": "worse",
        "flaky": "equivalent",
        "lost_or_wrong": "worse",
        "as_stored": "equivalent",
        "half_mended": "changed",
    }
    assert [note["message"].startswith(WRONG_LINE) for note in result.case("steady")["findings"]] == [True]
    assert "field lines[].total changed" in result.case("flaky")["flaky"]


def test_a_try_that_lost_most_values_is_not_stored_to_excuse_later_losses(project):
    nearly_empty = {"total": 25285.0}
    run(project, {"a": [INVOICE, nearly_empty]}, "--snapshot-update", tries=2)
    assert run(project, {"a": [nearly_empty]}, tries=2).verdicts == {"a": "worse"}


def test_a_title_without_a_text_does_not_raise_a_compared_extractors_mean(project):
    outputs = {"a": [{"title": "Invoice"}], "b": [PAGE]}
    result = run(project, outputs, "--webbench-extractor=other=builtin")
    (titled,) = [case for case in result.summary["cases"] if case["name"] == "a" and case["extractor"] != "other"]
    assert (titled["metrics"]["fidelity"], [note["cause"] for note in titled.get("findings", [])]) == (0, [])


@pytest.mark.parametrize(
    ("record", "code", "said"),
    [
        pytest.param(INVOICE, 0, "source has 12 of the 12 values", id="right"),
        pytest.param(WRONG, 0, ABSENT_LINE, id="computed or invented"),
        pytest.param({}, 1, "the output is empty", id="empty"),
        pytest.param({"paid": True}, 1, "not checked", id="nothing to check"),
    ],
)
def test_verify(project, webbench, record, code, said):
    project.write({"in/a.html": PAGE, "out/a.json": record})
    for paths in (("in/a.html", "out/a.json"), ("in", "out")):
        returned, printed = webbench("verify", *paths, "--html", "report.html")
        assert returned == code
        assert said in printed
