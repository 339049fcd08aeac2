"""The numbers that Word shows before paragraphs. An empty one is unknown."""

import pytest
from word_files import definition, instance, item, level, numbered, paragraph, restart, run, style, word_file

from pytest_webbench.sources import office
from pytest_webbench.sources.records import Paragraph, walk

TOP, SECOND = level(0, "decimal", "%1."), level(1, "decimal", "%1.%2")
OUTLINE = definition(TOP, SECOND, level(2, "lowerLetter", "(%3)"))


def items(*depths, list_id=50):
    return [item("Rye", depth, list_id) for depth in depths]


def numbers_of(blocks, numbering, styles=""):
    reading = office.read(word_file(blocks, numbering, styles), ".docx", None)
    paragraphs = (block for block in walk(reading.blocks) if isinstance(block, Paragraph))
    return [paragraph.automatic_number.text for paragraph in paragraphs if paragraph.automatic_number]


@pytest.mark.parametrize(
    ("number_format", "start", "expected"),
    [
        ("decimal", 0, ["0", "1"]),
        ("decimalZero", 9, ["09", "10"]),
        ("lowerLetter", 26, ["z", "aa"]),
        ("upperLetter", 53, ["AAA", "BBB"]),
        ("lowerRoman", 3, ["iii", "iv"]),
        ("upperRoman", 1998, ["MCMXCVIII", "MCMXCIX"]),
        ("upperRoman", 0, ["", "I"]),
        ("lowerLetter", 10**17, ["", ""]),
        ("ordinalText", 1, ["", ""]),
        ("bullet", 1, []),
        ("none", 1, []),
    ],
)
def test_formats(number_format, start, expected):
    assert numbers_of(items(0, 0), definition(level(0, number_format, "%1", start))) == expected


def with_third_level(more):
    return definition(TOP, SECOND, level(2, "lowerRoman", "%3", more=more))


DELETED = item(f"<w:del>{run('Oats')}</w:del>", properties="<w:rPr><w:del/></w:rPr>")
HIDDEN = item(run("Oats", "<w:vanish/>"), properties="<w:rPr><w:vanish/></w:rPr>")
TEXT_BOX = paragraph(f"<w:r><w:pict><w:txbxContent>{item('Oats')}</w:txbxContent></w:pict></w:r>")
COUNTS = {
    "depths": (items(0, 1, 2, 2, 1, 2, 0, 1), OUTLINE, "1. 1.1 (a) (b) 1.2 (a) 2. 2.1"),
    "after_a_paragraph": ([*items(0), paragraph("Oats"), *items(0)], OUTLINE, "1. 2."),
    "skipped_depth": (items(0, 2, 1), OUTLINE, "1. (a) 1.2"),
    "empty_item": ([*items(0), item(""), *items(0)], OUTLINE, "1. 3."),
    "in_a_cell": (
        [*items(0), f"<w:tbl><w:tr><w:tc>{item('Oats')}</w:tc></w:tr></w:tbl>", *items(0)],
        OUTLINE,
        "1. 2. 3.",
    ),
    "another_instance": (items(0) + items(0, list_id=51), OUTLINE + instance(51), "1. 2."),
    "another_definition": (
        items(0) + items(0, list_id=51) + items(0),
        OUTLINE + definition(TOP, list_id=51),
        "1. 1. 2.",
    ),
    "override": (items(0) + items(0, 0, list_id=51) + items(0), OUTLINE + instance(51, restart(0, 7)), "1. 7. 8. 9."),
    "override_after_a_restart": (items(0, 1, 0, 1, list_id=51), OUTLINE + instance(51, restart(1, 5)), "1. 1.5 2. ?"),
    "second_override": (
        items(0, list_id=51) + items(1) + items(1, list_id=51),
        OUTLINE + instance(51, restart(0, 1) + restart(1, 1)),
        "1. 1.1 ?",
    ),
    "overridden_level": (
        items(0) + items(0, list_id=51),
        OUTLINE + instance(51, f'<w:lvlOverride w:ilvl="0">{level(0, "upperLetter", "Part %1")}</w:lvlOverride>'),
        "1. Part B",
    ),
    "never_restarts": (items(0, 1, 2, 0, 1, 2), with_third_level('<w:lvlRestart w:val="0"/>'), "1. 1.1 i 2. 2.1 ii"),
    "restarts_after_the_top": (
        items(0, 1, 2, 1, 2, 0, 1, 2),
        with_third_level('<w:lvlRestart w:val="1"/>'),
        "1. 1.1 i 1.2 ii 2. 2.1 i",
    ),
    "legal": (
        items(0, 1),
        definition(level(0, "upperRoman", "%1"), level(1, "lowerLetter", "%1.%2", more="<w:isLgl/>")),
        "I 1.1",
    ),
    "list_style": (
        items(0) + items(0, list_id=51),
        definition('<w:styleLink w:val="Steps"/>', TOP) + definition('<w:numStyleLink w:val="Steps"/>', list_id=51),
        "1. 2.",
    ),
    "deleted_item": ([*items(0), DELETED, *items(0)], OUTLINE, "1. 2."),
    "hidden_item": ([*items(0), HIDDEN, paragraph("Oats"), *items(0, 2)], OUTLINE, "1. ? (a)"),
    "also_in_a_text_box": ([*items(0), TEXT_BOX], OUTLINE, "? ?"),
    "undefined_depth": (items(0, 5, 99, -1, 0), OUTLINE, "1. 2."),
}


@pytest.mark.parametrize(("blocks", "numbering", "expected"), COUNTS.values(), ids=COUNTS)
def test_counting(blocks, numbering, expected):
    assert " ".join(number or "?" for number in numbers_of(blocks, numbering)) == expected


def test_styles_number_their_paragraphs():
    styles = style("Clause", f"<w:pPr>{numbered(50, 0)}</w:pPr>")
    styles += style("Subclause", '<w:basedOn w:val="Clause"/><w:pPr><w:numPr><w:ilvl w:val="1"/></w:numPr></w:pPr>')
    styles += style("Exception", '<w:basedOn w:val="Subclause"/>')
    blocks = [paragraph("Rye", name) for name in ("Clause", "Subclause", "Exception")]
    blocks += [item("Rye", 0, 0, "Clause"), paragraph("Rye", "Clause")]
    assert numbers_of(blocks, OUTLINE, styles) == ["1.", "1.1", "1.2", "2."]


def test_numbers_are_unknown_if_a_style_and_its_list_disagree_on_the_depth():
    numbering = definition(TOP, level(1, "decimal", "%1.%2", more='<w:pStyle w:val="Clause"/>'))
    styles = style("Clause", f"<w:pPr>{numbered(50, 0)}</w:pPr>")
    assert numbers_of([paragraph("Rye", "Clause"), *items(0)], numbering, styles) == ["", ""]
