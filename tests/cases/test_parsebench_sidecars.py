"""ParseBench's .test.json files."""

import pytest

from pytest_webbench.cases.datasets.parsebench_sidecars import claims, read

TABLE = "<table><tr><th>Unit</th><th>2024</th></tr><tr><td>Retail</td><td>41.5</td></tr></table>"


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


def test_a_shared_document_and_the_lines_of_rules(project):
    sidecar = (
        '{"ontology": "basic", "expected_markdown": "Prose.", "test_rules": [\n{"type": "order"},\n{"type": "layout"}]}'
    )
    project.write({"pdfs/a.pdf": "", "set/text_content/a.test.json": sidecar})
    (case,) = read(project.path / "set/text_content/a.test.json")
    assert (case.source.path, case.saved_as) == (project.path / "pdfs/a.pdf", ("text/a",))
    assert [(rule.line, rule.fields.get("ontology")) for rule in case.rules] == [(2, None), (3, "basic")]
    assert case.reference.covers == "everything"


@pytest.mark.parametrize(
    ("files", "is_claimed"),
    [
        pytest.param({"a/x.test.json": {"test_rules": []}}, True, id="keys"),
        pytest.param({"a/x.test.json": "{", "a/x.PDF": ""}, True, id="damaged"),
        pytest.param({"a/x.test.json": {"other": 1}}, False, id="another tool's"),
        pytest.param({"a.parse/x.test.json": {"test_rules": []}}, False, id="in an output folder"),
    ],
)
def test_which_files_are_claimed(project, files, is_claimed):
    project.write(files)
    assert claims(project.path / next(iter(files))) is is_claimed
