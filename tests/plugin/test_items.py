"""Which items a case has, and their names and outcomes."""


def test_scoring_has_one_item_for_each_case_and_the_json_every_check(snapshotted):
    whole = snapshotted.run(extractor="builtin")
    scored = snapshotted.run("--webbench-score-only", extractor="builtin")
    assert scored.result.parseoutcomes() == {"passed": 2}
    assert scored.checks("b") == whole.checks("b")
    assert scored.failed == {"b::alteration"}
    by_check = snapshotted.run("--webbench-score-only", "--webbench-items=check", extractor="builtin")
    assert by_check.result.parseoutcomes() == {"passed": 2 * len(whole.checks("b"))}
    held = snapshotted.run("--webbench-score-only", "--webbench-threshold=text_edit>=0.99", extractor="builtin")
    assert held.result.parseoutcomes() == {"failed": 2}


def test_many_rules_share_an_item_by_type(project):
    rules = [{"type": "present", "text": f"word{n}."} for n in range(60)] + [
        {"type": "order", "before": "word1.", "after": "word2."}
    ]
    project.write({"a/source.md": " ".join(f"word{n}." for n in range(58)), "a/expected.json": {"rules": rules}})
    run = project.run(extractor="builtin")
    run.result.assert_outcomes(passed=3, failed=1)
    assert run.failed == {"a::present-59", "a::present-60"}
    project.run("--webbench-items=check", extractor="builtin").result.assert_outcomes(passed=61, failed=2)
