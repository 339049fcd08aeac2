"""What users stored with a release opens whole. Each file in stored/ is a project, as that release left it."""

import json

import pytest
from helpers import ROOT

from pytest_webbench.cli import main


@pytest.fixture(params=sorted((ROOT / "tests/stored").iterdir()), ids=lambda path: path.stem)
def stored(project, request):
    project.write({name: text.encode() for name, text in json.loads(request.param.read_bytes()).items()})
    return project


@pytest.mark.parametrize(
    "extractors", [[], [f"--webbench-extractor={it}=recorded:recordings/{it}" for it in ("plain", "rich")]]
)
def test_snapshots_and_recordings(stored, extractors, request):
    before = stored.files()
    run = stored.run("--snapshot-update", "--webbench-strict", *extractors)
    verdicts = {(case["name"], case["extractor"]): case["verdict"] for case in run.summary["cases"]}
    changed = {name for name, data in stored.files().items() if before.get(name) != data}
    assert (run.code, len(verdicts)) == (0, 12)
    # An extractor that returns the page itself now returns the label that it was given.
    relabelled = set() if extractors or "version-1" not in request.node.name else {("夜/1", "rich")}
    assert {key for key, verdict in verdicts.items() if verdict != "same"} == relabelled
    assert len(changed) == len(relabelled)


def test_summaries(stored):
    assert main(["merge", "shard-1.json", "shard-2.json", "--json=all.json", "--html=r.html", "--csv=r.csv"]) == 0
    assert main(["report", "shard-1.json", "--json=again.json", "--markdown=r.md"]) == 0
    old, new = (json.loads(stored.files()[name])["cases"] for name in ("shard-1.json", "again.json"))
    assert old
    assert holds(new, old)


def holds(new, old):
    """Whether all of the old data is there, perhaps with more keys, or with empty fields at a record's end."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return not any(new[len(old) :]) and len(new) >= len(old) and all(map(holds, new, old))
    return new == old
