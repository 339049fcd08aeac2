"""Reports, and comparison of extractors."""

import csv
import json
from xml.etree import ElementTree

import jsonschema
import pytest
from helpers import ROOT
from markdown_it import MarkdownIt

from pytest_webbench.reports.summary import json_schema

HOSTILE = "<script>window.broken=1</script> </textarea> <img src=//x.example/a> =cmd() | \x0c\x1b[31m \ud800 [a](//x.example) @team"
REPORTS = ["--webbench-html=r.html", "--webbench-markdown=r.md", "--webbench-csv=r.csv", "--junitxml=r.xml"]


@pytest.fixture
def hostile(project):
    row = {"id": f"={HOSTILE}", "html": "", "groundtruth_content": "clean", "out": HOSTILE, "tags": [HOSTILE]}
    project.write(
        {
            "=cmd().jsonl": [row, {**row, "id": "crash"}],
            "ext.py": f"import pytest_webbench as wb\ndef run(case):\n    assert case.name != 'crash', {HOSTILE!r}\n    return wb.Extraction({HOSTILE!r}, 'text')",
        }
    )
    return project.run(*REPORTS, "-n2", "--webbench-extractor=column=column:out", extractor="own=ext:run")


@pytest.mark.floors
def test_hostile_output_stays_text(project, hostile):
    assert (hostile.code, len(hostile.summary["cases"])) == (1, 4)
    assert "\x1b" not in hostile.text
    assert any("</textarea>" in failure.text for failure in ElementTree.parse(project.path / "r.xml").iter("failure"))
    rendered = MarkdownIt("commonmark").enable("table").render((project.path / "r.md").read_text())
    assert "&lt;script&gt;" in rendered
    assert {node.tag for node in ElementTree.fromstring(f"<div>{rendered}</div>").iter()} <= {
        "div",
        "h2",
        "h3",
        "p",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
    }
    assert [row[2] for row in csv.reader((project.path / "r.csv").read_text().splitlines())] == [
        "dataset",
        "'=cmd()",
        "'=cmd()",
    ]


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


def test_the_published_schema_is_current():
    assert json.loads((ROOT / "docs/summary.schema.json").read_bytes()) == json_schema()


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
    assert f"{board['scores']['steady']:.4f} at 2,000.0" in (project.path / "r.html").read_text()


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
