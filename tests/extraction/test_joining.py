"""Chunks make one text again."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pytest_webbench as wb
from pytest_webbench.document import Document
from pytest_webbench.document.rejoining import rejoined
from pytest_webbench.extraction import as_extraction

TABLE = "| a | b |\n|---|---|\n| 1 | 2 |"
JOINS = {
    "a long overlap": (
        ["Boats sail at dawn every day", "sail at dawn every day but one"],
        "Boats sail at dawn every day but one",
    ),
    "a heading in both": (["Text.\n\n## Fares", "## Fares\n\nMore."], "Text.\n\n## Fares\n\nMore."),
    "a heading that its paragraph repeats": (
        ["Text.\nWinter ferry timetables", "Winter ferry timetables are out."],
        "Text.\nWinter ferry timetables\n\nWinter ferry timetables are out.",
    ),
    "a word that is alike by chance": (["He said that", "that was all."], "He said that that was all."),
    "the same chunk twice": (
        ["Boats sail at dawn every day."] * 2,
        "Boats sail at dawn every day.\n\nBoats sail at dawn every day.",
    ),
    "rows": ([TABLE, "| 3 | 4 |"], f"{TABLE}\n| 3 | 4 |"),
    "two tables": ([TABLE, TABLE.replace("a", "c")], f"{TABLE}\n\n{TABLE.replace('a', 'c')}"),
    "a paragraph after a table": ([TABLE, "so it goes"], f"{TABLE}\n\nso it goes"),
    "a cut row": ([f"{TABLE}\n| 3", "| 4 |"], f"{TABLE}\n| 3 | 4 |"),
    "code": (["```\nx = 1", "Y = 2\n```"], "```\nx = 1\nY = 2\n```"),
    "bold": (["So **Very", "Bold** it is"], "So **Very Bold** it is"),
    "a stripped indent": (["- a\n  - b", "- c\n  - d"], "- a\n  - b\n  - c\n  - d"),
    "a full stop that opens a chunk": (["Boats sail", ". Dogs ride"], "Boats sail. Dogs ride"),
    "empty chunks": (["", "Boats.", " \n", "Dogs."], "Boats.\n\nDogs."),
}


@pytest.mark.parametrize(("texts", "whole"), JOINS.values(), ids=JOINS)
def test_the_join_of_two_chunks_is_guessed(texts, whole):
    assert as_extraction(texts).content == whole


def test_a_footer_that_is_like_the_next_header_is_no_overlap():
    assert as_extraction([wb.Chunk("Text.\nAcme", 1), wb.Chunk("Acme\nMore.", 2)]).content.count("Acme") == 2


def test_another_output_shows_that_a_passage_is_really_there_twice():
    line = "Mind the gap between the boat and the pier."
    whole = f"Welcome aboard.\n\n{line}\n\n{line}\n\nThank you."
    chunks = Document.of(as_extraction([f"Welcome aboard.\n\n{line}", f"{line}\n\nThank you."]))
    assert chunks.content != whole
    assert [document.content for document in rejoined([chunks, Document(whole)])] == [whole, whole]


@st.composite
def cuts_of_a_text(draw):
    """Draw a text of distinct words with any gaps, and two ways to cut it at those."""
    gaps = draw(
        st.lists(st.sampled_from([" ", " ", "\n", "\n\n", "\n- ", "\n  - ", "\n\n# ", " | "]), min_size=9, max_size=60)
    )
    text = "".join(f"{'Ww'[index % 3 > 0]}ord{index}{gap}" for index, gap in enumerate(gaps)) + "end"
    starts = [0, *(index for index in range(1, len(text)) if text[index - 1].isspace() and not text[index].isspace())]

    def chunks():
        size = draw(st.integers(4, 12))
        overlap = draw(st.integers(0, size // 2))
        edges = [*starts, *[len(text)] * size]
        return [text[edges[at] : edges[at + size]].strip() for at in range(0, len(starts) - overlap, size - overlap)]

    return text, chunks(), chunks()


@given(cuts_of_a_text())
def test_any_cuts_of_one_text_give_one_content(drawn):
    text, *outputs = drawn
    one, other = (Document.of(as_extraction(output)) for output in outputs)
    assert rejoined([Document(text), one])[1].content == text
    first, second = rejoined([one, other])
    assert first.content == second.content
