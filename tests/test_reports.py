"""Reports, comparison of extractors, and the page in a real browser."""

import csv
import json
import shutil
from xml.etree import ElementTree

import jsonschema
import pytest
from conftest import ROOT
from markdown_it import MarkdownIt

from pytest_webbench.reports.summary import json_schema

HOSTILE = "<script>window.broken=1</script> </textarea> <img src=//x.example/a> =cmd() | \x0c\x1b[31m \ud800 [a](//x.example) @team"
REPORTS = ["--webbench-html=r.html", "--webbench-markdown=r.md", "--webbench-csv=r.csv", "--junitxml=r.xml"]
TABLE = "| Unit | 2024 |\n|---|---|\n| Retail | 41.5 |\n| Online | 28.2 |"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def visit(browser):
    """Opens a report, and afterwards checks that it logged no error and asked for nothing."""
    page, events = browser.new_page(), []
    page.on(
        "request",
        lambda request: events.append(request.url) if not request.url.startswith(("file:", "blob:")) else None,
    )
    page.on("pageerror", lambda error: events.append(error))
    page.on("console", lambda message: events.append(message.text))
    yield lambda path: (page.goto(path.as_uri()), page)[1]
    page.close()
    assert events == []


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


def test_hostile_output_stays_text_in_the_browser(project, hostile, visit):
    page = visit(project.path / "r.html")
    page.select_option("#extractor", "own")
    page.locator(".case summary").last.click()
    assert "<script>window.broken=1</script> </textarea>" in page.locator(".side.output").inner_text()
    assert page.evaluate("window.broken") is None


def test_the_page_filters_highlights_and_draws_boxes(project, visit):
    rows = [{"id": f"fine-{n}", "html": "", "groundtruth_content": "one two", "tags": ["prose"]} for n in range(120)]
    rows.append({"id": "table", "html": "", "groundtruth_content": f"It is not so.\n\n{TABLE}"})
    damaged = f"It is so.\n\n{TABLE.replace('41.5', '415')}"
    project.write({"d.jsonl": rows, "webbench_snapshots/d/table.md": rows[-1]["groundtruth_content"]})
    project.write(
        {
            "ext.py": f"import pytest_webbench as wb\ndef run(case): return wb.Extraction({damaged!r}, elements=[wb.Element('Table', (.1, .2, .5, .25))]) if case.name == 'table' else 'one two'"
        }
    )
    project.run(*REPORTS, "--webbench-items=case", extractor="ext:run")
    page = visit(project.path / "r.html")
    assert page.locator(".side.output td.differs").inner_text() == "415"
    assert (
        page.locator(".side.reference mark").all_inner_texts()
        == page.locator(".side.snapshot mark").all_inner_texts()
        == ["not", "41.5"]
    )
    assert page.locator(".box").bounding_box()["width"] == pytest.approx(150, abs=2)
    assert page.locator(".case").count() == 100
    page.click("#more")
    assert page.locator(".case").count() == 121
    for field, value, shown in (("#verdict", "worse", 1), ("#tag", "prose", 120), ("#kind", "tables", 1)):
        page.select_option(field, value)
        assert page.locator("#shown").inner_text() == f"{shown} of 121"
        page.select_option(field, "")
    page.fill("#text", "FINE-77")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator(".side.output .line").inner_text() == "one two"
    page.get_by_text("table cell changed on 1 page").click()
    assert page.locator("#shown").inner_text() == "1 of 121"
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light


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
