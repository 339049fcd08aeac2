"""Which files hold cases."""

import pytest
from samples import dataset, rows


@pytest.mark.parametrize(
    ("content", "said"),
    [("", "the dataset is empty"), ('{"a": 1}', "is not a dataset of a known shape")],
    ids=["empty", "unknown"],
)
def test_a_data_file_must_be_a_dataset_only_if_it_is_named(project, content, said):
    project.write({"d.jsonl": rows(1), "other.json": content})
    assert project.run(extractor="column:html").code == 0
    assert said in project.run("other.json", extractor="column:html").text


@pytest.mark.parametrize(
    ("arguments", "cases"), [([], ["inside"]), (["elsewhere"], ["outside"])], ids=["bare", "named"]
)
def test_cases_outside_paths_run_only_if_they_are_named(project, arguments, cases):
    project.write({"cases/d.jsonl": dataset("inside"), "elsewhere/d.jsonl": dataset("outside")})
    project.write({"webbench.yaml": "paths: [cases]"})
    assert list(project.run(*arguments, extractor="column:html").verdicts) == cases


def test_a_source_without_expectations_is_no_case_unless_it_is_named(project):
    project.write(
        {"d.jsonl": dataset("row"), "package/source.md": "Boats.", "out/package.md": "Boats.", "out/row.md": "row"}
    )
    assert list(project.run(extractor="recorded:out").verdicts) == ["row"]
    assert list(project.run("package", extractor="recorded:out").verdicts) == ["package"]
