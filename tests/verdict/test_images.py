"""Weighing changes of images."""

from faults.judges import cases, html, pdf, weighed
from samples import A, B, C, article, text

from pytest_webbench.verdict.notes import Weight

DAMAGE, UNJUDGED, REPAIR = Weight.DAMAGE, Weight.UNJUDGED, Weight.REPAIR
WHEEL, NO_ALT, OTHER = "![The wheel](wheel.png)", "![](wheel.png)", "![The wheel](advert.png)"
PAGE = html(article(A, "<p><img src=wheel.png alt='The wheel'></p>", B, C))


def around(images):
    return text(A, images, B, C)


@cases(
    ("snapshot", "output", "by_reference", "by_page"),
    {
        "lost": (WHEEL, "", DAMAGE, DAMAGE),
        "restored": ("", WHEEL, REPAIR, UNJUDGED),
        "alt text lost": (WHEEL, NO_ALT, DAMAGE, DAMAGE),
        "alt text restored": (NO_ALT, WHEEL, REPAIR, REPAIR),
        "address broken": (WHEEL, OTHER, DAMAGE, DAMAGE),
        "address mended": (OTHER, WHEEL, REPAIR, REPAIR),
        "one wrong address for another": (OTHER, "![The wheel](banner.png)", UNJUDGED, UNJUDGED),
        "unknown image added": (WHEEL, f"{WHEEL} ![](advert.png)", DAMAGE, UNJUDGED),
        "unknown image removed": (f"{WHEEL} ![](advert.png)", WHEEL, REPAIR, UNJUDGED),
        "copy added": (WHEEL, f"{WHEEL} {WHEEL}", DAMAGE, UNJUDGED),
        "copy removed": (f"{WHEEL} {WHEEL}", WHEEL, REPAIR, UNJUDGED),
    },
)
def test_the_weight_of_a_change_of_an_image(snapshot, output, by_reference, by_page):
    snapshot, output = around(snapshot), around(output)
    of_change = [weight for weight, _ in weighed(snapshot, output, reference=around(WHEEL)) if weight != Weight.KNOWN]
    assert of_change == [by_reference]
    assert [weight for weight, _ in weighed(snapshot, output, PAGE)] == [by_page]


def test_a_page_that_has_both_addresses_cannot_choose():
    source = html(article(A, "<p><img src='wheel.png' data-src='large.png?w=9&amp;h=9'></p>", B, C))
    assert weighed(around(NO_ALT), around("![](large.png?w=9&h=9)"), source) == [(UNJUDGED, "image address changed")]


def test_a_page_cannot_say_which_copy_of_an_image_should_go():
    assert weighed(text(A, WHEEL, B, WHEEL, C), text(A, B, WHEEL, C), PAGE) == [(UNJUDGED, "image lost")]


def test_a_pdf_has_no_say_on_an_address():
    assert weighed(around(WHEEL), around(OTHER), pdf(A, B, C)) == [(UNJUDGED, "image address changed")]


def test_an_image_that_went_with_unwanted_text_is_damage():
    snapshot = around(text("Subscribe to our weekly letter", WHEEL, "Advertisement"))
    assert weighed(snapshot, around(""), reference=around(WHEEL))[0] == (DAMAGE, "image lost")
