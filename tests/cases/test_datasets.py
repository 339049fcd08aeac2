"""What holds for the cases of any reader, and how a data file's format is told."""

import pytest

from pytest_webbench.cases.datasets import read_cases
from pytest_webbench.cases.datasets.formats import keys_in
from pytest_webbench.cases.model import Case, Reader
from pytest_webbench.errors import InputError


def read(folder, cases):
    (folder / "d.csv").write_text("rows")
    return read_cases(Reader(bool, lambda path: cases), folder / "d.csv")


@pytest.mark.parametrize(
    ("names", "said"),
    [([], "the dataset is empty"), ([""], "is empty or given twice"), (["a", "a"], r"d.csv:2: .*first on line 1")],
    ids=["no cases", "no name", "one name twice"],
)
def test_a_faulty_dataset_is_refused(tmp_path, names, said):
    with pytest.raises(InputError, match=said):
        read(tmp_path, [Case(name=name, line=line) for line, name in enumerate(names, 1)])


def test_tags_are_distinct_and_printable(tmp_path):
    (case,) = read(tmp_path, [Case(name="a", tags=["x", "x", "\x1b"])])
    assert [tag.isprintable() for tag in case.tags] == [True, True]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_keys_are_found_at_any_depth_of_a_long_first_row(tmp_path, encoding):
    path = tmp_path / "d.JSONL"
    path.write_text(f'{{"html": "{"x" * 70_000}", "meta": {{"level": 1}}}}\n{{"late": 1}}', encoding)
    assert keys_in(path, ".jsonl") == {"html", "meta", "level"}
    assert keys_in(path, ".json") == set()
