"""What holds for the faults and the verdicts of any generated article."""

from faults.judges import html
from hypothesis import given
from hypothesis import strategies as st
from samples import A, B, C, D, E, article, text

import pytest_webbench as wb

SENTENCES = [
    *(A, B, C, D, E),
    "Barges came up from town each autumn.",
    "Our oldest beam was felled around 1740.",
    "Bread from this oven keeps for a week.",
]
OTTERS = "Otters were seen to file their taxes here."
# Each kind of block as HTML, as Markdown, and in another spelling of that Markdown.
KINDS = [
    ("<p>{}</p>", "{}", "{}  "),
    ("<p><b>{}</b></p>", "**{}**", "__{}__"),
    ("<p><em>{}</em></p>", "*{}*", "_{}_"),
    ("<h2>{}</h2>", "## {}", "{}\n---"),
    ("<blockquote>{}</blockquote>", "> {}", ">{}"),
]
INJECTIONS = {
    "word lost": lambda words, at: [*words[:at], *words[at + 1 :]],
    "word invented": lambda words, at: [*words[:at], "zebra", *words[at:]],
    "word doubled": lambda words, at: [*words[: at + 1], *words[at:]],
    "word replaced": lambda words, at: [*words[:at], "zebra", *words[at + 1 :]],
    "words glued": lambda words, at: [*words[:at], words[at] + words[at + 1], *words[at + 2 :]],
    "sentence invented": lambda words, at: [*words, OTTERS],
    "sentence doubled": lambda words, at: [*words, *words],
}


@st.composite
def articles(draw):
    """Draw the kind and the sentence of each block. Plain paragraphs stand at both ends, so all of it is content."""
    first, second, *inner, last = draw(st.lists(st.sampled_from(SENTENCES), min_size=4, max_size=7, unique=True))
    middle = [(draw(st.sampled_from(KINDS)), sentence) for sentence in inner]
    return [(KINDS[0], first), (KINDS[0], second), *middle, (KINDS[0], last)]


def page_of(blocks):
    return html(article(*(tags.format(sentence) for (tags, _, _), sentence in blocks)))


def conversion_of(blocks):
    return text(*(spelling.format(sentence) for (_, spelling, _), sentence in blocks))


def verified(blocks, output):
    """Verify an output against the page of some blocks, and against their right conversion."""
    return [wb.verify(page_of(blocks), output), wb.verify(None, output, reference=conversion_of(blocks))]


@given(articles())
def test_a_right_conversion_has_no_fault_and_scores_1(blocks):
    for result in verified(blocks, conversion_of(blocks)):
        assert result.passed
        assert set(result.scores.values()) == {1}


@given(articles(), st.lists(st.sampled_from([*SENTENCES, OTTERS, "the", "\n\n", "\n\n# ", "**", "|", "\n|-|\n", "9"])))
def test_every_score_is_a_share(blocks, parts):
    for result in verified(blocks, " ".join(parts)):
        assert "fidelity" in result.scores
        assert all(0 <= score <= 1 for score in result.scores.values())


@given(articles(), st.sampled_from(list(INJECTIONS)), st.data())
def test_any_single_fault_is_listed_and_lowers_fidelity(blocks, injection, data):
    index = data.draw(st.integers(0, len(blocks) - 1))
    kind, sentence = blocks[index]
    words = sentence.split()
    flawed = " ".join(INJECTIONS[injection](words, data.draw(st.integers(0, len(words) - 2))))
    output = conversion_of([*blocks[:index], (kind, flawed), *blocks[index + 1 :]])
    for result in verified(blocks, output):
        assert result.faults
        assert result.scores["fidelity"] < 1


@given(
    articles(),
    st.sampled_from(
        [
            "<p>{}</p>",
            "<aside>{}</aside>",
            "<footer>{}</footer>",
            "<div class=comments><p>{}</div>",
            "<p hidden>{}</p>",
            "<p class=note>{}</p>",
            "<figure><figcaption>{}</figcaption></figure>",
            "<!-- -->",
        ]
    ),
    st.data(),
)
def test_no_block_is_damage_both_when_it_comes_and_when_it_goes(blocks, tags, data):
    index = data.draw(st.integers(0, len(blocks)))
    with_block = [*blocks[:index], ((tags, "{}", "{}"), OTTERS), *blocks[index:]]
    source, longer, shorter = page_of(with_block), conversion_of(with_block), conversion_of(blocks)
    verdicts = {wb.judge(shorter, longer, source).verdict, wb.judge(longer, shorter, source).verdict}
    assert verdicts in ({"worse", "better"}, {"worse", "changed"}, {"changed"})


@given(articles(), st.data())
def test_a_respelling_changes_nothing(blocks, data):
    kept = data.draw(st.permutations(blocks))[1:]
    output = conversion_of(kept)
    respelt = "\n\n\n".join(spelling.format(sentence) for (_, _, spelling), sentence in kept)
    for result, other in zip(verified(blocks, output), verified(blocks, respelt), strict=True):
        assert result.scores == other.scores
        assert [fault.message for fault in result.faults] == [fault.message for fault in other.faults]
    assert wb.judge(output, respelt, page_of(blocks)).verdict == "equivalent"
