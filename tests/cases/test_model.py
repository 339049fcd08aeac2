"""Sources, references and rules."""

import gzip

import pytest

from pytest_webbench.cases.model import Case, Reference, RuleSpec, Source, decode, is_binary
from pytest_webbench.errors import WebbenchError


@pytest.mark.parametrize(
    ("data", "suffix", "binary"),
    [
        pytest.param(b"text", ".pdf", True, id="by suffix"),
        pytest.param(b"%PDF-1.4", ".html", True, id="misnamed"),
        pytest.param(b"a\0b", ".html", False, id="a page with a null byte"),
        pytest.param(b"a\0b", ".dat", True, id="unknown, with a null byte"),
        pytest.param("text".encode("utf-16"), ".dat", False, id="wide characters"),
    ],
)
def test_what_is_binary(data, suffix, binary):
    assert is_binary(data, suffix) is binary


def test_binary_data_is_not_decoded():
    with pytest.raises(WebbenchError, match="holds binary data"):
        decode(b"%PDF-1.4", ".html")


def test_a_compressed_source_has_no_path_of_its_own(tmp_path):
    path = tmp_path / "a.HTML.gz"
    path.write_bytes(gzip.compress(b"page"))
    source = Source.of(path)
    assert (source.suffix, source.text(), source.path, source.packed_in) == (".html", "page", None, path)


def test_a_source_with_a_merge_conflict_is_refused(tmp_path):
    (tmp_path / "a.html").write_text("<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n")
    with pytest.raises(WebbenchError, match="conflict"):
        Source.of(tmp_path / "a.html").read()


def test_a_references_format_and_encoding(tmp_path):
    (tmp_path / "a.html").write_bytes("<meta charset=latin1>é".encode("latin-1"))
    assert Reference.of(tmp_path / "a.html").read().endswith("é")
    assert Reference.of(tmp_path / "a.out", "text").format == "text"
    with pytest.raises(WebbenchError, match="a reference must be"):
        Reference.of(tmp_path / "a.out")


def test_a_rule_from_a_mapping():
    rule = RuleSpec.of({"type": "present", "id": 0, "xfail": "later", "dialect": "olmocr"})
    assert (rule.type, rule.id, rule.xfail, rule.dialect) == ("present", "0", "later", "olmocr")
    with pytest.raises(WebbenchError, match="a mapping with a `type`"):
        RuleSpec.of({"text": "a"})


@pytest.mark.parametrize(
    ("name", "problem"), [("gone.html", "is missing"), ("../a.html", "lies outside the dataset's folder")]
)
def test_a_source_must_exist_inside_the_dataset(project, name, problem):
    project.write({"a.html": "", "set/b.html": ""})
    case = Case(name="a").with_source(project.path / "set", name)
    assert (case.source, case.problem.endswith(problem)) == (None, True)
    case.with_source(project.path / "set", name, "b.html")
    assert (case.source.path.name, case.problem) == ("b.html", None)
