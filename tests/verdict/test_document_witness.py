"""PDF and Office files testify. Each case's name starts with its right verdict."""

import datetime

import docx
import pymupdf
import pytest
from helpers import run_on
from office_files import docx_of, pptx_of, saved, xlsx_of
from samples import ALL, FAULTS, ROWS, A, B, C, D, E, text

from pytest_webbench.sources import conversion
from pytest_webbench.sources.pdf.render import as_png

HEADER = "Annals of the Mill Trust"
WRAPPED = "Barges came up the river every autumn\nto carry the flour to the wind-\nmills and bakers of the town."
UNWRAPPED = "Barges came up the river every autumn to carry the flour to the windmills and bakers of the town."


def pdf(*pages, rotation=0, **options):
    """A page is a list of paragraphs, each alone or with its place and the options of its type."""
    document = pymupdf.open()
    for paragraphs in pages:
        page = document.new_page(width=600, height=800)
        for index, paragraph in enumerate(paragraphs):
            words, place, style = (paragraph, (60, 200 + 70 * index), {}) if isinstance(paragraph, str) else paragraph
            page.insert_text(place, words, **style)
        page.set_rotation(rotation)
    return document.tobytes(**options)


PLAIN = pdf([A, B, C, D])
RUNNING = pdf([A, B, C, D, (HEADER, (60, 40), {}), ("17", (300, 770), {})])
COLUMNS = pdf(
    [(words, (30 + 290 * (index % 2), 200 + 60 * (index // 2)), {}) for index, words in enumerate((A, C, B, D))]
)
RECOGNISED = pdf([(words, (60, 200 + 70 * index), {"render_mode": 3}) for index, words in enumerate((A, B, C, D))])
FORMULA = pdf([A, "e = m c 2 + 7", B])
SHIFTED = ALL.translate({code: code + 3 for code in range(97, 120)})
LEDGER_ROWS = [f"Sack {number} weighs {number * 7}" for number in range(100)]
LEDGER = [[("\n".join(LEDGER_ROWS[start : start + 50]), (60, 40), {})] for start in (0, 50)]
PDFS = {
    **{f"worse-{name}": (PLAIN, ALL, output) for name, output in FAULTS.items()},
    **{f"better-{name}": (PLAIN, snapshot, ALL) for name, snapshot in FAULTS.items()},
    "better-shredded": (PLAIN, text(A, B, *C.split(), D), ALL),
    "worse-repeat_of_a_word_that_is_glued_elsewhere": (
        PLAIN,
        text(A.replace("the sluice", "thesluice"), f"|{C}|\n|-|"),
        text(A.replace("the sluice", "thesluice"), f"|{C.replace('the', 'the the')}|\n|-|"),
    ),
    "worse-regained_with_a_wrong_number": (PLAIN, text(A, C, D), FAULTS["digit"]),
    "worse-regained_twice": (PLAIN, text(A, C, D), text(A, B, B, C, D)),
    "worse-white_text_gained": (pdf([A, B, C, D, (E, (60, 500), {"color": (1, 1, 1)})]), ALL, text(ALL, E)),
    "changed-bullets_became_a_list": (pdf([A, f"o {B}"]), text(A, f"o {B}"), text(A, f"- {B}")),
    "worse-last_row_of_a_long_table": (pdf(*LEDGER), text(*LEDGER_ROWS), text(*LEDGER_ROWS[:-1])),
    "worse-body_lost": (RUNNING, ALL, text(A, B, C)),
    "better-body_regained": (RUNNING, text(A, B, C), ALL),
    "changed-header_and_number_lost": (RUNNING, text(HEADER, ALL, "17"), ALL),
    "changed-header_and_number_gained": (RUNNING, ALL, text(HEADER, ALL, "17")),
    "worse-heading_added": (PLAIN, ALL, f"# {ALL}"),
    "changed-columns_read_in_order": (COLUMNS, text(A, C, B, D), ALL),
    "worse-lost_while_columns_are_reordered": (COLUMNS, text(A, C, B, D), text(A, B, C.replace(" not", ""), D)),
    "worse-hyphen_kept": (pdf([A, WRAPPED]), text(A, UNWRAPPED), text(A, WRAPPED)),
    "changed-hyphen_removed": (pdf([A, WRAPPED]), text(A, WRAPPED), text(A, UNWRAPPED)),
    "worse-cut_at_line_ends": (
        pdf([A, WRAPPED]),
        text(A, UNWRAPPED),
        text(A, UNWRAPPED.replace("autumn ", "autumn\n\n")),
    ),
    "changed-formula_as_tex": (FORMULA, text(A, "e = m c 2 + 7", B), text(A, "$$e = mc^2 + 7$$", B)),
    "changed-tex_as_glyphs": (FORMULA, text(A, "$$e = mc^2 + 7$$", B), text(A, "e = m c 2 + 7", B)),
    "worse-digit_in_a_formula": (FORMULA, text(A, "e = m c 2 + 7", B), text(A, "e = m c 2 + 9", B)),
    "worse-lines_shuffled": (pdf([A, "Rye 12\nOats 7"]), text(A, "Rye 12 Oats 7"), text(A, "Rye Oats", "7", "12")),
    "worse-turned_page": (pdf([A, B, C, D], rotation=90), ALL, FAULTS["shredded"]),
    "worse-turned_text": (pdf([(B, (300, 700), {"rotate": 90})]), B, text(*B.split())),
    "changed-scan_read_otherwise": (RECOGNISED, ALL, FAULTS["digit"].replace("sluice", "sluices")),
    "worse-scan_lost_a_paragraph": (RECOGNISED, ALL, text(A, B, C)),
    "worse-scan_with_mojibake": (RECOGNISED, ALL, FAULTS["mojibake"]),
}
NO_WITNESSES = {
    "it has no text layer": pdf([]),
    "it is encrypted": pdf([A, B], encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="flour", owner_pw="flour"),
    "it is not a PDF that can be read": PLAIN[:200],
    "its text layer is garbage": pdf(SHIFTED.split("\n\n")),
    "the outputs have hardly any of its text": pdf([E]),
}

DOCX = docx_of([A, B, C, D])
GRAIN = [["Grain", "Sacks"], ["Rye", 12], ["Oats", 7], ["Spelt", 3]]
DATED = xlsx_of({"Mill": [["Grain", "Ground"], ["Rye", datetime.date(2021, 3, 4)]]})
DAY = "|Grain|Ground|\n|-|-|\n|Rye|2021-03-04|"
OFFICE = {
    **{f"worse-{name}": ("source.docx", DOCX, ALL, output) for name, output in FAULTS.items()},
    **{f"better-{name}": ("source.docx", DOCX, snapshot, ALL) for name, snapshot in FAULTS.items()},
    "worse-paragraph_lost": ("source.docx", DOCX, ALL, text(A, B, C)),
    "better-paragraph_regained": ("source.docx", DOCX, text(A, B, C), ALL),
    "changed-numbered": ("source.docx", DOCX, ALL, text(A, f"1.2 {B}", C, D)),
    "worse-bold": ("source.docx", DOCX, ALL, text(A, f"**{B}**", C, D)),
    "changed-shapes_swapped": ("source.pptx", pptx_of([[A, B], [C, D]]), ALL, text(B, A, C, D)),
    "worse-slides_swapped": ("source.pptx", pptx_of([[A, B], [C, D]]), ALL, text(C, D, A, B)),
    "worse-cell": ("source.xlsx", xlsx_of({"Mill": GRAIN}), ROWS, ROWS.replace("12", "21")),
    "worse-cells_swapped": ("source.xlsx", xlsx_of({"Mill": GRAIN}), ROWS, ROWS.replace("Rye|12", "12|Rye")),
    "better-row_regained": ("source.xlsx", xlsx_of({"Mill": GRAIN}), ROWS.replace("|Oats|7|\n", ""), ROWS),
    "changed-sheet_name_gained": ("source.xlsx", xlsx_of({"Mill": GRAIN}), ROWS, text("## Mill", ROWS)),
    "changed-date_written_otherwise": ("source.xlsx", DATED, DAY, DAY.replace("2021-03-04", "4 March 21")),
    "worse-date_emptied": ("source.xlsx", DATED, DAY.replace("2021-03-04", "4 March"), DAY.replace("2021-03-04", "")),
    "changed-formula_computed": (
        "source.xlsx",
        xlsx_of({"Mill": [*GRAIN, ["All", "=B2+B3"]]}),
        f"{ROWS}\n|All||",
        f"{ROWS}\n|All|19|",
    ),
    "worse-another_date": ("source.xlsx", DATED, DAY, DAY.replace("03", "08")),
}


def run_on_pdfs(project, cases):
    return run_on(project, {name: ("source.pdf", *case) for name, case in cases.items()})


@pytest.mark.floors
def test_a_pdf_testifies(project):
    assert run_on_pdfs(project, PDFS).verdicts == {name: name.partition("-")[0] for name in PDFS}


@pytest.mark.floors
def test_office_files_testify(project):
    run = run_on(project, OFFICE)
    assert run.verdicts == {name: name.partition("-")[0] for name in OFFICE}
    assert run.case("worse-cell")["findings"][0]["source"] == {"element": "Mill!B2", "page": 1}


@pytest.mark.floors
def test_a_file_that_cannot_testify_says_why(project):
    cases = {f"c{index}": (data, ALL, FAULTS["digit"]) for index, data in enumerate(NO_WITNESSES.values())}
    run = run_on_pdfs(project, cases | {"emptied": (pdf([]), ALL, A)})
    assert [run.case(name)["no_witness"] for name in cases] == list(NO_WITNESSES)
    assert run.verdicts == dict.fromkeys(cases, "changed") | {"emptied": "worse"}


@pytest.mark.parametrize(("rotation", "corner"), [(0, (0.1, 0.325)), (90, (0.66, 0.1))])
@pytest.mark.floors
def test_a_finding_has_its_page_and_box(project, rotation, corner):
    run = run_on_pdfs(project, {"a": (pdf([A, B], [C, D], rotation=rotation), ALL, text(A, B, C))})
    (finding,) = run.case("a")["findings"]
    assert finding["source"]["page"] == 2
    assert finding["source"]["bbox"][:2] == pytest.approx(corner, abs=0.01)
    assert "[source: page 2, " in finding["message"]


@pytest.mark.floors
def test_a_page_is_drawn_for_the_report():
    picture = pymupdf.Pixmap(as_png(PLAIN, 1))
    assert (picture.width, picture.height) == (750, 1000)
    assert not picture.is_unicolor


def test_only_the_page_of_a_case_testifies(project):
    project.write({"c/a/expected.yaml": "page: 2"})
    run = run_on_pdfs(project, {"a": (pdf([A, B], [C, D]), text(C, D), text(A, C, D))})
    assert run.verdicts == {"a": "changed"}


@pytest.mark.parametrize(("body", "said"), [("time.sleep(60)", "timed out after 1 s"), ("os.abort()", "crashed")])
def test_a_reader_that_hangs_or_crashes_costs_no_case(project, monkeypatch, body, said):
    reader = f"import os, time\nfrom {conversion.__name__} import convert as read\n"
    reader += f"def convert(data, case):\n    if case.name == 'a':\n        {body}\n    return read(data, case)\n"
    project.write({"moody.py": reader, "c/webbench.yaml": "timeout: 1"})
    monkeypatch.syspath_prepend(project.path)
    monkeypatch.setattr(conversion, "__name__", "moody")
    run = run_on_pdfs(project, dict.fromkeys("ab", (PLAIN, ALL, FAULTS["digit"])))
    assert run.verdicts == {"a": "changed", "b": "worse"}
    assert run.case("a")["no_witness"].startswith(f"its reader {said}")


def test_an_exception_in_the_pdf_reader_is_an_error(project, monkeypatch):
    reader = f"import pypdfium2\nfrom {conversion.__name__} import convert, draw\ndel pypdfium2.PdfPage.get_textpage\n"
    project.write({"lacking.py": reader, "c/a/source.pdf": PLAIN, "c/a/snapshot.md": ALL, "out/a.md": FAULTS["digit"]})
    monkeypatch.syspath_prepend(project.path)
    monkeypatch.setattr(conversion, "__name__", "lacking")
    run = project.run("c", "--webbench-html=r.html", extractor="recorded:out")
    assert run.code == 1
    assert "pytest-webbench's own PDF reader raised AttributeError" in run.case("a")["error"]
    assert run.case("a")["no_witness"] is None


def test_a_source_is_read_only_when_its_output_has_changed(project):
    run = run_on_pdfs(project, {"a": (pdf([]), ALL, ALL), "b": (pdf([]), ALL, ALL + "\n\n")})
    assert [(case["verdict"], case["no_witness"]) for case in run.summary["cases"]] == [
        ("same", None),
        ("equivalent", "it has no text layer"),
    ]


def test_a_word_file_knows_the_emphasis_of_its_runs(project):
    document = docx.Document()
    paragraph = document.add_paragraph(f"{A} ")
    paragraph.add_run(B).bold = True
    paragraph.add_run(f" {C}").underline = False
    plain, bold = f"{A} {B} {C}", f"{A} **{B}** {C}"
    outputs = {"worse": (bold, plain), "better": (plain, bold), "changed": (plain, f"{A} {B} <u>{C}</u>")}
    run = run_on(project, {name: ("source.docx", saved(document), *pair) for name, pair in outputs.items()})
    assert run.verdicts == {name: name for name in outputs}


def test_words_that_are_still_there_are_not_called_missing(project):
    words = ["Rye", "Oats", "Spelt", "Barley", "Wheat", "Millet"]
    snapshot, output = text(A, " ".join(words), B), text(*words[::-2], A, B, *words[-2::-2])
    run = run_on_pdfs(
        project,
        {
            "a": (
                pdf(
                    [A, *((word, (60 + 70 * n, 240 + 20 * n), {}) for n, word in enumerate(words)), (B, (60, 400), {})]
                ),
                snapshot,
                output,
            )
        },
    )
    assert {(it["status"], it["cause"]) for it in run.case("a")["findings"]} == {("changed", "text rearranged")}
