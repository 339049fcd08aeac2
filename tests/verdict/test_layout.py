"""Changes of a PDF's order, cells, headings, markup and margins, through pytest as a user runs them."""

from faults.judges import cases, drawn, weighed
from helpers import run_on
from pdf_files import across, block, column, grid, picture, show
from samples import BARGES, CARTS, FLOODS, STONES, E, text

import pytest_webbench as wb
from pytest_webbench.verdict.notes import Weight

DAMAGE, UNJUDGED, REPAIR = Weight.DAMAGE, Weight.UNJUDGED, Weight.REPAIR
HEADER, CAPTION = "Annals of the Mill Trust", "Figure 2. The wheel as it was built."
ROWS = [["Grain", "Sacks", "Price"], ["Rye", "12", "4.50"], ["Oats", "7", "3.25"], ["Spelt", "30", "6.75"]]
TABLE = "|Grain|Sacks|Price|\n|-|-|-|\n|Rye|12|4.50|\n|Oats|7|3.25|\n|Spelt|30|6.75|"
FLAT = text(*map(" ".join, ROWS))
LIST = "- Grain\n  - Rye\n  - Oats\n- Flour"
REPORT = drawn(
    show(HEADER, y=775, size=9)
    + show("The Old Mill", y=720, size=22)
    + column(BARGES, CAPTION, y=690)
    + show("Bran", y=570, size=16)
    + block(CARTS, y=550)
    + "".join(
        show(f"\\225 {words}", x, 490 - 16 * row)
        for row, (words, x) in enumerate([("Grain", 60), ("Rye", 80), ("Oats", 80), ("Flour", 60)])
    )
    + grid(ROWS, y=380)
    + "BT 60 270 Td /F 12 Tf (A sack is ) Tj /B 12 Tf (never) Tj /F 12 Tf ( sold under $640) Tj /F 7 Tf 4 Ts (1) Tj /F 12 Tf 0 Ts ( a ton.) Tj ET "
    + show("17", x=300, y=30)
)
RIGHT = text(
    "# The Old Mill", BARGES, CAPTION, "## Bran", CARTS, LIST, TABLE, "A sack is **never** sold under $640¹ a ton."
)
COLUMNS = drawn(column(BARGES, CARTS, x=40, width=40) + column(STONES, FLOODS, x=320, width=40))
IN_TURN = text(BARGES, CARTS, STONES, FLOODS)


DAMAGED = {
    "heading_lost": RIGHT.replace("## ", ""),
    "prose_as_a_heading": RIGHT.replace(CARTS, f"### {CARTS}"),
    "levels_inverted": RIGHT.replace("## Bran", "Bran\n====").replace("# The", "## The"),
    "paragraphs_swapped": RIGHT.replace(BARGES, "\0").replace(CARTS, BARGES).replace("\0", CARTS),
    "header_in_a_sentence": RIGHT.replace("the farms", f"the\n\n{HEADER}\n\nfarms"),
    "list_flattened": RIGHT.replace("  - ", "- "),
    "list_typed": RIGHT.replace(LIST, text("• Grain", "• Rye", "• Oats", "• Flour")),
    "item_run_on": RIGHT.replace("\n- Flour", "\n•Flour"),
    "table_flattened": RIGHT.replace(TABLE, FLAT),
    "values_swapped": RIGHT.replace("7|3.25", "3.25|7"),
    "rows_packed": RIGHT.replace("|Rye|12|4.50|\n|Oats|7|3.25|", "|Rye Oats|12 7|4.50 3.25|"),
    "prose_in_cells": RIGHT.replace(CARTS, f"|{CARTS.replace(', ', ',|')}|\n|-|-|"),
    "prose_as_code": RIGHT.replace(CARTS, f"```\n{CARTS}\n```"),
    "bold_lost": RIGHT.replace("**", ""),
    "bold_made_up": RIGHT.replace("turnips", "**turnips**"),
    "struck_out": RIGHT.replace("turnips", "~~turnips~~"),
    "link_made_up": RIGHT.replace("turnips", "[turnips](https://example.org)"),
    "mark_fused": RIGHT.replace("¹", "1"),
    "sentence_invented": text(RIGHT, E),
}
VERDICTS = {
    **{f"worse-{name}": (REPORT, RIGHT, output) for name, output in DAMAGED.items()},
    **{f"better-{name}": (REPORT, snapshot, RIGHT) for name, snapshot in DAMAGED.items()},
    "worse-row_regained_with_its_values_swapped": (
        REPORT,
        RIGHT.replace("|Oats|7|3.25|\n", ""),
        DAMAGED["values_swapped"],
    ),
    "better-row_regained": (REPORT, RIGHT.replace("|Oats|7|3.25|\n", ""), RIGHT),
    "worse-flat_table_read_by_columns": (
        REPORT,
        DAMAGED["table_flattened"],
        RIGHT.replace(TABLE, text(*map(" ".join, zip(*ROWS, strict=True)))),
    ),
    "better-flat_table_back_with_rows_packed": (REPORT, DAMAGED["table_flattened"], DAMAGED["rows_packed"]),
    "worse-table_mended_as_a_heading_goes": (REPORT, DAMAGED["table_flattened"], DAMAGED["heading_lost"]),
    "changed-caption_moved": (REPORT, RIGHT, text(RIGHT.replace(CAPTION, ""), CAPTION)),
    "changed-mark_fused_after_a_space": (REPORT, RIGHT.replace("¹", " 1"), DAMAGED["mark_fused"]),
    "equivalent-mark_in_a_tag": (REPORT, RIGHT, RIGHT.replace("¹", "<sup>1</sup>")),
    "worse-columns_read_across": (COLUMNS, IN_TURN, text(across(BARGES, STONES), across(CARTS, FLOODS))),
    "better-columns_in_turn": (COLUMNS, text(BARGES, STONES, CARTS, FLOODS), IN_TURN),
    "worse-one_disorder_for_another": (
        COLUMNS,
        text(CARTS, BARGES, STONES, FLOODS),
        text(BARGES, CARTS, FLOODS, STONES),
    ),
    "changed-text_that_a_picture_may_hold": (
        drawn(column(BARGES) + picture(60, 100, 300, 200)),
        BARGES,
        text(BARGES, E),
    ),
    "worse-text_too_long_for_a_logo": (drawn(column(BARGES) + picture(60, 100, 20, 20)), BARGES, text(BARGES, E)),
    "worse-sentence_far_from_a_picture": (
        drawn(column(BARGES, CARTS) + picture(60, 100, 300, 200)),
        text(BARGES, CARTS),
        text(f"{BARGES} {E}", CARTS),
    ),
}


def run_on_pdfs(project, pdfs):
    return run_on(project, {name: ("source.pdf", source.read(), *outputs) for name, (source, *outputs) in pdfs.items()})


def test_the_layout_of_a_pdf_testifies(project):
    assert run_on_pdfs(project, VERDICTS).verdicts == {name: name.partition("-")[0] for name in VERDICTS}


def test_the_right_output_has_no_fault_and_a_raw_dump_scores_lower():
    right, dump = (wb.verify(REPORT, output) for output in (RIGHT, wb.Document(RIGHT, "markdown").text))
    assert (right.faults, set(right.scores.values())) == ([], {1})
    assert dump.scores["fidelity"] < 0.7


@cases(
    ("source", "snapshot", "output", "expected"),
    {
        "columns read across": (*VERDICTS["worse-columns_read_across"], [(DAMAGE, "text out of order")]),
        "a header in a sentence": (
            *VERDICTS["worse-header_in_a_sentence"],
            [(DAMAGE, "running header inside a sentence")],
        ),
        "a shift of all levels": (REPORT, RIGHT, RIGHT.replace("# ", "## "), [(UNJUDGED, "heading level changed")]),
        "a header": (REPORT, RIGHT, text(HEADER, RIGHT), [(UNJUDGED, "running header added")]),
        "a page number": (REPORT, text(RIGHT, "17"), RIGHT, [(UNJUDGED, "page number lost")]),
        "a header in bold": (
            REPORT,
            text(HEADER, RIGHT),
            text(f"**{HEADER}**", RIGHT),
            [(UNJUDGED, "running header changed")],
        ),
    },
)
def test_one_change_is_one_finding(source, snapshot, output, expected):
    assert weighed(snapshot, output, source) == expected


def test_a_misplaced_value_is_quoted_from_both_outputs():
    snapshot = RIGHT.replace("Oats", "Oat", 2)
    (finding,) = wb.judge(snapshot, snapshot.replace("7|3.25", "3.25|7"), REPORT).findings
    assert "table cells out of place: " in finding.message
    assert "Oats" not in finding.message


@cases(
    ("skip", "verdict"),
    {
        "the kind": ("margins", "equivalent"),
        "both causes": ("[running header added, page number added]", "equivalent"),
        "one cause": ("page number added", "changed"),
    },
)
def test_a_skip_settles_the_margins(project, skip, verdict):
    project.write({"c/webbench.yaml": f"skip: {skip}"})
    assert run_on_pdfs(project, {"a": (REPORT, RIGHT, text(HEADER, RIGHT, "17"))}).verdicts == {"a": verdict}


def test_a_fault_is_printed_without_its_documents():
    (fault,) = wb.verify(REPORT, DAMAGED["heading_lost"]).faults
    assert "Barges" not in repr(fault)


def test_a_restored_passage_is_a_repair_beside_a_fault_in_it():
    damage, *others = wb.judge("# The Old Mill", VERDICTS["worse-header_in_a_sentence"][-1], REPORT).findings
    assert (damage.status, damage.cause, damage.words) == (DAMAGE, "running header inside a sentence", 5)
    assert sum(note.words for note in others if note.status == REPAIR) > 50


BY_COLUMNS = text(*map(" ".join, zip(*ROWS, strict=True)))
HEAD_LAST = text(*map(" ".join, [*ROWS[1:], ROWS[0]]))


@cases(
    ("before", "right", "wrong"),
    {
        "a value lost": (BY_COLUMNS, "|3.25|", "||"),
        "a word split": (BY_COLUMNS, "|Spelt|", "|Sp elt|"),
        "a word in two cells": (HEAD_LAST, "|Grain|Sacks|", "|Grain Sa|cks|"),
    },
)
def test_a_wrong_word_in_a_restored_table_is_damage_of_its_own_size(before, right, wrong):
    findings = wb.judge(RIGHT.replace(TABLE, before), RIGHT.replace(right, wrong), REPORT).findings
    assert {note.words for note in findings if note.status == DAMAGE} == {1}
