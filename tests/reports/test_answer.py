"""The answer in a sentence, for a first run, a change and a comparison."""

import pytest
from helpers import case_result, run_on
from samples import ALL, A, B, C, D, article, text

from pytest_webbench.reports import ranking, tables, terminal
from pytest_webbench.reports.answer import answer_of
from pytest_webbench.reports.conclusion import conclude
from pytest_webbench.reports.summary import Plan
from pytest_webbench.run.results import Check
from pytest_webbench.verdict.notes import Note, Weight

PAGE = article(A, B, C, D)


def answer(cases, **options):
    return answer_of(conclude(Plan(), cases), **options)


def changed(*pairs, metric="fidelity"):
    return [
        case_result(str(number), verdict="changed", before={metric: before}, metrics={metric: after})
        for number, (before, after) in enumerate(pairs)
    ]


def rivals(metric="fidelity", **scores):
    return [
        case_result(str(number), name, "new", metrics={metric: score})
        for name, own in scores.items()
        for number, score in enumerate(own)
    ]


@pytest.mark.parametrize(
    ("pairs", "sentence"),
    [
        ([(0.5, 0.9)] * 9 + [(0.5, 0.4)], "better: fidelity 0.50 to 0.85 on the 10 outputs that differ; 9 up, 1 down."),
        ([(0.9, 0.5)] * 9 + [(0.4, 0.5)], "worse: fidelity 0.85 to 0.50 on the 10 outputs that differ; 1 up, 9 down."),
        (
            [(0.5, 0.9), (0.5, 0.2)] * 3,
            "level: fidelity 0.50 to 0.55 on the 6 outputs that differ; 3 up, 3 down, which is within noise.",
        ),
        ([(0.9, 0.9)], "level: fidelity 0.90 to 0.90 on the 1 output that differs; 0 up, 0 down."),
        ([(1, 0.9993)], "worse: fidelity 1.000 to 0.999 on the 1 output that differs; 0 up, 1 down."),
        ([(1, 1)] * 3 + [(1, 0)] * 2, "worse: fidelity 1.00 to 0.60 on the 5 outputs that differ; 0 up, 2 down."),
    ],
    ids=["gain", "loss", "noise", "tie", "slight loss", "only losses"],
)
def test_a_change_is_judged_by_the_paired_interval(pairs, sentence):
    assert answer([*changed(*pairs), case_result("same")]).sentences == [f"Overall {sentence}"]


def test_a_change_without_fidelity():
    (by_fields,) = answer(changed((1, 0.5), metric="field_accuracy")).sentences
    assert by_fields.startswith("Overall worse: field_accuracy 1.00 to 0.50")
    (unknown,) = answer([case_result(verdict="worse")]).sentences
    assert unknown == "No score can tell whether this is a gain, on the 1 output that differs."
    (partly,) = answer([*changed((1, 0.5)), case_result(verdict="changed")]).sentences
    assert "on 1 of the 2 outputs that differ" in partly


@pytest.mark.parametrize(
    ("cases", "sentence"),
    [
        ([], "No case ran."),
        ([case_result()], "Overall level: no output differs from its snapshot."),
        ([case_result(verdict="new", metrics={"success_rate": 1})], "Nothing could judge the 1 output."),
        ([case_result(verdict="new", error="boom")], "Faults in 1 of 1 output."),
    ],
)
def test_a_run_with_little_to_say(cases, sentence):
    assert answer(cases).sentences == [sentence]


@pytest.mark.parametrize(
    ("scores", "sentence"),
    [
        ({"a": [0.5] * 5, "b": [0.9] * 5}, "b leads, with 0.90 mean fidelity on 5 cases; then a 0.50."),
        (
            {"a": [0.9, 0.5] * 3, "b": [0.6, 0.7] * 3, "c": [0.1] * 6},
            "No extractor leads: a 0.70 and b 0.65 are within noise, by mean fidelity on 6 cases; then c 0.10.",
        ),
        (
            {"a": [0.5], "b": [0.9]},
            "No extractor leads: b 0.90 and a 0.50 have too few cases to tell, by mean fidelity on 1 case.",
        ),
    ],
)
def test_a_leader_must_beat_every_other(scores, sentence):
    assert answer(rivals(**scores)).sentences == [sentence]


@pytest.mark.parametrize(("is_from_benchmark", "first"), [(False, "a"), (True, "b")])
def test_own_files_rank_by_fidelity_and_a_benchmark_by_its_metric(is_from_benchmark, first):
    cases = rivals(a=[0.9] * 5, b=[0.5] * 5)
    for case in cases:
        case.metrics["overall"] = 1 - case.metrics["fidelity"]
        case.is_from_benchmark = is_from_benchmark
    assert answer(cases).sentences[0].startswith(f"{first} leads")


def test_a_crash_is_no_speed():
    cases = rivals(good=[0.9] * 2, half=[0.9, 0], broken=[0, 0])
    for case in cases:
        works = bool(case.metrics["fidelity"])
        case.error = None if works else "boom"
        case.metrics |= {"success_rate": float(works), "latency_ms": 50 if works else 1, "cost": float(works)}
    summary = conclude(Plan(), cases)
    assert summary.extractors["half"].metrics["latency_p50_ms"] == 50
    assert ranking.frontier(summary, "latency_p50_ms") == ["good"]
    assert "broken" not in ranking.frontier(summary, "cost")
    assert answer_of(summary).tallies[1:] == ["half: 2 cases: 1 error, 1 new", "broken: 2 cases: 2 errors"]


def test_rules_are_counted_by_type():
    cases = rivals("rule_pass_rate", a=[1, 1], b=[1, 0])
    for case in cases:
        score = case.metrics["rule_pass_rate"]
        case.checks = [
            Check("r1", "order", "passed" if score else "failed", score),
            Check("snapshot", "snapshot", "failed", 0),
        ]
    assert tables.rule_type_table(conclude(Plan(), cases)).rows == [["order", "100.0%", "50.0%", "2"]]


def test_a_section_has_the_most_harmful_and_the_most_widespread():
    def case(name, cause, words):
        note = Note(Weight.DAMAGE, "omission", cause, "", f"{cause} in {name}", words)
        return case_result(name, verdict="worse", findings=[note])

    cases = [case(f"large{size}", f"cause {size}", 100 * size) for size in range(1, 9)]
    cases += [case(f"small{number}", "image added", 0) for number in range(3)]
    (section,) = answer(cases).sections
    assert [family.label for family in section.families[:4]] == [
        *(f"cause {size} in large{size}" for size in (8, 7, 6)),
        "image added",
    ]
    assert (section.title, len(section.families), section.more) == ("What broke", 6, 3)
    assert answer(cases, every_cause=True).sections[0].more == 0


def test_a_long_summary_ends_with_its_answer_too():
    lines = list(terminal.lines(conclude(Plan(), changed(*[(1, 0.5)] * 20))))
    assert lines[0] == lines[-2]
    assert lines[0].startswith("Overall worse")


def test_a_first_run_says_what_is_wrong(project):
    project.write({"p/cut.html": PAGE, "out/cut.md": text(A, B), "p/whole.html": PAGE, "out/whole.md": ALL})
    for flags in ([], ["--snapshot-update"]):
        run = project.run(
            "--webbench-cases=p/{name}.html", "--webbench-markdown=r.md", *flags, extractor="recorded:out"
        )
        run.result.stdout.fnmatch_lines(
            ["Faults in 1 of 2 outputs: fidelity 0.* (text 0.*", "Commonest faults", "  text lost* on 1 page: cut *"]
        )
        assert (project.path / "r.md").read_text().splitlines()[2].startswith("**Faults in 1 of 2 outputs")


def test_a_rule_that_has_always_failed_is_not_blamed_on_a_change(project):
    rule = "rules: [{type: present, text: lighthouse}]"
    project.write({"a/source.html": PAGE, "a/expected.md": ALL, "a/expected.yaml": rule, "out/a.md": ALL})
    first = project.run("--snapshot-update", extractor="recorded:out")
    first.result.stdout.fnmatch_lines(["Faults in 1 of 1 output."])
    second = project.run(extractor="recorded:out")
    second.result.stdout.fnmatch_lines(
        ["Overall level: no output differs from its snapshot, but 1 case fails.", "What fails", "  present rules *"]
    )
    assert "What broke" not in second.text


def test_a_comparison_says_who_is_best_at_what(project):
    for number in range(5):
        project.write({f"p/{number}.html": PAGE, f"all/{number}.md": ALL, f"cut/{number}.md": text(A, B, C)})
    run = project.run(
        "--webbench-cases=p/{name}.html", "--webbench-extractor=x=recorded:cut", extractor="y=recorded:all"
    )
    run.result.stdout.fnmatch_lines(
        [
            "y leads, with 1.00 mean fidelity on 5 cases; then x 0.*",
            "Best at text and markup: y; at order: all alike.",
            "  y: recorded:all",
            "Commonest faults of x",
        ]
    )
    assert {name for cause in run.summary["causes"] for name in cause["extractors"]} == {"x"}


def test_a_net_gain_fails_comes_last_and_is_accepted_on_request(project, webbench):
    project.write({"pytest.ini": "[pytest]"})
    cases = {"gain": (A, text(B, C, D)), "loss": (ALL, ALL.replace(A, A[:-10]))}
    run = run_on(project, {name: ("source.html", PAGE, *outputs) for name, outputs in cases.items()})
    assert run.result.ret == 1
    run.result.stdout.fnmatch_lines(
        ["  loss  worse *", "  gain  worse *", "What broke", "What was mended", "2 cases: 2 worse (1 with a net gain)"]
    )
    assert webbench("accept", "--better")[1].endswith("0 snapshots written.\n")
    assert webbench("accept", "--net-gain") == (0, "Accepted gain.\n1 snapshot written.\n")
    assert webbench("accept", "--net-gain", "loss")[0] == 1
    assert project.run("c", extractor="recorded:out").verdicts == {"gain": "same", "loss": "worse"}


def test_a_small_fault_is_counted_behind_many_larger_ones(project):
    lines = [f"Lock number {number} opens at dawn for every waiting barge." for number in range(70)]
    output = text(*(line.replace("waiting", "drifting") for line in lines), A.replace(" ", "", 1))
    project.write({"p/a.html": article(*lines, A), "out/a.md": output})
    run = project.run("--webbench-cases=p/{name}.html", extractor="recorded:out")
    assert run.case("a")["findings_left_out"] == 10
    run.result.stdout.fnmatch_lines(["Commonest faults", "  words glued together* on 1 page: a *"])


def test_no_repair_is_left_out_of_the_causes(project):
    lines = [f"Lock number {number} opens at dawn for every waiting barge." for number in range(70)]
    old = text(*(line.replace("waiting barge", "waitingbarge") for line in lines))
    run = run_on(project, {"a": ("source.html", article(*lines), old, text(*lines))})
    assert (run.case("a")["verdict"], len(run.case("a")["findings"])) == ("better", 70)
    assert [cause["status"] for cause in run.summary["causes"]] == ["repair"]
