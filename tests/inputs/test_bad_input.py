"""Files as people save them, and files that are wrong."""

import gzip
import json

import pytest

from pytest_webbench.inputs import limits

CASE = {"a/source.html": "<p>one two</p>", "a/expected.md": "one two"}
ROW = json.dumps({"id": "x", "html": "a", "groundtruth_content": "a"})
BOMB = "tags: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"k{n}: &{chr(98 + n)} [{', '.join([f'*{chr(97 + n)}'] * 9)}]\n" for n in range(12)
)

FAULTS = [
    (
        {"pyproject.toml": "[tool.webbench]\n\ntreshholds = []"},
        "pyproject.toml:3: unknown key 'treshholds'; did you mean 'thresholds'?",
    ),
    ({"a/webbench.yaml": "strict: true\ntimeout: soon"}, "webbench.yaml:2: timeout: Expected `float`"),
    (
        {"webbench.yaml": "gates:\n  - text_edit>=1\n  - txt_edit>=1"},
        "webbench.yaml:3: unknown metric 'txt_edit'; did you mean 'text_edit'?",
    ),
    ({"webbench.yaml": "skip: [omision]"}, "did you mean 'omission'?"),
    ({"webbench.yaml": "paths: [nowhere]"}, "does not exist"),
    ({"a/webbench.yml": "strict: true"}, "name it webbench.yaml"),
    ({"a/expected.yaml": "thresholds: [text_edit=>1]"}, "expected.yaml:1: cannot read 'text_edit=>1'"),
    (
        {"a/expected.yaml": "rules:\n- {type: present, text: one}\n- {type: presnt, text: a}"},
        "expected.yaml:3: unknown rule type 'presnt'; did you mean 'present'?",
    ),
    (
        {"a/expected.yaml": "rules:\n- {type: present, text: one, max_difs: 1}"},
        "expected.yaml:2: unknown present key 'max_difs'",
    ),
    ({"a/expected.yaml": "rules:\n- {type: order, before: one}"}, "expected.yaml:2: malformed order rule"),
    ({"a/expected.yaml": "url: a\nurl: b"}, "expected.yaml:2: the key 'url' is given twice"),
    ({"a/expected.json": '{"url": "a",\n"tags": [],\n"url": "b"}'}, "expected.json:3: the key 'url' is given twice"),
    ({"a/expected.yaml": "tags: [a\nurl: b"}, "expected.yaml:2: invalid YAML"),
    ({"a/expected.yaml": BOMB}, "expands past the limit"),
    ({"a/expexted.md": "one"}, "expexted.md: would not be read; did you mean 'expected.md'?"),
    ({"a/expected.txt": "one"}, "already has the reference expected.md"),
    ({"b/expected.md": "one"}, "the folder has no source.* file"),
    ({"a/expected.md": "one\ncafé".encode("cp1252")}, "expected.md:2: is not UTF-8"),
    ({"b/source.html.gz": gzip.compress(b"<p>one</p>")[:-6], "b/expected.md": "one"}, "source.html.gz: cannot be read"),
    (
        {"b/source.html.gz": gzip.compress(bytes(2**20)) * 300, "b/expected.md": "one"},
        "larger than the limit of 256 MiB",
    ),
    ({"b/source.html": "<div>" * 100_000 + "one", "b/expected.md": "one"}, "nested past the limit"),
    ({"d.jsonl": f"{ROW}\n\n{ROW[:30]}"}, "d.jsonl:3: invalid row"),
    ({"d.jsonl": f"{ROW[:-3]}\n"}, "d.jsonl:1: invalid row"),
    ({"d.jsonl": f"{ROW}\n{ROW}\n"}, "d.jsonl:2: the case id 'x' is empty or given twice (first on line 1)"),
    ({"d.jsonl": ROW.encode("utf-16")}, "d.jsonl:1: is not UTF-8"),
    ({"d.jsonl": ROW[:5], "webbench.yaml": "paths: [a, d.jsonl]"}, "d.jsonl: is not a dataset of a known shape"),
    ({"docs/a.pdf": "", "chart.jsonl": '{"pdf": "docs/a.p'}, "chart.jsonl:1: invalid row"),
    ({"webbench.yaml": "paths: [a]", "a/d.jsonl": ""}, "a/d.jsonl: the dataset is empty"),
    ({"webbench.yaml": "paths: [a]\nsnapshot_dir: a"}, "snapshot_dir holds a"),
    ({"a/Snapshot.MD": "one"}, "a snapshot's name is in lower case"),
    ({"webbench.yaml": "cases: [{source: 'htlm/{name}.html'}]"}, "the path htlm does not exist"),
    ({"b/webbench.yaml": "gates: [overall>=1]"}, "no case was found in b"),
    ({"d.jsonl": "", "webbench_snapshots/d/x.md": "a"}, "d.jsonl: the dataset is empty"),
]


@pytest.mark.parametrize(("files", "said"), FAULTS, ids=[said for _, said in FAULTS])
def test_a_fault_is_named_and_fails_the_run(project, monkeypatch, files, said):
    monkeypatch.setattr(limits, "DATA_VALUES", 10_000)  # the real limit takes a second to reach
    project.write(CASE | files)
    run = project.run("--webbench-score-only", extractor="builtin")
    assert run.code in (1, 2, 4)
    assert said in run.text
    assert "Traceback" not in run.text
    assert "pytest_webbench/" not in run.text


def test_a_file_of_no_known_shape_is_an_error_only_when_named(project):
    project.write(CASE | {"package.json": {"name": "x"}})
    assert project.run(extractor="builtin").code == 0
    assert "is not a dataset of a known shape" in project.run("package.json", extractor="builtin").text


def test_files_as_people_save_them(project):
    def windows(text):
        return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()

    rules = "rules:\n" + "".join(
        f"  - type: present\n    text: {text}\n" for text in ("no", "1.10", "010", "2024-01-02")
    )
    project.write(
        {
            "webbench.yaml": windows("extractor: builtin\n\nthresholds:\n  - text_edit>=1\n"),
            "a/Source.HTML": '<meta charset="windows-1251"><p>Мост: no 1.10 010 2024-01-02</p>'.encode("cp1251"),
            "a/Expected.MD": windows("Мост: no 1.10 010 2024-01-02\n\n"),
            "a/expected.yml": windows(rules),
            "a/snapshot.md": windows("Мост: no 1.10 010 2024-01-02\n"),
            "build/source.html.gz": gzip.compress('<meta charset="gbk"><p>café</p>'.encode()),
            "build/expected.txt": "café",
            "c/source.csv": b"sep=;\ra;b\r1,5;2\r",
            "c/expected.md": "| a | b |\n| --- | --- |\n| 1,5 | 2 |",
            "d.jsonl": windows(f"\n{ROW}\n  \n"),
        }
    )
    run = project.run()
    assert (run.code, run.verdicts) == (0, {"a": "same", "build": "new", "c": "new", "x": "new"})
    assert run.metrics["rule_pass_rate"] == 1


def test_any_row_id_is_selectable_and_gets_a_safe_file(project):
    names = [
        "../../up",
        "/abs",
        "a[1]",
        "a::b",
        "a:",
        "form\ffeed",
        "x" * 300,
        "x" * 301,
        "Case",
        "case",
        "CON",
        ".",
        "a b",
        "%5B",
        "新闻",
    ]
    project.write(
        {
            "d.jsonl": [
                {"id": name, "html": f"page {n}", "groundtruth_content": f"page {n}"} for n, name in enumerate(names)
            ]
        }
    )
    run = project.run("--snapshot-update", "--junitxml=j.xml", extractor="builtin")
    stored = [name for name in project.files() if name not in ("d.jsonl", "j.xml")]
    assert run.code == 0
    assert len({name.lower() for name in stored}) == len(names)
    assert all(name.startswith("webbench_snapshots/d/") and name.count("/") == 2 for name in stored)
    again = project.run(*(f"{case['nodeid']}::snapshot" for case in run.summary["cases"]), extractor="builtin")
    assert list(again.verdicts.values()) == ["same"] * len(names)


def test_a_dataset_cannot_name_a_file_outside_its_folder(project):
    project.write(
        {
            "secret.html": "<p>secret</p>",
            "set/evaldata.json": {"u": {"file": "../../secret.html", "with": ["secret"], "without": []}},
        }
    )
    assert "outside the dataset's folder" in project.run("set", extractor="builtin").case("u")["error"]
