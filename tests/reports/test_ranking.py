"""Comparing extractors."""

import csv
import re

import jsonschema
import pytest
from helpers import case_result

from pytest_webbench.reports import ranking
from pytest_webbench.reports.conclusion import conclude
from pytest_webbench.reports.summary import Plan, json_schema

REPORTS = ["--webbench-html=r.html", "--webbench-markdown=r.md", "--webbench-csv=r.csv", "--junitxml=r.xml"]


def test_noise_is_not_read_as_a_win(project):
    rows = [
        {
            "id": n,
            "html": "",
            "groundtruth_content": "abcd",
            "a": "abcd" if n % 2 else "abc",
            "b": "abc" if n % 2 or not n else "abcd",
            "c": "a",
        }
        for n in range(30)
    ]
    project.write({"d.jsonl": rows})
    run = project.run(
        *REPORTS, "--webbench-score-only", *(f"--webbench-extractor={name}=column:{name}" for name in "cab")
    )
    duels = {(it["first"], it["second"]): it for it in run.summary["comparisons"] if it["metric"] == "overall"}
    assert (duels["a", "b"]["wins"], duels["a", "b"]["losses"], duels["a", "b"]["ties"]) == (15, 14, 1)
    assert duels["a", "b"]["low"] < 0 < duels["a", "b"]["difference"] < duels["a", "b"]["high"]
    run.result.stdout.fnmatch_lines(["*c vs a *a leads", "*a vs b *within noise"])
    header, *ranked = csv.reader((project.path / "r.csv").read_text().splitlines())
    assert header[:11] == [
        "extractor",
        "extractor_version",
        "dataset",
        "total_samples",
        "success_rate",
        "overall",
        "code_edit",
        "formula_edit",
        "table_TEDS",
        "table_edit",
        "text_edit",
    ]
    assert [(row[0], row[5]) for row in ranked] == [("a", "0.8750"), ("b", "0.8667"), ("c", "0.2500")]
    jsonschema.validate(run.summary, json_schema())


@pytest.mark.floors
def test_one_statistic_ranks_plots_and_is_bootstrapped(project):
    """`lucky` wins the run-level `overall` by the only formula, and `steady` wins on every other page."""
    text = "one two three four five"
    rows = [
        {"id": n, "html": "", "content": text, "steady": text, "lucky": text[:-5], "tags": ["t"]} for n in range(30)
    ]
    rows.append({"id": "tex", "html": "", "content": "$x^2$", "steady": "x2", "lucky": "$x^2$", "tags": ["t"]})
    for row in rows:
        row |= {"steady_time": 2, "lucky_time": 3, "copy": row["lucky"]}
    project.write({"d.jsonl": rows})
    extractors = [f"--webbench-extractor={name}=column:{name}" for name in ("lucky", "steady", "copy")]
    run = project.run(*REPORTS, "--webbench-score-only", "--webbench-items=case", *extractors)
    overall = {name: group["metrics"]["overall"] for name, group in run.summary["extractors"].items()}
    board = run.summary["leaderboard"]
    duel = next(it for it in run.summary["comparisons"] if it["metric"] == "overall")
    assert overall["lucky"] > overall["steady"]
    assert (list(board["scores"]), board["cases"]) == (["steady", "lucky", "copy"], 31)
    assert duel["difference"] == pytest.approx(board["scores"]["lucky"] - board["scores"]["steady"])
    run.result.stdout.fnmatch_lines(
        ["*metric *steady *lucky*", "  t  *0.97* 0.78*", "*steady leads", "*Frontier*: steady"]
    )
    assert "'five' lost on 30 pages" in run.text
    ranked = list(csv.DictReader((project.path / "r.csv").read_text().splitlines()))
    assert [(row["extractor"], float(row["overall"])) for row in ranked[:2]] == [
        (name, round(overall[name], 4)) for name in ("steady", "lucky")
    ]
    caption = rf"{board['scores']['steady']:.4f} \(0\.9\d+ to [\d.]+\) at 2,000\.0"
    assert re.search(caption, (project.path / "r.html").read_text())


def test_returning_nothing_takes_no_case_out_of_the_ranking(project):
    rows = [
        {"id": n, "html": "", "content": "a b c d e", "shy": "a b c d e" * (n == 0), "bold": "a b c d x"}
        for n in range(4)
    ]
    project.write({"d.jsonl": rows})
    flags = ["--webbench-extractor=shy=column:shy", "--webbench-extractor=bold=column:bold"]
    board = project.run(*flags, "--webbench-gate=shingle_precision>=0").summary["leaderboard"]
    assert board == {"metric": "shingle_precision", "cases": 4, "scores": {"bold": 0.5, "shy": 0.25}}


def test_a_folder_with_its_own_extractor_leaves_the_others_ranked(project):
    row = {"id": "a", "html": "one two", "content": "one two", "half": "one"}
    project.write({"d.jsonl": [row], "own/d.jsonl": [row], "own/webbench.yaml": "extractor: builtin"})
    project.write({"webbench.yaml": "extractor: {bad: 'column:half', good: 'column:html'}"})
    assert list(project.run(*REPORTS).summary["leaderboard"]["scores"]) == ["good", "bad"]
    assert [row[0] for row in csv.reader((project.path / "r.csv").read_text().splitlines())][1:] == [
        "good",
        "bad",
        "default",
    ]


def test_only_cases_that_all_have_a_score_for_are_compared():
    cases = [case_result(name, "x", metrics={"m": 0.5, "cost": 1}) for name in "abcd"]
    cases += [
        case_result("a", "y", metrics={"m": 1, "cost": 2}),
        case_result("b", "y", error="crash"),
        case_result("c", "y"),
    ]
    (duel,) = ranking.duels(cases, ["x", "y"])
    assert (duel.metric, duel.wins, duel.losses, duel.ties, duel.low, duel.high) == ("m", 1, 1, 0, -0.5, 0.5)


def test_the_interval_is_one_of_95_percent():
    cases = [case_result(str(n), name, metrics={"m": (n + (name == "x")) % 2}) for n in range(100) for name in "xy"]
    (duel,) = ranking.duels(cases, ["x", "y"])
    assert (duel.low, duel.high) == pytest.approx((-0.196, 0.196), abs=0.02)


def test_the_frontier_has_those_that_no_other_beats():
    figures = {"cheap": (1, 0.5), "twin": (1, 0.5), "best": (3, 0.9), "dear": (4, 0.9), "poor": (1, 0.4)}
    cases = [case_result("a", name, metrics={"cost": cost, "m": score}) for name, (cost, score) in figures.items()]
    assert ranking.frontier(conclude(Plan(), cases), "cost") == ["cheap", "twin", "best"]


def test_the_order_of_metrics_and_the_headline():
    metrics = dict.fromkeys(["cost", "success_rate", "own", "rule_pass_rate", "text_edit"], 1)
    summary = conclude(Plan(), [case_result(metrics=metrics)])
    assert ranking.metric_names(summary) == ["text_edit", "own", "rule_pass_rate", "success_rate", "cost"]
    assert ranking.headline(summary) == "rule_pass_rate"
