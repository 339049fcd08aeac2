"""Recordings as files that people read and edit, and --webbench-reuse."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import ROOT

from pytest_webbench.cli import main
from pytest_webbench.inputs.files import write_file

TEXT = "Boats sail."
CASE = {"a/source.md": TEXT, "a/expected.md": TEXT}
RECORD = "--webbench-record=rec"
REUSE = (RECORD, "--webbench-reuse")
EXTRACTOR = """
    import os, pytest_webbench as wb
    def extract(text, case, **options):
        with open("calls", "a") as calls:
            print(case.name, file=calls)
        if os.path.exists(f"fail-{case.name}"):
            raise RuntimeError("no credit")
        return wb.Extraction(text, options.get("gives", "markdown"), cost=2)
    other = extract
"""


def rows(*names, **fields):
    made = [{"track_id": name, "html": f"Page {name}\n\nIt is short.\n", **fields} for name in names]
    return [row | {"groundtruth_content": row["html"]} for row in made]


@pytest.fixture
def suite(project):
    settings = "isolate: false\nextractor: ext:extract"
    project.write({"ext.py": EXTRACTOR, "webbench.yaml": settings, "d.jsonl": rows("a", "b", "c")})
    return project


def extracted(suite, *flags):
    """The names of the cases that a run gave to the extractor."""
    suite.write({"calls": ""})
    suite.last = suite.run(*flags)
    return sorted(suite.files()["calls"].decode().split())


def recorded(suite):
    """The files' contents, by their names without the digests."""
    files = [(name.removeprefix("rec/"), data) for name, data in suite.files().items() if name.startswith("rec/")]
    return {re.sub(r"~\w+", "", name): data for name, data in files}


def output_of(suite, name):
    (path,) = suite.path.glob(f"rec/{name}~*.md")
    return path


def test_the_bare_output_lies_beside_its_data(suite):
    suite.run(RECORD)
    files = recorded(suite)
    assert files["a.md"] == b"Page a\n\nIt is short.\n"
    assert json.loads(files["a.webbench.json"])["attempt"]["extraction"] == {"cost": 2}
    suite.run(RECORD, "--webbench-option=gives=html")
    assert {name for name in recorded(suite) if name.startswith("a")} == {"a.html", "a.webbench.json"}


def test_no_two_cases_share_a_file_and_none_is_taken_for_a_test(suite):
    suite.write({"d.jsonl": rows("a", "A", "../../x", "test") + rows("test2", html=">>> 1\n2\n")})
    suite.write({"e.jsonl": rows("a", html="Another page")})
    for shard in ("1/2", "2/2"):
        suite.run(RECORD, f"--webbench-shard={shard}", "--webbench-option=gives=text")
    assert len({path.name.lower() for path in suite.path.glob("rec/*.txt")}) == 6
    run = suite.run(extractor="recorded:rec")
    assert (run.metrics["text_edit"], run.metrics["success_rate"]) == (1, 1)
    assert ".txt" not in run.text


def test_recordings_among_the_sources_are_no_cases(suite):
    suite.write({"in/a.md": "Boats sail."})
    for _ in range(2):
        assert extracted(suite, "in", "--webbench-cases=in/{name}.md", "--webbench-record=in") == ["a"]
    assert suite.files()["in/a.md"] == b"Boats sail."


def test_line_ends_and_byte_order_marks_are_no_edits(suite):
    suite.run(RECORD, "--snapshot-update")
    for path in suite.path.glob("rec/*"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert set(suite.run(extractor="recorded:rec").verdicts.values()) == {"same"}
    output_of(suite, "a").write_text("Page a\n\nIt is short.")
    assert extracted(suite, *REUSE) == []


def test_an_edited_output_is_read_but_neither_reused_nor_lost(suite):
    suite.run(RECORD, "--snapshot-update")
    output_of(suite, "a").write_text("By hand")
    output_of(suite, "b").unlink()
    run = suite.run(extractor="recorded:rec")
    assert (run.verdicts["a"], run.verdicts["c"]) == ("worse", "same")
    assert "cannot be read" in run.case("b")["error"]
    assert extracted(suite, *REUSE) == ["a", "b"]
    assert recorded(suite)["a.md.bak"] == b"By hand"


def test_a_link_in_a_recordings_place_is_not_written_through(suite):
    suite.run(RECORD)
    path = output_of(suite, "a")
    path.symlink_to(path.rename(suite.path / "mine.md"))
    suite.write({"d.jsonl": rows("a", html="Changed")})
    suite.run(RECORD)
    assert (suite.files()["mine.md"], recorded(suite)["a.md"]) == (b"Page a\n\nIt is short.\n", b"Changed")


def test_threads_write_into_one_folder(tmp_path):
    names = [str(number) for number in range(200)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: write_file(tmp_path / name, name.encode()), names))
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: name for name in names}


def test_a_folder_of_the_first_release_is_recorded_into_again(project, capsys):
    stored = json.loads((ROOT / "tests/stored/version-1.json").read_bytes())
    project.write({name: text.encode() for name, text in stored.items()})
    project.write({name.replace("recordings/", "old/"): stored[name] for name in stored if "recordings/" in name})
    run = project.run("--webbench-record=recordings", "--webbench-reuse", "data/rows.jsonl")
    assert (run.summary["reused"], len(list(project.path.glob("recordings/plain/*.json")))) == (0, 6)
    run = project.run("--webbench-extractor=plain=recorded:recordings/plain")
    assert [case["verdict"] for case in run.summary["cases"]] == ["same"] * 6
    assert main(["diff", "old/plain", "recordings/plain"]) == 0
    assert capsys.readouterr().out.endswith("\n6 files: 6 same\n")


def test_only_what_changed_is_extracted(suite):
    assert extracted(suite, *REUSE) == ["a", "b", "c"]
    assert "0 of 3 outputs reused" in suite.last.text
    suite.write({"d.jsonl": rows("a", "c") + rows("b", html="Changed")})
    assert extracted(suite, *REUSE) == ["b"]
    assert "2 of 3 outputs reused" in suite.last.text
    assert [case["reused"] for case in suite.last.summary["cases"]] == [True, False, True]
    assert suite.last.case("a")["metrics"]["cost"] == 2
    suite.write({"d.jsonl": rows("a") + rows("c", url="https://e.org/")})
    assert extracted(suite, *REUSE) == ["c"]
    assert extracted(suite, RECORD) == ["a", "c"]
    assert "reused" not in suite.last.text


def test_another_spec_or_option_is_extracted_again(suite):
    suite.write({"d.jsonl": rows("a")})
    flags = list(REUSE)
    options = ("sort_key=title", "sort_key=date", "cookie_selector=.banner", "cookie_selector=.main", "format=text")
    for flag in (*(f"option={option}" for option in options), "extractor=ext:other"):
        flags.append(f"--webbench-{flag}")
        assert extracted(suite, *flags) == ["a"]


def test_what_is_stored_does_not_depend_on_a_secret(suite):
    for password, key, expected in (("tulip", "sk-0123456789", ["a", "b", "c"]), ("daisy", "sk-9876543210", [])):
        options = [f"--webbench-option=password={password}", f"--webbench-option=api_key={key}"]
        assert extracted(suite, *REUSE, *options) == expected
    assert not re.search("tulip|sk-0", str(recorded(suite)))


def test_a_stopped_run_is_resumed_and_its_failure_tried_again(suite):
    suite.write({"fail-b": ""})
    assert extracted(suite, RECORD, "-x") == ["a", "b"]
    (suite.path / "fail-b").unlink()
    assert extracted(suite, *REUSE) == ["b", "c"]


def test_a_moved_dataset_is_reused_without_loading_the_extractor(suite):
    suite.run(RECORD)
    (suite.path / "d.jsonl").rename(suite.path / "moved.jsonl")
    suite.write({"ext.py": "open('loaded', 'w')", "webbench.yaml": "extractor: ext:extract"})
    run = suite.run(*REUSE)
    assert (run.code, run.summary["reused"], "loaded" in suite.files()) == (0, 3, False)


def test_the_count_survives_xdist_and_merging(suite):
    suite.run(RECORD, "d.jsonl::a", "d.jsonl::b")
    for number, flags in ((1, ["-n1"]), (2, [])):
        run = suite.run(*REUSE, f"--webbench-shard={number}/2", *flags)
        suite.write({f"out/{number}.txt": run.summary})
    assert main(["merge", "out/1.txt", "out/2.txt", "--json=all.json"]) == 0
    merged = json.loads(suite.files()["all.json"])
    assert (merged["reused"], merged["notices"]) == (2, ["2 of 3 outputs reused from recordings"])


def test_reuse_needs_a_folder(suite):
    run = suite.run("--webbench-reuse")
    assert (run.code, "--webbench-reuse needs --webbench-record DIR" in run.text) == (4, True)


def test_no_failed_or_empty_output_replaces_a_recording_without_a_copy(project):
    project.write(CASE)
    outputs = ["echo first", "echo <div></div>", "false", "echo second", "false"]
    runs = [project.run("--webbench-record=rec", extractor=f"cmd:{output}") for output in outputs]
    assert ["is set aside as" in run.text for run in runs] == [False, True, False, False, True]
    second, first = (data for name, data in sorted(project.files().items()) if ".md." in name)
    assert (b"first" in first, b"second" in second) == (True, True)


def test_a_recording_of_another_source_is_an_error(project):
    project.write(CASE | {"a/source.md": f"{TEXT}\n"})
    project.run("--webbench-record=rec", extractor="builtin")
    project.write({"a/source.md": f"\ufeff{TEXT}\r\n".encode()})
    assert project.run(extractor="recorded:rec").code == 0
    for change in ({"a/source.md": "Trains run."}, {"a/source.md": f"{TEXT}\n", "a/expected.yaml": "page: 2"}):
        project.write(change)
        assert "was recorded from another source" in project.run(extractor="recorded:rec").case("a")["error"]
