"""`webbench reduce`, and the note of the last run that it starts from."""

import json
import runpy
import shlex

import pytest
import yaml

from pytest_webbench.cli import main
from pytest_webbench.errors import WebbenchError
from pytest_webbench.run.case_names import choose_case
from pytest_webbench.run.reduce import Job, read_reply, write_job

LEAD = "The night ferry will *not* sail in <March>, the harbour master said."
ISLANDS = "Arran Barra Coll Eigg Gigha Harris Iona Islay Jura Lewis Mull Raasay Rum Skye Tiree Uist".split()  # noqa: SIM905
STORY = [
    f"<p data-n='1'>Boats to {island} leave from the pier of {island} whenever the tide allows.</p>\n"
    for island in ISLANDS
]
ROWS = "".join(f"<tr><td>{island}</td><td>{number}.50</td></tr>" for number, island in enumerate(ISLANDS))
PAGE = f"""<!DOCTYPE html><html><head><meta charset="windows-1252"><script>{"var a = 1; " * 300}</script></head><body>
<nav>{"<a href='/x'>Another section</a>" * 50}</nav><main>{"".join(STORY[:8])}
<p class="lead" data-track="7">{LEAD.replace("<", "&lt;")}</p>
<p>Tickets from the café are <b>never</b> refunded on board.</p>
<table><tr><th>Island</th><th>Fare</th></tr>{ROWS}</table>{"".join(STORY[8:])}
<div class="promo">Subscribe to our newsletter for more.</div></main></body></html>""".encode("cp1252")

EXTRACTORS = r"""
    import itertools, re
    from pytest_webbench import Extraction

    def good(html):
        main = re.search("<main>.*</main>", html, re.S)
        content = re.sub('<div class="promo">.*?</div>', "", main[0] if main else "")
        if len(re.sub("<.*?>", "", content)) < 250:  # as real ones do, it has another way with short pages
            content = re.sub("<.*?>", " ", html)
        return Extraction(content, "html")

    def fault(pattern, replacement):
        return lambda html: Extraction(re.sub(pattern, replacement, good(html).content), "html")

    lossy = fault('<p class="lead".*?</p>', "")
    plain = fault("</?b>", "")
    garbling = fault("é", "Ã©")
    gluing = fault("night ferry", "nightferry")
    repeating = fault("<p>Tickets.*?</p>", r"\g<0>\g<0>")
    swapping = fault('(?s)(<p class="lead".*?</p>)(.*)', r"\2\1")
    rounding = fault(r">9\.50<", ">9<")
    emptying = fault("(?s).*<table>.*", "")

    def leaking(html):
        return good(html.replace("promo", ""))

    def crashing(html):
        if "data-track" in html:
            raise KeyError("track")
        if "night ferry" not in html:
            raise ValueError("another fault")
        return good(html)

    def broken(html):
        raise KeyError("always")

    calls = itertools.count()

    def varying(html):
        return f"Call number {next(calls)}."

    def titled(html):
        return Extraction(good(html).content, "html", {"title": "New"})

    def keyed(html, api_key):
        return lossy(html)
"""


@pytest.fixture
def site(project):
    """One page that has only a snapshot."""
    project.write({"ex.py": EXTRACTORS, "pyproject.toml": "[tool.webbench]\nisolate = false\n"})
    project.write({"cases/ferry/source.html": PAGE, "cases/ferry/expected.yaml": "url: https://example.org/a"})
    good = runpy.run_path(project.path / "ex.py")["good"]
    project.write({"cases/ferry/snapshot.html": good(PAGE.decode("cp1252")).content.encode()})
    return project


@pytest.fixture
def webbench(capfd):
    def run(*arguments):
        capfd.readouterr()
        code = main(["reduce", *arguments])
        printed = capfd.readouterr()
        return code, printed.err + printed.out

    return run


def reduce(project, extractor, case="ferry", **changes):
    """The half of the command that runs under pytest, without the second that a new process takes."""
    job = {"finding": 1, "most_calls": 500, "name": None, "to": None, "extractor_name": None, "good": None} | changes
    write_job(project.scratch, Job(case=case, **job))
    project.run("cases", f"--webbench-reduce={project.scratch}", extractor=extractor)
    return read_reply(project.scratch)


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


@pytest.mark.parametrize(
    ("extractor", "check", "rule_type", "kept", "gone"),
    [
        ("leaking", "text-leaked", "absent", b'<div class="promo">', b"<table>"),
        ("plain", "bold-lost", "passage", b"<b>never</b>", b"<table>"),
        ("garbling", "text-garbled", "present", b"caf\xe9", b"<nav>"),
        ("gluing", "words-glued-together", "present", b"night ferry", b"<table>"),
        ("repeating", "text-repeated", "present", b"Tickets", b"<nav>"),
        ("swapping", "text-out-of-order", "order", b'class="lead"', b"<nav>"),
        ("rounding", "table-cell-changed", "passage", b"<td>9.50</td>", b"<nav>"),
        ("emptying", "text-lost", "present", b"<table>", b"<nav>"),
        ("crashing", "crash", "absent", b"data-track", b"<nav>"),
    ],
)
def test_the_fixture_fails_until_the_extractor_is_mended(site, extractor, check, rule_type, kept, gone):
    answer = reduce(site, f"ex:{extractor}", name="small")
    assert answer.reduced, answer
    page = (site.path / "fixtures/small/source.html").read_bytes()
    assert kept in page and gone not in page and len(page) < 1600
    rule = yaml.safe_load((site.path / "fixtures/small/expected.yaml").read_bytes())["rules"][0]
    assert (rule["id"], rule["type"]) == (check, rule_type)
    failing = "extract" if check == "crash" else check
    assert site.run("fixtures", extractor=f"ex:{extractor}").failed == {f"small::{failing}"}
    assert site.run("fixtures", extractor="ex:good").code == 0


def test_a_good_extractor_keeps_what_only_it_needs(site):
    site.write({"fussy.py": "import ex\ndef extract(html): return (ex.good if 'var a' in html else ex.lossy)(html)"})
    assert reduce(site, "ex:lossy", good="fussy:extract").reduced
    assert b"var a" in (site.path / "fixtures/text-lost-ferry/source.html").read_bytes()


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


def test_only_a_run_with_cases_leaves_a_note(project):
    project.write({"test_plain.py": "def test(): pass", "cases/a/source.html": "<p>A</p>", "cases/a/expected.md": "A"})
    assert project.pytester.runpytest_inprocess("test_plain.py").ret == 0
    assert project.run("cases", "-p", "no:cacheprovider", extractor="builtin").code == 0
    assert not list(project.path.rglob("last-run.json"))


def test_an_unknown_case_says_where_it_was_looked_for(site, webbench):
    site.run("cases", extractor="ex:good")
    code, text = webbench("fery")
    assert code == 2
    assert "did you mean 'ferry'?\nThe cases are those of `pytest cases --webbench-extractor=ex:good" in text


@pytest.mark.parametrize(
    ("extractor", "changes", "reason"),
    [
        ("ex:good", {}, "ferry has no finding to reduce"),
        ("ex:lossy", {"finding": 2}, "there is no finding 2; the case has 1:\n  1. "),
        ("ex:lossy", {"finding": 0}, "there is no finding 0"),
        ("ex:lossy", {"case": "notes"}, "notes has no HTML source"),
        ("ex:lossy", {"name": "taken"}, "taken: already exists"),
        ("ex:lossy", {"good": "ex:emptying"}, "does not get this right on the whole page"),
        ("recorded:cases", {}, "saved outputs cannot be tried"),
        ("nowhere:extract", {}, "there is no module 'nowhere'"),
        ("ex:titled", {}, "finding 1 is no difference in the text"),
        ("ex:varying", {}, "the output varies between two runs"),
        ("ex:broken", {}, "even on an empty one the extractor raised KeyError: 'always'"),
    ],
)
def test_refusals_make_nothing(site, extractor, changes, reason):
    site.write({"cases/notes/source.txt": "Notes", "fixtures/taken/mine.txt": "Mine"})
    before = site.files()
    assert reason in reduce(site, extractor, **changes).refused.reason
    assert site.files() == before


def test_choosing_a_case():
    names = {"a/ferry/source.html": "ferry", "d.jsonl::ferry-2": "ferry-2", "d.jsonl::fog": "fog"}
    for wanted in ("ferry", "a/ferry", "a/ferry/", "a/ferry/source.html::snapshot", "a/f"):
        assert choose_case(wanted, names) == "a/ferry/source.html"
    assert choose_case("ferry-", names) == choose_case("d.jsonl::fe", names) == "d.jsonl::ferry-2"
    with pytest.raises(WebbenchError, match=r"'fe' could be 2 cases:\n  a/ferry/source.html\n  d.jsonl::ferry-2$"):
        choose_case("fe", names)
