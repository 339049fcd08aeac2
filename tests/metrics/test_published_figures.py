"""Published figures, on real third-party data."""

import csv
import json
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT

SCORE = ["--webbench-score-only", "--webbench-items=case", "-q"]


def scores_of(project, *arguments):
    """Return each extractor's row of the CSV. A JSON summary would also quote thousands of findings."""
    project.pytester.runpytest(*arguments, *SCORE, "-pno:cacheprovider", "-pno:randomly", "--webbench-csv=scores.csv")
    return {row["extractor"]: row for row in csv.DictReader((project.path / "scores.csv").read_text().splitlines())}


def test_zyte_figures(project, corpora):
    figures = {
        "trafilatura": (0.957503, 0.938289, 0.977519),
        "readability": (0.922282, 0.913290, 0.931453),
        "goose3": (0.896417, 0.940276, 0.856467),
    }
    figures |= {"justext": (0.803829, 0.858198, 0.755938), "html-text": (0.664936, 0.499508, 0.994196)}
    rows = scores_of(
        project,
        corpora / "zyte",
        *(f"--webbench-extractor={name}=recorded:{corpora}/zyte/output/{name}.json" for name in figures),
    )
    for name, wanted in figures.items():
        scores = [float(rows[name][f"shingle_{part}"]) for part in ("f1", "precision", "recall")]
        assert scores == pytest.approx(wanted, abs=5e-5)  # the CSV rounds by as much again


def test_zyte_with_trafilatura(project, corpora):
    run = project.run(
        corpora / "zyte",
        *SCORE,
        "--webbench-gate=shingle_f1>=0.9",
        "--webbench-gate=shingle_f1>=0.99",
        extractor="trafilatura",
    )
    assert (run.code, len(run.verdicts), [gate["outcome"] for gate in run.summary["gates"]]) == (
        1,
        181,
        ["passed", "failed"],
    )


def test_webmainbench_figures(project, corpora):
    folder = corpora / "webmainbench"
    assert len(project.run(folder / "data", *SCORE, extractor="builtin").summary["cases"]) == 10
    recorded = json.loads((folder / "reference-scores.json").read_bytes())["recorded"]
    names = ["llm-webkit", "magic-html", "trafilatura", "resiliparse"]
    rows = scores_of(
        project,
        folder / "results",
        "--webbench-metric=rouge5_f1",
        *(f"--webbench-extractor={name}=column:{name}_content" for name in names),
    )
    for name in names:
        for metric in ("text_edit", "rouge5_f1"):
            assert float(rows[name][metric]) == pytest.approx(recorded[name]["dataset"][metric], abs=0.005)


def test_trafilatura_figures(project, corpora):
    project.write({"ext.py": "def nothing(data): return None"})
    options = ["--webbench-option=real.output_format=txt", "--webbench-option=real.include_comments=false"]
    extractors = ["--webbench-extractor=real=trafilatura", "--webbench-extractor=empty=ext:nothing"]
    rows = scores_of(project, corpora / "trafilatura", *options, *extractors)
    assert [float(rows[name]["snippet_f1"]) for name in ("real", "empty")] == [pytest.approx(0.9221, abs=0.01), 0]


def test_olmocr_verdicts(project, corpora):
    folder = corpora / "olmocr"
    wanted = json.loads((folder / "reference-scores.json").read_bytes())
    run = project.run(folder, *SCORE, extractor=f"recorded:{folder}/sample_data/olmocr_pipeline")
    checks = [check for case in run.summary["cases"] for check in case["checks"] if check["name"] in wanted]
    disputed = [check["type"] for check in checks if (check["outcome"] == "passed") != wanted[check["name"]]]
    assert len(checks) == 120
    assert disputed in ([], ["math"])


def test_groundlane(project, corpora):
    folder = corpora / "groundlane"
    assert len(project.run(folder, *SCORE, extractor="builtin").verdicts) == 16
    assert project.run(folder / "extract", extractor="selectors").code == 0
    assert project.run(folder / "parser", folder / "document", "-k", "not pdf", extractor="builtin").code == 0
    project.write(
        {
            "ext.py": "from pytest_webbench.extractors.builtin import extract\ndef run(text, case): return extract(text.replace('Longdong', '', 1), case)"
        }
    )
    assert project.run(folder / "document/csv-table", extractor="ext:run").failed == {"csv-table::table_cells"}


def test_readability(project, corpora):
    run = project.run(corpora / "readability", *SCORE, extractor="readability")
    assert (run.code, len(run.verdicts)) == (0, 32)
    assert run.metrics["shingle_f1"] > 0.85


def test_readability_js(project, corpora):
    script = ROOT / "examples/readability_js/extract.js"
    if not (script.parent / "node_modules").is_dir():
        pytest.skip("run `npm install` in examples/readability_js")
    pages = sorted(source.parent for source in corpora.glob("readability/test-pages/*/source.html"))[:4]
    run = project.run(*pages, extractor=f"worker:node {script}")
    assert (len(run.verdicts), run.metrics["shingle_f1"], run.metrics["field_accuracy"]) == (4, 1, 1)


def test_rule_workload(project, shared, corpora):
    subprocess.run([sys.executable, shared / "tools/make-rule-workload", corpora / "zyte", project.path], check=True)
    run = project.run("dataset", *SCORE, extractor="recorded:results")
    assert sum(len(case["checks"]) - 2 for case in run.summary["cases"]) == 162_325
    assert run.metrics["content_faithfulness"] == pytest.approx(0.9272, abs=1e-3)
    shutil.rmtree(project.path / "dataset")
