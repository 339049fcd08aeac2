"""olmOCR-bench's rules."""

from pytest_webbench.cases.datasets.olmocr import claims, reader


def test_olmocr_pages_repeats_and_categories(project):
    rules = [{"pdf": "a.pdf", "page": page, "id": f"r{page}", "type": "present", "text": "tide"} for page in (1, 2)]
    outputs = {"1_repeat1": "tide", "1_repeat2": "time", "1_repeat3": "tide", "2_repeat1": "tide", "2_repeat2": "time"}
    project.write(
        {"pdfs/a.pdf": "", "old.jsonl": rules, **{f"tool/a_pg{name}.md": text for name, text in outputs.items()}}
    )
    run = project.run(extractor="recorded:tool")
    assert (run.failed, run.metrics["olmocr_score"]) == ({"a_pg2::r2"}, 0.75)


def test_a_pdf_without_a_baseline_rule_gets_one_on_its_first_page(project):
    rows = [{"pdf": "a.pdf", "page": 2, "type": "present"}, {"pdf": "b.pdf", "page": 2, "type": "baseline"}]
    project.write({"old.jsonl": rows})
    cases = reader().read(project.path / "old.jsonl")
    types = {case.name: [rule.type for rule in case.rules] for case in cases}
    assert types == {"a_pg1": ["baseline"], "a_pg2": ["present"], "b_pg2": ["baseline"]}


def test_an_empty_file_is_claimed_beside_pdfs_and_parsebenchs_is_not(project):
    project.write({"a/empty.jsonl": "", "a/pdfs/a.pdf": "", "b/empty.jsonl": ""})
    project.write({"a/other.jsonl": [{"pdf": "a.pdf", "type": "order", "rule": "{}"}]})
    assert list(filter(claims, project.path.glob("*/*.jsonl"))) == [project.path / "a/empty.jsonl"]
