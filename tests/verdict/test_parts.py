"""Pages and chunks are judged as one text, and by their pages and their cuts."""

import pptx
import pytest
from paged_files import PAGES, PARAGRAPHS, TEXT, split, timetable

import pytest_webbench as wb

MOVED = [PARAGRAPHS[0][0], f"{PARAGRAPHS[0][1]}\n\n{PAGES[1]}", PAGES[2]]
WRONG_PAGE, BOUNDARIES = "text on the wrong page", "chunk boundaries moved"


@pytest.fixture(scope="module")
def pdf(tmp_path_factory):
    path = tmp_path_factory.mktemp("parts") / "timetable.pdf"
    path.write_bytes(timetable())
    return path


def chunks(size=12, overlap=4, pages=PAGES):
    return [wb.Chunk(text, number) for number, page in enumerate(pages, 1) for text in split(page, size, overlap)]


def edited(index, old="", new="", page=None):
    all_chunks = chunks()
    chunk = all_chunks[index]
    assert old in chunk.text
    all_chunks[index] = wb.Chunk(chunk.text.replace(old, new) if old else chunk.text, page or chunk.page)
    return all_chunks


def labelled(first, wrong=None):
    items = [{"text": chunk.text, "page": chunk.page - 1 + first} for chunk in chunks()]
    if wrong is not None:
        items[wrong]["page"] += 1
    return items


def cut_at(text):
    before, _, after = TEXT.partition(text.replace("/", ""))
    start, _, end = text.partition("/")
    return [wb.Chunk(before + start), wb.Chunk(end + after)]


def outcome(old, new, source):
    judgement = wb.judge(old, new, source)
    return judgement.verdict, [note.cause for note in judgement.findings]


DAMAGE = {
    "a paragraph on the next page": (PAGES, MOVED, WRONG_PAGE),
    "the same, between form feeds": ("\f".join(PAGES), "\f".join(MOVED), WRONG_PAGE),
    "a page break too many": ("\f".join(PAGES), "\f\f".join(PAGES[:2]) + "\f" + PAGES[2], WRONG_PAGE),
    "all text on the first page": (PAGES, ["\n\n".join(PAGES), "", ""], WRONG_PAGE),
    "one word on the next page": (PAGES, [PAGES[0][:-7], f"seven.\n\n{PAGES[1]}", PAGES[2]], WRONG_PAGE),
    "a chunk that cites the next page": (chunks(), edited(1, page=2), WRONG_PAGE),
    "a chunk that cites no page of the source": (chunks(), edited(1, page=9), WRONG_PAGE),
    "one label against the others": (labelled(0), labelled(0, wrong=1), WRONG_PAGE),
    "a lost chunk": (chunks(), chunks()[:1] + chunks()[2:], "text lost"),
    "a lost word": (chunks(), edited(0, " board"), "text lost"),
    "a repeated chunk": (chunks(40, 0), chunks(40, 0)[:1] + chunks(40, 0), "text repeated"),
}


@pytest.mark.parametrize(("good", "bad", "cause"), DAMAGE.values(), ids=DAMAGE)
def test_damage_is_worse_and_its_mending_better(pdf, good, bad, cause):
    verdict, causes = outcome(good, bad, pdf)
    assert (verdict, causes[0]) == ("worse", cause)
    assert outcome(bad, good, pdf)[0] == "better"


@pytest.mark.parametrize("index", [0, 1], ids=["first copy", "second copy"])
def test_a_word_lost_from_one_copy_of_an_overlap_is_named(pdf, index):
    bad = chunks(16, 9)
    assert " timetable" in bad[index].text
    bad[index] = wb.Chunk(bad[index].text.replace(" timetable", ""), 1)
    (note,) = wb.judge(chunks(16, 9), bad, pdf).findings
    assert note.fails
    assert note.message.startswith("'timetable' is missing from")


def test_a_wrong_page_is_named_with_its_place(pdf):
    (note,) = wb.judge(chunks(), edited(1, page=2), pdf).findings
    assert note.message.startswith("text on the wrong page: chunk 2 cites page 2, but 'the winter timetable")
    assert (note.source.page, bool(note.source.bbox)) == (1, True)


def test_chunks_that_are_all_a_page_off_are_one_finding(pdf):
    shifted = [wb.Chunk(chunk.text, chunk.page + 1) for chunk in chunks()]
    (note,) = wb.judge(chunks(), shifted, pdf).findings
    assert f"so it goes on for {len(shifted) - 1} more chunks" in note.message


def test_a_known_wrong_page_does_not_fail_again(pdf):
    assert outcome(MOVED, [page.replace("|---|", "|-|") for page in MOVED], pdf) == ("equivalent", [])


def test_mending_one_page_does_not_excuse_another(pdf):
    assert outcome(edited(1, page=2), edited(5, page=3), pdf) == ("worse", [WRONG_PAGE, WRONG_PAGE])


@pytest.mark.parametrize(
    ("cut", "cause"),
    [("time/table", "chunk cut inside a word"), ("| 12.50 /| 6.25", "chunk cut inside a table row")],
    ids=["word", "row"],
)
@pytest.mark.parametrize("has_source", [True, False], ids=["with a source", "without"])
def test_a_new_cut_inside_a_word_or_a_row_is_damage(pdf, cut, cause, has_source):
    verdict, causes = outcome(cut_at("the /winter"), cut_at(cut), pdf if has_source else None)
    assert (verdict, causes) == ("worse", [cause, BOUNDARIES])


def test_an_overlap_that_starts_inside_a_word_is_damage(pdf):
    start, stop = TEXT.index("table for"), TEXT.index("Crossings")
    bad = [wb.Chunk(TEXT[:stop]), wb.Chunk(TEXT[start:])]
    (note,) = wb.verify(pdf, bad).faults
    assert "winter time✂table for" in note.message


def test_a_known_cut_does_not_fail_again(pdf):
    bad = cut_at("| 12.50 /| 6.25")
    respelled = [wb.Chunk(chunk.text.replace("|---|", "|-|")) for chunk in bad]
    assert outcome(bad, respelled, pdf) == ("equivalent", [])


def test_words_glued_where_the_snapshot_has_a_cut_are_damage(pdf):
    assert outcome(cut_at("the /winter"), [TEXT.replace("the winter", "thewinter")], pdf)[0] == "worse"


UNJUDGED = {
    "smaller chunks": (chunks(), chunks(7, 2), BOUNDARIES),
    "no overlap": (chunks(), chunks(12, 0), BOUNDARIES),
    "an overlap of one word": (chunks(12, 0), chunks(12, 1), BOUNDARIES),
    "chunks over several pages": (split(TEXT, 20), split(TEXT, 9, 3), BOUNDARIES),
    "as many strings as pages, by chance": (split(TEXT, 20), split(TEXT, 31), BOUNDARIES),
    "a text that is cut": (TEXT, split(TEXT, 9), BOUNDARIES),
    "an empty chunk": (chunks(), [*chunks(), wb.Chunk("", 3)], BOUNDARIES),
    "labels that count from another base": (labelled(0), labelled(1), "cited page changed"),
    "chunks that no longer cite": (chunks(), [wb.Chunk(chunk.text) for chunk in chunks()], "cited pages lost"),
    "pages that become one text": (PAGES, TEXT, "page breaks lost"),
}


@pytest.mark.parametrize(("old", "new", "cause"), UNJUDGED.values(), ids=UNJUDGED)
def test_other_boundaries_are_one_unjudged_change(pdf, old, new, cause):
    judgement = wb.judge(old, new, pdf)
    assert (judgement.verdict, [note.cause for note in judgement.findings]) == ("changed", [cause])
    assert judgement.scores == judgement.before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [(PAGES, MOVED, "page breaks moved"), (chunks(), edited(1, page=2), "cited page changed")],
    ids=["pages", "chunks"],
)
def test_without_a_judge_another_page_never_passes(old, new, cause):
    old, new = (wb.Extraction(pages=it) if isinstance(it[0], str) else it for it in (old, new))
    assert outcome(old, new, None) == ("changed", [cause])
    assert [finding.cause for finding in wb.compare(old, new)] == [cause]


def test_a_reference_with_form_feeds_judges_pages():
    judgement = wb.judge("\f".join(PAGES), "\f".join(MOVED), reference="\f".join(PAGES))
    assert (judgement.verdict, [note.cause for note in judgement.findings]) == ("worse", [WRONG_PAGE])


RIGHT = {
    "pages": PAGES,
    "form feeds": "\f".join(PAGES),
    "a form feed after each page": "".join(f"{page}\n\f" for page in PAGES),
    "chunks": chunks(),
    "chunks without overlap": chunks(5, 0),
    "a chunk that cites the first of its pages": [wb.Chunk(TEXT, 1)],
    "a chunk that cites the last of its pages": [wb.Chunk(TEXT, 3)],
    "labels from 0": labelled(0),
    "labels from 1": labelled(1),
    "printed page numbers": labelled(233),
    "a stray form feed": TEXT.replace("the winter", "the\fwinter"),
}


@pytest.mark.parametrize("output", RIGHT.values(), ids=RIGHT)
def test_a_right_output_has_no_fault(pdf, output):
    verification = wb.verify(pdf, output)
    assert (verification.faults, verification.scores["fidelity"]) == ([], 1)


@pytest.mark.parametrize("output", [MOVED, edited(1, page=2)], ids=["pages", "chunks"])
def test_a_wrong_page_is_a_fault_with_no_snapshot(pdf, output):
    assert [note.cause for note in wb.verify(pdf, output).faults] == [WRONG_PAGE]


@pytest.mark.parametrize("cited", [1, 2])
def test_a_case_of_one_page_may_cite_it_by_either_number(pdf, cited):
    assert wb.verify(pdf, [wb.Chunk(PAGES[1], cited)], page=2).passed


def test_slides_are_pages(tmp_path):
    deck = pptx.Presentation()
    for paragraphs in PARAGRAPHS[:2]:
        frame = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 10**6, 10**6).text_frame
        frame.text = "\n".join(paragraphs)
    deck.save(tmp_path / "deck.pptx")
    assert outcome(PAGES[:2], MOVED[:2], tmp_path / "deck.pptx") == ("worse", [WRONG_PAGE])


HEADING, HEADER = "## Stores of the ship\n\n", "| Item | Number |\n|---|---|\n"
ROWS = "| Hemp rope | 20 |\n| Steel shackle | 40 |\n", "| Iron anchor | 10 |\n| Chain link | 70 |\n"
FIRST, SECOND = (f"{paragraph}\n\n" for paragraph in PARAGRAPHS[0][:2])


@pytest.mark.parametrize(
    ("first", "context", "second"),
    [
        (HEADER + ROWS[0], HEADER, ROWS[1]),
        (HEADING + FIRST, HEADING, SECOND),
        (HEADING + FIRST, "Stores of the ship\n", SECOND),
        (HEADING + FIRST + HEADER + ROWS[0], HEADING + HEADER, ROWS[1]),
    ],
    ids=["a table's header", "a heading", "a heading as plain text", "both"],
)
def test_a_chunk_may_repeat_its_context(tmp_path, first, context, second):
    source = tmp_path / "source.md"
    source.write_text(first + second)
    plain, repeating = [first, second], [first, context + second]
    assert outcome(plain, repeating, source)[0] == outcome(repeating, plain, source)[0] == "changed"
    assert wb.verify(source, repeating).passed
    assert outcome(plain, [f"{first}\n{context}{second}", ""], source)[0] == "worse"


def test_a_chunk_may_not_repeat_other_text_with_its_heading(tmp_path):
    source = tmp_path / "source.md"
    source.write_text(HEADING + FIRST + SECOND + TEXT[-60:])
    first = HEADING + FIRST + SECOND
    assert outcome([first, TEXT[-60:]], [first, HEADING + FIRST + TEXT[-60:]], source)[0] == "worse"


@pytest.mark.parametrize(
    ("first", "right", "wrong"),
    [
        ("Run this:\n\n```python\nif late:\n    wait()\n", "    sail()\n```", "sail()\n```"),
        ("Run this:\n\n```python\nif late:\n    wait()", "    sail()\n```", "        sail()\n```"),
        ("- Fruit\n  - Apples of the north\n", "  - Pears of the south\n- Bread", "- Pears of the south\n- Bread"),
    ],
    ids=["lost in code", "grown in code", "lost in a list"],
)
def test_the_indentation_that_a_splitter_keeps_is_compared(tmp_path, first, right, wrong):
    source = tmp_path / "source.md"
    source.write_text(f"{first.rstrip()}\n{right}")
    assert outcome([first, right], [first, wrong], source)[0] == "worse"
    assert outcome([first, right], [first.strip(), right.strip()], source)[0] == "equivalent"
