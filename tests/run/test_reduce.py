"""Reducing a page to a fixture: the half of `webbench reduce` that runs under pytest."""

import pytest
import yaml
from reducible_site import write_site

from pytest_webbench.run.reduce import Job, read_reply, write_job


@pytest.fixture
def site(project):
    return write_site(project)


def reduce(project, extractor, case="ferry", **changes):
    """The half of the command that runs under pytest, without the second that a new process takes."""
    job = {"finding": 1, "most_calls": 500, "name": None, "to": None, "extractor_name": None, "good": None} | changes
    write_job(project.scratch, Job(case=case, **job))
    project.run("cases", f"--webbench-reduce={project.scratch}", extractor=extractor)
    return read_reply(project.scratch)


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
    reply = reduce(site, f"ex:{extractor}", name="small")
    assert reply.reduced, reply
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
