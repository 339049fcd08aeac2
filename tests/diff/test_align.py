"""Each step of the alignment has a case that only it puts right."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pytest_webbench as wb
from pytest_webbench.diff import Comparison
from pytest_webbench.diff.align.tokens import Tokens
from pytest_webbench.document import Document


def quoted(old, new):
    """The cause of each difference, and its two sides."""
    comparison = Comparison(Document(old), Document(new))
    return [
        (difference.cause, comparison.old.shown(difference.old), comparison.new.shown(difference.new))
        for difference in comparison.differences
    ]


CASES = {
    "a clause that moved to another sentence": (
        "The lock, built of grey stone in 1820, is deep. Boats wait at the upper gate every morning.",
        "The lock is deep. Boats wait at the upper gate, built of grey stone in 1820, every morning.",
        [("text out of order", ", built of grey stone in 1820,", ", built of grey stone in 1820,")],
    ),
    "three words are too few to be a move": (
        "Boats wait here all night long and then leave at dawn for the open sea",
        "Boats wait here and then leave at dawn for the open sea all night long",
        [
            (
                "words out of order",
                "all night long and then leave at dawn for the open sea",
                "and then leave at dawn for the open sea all night long",
            )
        ],
    ),
    "four words are a move": (
        "Boats wait here all the night long and then leave at dawn for open sea",
        "Boats wait here and then leave at dawn for open sea all the night long",
        [("text out of order", "all the night long", "all the night long")],
    ),
    "stray matches gather, so that one hole stays one": (
        "See the map\n\nSee the tide table for May",
        "See table for May",
        [("text lost", "the map\nSee the tide", "")],
    ),
    "unrelated sentences share no small words": (
        "Hello there. The keeper of the lock is away in town.",
        "Hello there. Most of the photos in this post were taken by readers.",
        [
            ("text lost", "The keeper of the lock is away in town.", ""),
            ("text added", "", "Most of the photos in this post were taken by readers."),
        ],
    ),
    "a short opening moves with its line": (
        "a. The lock is deep.\n\nb. Boats wait at the gate.\n\nc. The keeper lives nearby.\n\nd. It rains in May.",
        "a. The lock is deep.\n\nd. It rains in May.\n\nc. The keeper lives nearby.\n\nb. Boats wait at the gate.",
        [("text out of order", line, line) for line in ("b. Boats wait at the gate.", "d. It rains in May.")],
    ),
    "a changed sentence pairs with its likeness": (
        "The north gate opens at nine on weekdays. The south gate opens at ten on Sundays.",
        "The south gate opens at nine on Sundays.",
        [("text lost", "The north gate opens at nine on weekdays.", ""), ("text changed", "ten", "nine")],
    ),
    "a changed row pairs with its likeness": (
        "|Lock|Rise|Gates|\n|-|-|-|\n|Alder|2.1|4|\n|Birchwood|1.8|2|\n|Cedar|3.4|6|",
        "|Lock|Rise|Gates|\n|-|-|-|\n|Birchwood|1.9|2|\n|Cedar|3.4|6|",
        [("table row lost", "Alder\t2.1\t4", ""), ("table cell changed", "1.8", "1.9")],
    ),
    "of two equal lines, the heading pairs with the heading": (
        "Locks\n\n# Locks\n\nThey lift boats.",
        "# Locks\n\nBarges need them.",
        [("repeat removed", "Locks", ""), ("text changed", "They lift boats.", "Barges need them.")],
    ),
    "the indentation of a line of code after a hole": (
        "```\nfor gate in gates:\n    check(gate)\n    swing(gate)\n```",
        "```\nfor gate in gates:\nswing(gate)\n```",
        [("code lost", "check(gate)", ""), ("code indentation changed", "s", "s")],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_step(name):
    old, new, wanted = CASES[name]
    assert quoted(old, new) == wanted


def test_equal_lines_are_not_cut_into_tokens(monkeypatch):
    sizes, original = [], Tokens.__init__

    def counting(tokens, *arguments):
        original(tokens, *arguments)
        sizes.append(len(tokens))

    monkeypatch.setattr(Tokens, "__init__", counting)
    text = "\n\n".join(f"Lock number {number} is open." for number in range(1000))
    assert len(wb.compare(text, text.replace("500 is", "500 was"))) == 1
    assert sizes == [6, 6]


words = st.lists(st.sampled_from(["lock", "gate", "weir.", "the", "7,", "\n\n", "|", "港"]), max_size=40).map(" ".join)


@given(words, words)
def test_every_character_is_matched_once_or_lies_in_a_hole(old, new):
    alignment = Comparison(Document(old, "text"), Document(new, "text")).alignment
    for side, flat in enumerate((alignment.old, alignment.new)):
        covered = [position for pair in alignment.matches + alignment.holes for position in pair[side]]
        visible = [position for position in covered if not flat.text[position].isspace()]
        assert sorted(visible) == [position for position, character in enumerate(flat.text) if not character.isspace()]
    assert all(alignment.old.key_of(match.old) == alignment.new.key_of(match.new) for match in alignment.matches)


def test_equal_lines_are_not_joined_across_a_table():
    before, after = "The night ferry returns in May after six years.", "Bicycles travel free on every route."
    old, new = (Document(f"{before}\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\n{after}\n\n{end}") for end in ("Yes", "No"))
    matches = Comparison(old, new).alignment.matches
    positions = [position for match in matches for position in match.old]
    assert len(positions) == len(set(positions)) > len(before + after)
