"""`cmd:` and `worker:` programs: their commands, what they are sent, and that a faulty one harms no other case."""

import json
import os
import shutil
import sys
import textwrap
import time
from contextlib import closing

import pytest
from helpers import attempt

from pytest_webbench.cases.model import Case, Source
from pytest_webbench.errors import LimitError, WebbenchError
from pytest_webbench.extractors import programs
from pytest_webbench.extractors.extractor import Extractor, input_of
from pytest_webbench.extractors.programs import WorkerProgram
from pytest_webbench.inputs import limits
from pytest_webbench.settings.schema import Spec


def words(line):
    return programs.split_command(Spec(f"cmd:{line}"))


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        (r"C:\tools\x.exe {path}", [r"C:\tools\x.exe", "{path}"]),
        (r".\tool.exe --in ..\pages\ #1", [r".\tool.exe", "--in", "..\\pages\\", "#1"]),
        (r'"C:\Program Files\x.exe" --out="D:\my pages\"', [r"C:\Program Files\x.exe", "--out=D:\\my pages\\"]),
        (r' "\\host\share\x.exe" ""', [r"\\host\share\x.exe", ""]),
    ],
    ids=["drive", "relative", "quoted", "network share"],
)
def test_a_windows_program_keeps_its_backslashes(line, wanted):
    assert words(line) == wanted


def test_on_windows_every_command_keeps_its_backslashes(monkeypatch):
    monkeypatch.setattr(programs, "_ON_WINDOWS", True)
    assert words(r"""venv\Scripts\python tools\x.py '{"a": 1}'""") == [
        r"venv\Scripts\python",
        r"tools\x.py",
        '{"a": 1}',
    ]


@pytest.mark.skipif(os.name != "posix", reason="a backslash escapes only on POSIX")
@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        (r"./my\ tool {path}", ["./my tool", "{path}"]),
        (r'sh -c "echo \"a\" C:\\b" #1', ["sh", "-c", r'echo "a" C:\b', "#1"]),
        (r"tr -d '\r' \\n", ["tr", "-d", r"\r", r"\n"]),
    ],
    ids=["space", "double quotes", "single quotes"],
)
def test_posix_escapes_still_work(line, wanted):
    assert words(line) == wanted


@pytest.mark.skipif(os.name != "posix", reason="the program is a script")
def test_a_relative_program_is_found_beside_the_settings(tmp_path):
    (tmp_path / "bin").mkdir()
    program = tmp_path / "bin/tool.exe"
    program.write_text(f"#!{sys.executable}\nimport sys; print(sys.argv[1])")
    program.chmod(0o755)
    spec = r"cmd:.\bin\tool.exe rules\a.json"
    Extractor(Spec(spec), tmp_path, {}, isolate=False).close()
    assert attempt(spec, b"", ".txt", base=tmp_path).extraction.content == "rules\\a.json\n"


@pytest.fixture
def npx_on_windows(monkeypatch):
    monkeypatch.setattr(programs, "_ON_WINDOWS", True)
    monkeypatch.setattr(shutil, "which", {"npx": r"C:\nodejs\npx.CMD", "node": r"C:\nodejs\node.EXE"}.get)


def test_on_windows_a_bare_name_gets_its_suffix(npx_on_windows, tmp_path):
    arguments = programs.build_arguments(words("npx tool {path}"), {"path": r"C:\my pages\a.html"}, tmp_path)
    assert arguments == [r"C:\nodejs\npx.CMD", "tool", r"C:\my pages\a.html"]


@pytest.mark.parametrize("query", ["fish&chips", "%PATH%", 'a "b', "a\nb"])
def test_a_cases_text_never_becomes_a_command_of_a_batch_file(npx_on_windows, tmp_path, query):
    with pytest.raises(WebbenchError, match="npx is a batch file"):
        programs.build_arguments(words("npx tool {query}"), {"query": query}, tmp_path)
    assert programs.build_arguments(words("node tool {query}"), {"query": query}, tmp_path)[2] == query


def test_a_missing_program_is_named_as_it_was_written(tmp_path):
    with pytest.raises(WebbenchError) as raised:
        Extractor(Spec(r"cmd:C:\tools\x.exe {path}"), tmp_path, {}, isolate=False)
    assert r"the program 'C:\tools\x.exe'" in str(raised.value)


WORKER = f"worker:{sys.executable} -S -u tool.py"

# It does what the name of the case says.
MOODY = r"""
    import json, os, sys, time
    print("Starting up")
    for line in sys.stdin:
        name = json.loads(line)["name"]
        mood, answer = name.partition("-")[2], json.dumps(f"Page {name}")
        if mood == "rubbish": print("Loading the page")
        if mood == "log": print('{"level": 30}')
        if mood == "bytes": os.write(1, b'"caf\xe9"\n')
        if mood == "dies": os._exit(3)
        if mood == "stalls": time.sleep(600)
        if mood == "floods": sys.stderr.write("x" * 3_000_000)
        if mood == "refuses": answer = '{"error": "no credit"}'
        if mood == "stranger": answer = '{"name": "other", "content": "Page other"}'
        print(answer)
        if mood == "late": time.sleep(0.1)
        if mood in ("twice", "late"): print('"Something else"')
        if mood == "exits": sys.exit()
        if mood == "aborts": sys.exit(4)
"""
FAULTS = {
    "rubbish": "printed 'Loading the page'; an answer is a JSON string",
    "log": "an Extraction has no key 'level'",
    "bytes": "in UTF-8",
    "dies": "exited with code 3 without answering",
    "refuses": "reported: no credit",
    "stranger": "answered for 'other'",
    "twice": "answered twice",
    "late": "answered twice",
    "aborts": "exited with code 4 after answering",
    "floods": None,
    "exits": None,
}

# Like Node, it reads while it works. What it has left over from the first case comes out during the second.
EAGER = """
    import json, os, queue, sys, threading, time
    requests = queue.Queue()
    threading.Thread(target=lambda: list(map(requests.put, sys.stdin)), daemon=True).start()
    previous = None
    while True:
        name = json.loads(requests.get())["name"]
        if previous == "a":
            {leftover}
            time.sleep(600)
        print(json.dumps(f"Page {{name}}"))
        previous = name
"""


def write_cases(project, names, tool):
    rows = [{"track_id": name, "html": f"<p>{name}</p>", "groundtruth_content": f"Page {name}"} for name in names]
    project.write({"d.jsonl": rows, "tool.py": tool})


def errors_of(run):
    """By the case's name. Each of the other cases must have got its own answer."""
    for case in run.summary["cases"]:
        assert case["error"] or case["metrics"]["text_edit"] == 1
    return {case["name"]: case["error"] for case in run.summary["cases"] if case["error"]}


def test_one_process_is_sent_every_case(project):
    tool = """
        import json, os, sys
        for line in sys.stdin:
            request = json.loads(line)
            print(json.dumps([os.getpid(), request]), file=open("log", "a"), flush=True)
            text = open(request["path"]).read()
            whole = {"content": text, "format": "html", "cost": 2, "error": None, "name": "b"}
            print(json.dumps(text if request["name"] == "a" else whole))
    """
    project.write({"tool.py": tool, "a/source.html": "<p>Boats</p>", "a/expected.md": "Boats"})
    project.write({"a/expected.yaml": "{url: 'https://e.org/', page: 2}", "b/source.html": "<p>Ships</p>"})
    project.write({"b/expected.md": "Ships"})
    run = project.run("--webbench-option=depth=3", "--webbench-option=format=html", extractor=WORKER)
    (first_pid, request), (second_pid, _) = map(json.loads, project.files()["log"].splitlines())
    assert (run.code, errors_of(run), run.case("b")["metrics"]["cost"], first_pid) == (0, {}, 2, second_pid)
    path = str(project.path / "a/source.html")
    assert request.pop("options") == {"depth": 3}
    assert request == {"path": path, "url": "https://e.org/", "page": 2, "query": None, "name": "a"}


def test_a_stall_costs_one_case(project):
    write_cases(project, ["1-stalls", "2-fine"], MOODY)
    run = project.run("--webbench-timeout=1", extractor=WORKER)
    assert errors_of(run) == {"1-stalls": "the extractor timed out after 1 s"}


@pytest.mark.parametrize("leftover", ["print('\"Page a\"')", "print('Done with a')", "os._exit(1)"])
def test_what_is_left_over_from_one_case_is_not_the_next_ones(project, leftover):
    write_cases(project, "abc", EAGER.format(leftover=leftover))
    assert errors_of(project.run("--webbench-timeout=20", extractor=WORKER)) == {}


def test_a_line_between_two_cases_is_not_the_second_ones(project):
    tool = EAGER.format(leftover="pass").replace(
        "previous = name",
        """previous = name
        while not os.path.exists("go"): time.sleep(0.01)
        if name == "a": print('"Something else"'); open("done", "w")""",
    )
    project.write({"tool.py": tool})
    worker = WorkerProgram(Spec(WORKER), project.path)
    assert worker(input_of(Case(name="a"))) == "Page a"
    project.write({"go": ""})
    while not (project.path / "done").exists():
        time.sleep(0.01)
    assert worker(input_of(Case(name="b"))) == "Page b"
    worker.close()


def test_a_line_that_comes_while_the_request_is_unread_is_no_answer(project):
    tool = """
        import json, os, select, time
        while True:
            if request := os.read(0, 9999).strip():
                name = json.loads(request)["name"]
                print(json.dumps(f"Page {name}"))
                if name == "a":
                    os.read(0, 1)
                    select.select([0], [], [])
                    print('"Something else"')
                    time.sleep(600)
    """
    write_cases(project, "ab", tool)
    assert errors_of(project.run("--webbench-timeout=20", extractor=WORKER)) == {}


def test_an_answer_that_cases_share_is_doubted_once(project):
    tool = "import sys\nprint(file=open('starts', 'a'), flush=True)\nfor line in sys.stdin: print('\"Same\"')"
    write_cases(project, "abcd", tool)
    run = project.run(extractor=WORKER)
    assert (run.metrics["success_rate"], project.files()["starts"]) == (1, b"\n\n")


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        ("worker:", "`worker:` needs a command"),
        ("worker:nowhere", "the program 'nowhere' of 'worker:nowhere' is not found"),
        ("worker:false", "false exited with code 1 before it read a request"),
        ("worker:cat {path}", "remove {path}"),
    ],
)
def test_a_worker_that_cannot_start(project, spec, said):
    write_cases(project, "a", "")
    run = project.run(extractor=spec)
    assert run.code
    assert said in run.text


def test_an_endless_line_is_cut_off(project, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2**20)
    project.write({"tool.py": "input()\nwhile True: print('x' * 9999, end='')"})
    worker = WorkerProgram(Spec(WORKER), project.path)
    with pytest.raises(LimitError, match="more than the limit of 1 MiB"):
        worker(input_of(Case(name="a")))
    worker.close()


@pytest.fixture(scope="module")
def moody_attempts(tmp_path_factory):
    """The attempts of one extractor at a case for each fault, and at a sound case after each."""
    folder = tmp_path_factory.mktemp("moody")
    (folder / "tool.py").write_text(textwrap.dedent(MOODY))
    attempts = {}
    with closing(Extractor(Spec(WORKER), folder, {}, isolate=True)) as extractor:
        for mood in FAULTS:
            for name in (f"is-{mood}", f"after_{mood}-fine"):
                attempts[name] = extractor.run(Case(name=name, source=Source(".txt", lambda: b"")), name, timeout=60)
    return attempts


@pytest.mark.parametrize("mood", FAULTS)
def test_only_the_case_at_fault_fails(moody_attempts, mood):
    at_fault, following = moody_attempts[f"is-{mood}"], moody_attempts[f"after_{mood}-fine"]
    if FAULTS[mood]:
        assert FAULTS[mood] in at_fault.error
    else:
        assert at_fault.extraction.content == f"Page is-{mood}"
    assert following.extraction.content == f"Page after_{mood}-fine"


@pytest.mark.parametrize("name", ["Holm Chandlery", "a"])
def test_a_workers_record_keeps_its_field_called_name(project, name):
    record = {"name": name, "total": 1250}
    worker = f"import sys\nfor line in sys.stdin: print({json.dumps(record)!r}, flush=True)"
    project.write({"a/source.md": "Holm Chandlery: 1,250", "serve.py": worker})
    spec = f"worker:{sys.executable} serve.py"
    assert project.run("a", "--webbench-option=format=json", "--snapshot-update", extractor=spec).code == 0
    (snapshot,) = (project.path / "a").glob("snapshot*.json")
    assert json.loads(snapshot.read_text())["fields"] == record
