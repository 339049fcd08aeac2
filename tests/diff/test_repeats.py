"""When text that only one side has is a repeat."""

import pytest

import pytest_webbench as wb
from pytest_webbench.diff import Comparison, budgets
from pytest_webbench.diff.comparison import Context
from pytest_webbench.diff.flattening import flatten
from pytest_webbench.diff.repeats import RepeatDetector, has_extra_copies
from pytest_webbench.document import Document

RYE, OAK = "The mill grinds rye on Fridays.", "Its wheel is oak."
PHRASE = "four sacks of rye"


def filler(size):
    return "x" * size


@pytest.mark.parametrize(
    ("copies", "other_copies", "is_extra"), [(2, 1, True), (1, 1, False), (1, 2, False), (2, 0, False)]
)
def test_extra_copies(copies, other_copies, is_extra):
    assert has_extra_copies(copies, other_copies) == is_extra


FAR = f"{filler(2 * budgets.REPEAT_REACH)}."
# The stretch that is asked about stands in brackets. Then come the other document, and the answer.
CASES = {
    "a sentence, however far from its original": (f"{RYE} {FAR} [{RYE}]", RYE, True),
    "a sentence that the other side has as often": (f"{RYE} {FAR} [{RYE}]", f"{RYE} {RYE}", False),
    "a sentence that the other side lacks": (f"{RYE} {FAR} [{RYE}]", OAK, False),
    "four fifths are repeated sentences": (f"Abcdefg. {FAR} [Abcdefg. N.]", "Abcdefg.", True),
    "less is repeated": (f"Abcdefg. {FAR} [Abcdefg. No.]", "Abcdefg.", False),
    "a short phrase after its original": ("we grind the rye [the rye] today", "", True),
    "a short phrase before its original": ("we grind [the rye] the rye today", "", True),
    "three words apart from their original": ("sacks of rye go [sacks of rye] today", "", False),
    "signs do not make a phrase longer": ("sacks, of rye go [sacks, of rye] today", "", False),
    "the end of another word": ("we regrind [grind] today", "", False),
    "the start of another word": ("we [grind] grinders today", "", False),
    "four words after their original": (f"{PHRASE} {filler(budgets.REPEAT_REACH)} [{PHRASE}] go", "", True),
    "four words before their original": (f"go [{PHRASE}] {filler(budgets.REPEAT_REACH)} {PHRASE}", "", True),
    "four words out of reach": (f"{PHRASE} {filler(budgets.REPEAT_REACH + 100)} [{PHRASE}] go", "", False),
    "four words that stand once": (f"we sold [{PHRASE}] today", "", False),
    "a word twice over": ("we grind [grind grind] today", "", True),
    "a loop that stops halfway": ("we grind rye [grind rye grind rye grind] today", "", True),
    "a loop without an original": ("we [grind grind grind] today", "", False),
    "a word that recurs among others": ("we grind [grind grind oats] today", "", False),
}


@pytest.mark.parametrize(("marked", "other", "is_repeat"), CASES.values(), ids=CASES)
def test_a_stretch(marked, other, is_repeat):
    own = marked.replace("[", "").replace("]", "")
    detector = RepeatDetector(flatten(Document(own, "text")), flatten(Document(other, "text")))
    assert detector.is_repeat(range(marked.index("["), marked.index("]") - 1)) == is_repeat


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [(f"{RYE} {OAK}", f"{RYE} {OAK} {RYE}", "text added"), (f"{RYE} {OAK} {RYE}", f"{RYE} {OAK}", "text lost")],
    ids=["added", "lost"],
)
def test_detection_can_be_turned_off(old, new, cause):
    comparison = Comparison(Document(old), Document(new), Context(is_from_a_source=True))
    assert [difference.cause for difference in comparison.differences] == [cause]


def test_code_that_is_repeated_with_a_wide_space_is_a_repeat():
    once = "```\nmake install\n```\n\nSome other text."
    (finding,) = wb.compare(once, once + "\n\n```\nmake\u3000install\n```")
    assert finding.cause == "text repeated"
