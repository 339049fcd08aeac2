"""The roles and regions that a web page's own markup gives to its blocks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import A, B, C, D, E, article

from pytest_webbench.document import Document
from pytest_webbench.sources.model import Role
from pytest_webbench.sources.web import WebPage

CONTENT, OPTIONAL, LIKELY, FURNITURE = Role.CONTENT, Role.OPTIONAL, Role.LIKELY_FURNITURE, Role.FURNITURE
CHINESE = ["水车在闸门打开时就会转动。", "面粉按袋出售，从不散装卖。", "儿童不得攀爬磨坊里的石磨。"]
LINKS = "<ul><li><a href=/1>Rye bread</a><li><a href=/2>Oat cakes</a></ul>"


def read(html):
    return WebPage(Document(html, "html", is_page=True))


def paragraphs(*texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def each(template, *texts):
    return "".join(map(template.format, texts))


def content_of(html):
    page = read(html)
    return [line for stretch in page.content for line in page.flat.text_of(stretch).split("\n")]


BODIES = {
    "paragraphs": (article(A, B, C), [A, B, C]),
    "like containers": (each("<div class='part n1'><p>{}</div><hr>", A, B, C), [A, B, C]),
    "first and last container": (f"<div class='t first'><p>{A}</div><div class='t last'><p>{B}</div>", [A, B]),
    "divs": (f"<main>{each('<div class=para>{}</div>', A, B, C)}</main>", [A, B, C]),
    "lines between breaks": (f"<div id=story>{A}<br><br>{B}<br>{C}</div><div>Top</div>", [A, B, C]),
    "cell of a layout": (f"<table role=presentation><tr><td>Top<td>{A}<br>{B}</table>", [A, B]),
    "chinese": (article(*CHINESE), CHINESE),
    "subsections": (f"<section><p>{A}<section><h2>Flour</h2><p>{B}</section></section>", [A, "Flour", B]),
    "posts of a forum": (each("<div class=comment><a href=/u>Ann</a><p>{}</div>", A, B, C), [A, B, C]),
    "short and long posts": (each("<div class=post>{}</div>", A, f"{B}<br>{C}", D), [A, B, C, D]),
    "wrapper with a bad name": (f"<div class=sidebar-left>{paragraphs(A, B)}</div>", [A, B]),
    "bad name around the title": (f"<div class=ad-margins><h1>Mill</h1>{paragraphs(A, B)}</div><p>{E}", [A, B]),
    "more comments than text": (article(A, B, after=f"<div id=comments>{paragraphs(C, D, E) * 9}</div>"), [A, B]),
    "more teasers than text": (
        article(A, B, after=each("<div class=card><h3><a href=/x>Next</a></h3><p>{}</div>", C, D, E) * 3),
        [A, B],
    ),
    "structures": (
        article(A, "<h2>Flour</h2><ul><li>Rye</ul><blockquote>Hush</blockquote><div><pre>a = 1</pre></div>", B),
        [A, "Flour", "Rye", "Hush", "a = 1", B],
    ),
    "heading above a picture": (article(A, "<h2>Flour</h2><figure><figcaption>Sacks</figure>", B), [A, "Flour", B]),
    "closing list": (
        article(A, B, "<h2>Grain</h2><ul><li>Rye</ul><ul class=meta><li>May</ul>"),
        [A, B, "Grain", "Rye"],
    ),
    "closing credit": (article(A, B, f"<p><em>{E}</em>", "Sign up for our newsletter today."), [A, B]),
    "closing teasers": (article(A, B, f"<ul>{each('<li>{} <a href=/x>Read about it</a>.', C, D)}</ul>"), [A, B]),
    "short last sentence": (article(A, B, "Nobody fell.", "Loading..."), [A, B, "Nobody fell."]),
    "short last appeal": (article(A, B, "Please subscribe!"), [A, B]),
    "list in a wrapper": (article(A, "<div class=box><h2>Grain</h2><ul><li>Rye</ul></div>", B), [A, "Grain", "Rye", B]),
    "credit in wrappers": (article(A, "<div class=a><div class=b><dl><dt>Photo<dd>Ann</dl></div></div>", B), [A, B]),
    "closing list in a wrapper": (article(A, B, "<div class=box><ul><li>May</ul></div>"), [A, B]),
    "recipe for cookies": (article(A, "<div class=cookie-recipe><ul><li>Rye</ul></div>", B), [A, "Rye", B]),
    "closing section": (article(A, B, f"<section id=cookies><h2>Cookies</h2><p>{C}</section>"), [A, B, "Cookies", C]),
    "closing box": (article(A, B, f"<section id=newsletter><h2>Stay in touch</h2><p>{C}</section>"), [A, B]),
    "specification": (
        f"<main><div class=about>{paragraphs(A, B)}</div><div><table><tr><th>Rye<th>Oats<tr><td>1<td>2</table></main>",
        [A, B, "Rye\tOats", "1\t2"],
    ),
    "label under a heading": (article(A, "<h2>Flour</h2>", "Advertisement", B), [A, "Flour", B]),
    "label's word in a list": (article(A, "<ul><li>Werbung</ul>", B), [A, "Werbung", B]),
    "behind a pop-up": (f"<div aria-hidden=true>{paragraphs(A, B)}<p style='font-size:0'>{E}<p>{C}</div>", [A, B, C]),
    "revealed by a script": (f"<style>#app{{display:none}}</style><div id=app>{paragraphs(A, B)}</div>", [A, B]),
    "paragraphs that fade in": (each("<p style='opacity:0'>{}", A, B, C), [A, B, C]),
    "all in italics": (article(f"<p><em>{A}</em>", f"<p><em>{B}</em>"), [A, B]),
    "link list and its heading": (article(A, f"<h2>More</h2>{LINKS}", B), [A, B]),
    "two rival texts": (f"<div class=a>{paragraphs(A, B)}</div><div class=b>{paragraphs(C, D)}</div>", []),
    "only links": (LINKS, []),
    "only a consent notice": (f"<div class=cookie-bar>{paragraphs(A, B)}</div>", []),
    "only a call for scripts": (f"<body><noscript><p>{A}</noscript>", []),
    "only comments on a video": (f"<article><h1>Mill</h1></article><div id=comments>{paragraphs(A, B)}</div>", []),
    "a note beside a long listing": (f"<p>{A}</p>{'<div>Rye, 12 sacks</div>' * 40}", []),
    "no text": ("<img src=m.png>", []),
}


@pytest.mark.parametrize(("html", "content"), BODIES.values(), ids=BODIES)
def test_content_is_the_one_dominant_body(html, content):
    assert content_of(html) == content


def after_the_body(markup):
    return article(A, B, C, after=markup)


REGIONS = {
    "nav": (after_the_body(f"<nav>{E}</nav>"), FURNITURE, "navigation"),
    "aria role": (after_the_body(f"<div role=contentinfo>{E}</div>"), FURNITURE, "footer"),
    "consent": (after_the_body(f"<div id=gdprBanner><p>{E}</div>"), FURNITURE, "consent notice"),
    "cookies with a notice's name": (after_the_body(f"<div class=cookie-bar>{E}</div>"), FURNITURE, "consent notice"),
    "cookies to accept": (after_the_body(f"<div id=cookies>We use cookies. {E}</div>"), FURNITURE, "consent notice"),
    "cookies to eat": (after_the_body(f"<div id=cookies>{E}</div>"), OPTIONAL, None),
    "price of a share": (after_the_body(f"<div class=share-price>{E}</div>"), OPTIONAL, None),
    "menu without links": (after_the_body(f"<div class=lunch-menu>{E}</div>"), OPTIONAL, None),
    "menu with links": (after_the_body(f"<div class=menu><a href=/a>{E}</a></div>"), FURNITURE, "navigation"),
    "sharing": (after_the_body(f"<div class=post__share>{E}</div>"), FURNITURE, "sharing"),
    "advert": (after_the_body(f"<aside class=ad-slot>{E}</aside>"), FURNITURE, "adverts"),
    "sign-up": (after_the_body(f"<form class=newsletter>{E}</form>"), FURNITURE, "sign-up"),
    "related": (after_the_body(f"<div class=related-posts>{E}</div>"), FURNITURE, "related links"),
    "inside the body": (article(A, f"<div class=share>{E}</div>", B), LIKELY, "sharing"),
    "comments": (after_the_body(f"<div id=comments><p>{E}</div>"), LIKELY, "comments"),
    "footer of a comment": (after_the_body(f"<div class=comment><footer>{E}</footer></div>"), LIKELY, "comments"),
    "heading of comments": (after_the_body(f"<h3>{E}</h3><div id=disqus_thread></div>"), LIKELY, "comments"),
    "caption": (article(A, f"<figure><figcaption>{E}</figure>", B), OPTIONAL, "captions"),
    "byline": (article(f"<p class=byline>{E}", A, B), OPTIONAL, "byline"),
    "footer of the article": (article(A, B, f"<footer>{E}</footer>"), OPTIONAL, "notes"),
    "title": (f"<div class=navbar><h1>{E}</h1></div>{article(A, B)}", OPTIONAL, None),
    "odd class": (article(A, f"<p class=note>{E}", B), OPTIONAL, None),
    "state": (after_the_body(f"<div class=has-ads>{E}</div>"), OPTIONAL, None),
    "generated class": (after_the_body(f"<div class=css-1ad9x>{E}</div>"), OPTIONAL, None),
    "id of a section": (after_the_body(f"<section id=related-work>{E}</section>"), OPTIONAL, None),
    "menu of a restaurant": (
        after_the_body(f"<div class=menu>{E}{'<div>Rye bread</div>' * 60}{LINKS}</div>"),
        OPTIONAL,
        None,
    ),
}


@pytest.mark.parametrize(("html", "role", "region"), REGIONS.values(), ids=REGIONS)
def test_a_block_outside_the_content_has_the_role_of_its_region(html, role, region):
    page = read(html)
    position = page.flat.text.index(E)
    assert (page.role_at(position), page.regions.at(position)) == (role, region)


MENUS = {
    "above the title": (f"{LINKS * 2}<h1>Mill</h1>", LIKELY),
    "under the title": (f"<h1>Mill</h1>{LINKS * 2}", OPTIONAL),
    "table of contents": (LINKS.replace("=/", "=#") * 2, OPTIONAL),
}


@pytest.mark.parametrize(("markup", "role"), MENUS.values(), ids=MENUS)
def test_short_links_before_the_body_are_navigation(markup, role):
    page = read(f"{markup}<div>{paragraphs(A, B)}</div>")
    position = page.flat.text.index("Rye")
    assert (page.role_at(position), page.regions.at(position)) == (role, "navigation")


HIDING = {
    "off the screen": ("", "style='position:absolute; LEFT: -9999px'", FURNITURE),
    "indented away": ("", "style='text-indent:-999em'", FURNITURE),
    "clipped": ("", "style='clip:rect(1px, 1px, 1px, 1px)'", FURNITURE),
    "no size": ("", "style='font-size:0px'", FURNITURE),
    "transparent": ("", "style='opacity:0'", OPTIONAL),
    "folded": ("", "style='height:0;overflow:hidden'", OPTIONAL),
    "aria": ("", "aria-hidden=true", OPTIONAL),
    "rule for an id": ("<style>/* draft */ h6, #z { display: none }</style>", "id=z", LIKELY),
    "rule for a class": ("<style>p.z{visibility:hidden}</style>", "class='y z'", LIKELY),
    "rule that another undoes": ("<style>#z{display:none}@media screen{#z{display:block}}</style>", "id=z", OPTIONAL),
    "rule that the element undoes": ("<style>#z{display:none}</style>", "id=z style='display:block'", CONTENT),
    "rule for print": ("<style>@media print{#z{display:none}}</style>", "id=z", CONTENT),
    "sheet for print": ("<style media=print>#z{display:none}</style>", "id=z", CONTENT),
    "small, pale and shifted": ("", "style='font-size:0.8em;opacity:0.5;left:-20px'", CONTENT),
}


@pytest.mark.parametrize(("sheet", "attributes", "role"), HIDING.values(), ids=HIDING)
def test_hidden_text_among_the_paragraphs_is_no_content(sheet, attributes, role):
    page = read(sheet + article(A, f"<p {attributes}>{E}", B))
    assert page.role_at(page.flat.text.index(E)) is role


LABELS = {
    "- ADVERTISEMENT -": "adverts",
    "Story continues below advertisement": "adverts",
    "Publicité": "adverts",
    "Реклама": "adverts",
    "广告": "adverts",
    "Share this article on Facebook": "sharing",
    "Follow us on Twitter, Instagram and YouTube.": "sharing",
    "Sign up for our newsletter here.": "sign-up",
    "© 2024 Mill Trust. All rights reserved.": "footer",
    "The advertisement was withdrawn.": None,
    "Share this key with nobody.": None,
    "Subscribe to the topic before you publish.": None,
    "Copyright lasts for 70 years.": None,
}


@pytest.mark.parametrize(("words", "region"), LABELS.items())
def test_a_line_that_is_only_a_label_is_likely_furniture(words, region):
    page = read(article(A, words, B))
    position = page.flat.text.index(words)
    assert (page.role_at(position), page.regions.at(position)) == (LIKELY if region else CONTENT, region)


def test_a_paragraph_that_opens_with_a_formula_is_content():
    page = read(article("<h1>Mill</h1>", f"$x$ {A}", B))
    assert page.role_at(page.flat.text.index(A)) is CONTENT


FRAGMENTS = [
    *(f"<{tag}>" for tag in ("p", "div", "br", "nav", "h1", "h2", "li", "pre", "table", "caption", "tr", "td", "q")),
    *("</div>", "</table>", "</a>", "<a href=/a>", "<div class=comments>", "<img src=a>", "<span class=tooltip>"),
    *("<math><mi>x</mi></math>", "<input type=checkbox>", "\u200b", "$x$", "**", " ", A, B),
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join))
def test_the_lines_of_any_page_are_in_order_and_hold_all_of_its_words(html):
    page = read(html)
    positions = [position for line in page.lines for position in line.stretch]
    assert positions == sorted(set(positions))
    assert {position for position, character in enumerate(page.flat.text) if character.isalnum()} <= set(positions)
    assert all(page.role_at(stretch.start) is CONTENT for stretch in page.content)
