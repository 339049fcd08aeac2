"""What a web page is sure of inside its blocks, and how it names their places."""

import pytest
from samples import A, B, C, D, E, article, text

import pytest_webbench as wb
from pytest_webbench.diff.flat import Marks
from pytest_webbench.document import Document
from pytest_webbench.sources.web import WebPage


def read(html):
    return WebPage(Document(html, "html", is_page=True))


def stretch_of(page, words):
    start = page.flat.text.index(words)
    return range(start, start + len(words))


def keeping(page, *texts):
    stretches = (stretch_of(page, kept) for kept in texts)
    return page.kept_text(Marks([(stretch.start, stretch.stop, True) for stretch in stretches]))


def judge(html, snapshot, output):
    return wb.judge(snapshot, output, wb.Source(".html", html.encode))


TOOLTIP = "<p>The\n      <b>sluice<span class=tooltip>Water gate</span></b> is open."
CLUTTER = {
    "tooltip": (TOOLTIP, "Water gate", True),
    "tooltip with the word it is glued to": (TOOLTIP, "sluiceWater gate", True),
    "tooltip with more words": (TOOLTIP, "Water gate is open", False),
    "word before a tooltip": (TOOLTIP, "sluice", False),
    "icon": ("<p>Call <i class=material-icons>phone</i> us", "phone", True),
    "word off the screen": ("<p>Call <span style='left:-9999px'>phone</span> us", "phone", True),
    "line number of a poem": ("<p><span class=lineno>7</span> The wheel turns", "7", True),
    "code like a line number": ("<pre><span class=lineno>7</span> a = 7;</pre>", "7;", False),
    "comment in code": ("<pre>a = 1 <span class=comment>// one</span></pre>", "// one", False),
    "credit": (f"<p>{E} <span class=by>Mill Trust</span>", "Mill Trust", True),
    "sentence in a span": (f"<p><span class=c>{D}</span> <span class=c>{E}</span>", E, False),
    "name of an author": ("<p>Ask <a class=author href=/a>Ann</a> today", "Ann", False),
    "cross-reference": ("<p>See <a class=reference href=/a>Prices</a> today", "Prices", False),
}


@pytest.mark.parametrize(("markup", "words", "expected"), CLUTTER.values(), ids=CLUTTER)
def test_clutter_is_no_part_of_a_sentence(markup, words, expected):
    page = read(article(A, markup, B))
    assert page.is_clutter(stretch_of(page, words)) is expected


HIDDEN = {
    "attribute": (f"<p hidden>{E}", E, True),
    "style": (f"<div style='display: none'><p>{E}<p>Close</div>", E, True),
    "template": (f"<template><p>{E}</template>", E, True),
    "shadow root": (f"<template shadowrootmode=open><p>{E}</template>", E, False),
    "whole short text": ("<p>Buy <i hidden>rope</i>", "rope", True),
    "word of a hidden text": (f"<p hidden>{E}", "roof", False),
    "also shown": (f"<p hidden>{A}", A, False),
    "folded away": (f"<p hidden=until-found>{E}", E, False),
    "absent": (f"<p hidden>{E}", D, False),
    "article that a script reveals": (f"<div hidden>{f'<p>{E}' * 9}</div>", E, False),
}


@pytest.mark.parametrize(("markup", "words", "expected"), HIDDEN.values(), ids=HIDDEN)
def test_a_page_hides_what_only_hidden_elements_have(markup, words, expected):
    assert read(article(A, markup, B)).hides(words) is expected


JOINTS = {
    "two links": ("<a href=/a>Mill</a><a href=/b>Race</a>", "changed"),
    "link and classed span": ("<a href=/a>Mill</a><span class=n>Race</span>", "changed"),
    "word and icon": ("Mill<i class=icon>Race</i>", "changed"),
    "link and the rest of its word": ("<a href=/a>Mill</a>Race", "better"),
    "one link": ("<a href=/a>Mill<b>Race</b></a>", "better"),
}


@pytest.mark.parametrize(("markup", "verdict"), JOINTS.values(), ids=JOINTS)
def test_styles_may_put_a_space_between_elements(markup, verdict):
    page = article(A, f"<p>Walk along the {markup} to the weir.", B)
    snapshot, output = (text(A, f"Walk along the {name} to the weir.", B) for name in ("Mill Race", "MillRace"))
    assert judge(page, snapshot, output).verdict == verdict


LIKE_KEPT = {
    "like its neighbours": (f"<p>{E}", True),
    "another class": (f"<p class=note>{E}", False),
    "heading": (f"<h2>{E}</h2>", True),
    "link": (f"<p><a href=/a>{E}</a>", False),
    "heading of links": (f"<h2>{E}</h2><ul><li><a href=/a>Rye</a></ul>", False),
    "label of links": (f"<p>{E} See:<ul><li><a href=/a>Rye</a></ul>", False),
}


@pytest.mark.parametrize(("markup", "expected"), LIKE_KEPT.values(), ids=LIKE_KEPT)
def test_a_block_is_like_kept_ones_unless_it_goes_with_links(markup, expected):
    page = read(article(A, markup, B))
    assert keeping(page, A, B).is_like_kept(page.block_at(page.flat.text.index(E))) is expected


IMAGES = {
    "picture": ("<img src=m.png>", True),
    "loaded already": ("<img src=m.png data-src=m.png>", True),
    "inline picture": ("<img src='data:image/png;base64,AAAA'>", True),
    "with a caption": ("<figure><img src=m.png><figcaption>The mill</figure>", True),
    "counter": ("<img src=m.png height=1>", False),
    "placeholder": ("<img src='data:image/gif;base64,AAAA' data-src=m.png>", False),
    "blank file": ("<img src=/img/spacer.gif>", False),
    "advert": ("<div class=ad><img src=m.png></div>", False),
}


@pytest.mark.parametrize(("markup", "expected"), IMAGES.values(), ids=IMAGES)
def test_an_image_is_needed_if_it_shows_something_of_the_kept_text(markup, expected):
    assert keeping(read(article(A, markup, B)), A, B).needs_image(0) is expected


def test_a_finding_names_its_region_and_its_element():
    page = article(A, B, C, after=f"\n<div class='cookie-bar'><div class=inner><p>{E}</div></div>")
    (finding,) = judge(page, text(A, B, C), text(A, B, C, E)).findings
    assert (finding.label, str(finding.source)) == ("consent notice leaked", "div.cookie-bar, line 7")
