"""From files to items, and selecting among those."""

import pytest


@pytest.mark.parametrize(
    ("arguments", "code", "cases"),
    [
        (["fixtures/good/source.html::no-menu"], 0, ["good"]),
        (["-m", "news", "--strict-markers", "-W", "error"], 0, ["good"]),
        (["-k", "bad and not omission", "-p", "no:cacheprovider", "-p", "no:xdist"], 0, ["bad"]),
        (["-x", "--cov=.", "--cov-report="], 1, ["bad"]),
    ],
)
def test_selection(suite, arguments, code, cases):
    run = suite.run(*arguments, extractor="builtin")
    assert (run.code, list(run.verdicts)) == (code, cases)


def test_xfail_and_exclude(suite):
    suite.write(
        {
            "webbench.yaml": "extractor: builtin\nxfail: [{name: 'b*', reason: a known bug}]\nexclude: [{tag: news, reason: retired}]\ngates: [text_edit>=0.5]"
        }
    )
    run = suite.run()
    assert (run.code, run.having("xfailed"), list(run.verdicts)) == (0, {"bad::omission"}, ["bad"])
    assert run.summary["gates"][0]["value"] == pytest.approx(23 / 31)
    assert "1 case left out: retired" in run.text
