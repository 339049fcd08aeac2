"""Other tools' saved outputs, in files and in columns."""

import pytest

from pytest_webbench.cases.model import Case
from pytest_webbench.errors import WebbenchError
from pytest_webbench.extractors.saved_outputs import SavedOutputs, from_column
from pytest_webbench.settings.schema import Spec


def saved_output(folder, files, name):
    for file, text in files.items():
        (folder / file).write_text(text)
    return SavedOutputs(folder).run(Case(name=name), name).extraction


@pytest.mark.parametrize(
    ("files", "name"),
    [
        pytest.param({"a.md": "Boats"}, "a", id="plain"),
        pytest.param({"a.pdf.md": "Boats"}, "a", id="with the document's suffix"),
        pytest.param({"a.pdf.md": "Ships", "a.md": "Boats"}, "a", id="exact name first"),
        pytest.param({"a.md": "Boats"}, "tables/a", id="without the category"),
        pytest.param({"cafe\u0301.md": "Boats"}, "caf\xe9", id="decomposed"),
        pytest.param(
            {"x.result.json": '{"request": {"example_id": "a"}, "output": {"markdown": "Boats"}}'}, "a", id="ParseBench"
        ),
    ],
)
def test_an_output_is_found_by_its_cases_name(tmp_path, files, name):
    assert saved_output(tmp_path, files, name).content == "Boats"


def test_a_folder_of_json_holds_records_and_chunks(tmp_path):
    files = {"a.json": '\ufeff{"total": 12.5}\r\n', "b.pdf.JSON": '[{"text": "Boats"}]', "c.json": '{"total": }'}
    assert saved_output(tmp_path, files, "a").fields == {"total": 12.5}
    assert saved_output(tmp_path, files, "b").content == "Boats"
    with pytest.raises(WebbenchError, match=r"c\.json.*not JSON.*line 1"):
        saved_output(tmp_path, files, "c")


def test_json_beside_texts_does_not_stand_in_for_a_missing_one(tmp_path):
    files = {"a.md": "Boats", "a.json": '{"seconds": 1}', "b.json": '{"seconds": 2}'}
    assert saved_output(tmp_path, files, "a").content == "Boats"
    with pytest.raises(WebbenchError, match="missing"):
        saved_output(tmp_path, files, "b")


def test_olmocrs_repeats_belong_to_one_output(tmp_path):
    extraction = saved_output(tmp_path, {"a_pg1_repeat1.md": "Boats", "a_pg1_repeat2.md": "Ships"}, "a_pg1")
    assert (extraction.content, extraction.repeats) == ("Boats", ["Ships"])


@pytest.mark.parametrize(
    ("files", "fault"), [({}, "missing"), ({"a.md": "", "a.txt": ""}, "ambiguous")], ids=["none", "two"]
)
def test_a_case_needs_exactly_one_output(tmp_path, files, fault):
    with pytest.raises(WebbenchError, match=f"the recorded output is {fault}"):
        saved_output(tmp_path, files, "a")


@pytest.mark.parametrize(
    ("column", "format", "latency_ms"), [("x_content", "markdown", 2000), ("main_html", "html", None)]
)
def test_a_column_gives_its_output_with_its_format_and_time(column, format, latency_ms):
    attempt = from_column(Case(name="a", row=lambda: {column: "Boats", "x_time": 2}), Spec(f"column:{column}"))
    assert (attempt.extraction.content, attempt.extraction.format, attempt.latency_ms) == ("Boats", format, latency_ms)


@pytest.mark.parametrize("row", [{}, {"x_content": "", "x_success": False}], ids=["absent", "failed"])
def test_a_column_without_an_output_is_an_error(row):
    with pytest.raises(WebbenchError, match="the recorded output is missing"):
        from_column(Case(name="a", row=lambda: row), Spec("column:x_content"))
