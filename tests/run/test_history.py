"""Which run's output counts, and when it is out of date."""

import time

import pytest

from pytest_webbench.errors import WebbenchError
from pytest_webbench.run.history import FOLDER, Checkout, History, RunRecord, StoredRun
from pytest_webbench.run.pending import PendingFolder, file_name

NODEID = "d.jsonl::a"
OUTPUT = file_name(NODEID, "x")
JUDGED = {"x": [NODEID]}


@pytest.fixture
def store_run(tmp_path):
    def store(name, started, ended, *, has_output=False, root="../..", **record):
        folder = tmp_path / FOLDER / name
        StoredRun(PendingFolder(folder), RunRecord(root=root, started=started, ended=ended, **record)).save()
        if has_output:
            (folder / OUTPUT).write_text("{}")

    return store


@pytest.mark.parametrize(
    ("later", "is_replaced"),
    [
        pytest.param({"judged": JUDGED}, True, id="judged again"),
        pytest.param({"has_output": True}, True, id="has an output of its own"),
        pytest.param({"judged": JUDGED, "root": "../../other"}, False, id="another project"),
        pytest.param({"judged": {"x": ["d.jsonl::b"]}}, False, id="another case"),
        pytest.param({"whole_files": ["d.jsonl"]}, True, id="gone from its file"),
        pytest.param({"whole_files": ["d.jsonl"], "chose_extractors": True}, False, id="extractor left out"),
        pytest.param(
            {"whole_files": ["d.jsonl"], "chose_extractors": True, "judged": {"x": []}}, True, id="extractor chosen"
        ),
    ],
)
def test_a_later_run_replaces_an_output(tmp_path, store_run, later, is_replaced):
    store_run("old", 1, 2, judged=JUDGED, has_output=True)
    store_run("new", 3, 4, **later)
    history = History(tmp_path)
    assert ((history.runs[0], OUTPUT) not in history.outputs()) == is_replaced
    history.prune()
    assert sorted(path.name for path in (tmp_path / FOLDER).iterdir()) == (["new"] if is_replaced else ["new", "old"])


@pytest.mark.parametrize(
    ("ended", "other_started", "other_judged", "reason"),
    [
        pytest.param(None, 1, {}, "its run has not finished", id="unfinished"),
        pytest.param(4, 5, {}, "its output is that of an earlier run", id="later run"),
        pytest.param(4, 3, JUDGED, "a run that began later has judged it too", id="same case meanwhile"),
        pytest.param(4, 3, {}, None, id="other case meanwhile"),
        pytest.param(4, 1, JUDGED, None, id="began earlier"),
    ],
)
def test_why_an_output_is_outdated(tmp_path, store_run, ended, other_started, other_judged, reason):
    store_run("own", 2, ended, judged=JUDGED, has_output=True)
    store_run("other", other_started, 9, judged=other_judged)
    history = History(tmp_path)
    assert history.why_outdated(history.runs[0], OUTPUT) == reason


@pytest.mark.parametrize(("days", "is_kept"), [(6, True), (8, False)])
def test_an_unfinished_run_is_kept_for_a_week(tmp_path, store_run, days, is_kept):
    now = time.time()
    store_run("unfinished", now - days * 24 * 3600, None, judged=JUDGED, has_output=True)
    store_run("last", now, now, judged=JUDGED)
    History(tmp_path).prune()
    assert (tmp_path / FOLDER / "unfinished" / OUTPUT).exists() == is_kept


def test_a_new_run_and_a_damaged_record_are_noticed(tmp_path, store_run):
    store_run("first", 1, 2)
    history = History(tmp_path)
    assert not history.has_new_runs()
    store_run("second", 3, 4)
    assert history.has_new_runs()
    (tmp_path / FOLDER / "second/run").write_text("{")
    with pytest.raises(WebbenchError, match="cannot be read"):
        History(tmp_path).check()


@pytest.mark.parametrize(
    ("edited", "change"),
    [
        ("ext.py", "ext.py has changed since the run began"),
        ("options.toml", "options.toml has changed since the run began"),
        ("conftest.py", "conftest.py is new since the run"),
        *((name, None) for name in ("new.py", "test_ext.py", "expected.yaml", "notes.md", ".hidden.py")),
    ],
)
def test_only_code_and_settings_change_a_checkout(tmp_path, edited, change):
    for name in ("ext.py", "options.toml", "test_ext.py", "expected.yaml", "notes.md", ".hidden.py"):
        (tmp_path / name).write_text("old")
    folder = PendingFolder(tmp_path / ".cache")
    checkout = Checkout.capture(folder, [tmp_path], started=time.time() + 1)
    (tmp_path / edited).write_text("new")
    said = checkout.change(folder, tmp_path)
    assert said.endswith(change) if change else said is None


@pytest.mark.parametrize(("name", "counts"), [("ext.py", True), ("webbench.yaml", True), ("made.yaml", False)])
def test_an_edit_during_the_run_counts_unless_a_test_may_have_made_it(tmp_path, name, counts):
    (tmp_path / name).write_text("")
    folder = PendingFolder(tmp_path / ".cache")
    assert bool(Checkout.capture(folder, [tmp_path], started=0).change(folder, tmp_path)) == counts
