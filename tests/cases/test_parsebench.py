"""ParseBench's JSON Lines files."""

import json

import pytest

from pytest_webbench.cases.datasets.parsebench import claims, reader

TABLE = "<table><tr><th>Unit</th><th>2024</th></tr><tr><td>Retail</td><td>41.5</td></tr></table>"


def result(name, markdown, **output):
    return {"request": {"example_id": name}, "latency_in_ms": 250, "output": {"markdown": markdown, **output}}


def row(pdf, kind, **rule):
    return {"pdf": f"docs/{pdf}.pdf", "type": kind, "rule": json.dumps(rule), "tags": ["easy"]}


@pytest.fixture
def parsebench(project):
    item = {"type": "heading", "md": "Costs", "bbox": {"x": 60, "y": 80, "w": 300, "h": 40}}
    page = {"page_number": 1, "width": 600, "height": 800, "page_header_markdown": "**Annual** report", "items": [item]}
    project.write(
        {
            **{f"set/docs/{name}.pdf": "" for name in ("t", "c", "memo", "l")},
            "set/table.jsonl": [{**row("t", "expected_markdown"), "expected_markdown": TABLE}],
            "set/chart.jsonl": [
                row("c", "chart_data_point", value=value, labels=["Retail", "2024"]) for value in (41.5, 50)
            ],
            "set/text_content.jsonl": [
                row("memo", "missing_word_percent", bag_of_word={"net": 1, "lost": 1}),
                row("memo", "order", before="net", after="rose"),
            ],
            "set/text_formatting.jsonl": [
                row("memo", kind, **rule)
                for kind, rule in (
                    ("is_bold", {"text": "Net"}),
                    ("is_bold", {"text": "rose"}),
                    ("is_title", {"text": "Memo"}),
                    ("is_latex", {"formula": "x"}),
                )
            ],
            "set/layout.jsonl": [
                {
                    **row(
                        "l",
                        "layout",
                        bbox=[0.1, 0.1, 0.5, 0.05],
                        canonical_class="Title",
                        content={"type": "text", "text": "Costs"},
                    ),
                    "page": 1,
                },
                row("l", "order", before="b", after="a"),
                row("l", "is_header", text="Annual report"),
            ],
            "out/table/t.result.json": result("table/t", "Prose.\n\n| Unit | 2024 |\n|---|---|\n| Retail | 41.5 |"),
            "out/chart/c.result.json": result("chart/c.pdf", TABLE),
            "out/text/memo.result.json": result("text/memo", "# Memo\n\n**Net** income rose."),
            "out/layout/l.result.json": result("layout/l", "a b", layout_pages=[page]),
        }
    )
    return project


def test_parsebench_dimensions(parsebench):
    run = parsebench.run(
        "set", "--webbench-score-only", "--webbench-gate=parsebench_overall>=0.79@easy", extractor="recorded:out"
    )
    dimensions = {
        "gtrm": 1,
        "chart_pass_rate": 0.5,
        "content_faithfulness": 2 / 3,
        "semantic_formatting": 5 / 6,
        "element_pass_rate": 1,
    }
    assert {name: run.metrics[name] for name in dimensions} == pytest.approx(dimensions)
    assert (run.code, run.metrics["parsebench_overall"], run.metrics["latency_ms"]) == (0, pytest.approx(0.8), 250)
    assert sorted(run.verdicts) == ["chart/c", "layout/l", "table/t", "text/memo"]
    assert run.checks("layout/l")["is_header"]["outcome"] == run.checks("table/t")["tables"]["outcome"] == "passed"
    assert "content_faithfulness" not in parsebench.run("set/text_formatting.jsonl", extractor="recorded:out").metrics
    assert parsebench.run("set/text_content.jsonl::text/memo::is_title", extractor="recorded:out").code == 0


def test_parsebench_faults_raise_no_mean(parsebench):
    before = parsebench.run("set", extractor="recorded:out").metrics
    (parsebench.path / "set/docs/c.pdf").unlink()
    with (parsebench.path / "set/text_content.jsonl").open("a") as file:
        print(
            json.dumps(row("memo", "order", before="net")),
            json.dumps(row("memo", "form_field", label="a")),
            sep="\n",
            file=file,
        )
    run = parsebench.run("set", "--webbench-score-only", extractor="recorded:out")
    assert run.code == 1
    assert all(text in run.text for text in ("docs/c.pdf is missing", "text_content.jsonl:3: malformed order rule"))
    assert "not supported" in run.checks("text/memo")["form_field"]["message"]
    assert all(run.metrics[name] <= score for name, score in before.items())
    parsebench.write({"webbench.yaml": "skip: [form_field]"})
    assert parsebench.run("set", extractor="recorded:out").checks("text/memo")["form_field"]["outcome"] == "skipped"


def test_rows_give_ids_pages_options_and_references(project):
    rules = [row("a", "order", id=7, max_top_title_rows=0), row("a", "order") | {"id": "r", "page": 2}]
    project.write({"table.jsonl": [*rules, row("b", "expected_markdown"), row("c", "expected_markdown")]})
    project.write({"expected_markdown.json": {"docs/b.pdf": TABLE}, **{f"docs/{name}.pdf": "" for name in "abc"}})
    with_rules, with_reference, bare = reader().read(project.path / "table.jsonl")
    assert [(rule.id, rule.fields.get("page")) for rule in with_rules.rules] == [("7", None), ("r", 2)]
    assert (with_rules.table_options.max_top_title_rows, with_rules.tags) == (0, ["table", "easy"])
    assert (with_reference.reference.read(), with_reference.reference.covers) == (TABLE, "tables")
    assert (with_rules.problem, with_reference.problem) == (None, None)
    assert bare.problem == "the document has no expected_markdown"


def test_a_damaged_file_is_claimed_only_in_its_usual_place(project):
    project.write({"a/table.jsonl": "{", "a/docs/a.pdf": "", "a/other.jsonl": "{", "b/table.jsonl": "{"})
    assert list(filter(claims, project.path.glob("*/*.jsonl"))) == [project.path / "a/table.jsonl"]


def test_a_rows_own_category_names_its_case(project):
    project.write({"mixed.jsonl": [row("a", "order") | {"category": "text_content"}, row("b", "order")]})
    assert [case.name for case in reader().read(project.path / "mixed.jsonl")] == ["text/a", "mixed/b"]
