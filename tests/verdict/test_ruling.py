"""Which judge weighs a change, and the rules that hold for all changes together."""

from faults.judges import cases, html, weighed
from samples import ALL, PAGE, A, B, C, D, E, article, text

import pytest_webbench as wb
from pytest_webbench.verdict.notes import EMPTIED, Weight

DAMAGE, UNJUDGED, REPAIR, KNOWN = Weight.DAMAGE, Weight.UNJUDGED, Weight.REPAIR, Weight.KNOWN


def test_the_reference_overrules_the_source():
    assert weighed(ALL, text(A, B, C), html(PAGE)) == [(DAMAGE, "text lost")]
    assert weighed(ALL, text(A, B, C), html(PAGE), reference=text(A, B, C)) == [(REPAIR, "text lost")]


def test_the_source_weighs_what_a_plain_reference_cannot():
    source, reference = html(PAGE.replace("sold", "<b>sold</b>")), wb.Extraction(ALL, format="text")
    assert weighed(ALL.replace("sold", "**sold**"), ALL, source, reference) == [(DAMAGE, "bold lost")]


def test_the_source_overrules_a_plain_reference_on_spacing():
    glued = ALL.replace("mill wheel", "millwheel")
    assert wb.judge(ALL, glued, html(PAGE), wb.Extraction(glued, format="text")).verdict == "worse"


def test_a_fault_that_the_snapshot_has_too_is_known():
    snapshot = ALL.replace("25", "52")
    assert weighed(snapshot, snapshot.replace(" not", ""), reference=ALL) == [
        (DAMAGE, "text lost"),
        (KNOWN, "text changed"),
    ]


def test_of_a_loss_that_has_grown_only_the_new_part_is_quoted():
    (finding,) = wb.judge(text(A, B, D), text(A, D), reference=ALL).findings
    assert (finding.status, finding.words) == (DAMAGE, len(B.split()))
    assert "Children" not in finding.message


def test_a_source_of_another_document_is_no_witness():
    result = wb.judge(ALL, ALL.replace("25", "52"), html("<div id=app>Loading, please wait</div>"))
    assert (result.verdict, result.no_witness) == ("changed", "the outputs have hardly any of its text")


@cases(
    ("snapshot", "output", "verdict"),
    {
        "under half": (ALL, text(B, D), "changed"),
        "over half": (ALL, text(A, C), "worse"),
        "replaced by another text": (text(A, C), text(B, D), "worse"),
    },
)
def test_the_loss_of_most_words_is_damage_without_a_judge(snapshot, output, verdict):
    assert wb.judge(snapshot, output).verdict == verdict


def test_an_advert_that_gives_way_to_the_article_is_no_loss():
    advert = " ".join(f"Offer {number} saves you money on rope, tar and canvas." for number in range(12))
    source = html(article(A, B, C, D, after=f"<footer><p>{advert}</p></footer>"))
    assert wb.judge(advert, ALL, source).verdict == "better"


def test_optional_blocks_do_not_count_as_most_of_the_words():
    captions = [f"Picture {number} shows the wheel from the weir." for number in range(8)]
    figures = "".join(f"<figure><figcaption>{caption}</figcaption></figure>" for caption in captions)
    assert wb.judge(text(ALL, *captions), ALL, html(article(A, B, C, D, figures))).verdict == "changed"


@cases("output", {"nothing": "", "only an image": "![](wheel.png)"})
def test_an_emptied_output_is_damage_even_if_the_snapshot_was_all_wrong(output):
    assert weighed(E, output, reference=ALL)[0] == (DAMAGE, EMPTIED)


def test_an_empty_reference_makes_an_emptied_output_a_repair():
    assert wb.judge(E, "", reference="").verdict == "better"


def test_words_that_are_all_still_there_are_rearranged():
    findings = weighed(text(A, "Rye Oats Spelt", "12 7 3"), text(A, "3 Spelt 7 Oats 12 Rye"))
    assert (UNJUDGED, "text rearranged") in findings
    assert (UNJUDGED, "text lost") not in findings


def test_a_break_that_went_with_furniture_is_damage_of_its_own():
    source = html(article(A, B, f"<nav>{E}</nav>", C, D))
    assert (DAMAGE, "break lost") in weighed(text(A, B, E, C, D), text(A, f"{B} {C}", D), source)
