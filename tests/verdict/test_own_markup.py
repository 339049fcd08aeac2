"""The faults of markup and gaps that one output has and another has not."""

from faults.judges import cases, document, faults_of, html, weighed
from samples import ALL, PAGE, A, B, C, D, article, text

import pytest_webbench as wb
from pytest_webbench.diff import Comparison
from pytest_webbench.verdict.notes import Weight
from pytest_webbench.verdict.own_markup import own_markup_faults

HEADED = article(A, "<h2>Our flour</h2>", B)
LINKED = PAGE.replace("sluice", "<a href=/sluice>sluice</a>")
BOLD = PAGE.replace("never loose", "<b>never loose</b>")
GLUED, SOFT = text(A, f"{B}{C}", D), text(A, f"{B}\n{C}", D)


def own_faults(page, output, other):
    """Return the cause and the text of each fault that only `output` has."""
    own, others = faults_of(html(page), output), faults_of(html(page), other)
    to_other = Comparison(document(output), document(other)).alignment.forward
    return [
        (fault.fault.difference.cause, own.output.text_of(fault.in_output))
        for fault in own_markup_faults(own, others, to_other)
    ]


@cases(
    ("page", "output", "other", "expected"),
    {
        "the other is right": (
            BOLD,
            ALL,
            ALL.replace("never loose", "**never loose**"),
            [("bold lost", "never loose")],
        ),
        "the other is partly right": (BOLD, ALL, ALL.replace("loose", "**loose**"), [("bold lost", "loose")]),
        "the other is as wrong": (BOLD, ALL, text(A, B, C), []),
        "the other lacks the text": (BOLD, ALL, text(A, C, D), []),
        "no heading is worse than a wrong level": (
            HEADED,
            text(A, "Our flour", B),
            text(A, "#### Our flour", B),
            [("heading lost", "Our flour")],
        ),
        "a wrong level is better than no heading": (HEADED, text(A, "#### Our flour", B), text(A, "Our flour", B), []),
        "no link is no worse than a wrong one": (LINKED, ALL, ALL.replace("sluice", "[sluice](/weir)"), []),
        "a lost break": (PAGE, text(A, f"{B} {C}", D), ALL, [("break lost", "C")]),
        "glued words lack the break too": (PAGE, SOFT, GLUED, []),
    },
)
def test_the_faults_that_only_one_output_has(page, output, other, expected):
    assert own_faults(page, output, other) == expected


@cases("judge", {"source": {"source": html(PAGE)}, "reference": {"reference": ALL}})
def test_a_glued_gap_that_becomes_a_soft_line_end_is_no_damage(judge):
    assert wb.judge(GLUED, SOFT, **judge).verdict == "better"
    assert wb.judge(SOFT, GLUED, **judge).verdict == "worse"


def test_a_mended_word_that_has_lost_its_link_is_damage():
    assert (Weight.DAMAGE, "link lost") in weighed(ALL.replace("sluice", "[sluiee](/sluice)"), ALL, html(LINKED))


def test_a_message_quotes_the_snapshot_and_not_the_source():
    source = html(article(A, B, "<aside>Buy rope</aside>", C, D))
    snapshot = text(A, B, "Subscribe to our weekly letter", C, D)
    damage = wb.judge(snapshot, text(A, f"{B} {C}", D), source).findings[0]
    assert damage.cause == "break lost"
    assert "weekly letter" in damage.message
    assert "rope" not in damage.message
