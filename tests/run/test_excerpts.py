"""The diffs that the summary holds for the HTML report."""

import os
from random import Random
from types import SimpleNamespace

import msgspec
import pytest
from generator import FAULTS, Doc, compatible_faults, damaged, render
from msgspec.structs import replace
from samples import ALL, PAGE
from samples import FAULTS as FAULTY_TEXTS

from pytest_webbench.cases.model import Case, Source
from pytest_webbench.diff import Comparison
from pytest_webbench.document import Document
from pytest_webbench.errors import WebbenchError
from pytest_webbench.reports.html import cases
from pytest_webbench.run.excerpts.budgets import TO_GLANCE_AT, Budget
from pytest_webbench.run.excerpts.highlights import highlights_of
from pytest_webbench.run.excerpts.raw_diff import raw_diff
from pytest_webbench.run.excerpts.rendered_diff import opening_of, rendered_diff
from pytest_webbench.run.excerpts.source import pictures
from pytest_webbench.run.results import CaseResult, Excerpts, Gap, Picture, Row
from pytest_webbench.sources.place import Place
from pytest_webbench.sources.quoting import passage_at
from pytest_webbench.sources.web import WebPage
from pytest_webbench.verdict.notes import Note
from pytest_webbench.verdict.standard import note_on

SEEDS = range(int(os.environ.get("WEBBENCH_SEEDS", "5")))
UNBOUNDED = Budget(10**9, 10**9)


def diffs(comparison, budget=UNBOUNDED):
    notes = [note_on(comparison, difference, "new") for difference in comparison.differences]
    highlights = highlights_of(notes, comparison, {})
    return rendered_diff(comparison, highlights, budget, with_sides=True), raw_diff(comparison, highlights, budget)


def runs_of(rows):
    return [run for row in rows if isinstance(row, Row) for cell in row.cells for run in cell.runs]


def characters(rows, *, without):
    """Of one of the two documents."""
    runs = runs_of([row for row in rows if row.side != without])
    return "".join("".join(run.text for run in runs if run.side != without and run.styles != "image").split())


def lines_alone(rows, side):
    """The words of one document's lines, as the report puts them together."""
    lines = []
    for row in rows:
        if row.side in ("", side):
            cells = row.alone.get(side, row).cells
            texts = ["".join(run.text for run in cell.runs if run.side in ("", side)) for cell in cells]
            lines.append((row.alone.get(side, row).marker, [text.split() for text in texts]))
    return lines


def marked_text(rows, finding):
    return " ".join(run.text.strip() for run in runs_of(rows) if finding in run.findings and run.text.strip())


def assert_is_faithful(comparison):
    rendered, raw = diffs(comparison)
    for flat, other_side in ((comparison.old, "+"), (comparison.new, "-")):
        assert characters(raw, without=other_side) == "".join(flat.document.content.split())
        assert characters(rendered, without=other_side) == "".join(flat.shown(flat.whole).split())
    for flat, side in ((comparison.old, "-"), (comparison.new, "+")):
        assert lines_alone(rendered, side) == lines_alone(opening_of(flat, UNBOUNDED), side)
    marked = {finding for run in runs_of(rendered) for finding in run.findings}
    assert marked == set(range(len(comparison.differences)))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_diff_holds_both_documents_and_marks_each_finding(fault):
    assert_is_faithful(Comparison(Document(*render(Doc(0))), Document(*render(damaged(0, [fault])))))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_diff_of_several_faults_in_html_is_faithful(seed):
    old, new = Doc(seed), damaged(seed, compatible_faults(Random(seed), 4))
    assert_is_faithful(Comparison(Document(*render(old, ["html"])), Document(*render(new, ["html"]))))


def test_what_is_left_out_is_counted_and_each_finding_keeps_a_line():
    kept = [f"Boat {number} leaves at noon." for number in range(300)]
    lost = [f"Tram {number} is cancelled today." for number in range(200)]
    old, new = [*lost, *kept, "It is not so."], [*kept, "It is so."]
    rendered, _ = diffs(Comparison(Document("\n\n".join(old)), Document("\n\n".join(new))), TO_GLANCE_AT)
    gaps = [row for row in rendered if isinstance(row, Gap)]
    rows = [row for row in rendered if isinstance(row, Row)]
    assert len(rows) < 50
    assert len(rows) + sum(gap.lines for gap in gaps) == len(old)
    assert sum(row.side == "-" for row in rows) + sum(gap.differing for gap in gaps) == len(lost)
    assert "not" in [run.text for run in runs_of(rendered) if run.side == "-"]


def test_the_middle_of_a_long_line_is_counted():
    start = " ".join(f"w{number}" for number in range(2000))
    rendered, _ = diffs(Comparison(Document(f"{start} not so"), Document(f"{start} so")))
    head, cut, tail, *_ = runs_of(rendered)
    assert (cut.styles, cut.text) == ("cut", f"{len(start) - len(head.text) - len(tail.text):,} characters")


def test_split_words_and_a_new_list_level_can_be_seen():
    rendered, _ = diffs(
        Comparison(
            Document("A six-year gap.\n\n1. Boats\n2. Bicycles"),
            Document("A six- year gap.\n\n1. Boats\n   - Bicycles"),
        )
    )
    assert [(run.text, run.side) for run in runs_of(rendered) if run.side] == [("six-year", "-"), ("six- year", "+")]
    assert [(row.side, row.depth, row.marker) for row in rendered[1:]] == [
        ("", 1, "1. "),
        ("-", 1, "2. "),
        ("+", 2, "• "),
    ]


def test_a_row_under_a_merged_cell_keeps_its_columns():
    table = "<table><tr><th>Region<th>Fare<tr><td rowspan=2>North<td>12<tr><td>{}</table>"
    rendered, _ = diffs(Comparison(Document(table.format(34), "html"), Document(table.format(56), "html")))
    for row, side, fare in zip(rendered[-2:], "-+", ("34", "56"), strict=True):
        assert (row.side, row.cells[0].role, row.cells[1].runs[0].text) == (side, "above", fare)


def test_a_finding_marks_all_of_its_parts():
    comparison = Comparison(Document("One red boat.\n\nTwo blue trams."), Document("One boat.\n\nTwo trams."))
    whole = replace(comparison.differences[0], parts=comparison.differences)
    highlights = highlights_of([note_on(comparison, whole, "new")], comparison, {})
    assert marked_text(rendered_diff(comparison, highlights, UNBOUNDED), 0) == "red blue"


@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        pytest.param(
            "Boats leave.\n\nTrams wait.", "Boats leave. Trams wait.", "Trams Trams", id="a word after a break"
        ),
        pytest.param(
            "|Pier|Day|\n|-|-|\n|North quay|Monday noon|\n|East|Friday|",
            "|Pier|Day|\n|-|-|\n|North|Monday|\n|quay|noon|\n|East|Friday|",
            "North quay Monday noon quay noon",
            id="a split row",
        ),
    ],
)
def test_a_mark_covers_whole_words_and_rows(old, new, marked):
    rendered, _ = diffs(Comparison(Document(old), Document(new)))
    assert marked_text(rendered, 0) == marked


@pytest.mark.parametrize(
    ("markup", "text", "quoted", "focus"),
    [
        pytest.param("<p>Be brief.<br>But be clear.</p>", "B", None, "Be", id="a whole word"),
        pytest.param(
            "<p>See <a>Wired</a>.com &amp; more</p>", "Wired.com &", None, "Wired</a>.com &amp;", id="tags inside"
        ),
        pytest.param(
            "<p>One.</p><p>Two.</p><p>Three.</p><p>Four.</p>",
            "Two.\nThree.",
            "<p>Two.</p><p>Three.</p>",
            "Two.</p><p>Three.",
            id="several elements",
        ),
        pytest.param("<p>One.</p><p>Two.</p>", "\nTwo.", "<p>Two.</p>", "Two.", id="not the element before"),
    ],
)
def test_a_quotation_is_of_the_texts_own_elements(markup, text, quoted, focus):
    page = WebPage(Document(f"<article>{markup}</article>", "html"))
    start = page.flat.text.index(text)
    passage = passage_at(page, range(start, start + len(text)), Place())
    assert (passage.text, passage.text[passage.focus.start : passage.focus.stop]) == (quoted or markup, focus)


def test_changed_markup_is_placed_by_the_output_if_the_snapshots_copy_is_a_spare_one(project):
    first, second = "The harbour opens at six in the morning.", "Ferries leave from the north pier every hour."
    last = "Tickets are sold on board and at the kiosk."
    source = f"<article><p>{first}</p><p class='own'>{second}</p><p>{last}</p></article>"
    snapshot = f"## {second}\n\n{first}\n\n{second}\n\n{last}"
    project.write({"a/source.html": source, "a/snapshot.md": snapshot, "out/a.md": f"{second}\n\n{first}\n\n{last}"})
    findings = project.run(extractor="recorded:out").case("a")["findings"]
    assert [note["source"]["element"] for note in findings if note["cause"] == "heading lost"] == ["p.own"]


def test_an_unchanged_case_keeps_only_its_opening(project):
    content = "\n\n".join(f"Boat {number} leaves at noon." for number in range(2000))
    project.write({"a/source.md": content, "a/snapshot.md": content, "ext.py": "def run(text): return text"})
    (case,) = project.run(extractor="ext:run").summary["cases"]
    assert case["verdict"] == "same"
    assert len(msgspec.json.encode(case["excerpts"])) < 1000


def test_pictures_past_the_reports_room_are_left_out(monkeypatch):
    monkeypatch.setattr(cases, "_PICTURE_BYTES", 6000)
    excerpts = Excerpts(pictures=[Picture(1, Random(0).randbytes(2000).hex())])
    case = CaseResult(name="a", nodeid="a", extractor="x", tags=[], verdict="worse", excerpts=excerpts)
    packer = cases.Packer()
    assert len(packer.pack(case)) > 2000 > len(packer.pack(case))


def test_neighbouring_changed_words_are_one_run_of_the_raw_diff():
    _, raw = diffs(Comparison(Document("The night boat leaves at ten."), Document("The early tram leaves at six.")))
    assert [run.text for run in runs_of(raw) if run.side == "+"] == ["early tram", "six"]


@pytest.mark.parametrize(
    ("status", "pages", "drawn"),
    [
        pytest.param("changed", [5, 5, 2, 3, 4], [5, 2, 3], id="the worst three"),
        pytest.param("changed", [None], [1], id="no place"),
        pytest.param("changed", [9, 2], [9], id="none after one that fails"),
        pytest.param("repair", [2], [], id="nothing fails"),
    ],
)
def test_which_pages_of_a_pdf_are_drawn(status, pages, drawn):
    def as_picture(case, page, timeout):
        if page == 9:
            raise WebbenchError("there is no such page")
        return "png"

    assessor = SimpleNamespace(
        case=Case(name="a", source=Source(".pdf", bytes)),
        converter=SimpleNamespace(as_picture=as_picture),
        settings=SimpleNamespace(timeout=1),
    )
    notes = [Note(status, "omission", "text lost", "", source=Place(page=page)) for page in pages]
    assert [picture.page for picture in pictures(assessor, notes)] == drawn


def test_a_changed_case_has_both_diffs_and_quotes_its_source(project):
    project.write({"a/source.html": PAGE, "a/snapshot.md": ALL, "out/a.md": FAULTY_TEXTS["digit"]})
    excerpts = project.run(extractor="recorded:out").case("a")["excerpts"]
    assert set(excerpts["from_snapshot"]) == {"rendered", "raw"}
    (quotation,) = excerpts["quotations"]
    assert (quotation["findings"], "sacks of 25" in "".join(run[0] for run in quotation["runs"])) == ([0], True)
