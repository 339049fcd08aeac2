"""`webbench merge`."""

import json

from helpers import without_timings
from samples import rows


def test_merged_shards_equal_the_whole_run(project, webbench):
    data = rows(9, tags=["t"])
    data[4]["html"] = "something else"
    project.write(
        {
            "d.jsonl": data,
            "webbench.yaml": "extractor: {a: builtin, b: 'column:groundtruth_content'}\nscore_only: true\ngates: [text_edit>=0.99]",
        }
    )
    for shard in (1, 2, 3):
        run = project.run(f"--webbench-shard={shard}/3")
        assert (run.code, run.summary["gates"][0]["outcome"]) == (0, "skipped")
        project.write({f"shards/{shard}.json": run.summary})
    whole = project.run("d.jsonl").summary
    assert webbench("merge", "shards/3.json", "shards/1.json", "shards/2.json", "--json=merged.json")[0] == 1
    assert without_timings(json.loads((project.path / "merged.json").read_bytes())) == without_timings(whole)
    assert "shard 3/3 is missing" in webbench("merge", "shards/1.json", "shards/2.json")[1]
    assert "both shard 1/3" in webbench("merge", "shards/1.json", "shards/1.json", "shards/2.json", "shards/3.json")[1]
    assert webbench("report", "merged.json", "--markdown=r.md", "--html=r.html")[0] == 0
    assert "webbench failed" in (project.path / "r.md").read_text()
