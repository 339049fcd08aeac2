"""`webbench reduce`, and the note of the last run that it starts from."""

import json
import shlex

import pytest
import yaml
from reducible_site import PAGE, write_site

from pytest_webbench.cli import main
from pytest_webbench.cli.reduce import _invocation_for
from pytest_webbench.run import last_run


@pytest.fixture
def site(project):
    return write_site(project)


@pytest.fixture
def webbench(capfd):
    def run(*arguments):
        capfd.readouterr()
        code = main(["reduce", *arguments])
        printed = capfd.readouterr()
        return code, printed.err + printed.out

    return run


def test_after_a_failing_run_the_name_is_enough(site, webbench):
    site.write({"pytest.ini": "[pytest]\ncache_dir = .cache\naddopts = -n1 --webbench-record=out --junitxml=j.xml"})
    assert site.run("cases", "-n0", "--webbench-extractor", "ex:lossy").verdicts["ferry"] in ("changed", "worse")
    before = site.files()

    code, text = webbench("fer", "--snapshot-update", "--webbench-accept-worse", "--webbench-html=r.html")

    assert code == 0, text
    made = {name: data for name, data in site.files().items() if before.get(name) != data}
    assert sorted(made) == ["fixtures/text-lost-ferry/expected.yaml", "fixtures/text-lost-ferry/source.html"]
    page = made["fixtures/text-lost-ferry/source.html"]
    assert f"from {len(PAGE):,} bytes to {len(page):,}, in " in text
    assert len(page) < 1000 and b"<script" not in page and b"data-" not in page
    assert b'<p class="lead">The night ferry will *not* sail in &lt;March>' in page
    assert b'charset="windows-1252"' in page and b"caf\xe9" in page
    expected = yaml.safe_load(made["fixtures/text-lost-ferry/expected.yaml"])
    assert expected["url"] == "https://example.org/a"
    assert [rule["text"] for rule in expected["rules"]] == [
        r"The night ferry will \*not\* sail in \<March>, the harbour master said.",
        "Boats to Islay leave from the pier of Islay whenever the tide allows.",
        "Tickets from the café are never refunded on board.",
    ]
    command = shlex.split(text.partition("Run it with: ")[2])
    assert command[:3] == ["pytest", "fixtures/text-lost-ferry", "--webbench-extractor=ex:lossy"]
    assert site.run(*command[1:], "-n0").failed == {"text-lost-ferry::text-lost"}
    assert site.run("fixtures", "-n0", extractor="ex:good").code == 0


def test_a_dataset_row_with_a_reference_and_a_fixture_extractor(project, webbench):
    html = (
        "<main><p>Boats leave at noon each day.</p><p class='lead'>Dogs must ride below the deck.</p><p>Menu</p></main>"
    )
    conftest = """
        import re, pytest
        @pytest.fixture
        def parser():
            return lambda html: "\\n\\n".join(re.findall("<p>([^<]*day.)</p>", html))
    """
    row = {"id": "dogs", "html": html, "content": "Boats leave at noon each day.\n\nDogs must ride below the deck."}
    project.write({"data/conftest.py": conftest, "data/rows.jsonl": [row]})
    code, text = webbench("data/rows.jsonl::dogs::omission", "data", "--extractor", "fixture:parser", "--max-calls=1")
    assert code == 0, text
    assert "in 1 call " in text and "limit of --max-calls" in text
    assert project.run("data/fixtures", extractor="fixture:parser").failed == {"text-lost-dogs::text-lost"}


def test_a_secret_is_not_kept_and_is_asked_for_again(site, webbench):
    secret = "--webbench-option=api_key=sk-live-81f3c9aa07"
    site.run("cases", secret, extractor="ex:keyed")
    note = (site.path / ".pytest_cache/d/webbench/last-run.json").read_text()
    assert "81f3c9aa07" not in note and json.loads(note)["paths"] == ["cases"]
    assert webbench("ferry") == (
        2,
        "webbench: the last run's '--webbench-option=api_key=[api_key]' held a secret, which was not kept; give it again\n",
    )
    code, text = webbench("ferry", secret)
    assert code == 0 and "81f3c9aa07" not in text


def test_an_unknown_case_says_where_it_was_looked_for(site, webbench):
    site.run("cases", extractor="ex:good")
    code, text = webbench("fery")
    assert code == 2
    assert "did you mean 'ferry'?\nThe cases are those of `pytest cases --webbench-extractor=ex:good" in text


def test_reduce_takes_the_last_runs_baseline(project, capsys):
    page = "<p>The ferry leaves the harbour at nine and returns before dark.</p><p>Dogs ride below the deck on every single crossing of the day.</p><p>Tickets are sold on board.</p>"
    lossy = "import re\ndef run(html): return '\\n\\n'.join(re.findall('<p>(T.*?)</p>', html))"
    project.write({"pytest.ini": "", "cases/a/source.html": page, "lossy.py": lossy})
    assert project.run("cases", "--webbench-against=builtin", extractor="lossy:run").verdicts == {"a": "worse"}
    assert main(["reduce", "a", "--name=small"]) == 0
    said = capsys.readouterr().out
    assert "Dogs" in said
    assert "--webbench-against" not in said


OLD, OPTION = "--webbench-extractor=old=ex:old", "--webbench-option=a=1"


@pytest.mark.parametrize(
    ("words", "extractor", "arguments", "name"),
    [
        pytest.param("", None, f"cases {OLD} {OPTION}", None, id="as the last run"),
        pytest.param("other", None, f"{OLD} {OPTION} other", None, id="own path"),
        pytest.param("-k other", None, f"cases {OLD} {OPTION} -k other", None, id="a value that is also a path"),
        pytest.param("--webbench-option=a=2", None, f"cases {OLD} --webbench-option=a=2", None, id="same option"),
        pytest.param("--webbench-option=b=2", None, f"cases {OLD} {OPTION} --webbench-option=b=2", None, id="another"),
        pytest.param("", "ex:old", f"cases {OLD} {OPTION}", "old", id="a named extractor's spec"),
        pytest.param("", "ex:new", "cases --webbench-extractor=ex:new", "ex:new", id="another extractor"),
    ],
)
def test_the_last_run_fills_in_the_command(project, words, extractor, arguments, name):
    project.write({"other/a.md": ""})
    last_run.save(last_run.folder_in(project.path / ".pytest_cache"), project.path, ["cases"], [OLD, OPTION])
    invocation = _invocation_for(words.split(), extractor)
    assert (invocation.arguments, invocation.extractor_name) == (arguments.split(), name)
