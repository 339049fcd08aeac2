"""Each dataset format, on small files of our own."""

import gzip
import json

import pytest

TABLE = "<table><tr><th>Unit</th><th>2024</th></tr><tr><td>Retail</td><td>41.5</td></tr></table>"


def test_webmainbench_generations(project):
    marked = '<div data-anno-uid="u1">NAV<p cc-select="true" class="lead mark-selected" style=""><marked-text>keep</marked-text> it</p>TAIL<p style="display:none" cc-select="true">hidden</p></div>'
    nested = [
        [
            {"type": "title", "content": {"title_content": "keep", "level": "2"}},
            {"type": "paragraph", "content": [{"c": "it", "t": "code-inline"}]},
        ]
    ]
    rows = [
        {
            "id": "old",
            "track_id": "new",
            "html": "",
            "groundtruth_content": "keep it",
            "convert_main_content": "no",
            "out": "keep it",
            "meta": {"level": "hard", "code": ["inline"], "table": []},
        },
        {"id": "marks", "html": marked, "groundtruth_content": None, "out": "keep [it](/x)"},
        {"id": "nested", "html": "", "groundtruth_content_list": nested, "out": "## keep\n\n`it`"},
        {
            "id": "flat",
            "html": "",
            "content_list": [{"type": "equation-interline", "content": "x^2"}],
            "out": "$$x^2$$",
        },
        {"id": "list-page", "html": "", "marked_type": "unwanted", "unwanted_reason": "list"},
    ]
    project.write({"d.jsonl": rows, "e.json": {"samples": rows[:1]}, "spy.py": "def run(html): raise ValueError(html)"})
    run = project.run(extractor="column:out")
    assert (run.code, len(run.summary["cases"])) == (0, 5)
    assert run.summary["cases"][3]["tags"] == ["hard", "code", "code_inline"]
    assert "1 case left out: the row is marked unwanted (list)" in run.text
    seen = project.run("d.jsonl::marks", extractor="spy:run").case("marks")["error"]
    assert '<div>NAV<p class="lead">keep it</p>TAIL<p style="display:none">hidden</p></div>' in seen


def test_zyte_and_trafilatura(project):
    project.write(
        {
            "z/ground-truth.json": {"p": {"articleBody": "one two three four five"}, "q": {"articleBody": "six seven"}},
            **{f"z/html/{name}.html.gz": gzip.compress(b"<p>x</p>") for name in "pq"},
            "z/output/tool.json": {
                "version": "1",
                "output": {"p": {"articleBody": "one two three four five"}, "q": {"articleBody": None}},
            },
            "t/evaldata.json": {"hard::a.html": {"file": "a é.html", "with": ["Grüße", "lost"], "without": ["Menu"]}},
            "t/eval/a é.html": "<nav>Menu</nav><meta charset=iso-8859-1><p>Grüße</p>".encode("latin-1"),
        }
    )
    zyte = project.run("z", extractor="recorded:z/output/tool.json")
    assert (
        zyte.metrics["shingle_precision"],
        zyte.metrics["shingle_f1"],
        zyte.summary["extractors"]["default"]["empty"],
    ) == (1, pytest.approx(2 / 3), 1)
    snippets = project.run("t", extractor="builtin")
    assert (snippets.failed, snippets.metrics["snippet_f1"]) == ({"hard::a.html::snippet_with-2"}, pytest.approx(2 / 3))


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


def test_parsebench_sidecars_and_table_options(project):
    side_by_side = "|Unit|2024|Unit|2024|\n|-|-|-|-|\n|Retail|41.5|Retail|41.5|"
    project.write(
        {
            "table/two.png": "",
            "table/two.test.json": {"allow_splitting_ambiguous_merged_tables": True, "trm_unsupported": True},
            "table/two.md": TABLE * 2,
            "chart/c.pdf": "",
            "chart/c.test.json": {"test_rules": [{"type": "chart_data_array_data", "data": [["x"]], "tags": ["hard"]}]},
            "chart/c.csv": "A title\nUnit,2024\nRetail,41.5\n",
            "out/table/two.md": side_by_side,
            "out/chart/c.md": TABLE,
        }
    )
    run = project.run("--webbench-score-only", extractor="recorded:out")
    assert (run.metrics["gtrm"], run.metrics["chart_pass_rate"], run.case("chart/c")["tags"]) == (
        1,
        1,
        ["chart", "hard"],
    )
    assert "table_record_match" not in run.metrics


def test_olmocr_pages_repeats_and_categories(project):
    rules = [{"pdf": "a.pdf", "page": page, "id": f"r{page}", "type": "present", "text": "tide"} for page in (1, 2)]
    outputs = {"1_repeat1": "tide", "1_repeat2": "time", "1_repeat3": "tide", "2_repeat1": "tide", "2_repeat2": "time"}
    project.write(
        {"pdfs/a.pdf": "", "old.jsonl": rules, **{f"tool/a_pg{name}.md": text for name, text in outputs.items()}}
    )
    run = project.run(extractor="recorded:tool")
    assert (run.failed, run.metrics["olmocr_score"]) == ({"a_pg2::r2"}, 0.75)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("html/{name}.html", "txt/{name}.txt"),
        ("{name}.pdf", "{name}.expected.md"),
        ("sources/{name}.{ext}", "groundtruth/{name}.{ext}.md"),
    ],
)
def test_flat_trees(project, source, expected):
    project.write(
        {
            "pyproject.toml": f'[tool.webbench]\nextractor = "cmd:cat"\ncases = [{{source = "{source}", expected = "{expected}"}}]'
        }
    )
    for name, sides in (("whole", (source, expected)), ("no-expected", (source,)), ("no-source", (expected,))):
        project.write({side.format(name=name, ext="csv"): "one two" for side in sides})
    project.run("--snapshot-update")
    run = project.run()
    assert {
        case["name"].removesuffix(".csv"): (case["error"] and case["error"].split(" has ")[1].rpartition(" ")[0])
        or case["verdict"]
        for case in run.summary["cases"]
    } == {
        "whole": "same",
        "no-expected": "no expected file",
        "no-source": "no source",
    }


def test_queries_rank_hits_and_count_failures(project):
    def query(name, **more):
        return {
            "id": name,
            "category": "facts",
            "query": name,
            "expectedUrls": ["https://a.example/deep"],
            "expectedFragments": ["TIDE"],
            **more,
        }

    project.write(
        {
            "queries.json": {
                "queries": [query("right"), query("prefix"), query("nothing", expectedUrls=[]), query("error")]
            },
            "retrieval.json": [{"query": "ids", "expectedSourceIds": ["b", "b", "z"]}],
            "ext.py": """
                def run(query):
                    urls = {"right": "https://A.example/deep/#top", "prefix": "https://a.example"}
                    return {"ids": ["a", {"sourceId": "b"}], "nothing": []}[query] if query not in urls else [{"url": urls[query], "title": "Tide"}]
            """,
        }
    )
    run = project.run(extractor="ext:run")
    assert {
        name: run.metrics[name] for name in ("retrieval_recall", "mrr", "url_recall", "fragment_recall")
    } == pytest.approx({"retrieval_recall": 0.5, "mrr": 0.5, "url_recall": 1 / 3, "fragment_recall": 0.5})
    assert {check.partition("::")[0] for check in run.failed} == {"ids", "prefix", "nothing", "error"}
    assert (run.case("ids")["hits"], run.checks("ids")["expected_source"]["message"]) == (["a", "b"], "found at rank 2")
