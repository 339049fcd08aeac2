"""Faults, fidelity and verdicts from a Word document's numbers, lists, styles and links."""

import pytest
from word_files import ADDRESS, definition, instance, item, level, paragraph, restart, run, style, word_file

import pytest_webbench as wb
from pytest_webbench.sources import office

FIRST = "The mill grinds rye on Fridays, and oats whenever the river is high enough to turn its wheel."
LAST = "Its wheel was rebuilt in oak after the flood, by a wright who came over from the next valley."
A, B, C, D = "Open the sluice", "Check both stones", "Feed some grain", "Sweep every floor"

NUMBERING = (
    definition(level(0, "decimal", "%1."), level(1, "decimal", "%2."), level(2, "bullet", "o"))
    + instance(51, restart(0, 1))
    + definition(level(0, "decimal", "%1"), level(1, "decimal", "%1.%2"), level(2, "bullet", "o"), list_id=60)
    + definition(level(0, "upperRoman", "Article %1"), level(1, "lowerLetter", "(%2)"), list_id=70)
    + definition(level(0, "ordinalText", "%1:"), list_id=80)
)
STYLES = (
    style("Warning", "<w:rPr><w:b/></w:rPr>")
    + style("Grave Warning", '<w:basedOn w:val="Warning"/><w:rPr><w:i/></w:rPr>')
    + style("Ship", '<w:basedOn w:val="Emphasis"/>', "character")
)


def source_of(*blocks):
    data = word_file([paragraph(FIRST), *blocks, paragraph(LAST)], NUMBERING, STYLES)
    return wb.Source(".docx", lambda: data)


def output_of(text):
    return f"{FIRST}\n\n{text}\n\n{LAST}"


def field(instruction, result=A):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end"))
    return paragraph(f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{run(result)}{end}")


def link(attributes):
    return paragraph(f"<w:hyperlink {attributes}>{run(A)}</w:hyperlink>")


def table(*cells):
    rows = (
        f"<w:tr><w:tc>{cell}</w:tc><w:tc>{paragraph(text)}</w:tc></w:tr>"
        for cell, text in zip(cells, (C, D), strict=True)
    )
    return f"<w:tbl>{''.join(rows)}</w:tbl>"


def headings(*numbers):
    return "\n\n".join(
        f"{sign} {number} {text}" for sign, number, text in zip(("#", "##", "##"), numbers, (A, B, C), strict=True)
    )


def cells(first, second):
    return f"| {first} {A} | {C} |\n|---|---|\n| {second} {B} | {D} |"


SECTIONS = [item(A, 0, 60, "Heading1"), item(B, 1, 60, "Heading2"), item(C, 1, 60, "Heading2")]
NUMBERED = headings("1", "1.1", "1.2")
ARTICLE = [item(A, 0, 70, "Heading1")]
NESTED = [item(A), item(B, 1), item(C, 2), item(D)]
NESTED_TEXT = f"1. {A}\n   1. {B}\n      - {C}\n2. {D}"
CLAUSES = [item(A, 0, 70), item(B, 1, 70), item(C, 1, 70)]
TYPED_CLAUSES = f"Article I {A}\n\n(a) {B}\n\n(b) {C}"
RESUMED = [item(A), paragraph(B), item(C)]
BY_INDENT = [paragraph(A, "ListBullet"), paragraph(B, "ListBullet2")]
IN_CELLS = [table(item(A), item(B))]
LOST, CHANGED, ITEM = "heading number lost", "heading number changed", "list item number changed"

# The blocks, a right output, a wrong one, and the cause of its faults.
FAULTS = {
    "heading_numbers_lost": (SECTIONS, NUMBERED, headings("", "", ""), LOST),
    "one_heading_number_lost": (SECTIONS, NUMBERED, headings("1", "", "1.2"), LOST),
    "heading_number_wrong": (SECTIONS, NUMBERED, headings("1", "1.1", "1.3"), CHANGED),
    "heading_numbers_shifted": (SECTIONS, NUMBERED, headings("1", "1.2", "1.3"), CHANGED),
    "heading_numbers_swapped": (SECTIONS, NUMBERED, headings("1", "1.2", "1.1"), CHANGED),
    "heading_numbers_cut": (SECTIONS, NUMBERED, headings("1", "1", "2"), CHANGED),
    "heading_numbers_too_long": (SECTIONS, NUMBERED, headings("1.1", "1.1.1", "1.1.2"), CHANGED),
    "heading_label_lost": (ARTICLE, f"# Article I {A}", f"# {A}", LOST),
    "heading_label_wrong": (ARTICLE, f"# Article I {A}", f"# Article II {A}", CHANGED),
    "flattened": (NESTED, NESTED_TEXT, f"1. {A}\n1. {B}\n- {C}\n2. {D}", "list nesting changed"),
    "flattened_by_indent": (BY_INDENT, f"- {A}\n  - {B}", f"- {A}\n- {B}", "list nesting changed"),
    "nested": ([item(A), item(B)], f"1. {A}\n2. {B}", f"1. {A}\n   1. {B}", "list nesting changed"),
    "bullets_for_numbers": (NESTED, NESTED_TEXT, f"- {A}\n  - {B}\n    - {C}\n- {D}", "list type changed"),
    "numbers_for_bullets": (BY_INDENT, f"- {A}\n  - {B}", f"- {A}\n  1. {B}", "list type changed"),
    "bullets_for_letters": (
        CLAUSES,
        f"1. {A}\n   1. {B}\n   2. {C}",
        f"1. {A}\n   - {B}\n   - {C}",
        "list type changed",
    ),
    "restarted": (RESUMED, f"1. {A}\n\n{B}\n\n2. {C}", f"1. {A}\n\n{B}\n\n1. {C}", ITEM),
    "not_restarted": (
        [item(A), paragraph(B), item(C, 0, 51)],
        f"1. {A}\n\n{B}\n\n1. {C}",
        f"1. {A}\n\n{B}\n\n2. {C}",
        ITEM,
    ),
    "written_number": ([item(A), item(B)], f"1. {A}\n2. {B}", f"1. {A}\n5. {B}", "written list number changed"),
    "typed_items_flattened": (
        CLAUSES,
        f"1. {A}\n   - (a) {B}\n   - (b) {C}",
        f"1. {A}\n- (a) {B}\n- (b) {C}",
        "list nesting changed",
    ),
    "typed_letter_wrong": (CLAUSES, TYPED_CLAUSES, TYPED_CLAUSES.replace("(b)", "(a)"), ITEM),
    "typed_numbers_lost": (CLAUSES, TYPED_CLAUSES, f"{A}\n\n{B}\n\n{C}", "list lost"),
    "number_in_a_cell_wrong": (IN_CELLS, cells("1.", "2."), cells("1.", "1."), ITEM),
    "bold_character_style": ([paragraph(run(A, '<w:rStyle w:val="Strong"/>'))], f"**{A}**", A, "bold lost"),
    "inherited_character_style": ([paragraph(run(A, '<w:rStyle w:val="Ship"/>'))], f"*{A}*", A, "italic lost"),
    "inherited_paragraph_style": ([paragraph(A, "GraveWarning")], f"***{A}***", f"*{A}*", "bold lost"),
    "bold_item": ([item(A)], f"1. {A}", f"1. **{A}**", "bold added"),
    "link_lost": ([link('r:id="rLink"')], f"[{A}]({ADDRESS})", A, "link lost"),
    "link_changed": ([link('r:id="rLink"')], f"[{A}]({ADDRESS})", f"[{A}]({ADDRESS}s)", "link target changed"),
    "anchor_lost": (
        [link('r:id="rLink" w:anchor="x"')],
        f"[{A}]({ADDRESS}#x)",
        f"[{A}]({ADDRESS})",
        "link target changed",
    ),
    "field": ([field(f'HYPERLINK \\o "Rota" \\h "{ADDRESS}" \\l "x"')], f"[{A}]({ADDRESS}#x)", A, "link lost"),
}


@pytest.mark.parametrize(("blocks", "right", "wrong", "cause"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_listed_scored_and_judged_both_ways(blocks, right, wrong, cause):
    source, right, wrong = source_of(*blocks), output_of(right), output_of(wrong)
    assert wb.verify(source, right).faults == []
    assert cause in {fault.cause for fault in wb.verify(source, wrong).faults}
    judgement = wb.judge(right, wrong, source)
    metric = "heading_fidelity" if cause.startswith("heading") else "markup_fidelity"
    assert judgement.scores[metric] < judgement.before[metric] == 1
    assert (judgement.verdict, wb.judge(wrong, right, source).verdict) == ("worse", "better")


RIGHT = {
    "other_punctuation": (SECTIONS, headings("1.", "1.1.", "1-2)")),
    "table_of_contents_dropped": ([field("TOC", f"1 {A} 2"), *SECTIONS], NUMBERED),
    "table_of_contents_kept": ([field("TOC", f"1 {A} 2"), *SECTIONS], f"1 {A} 2\n\n{NUMBERED}"),
    "bold_numbers": (SECTIONS, headings("**1**", "**1.1**", "**1.2**")),
    "numerals_alone": (ARTICLE, f"# I. {A}"),
    "heading_in_a_numbered_list": (SECTIONS[:1], f"1. # {A}"),
    "number_in_an_unknown_language": ([item(A, 0, 80, "Heading1"), item(B, 0, 80)], f"# Erstens: {A}\n\nZweitens: {B}"),
    "unknown_number_lost": ([item(A, 0, 80, "Heading1")], f"# {A}"),
    "typed_in_bullets": (CLAUSES, f"- Article I {A}\n  - (a) {B}\n  - (b) {C}"),
    "counted_by_the_output": (CLAUSES, f"1\\. {A}\n\n1\\. {B}\n\n2\\. {C}"),
    "bullets_under_typed_numbers": ([item(A, 0, 60), item(B, 1, 60), item(C, 2, 60)], f"1 {A}\n\n1.1 {B}\n\n- {C}"),
    "lazy_numbers": ([item(A), item(B)], f"1. {A}\n1. {B}"),
    "restart_in_writing": ([item(A), item(B), item(C, 0, 51)], f"1. {A}\n2. {B}\n1. {C}"),
    "starts_deep": ([item(A, 2)], f"- {A}"),
    "resumed_inside_its_item": ([item(A), paragraph(B, "ListParagraph"), item(C, 1)], f"1. {A}\n\n{B}\n\n1. {C}"),
    "numbers_in_cells_lost": (IN_CELLS, cells("", "")),
    "look_of_a_quote": ([paragraph(A, "Quote")], f"> {A}"),
    "look_of_a_quote_kept": ([paragraph(A, "Quote")], f"*{A}*"),
    "look_of_a_heading": ([paragraph(A, "Heading4")], f"#### {A}"),
    "style_turned_off": ([paragraph(run(A, '<w:b w:val="0"/>'), "Warning")], A),
    "two_styles_cancel_out": ([paragraph(run(A, '<w:rStyle w:val="Strong"/>'), "Warning")], A),
    "heavy_font": ([paragraph(run(A, '<w:rFonts w:ascii="Arial Black"/>'))], f"**{A}**"),
    "link_within_the_document": ([link('w:anchor="_Toc1"')], f"[{A}](#sluice)"),
    "link_to_a_file": ([field('HYPERLINK "C:\\\\rota.docx"')], A),
    "bare_address": ([paragraph(f'<w:hyperlink r:id="rLink">{run(ADDRESS)}</w:hyperlink>')], ADDRESS),
}


@pytest.mark.parametrize(("blocks", "written"), RIGHT.values(), ids=RIGHT)
def test_another_right_form_has_no_fault(blocks, written):
    assert [fault.message for fault in wb.verify(source_of(*blocks), output_of(written)).faults] == []


@pytest.mark.parametrize(
    ("snapshot", "output", "verdict"),
    [
        (NUMBERED, headings("1.", "1.1.", "1.2."), "changed"),
        (headings("1", "1.1", ""), headings("1", "1.1", "1.7"), "worse"),
        (headings("1", "1.1", "1.7"), headings("1", "1.1", ""), "changed"),
        (headings("1", "1.1", "1.7"), headings("1", "1.1", "1.8"), "changed"),
        (f"# 1 {A}\n\n## 1.1 {B}", NUMBERED, "better"),
        (f"# 1 {A}\n\n## 1.1 {B}", headings("1", "1.1", "1.7"), "worse"),
    ],
    ids=["punctuation", "wrong_for_none", "none_for_wrong", "wrong_for_wrong", "restored", "restored_wrongly"],
)
def test_only_a_right_number_is_a_repair(snapshot, output, verdict):
    assert wb.judge(output_of(snapshot), output_of(output), source_of(*SECTIONS)).verdict == verdict


def test_messages_give_the_number():
    faults = wb.verify(source_of(*SECTIONS), output_of(headings("1", "", "1.3"))).faults
    assert sorted(fault.message.partition(" (")[0] for fault in faults) == [
        f"heading number changed: '{C}' was 1.2, is 1.3",
        f"heading number lost: '1.1' before '{B}'",
    ]


@pytest.mark.parametrize(
    ("definition", "properties", "expected"),
    [
        (style("Own", '<w:basedOn w:val="Heading3"/>'), "", 3),
        (style("Own", '<w:basedOn w:val="Heading3"/><w:pPr><w:outlineLvl w:val="1"/></w:pPr>'), "", 2),
        (style("Own", '<w:basedOn w:val="Heading3"/>'), '<w:outlineLvl w:val="2"/>', 3),
        (style("Own", '<w:basedOn w:val="Heading3"/>'), '<w:outlineLvl w:val="9"/>', None),
        (style("Überschrift 4", "") + style("Own", '<w:basedOn w:val="Überschrift4"/>'), "", 4),
    ],
    ids=["inherited", "outline_level", "repeated_by_the_paragraph", "denied_by_the_paragraph", "translated_name"],
)
def test_levels_of_headings(definition, properties, expected):
    heading = office.read(word_file([paragraph(A, "Own", properties)], styles=definition), ".docx", None).blocks[0]
    assert (heading.level if heading.kind == "heading" else None) == expected
