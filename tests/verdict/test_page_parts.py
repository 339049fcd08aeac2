"""Verdicts on line numbers, consent panels, section headings and lists, in the markup that sites really have."""

import pytest
from samples import A, B, C, D, E, article, text

import pytest_webbench as wb


def assert_worse_and_reverse_better(html, right, wrong):
    source = wb.Source(".html", html.encode)
    assert [fault.message for fault in wb.verify(source, right).faults] == []
    assert wb.verify(source, wrong).faults
    assert (wb.judge(right, wrong, source).verdict, wb.judge(wrong, right, source).verdict) == ("worse", "better")


LINES = ["[backup]", "source = /srv/photos", "keep_daily = 7", "keep_monthly = 12"]
CODE, COLUMN = "\n".join(LINES), "1\n2\n3\n4"


def rows(template, start=1):
    return "".join(template.format(n=number, code=line) for number, line in enumerate(LINES, start))


def fenced(code):
    return f"```\n{code}\n```"


GUTTERS = {
    "pygments_inline": "<div class=highlight><pre>" + rows("<span class=linenos>{n}</span>{code}\n") + "</pre></div>",
    "pygments_table": f"<table class=highlighttable><tr><td class=linenos><div><pre>{COLUMN}</pre></div>"
    f"<td class=code><div><pre>{CODE}</pre></div></table>",
    "chroma_table": "<table class=lntable><tr><td class=lntd><pre><code>" + rows("<span class=lnt>{n}\n</span>")
    + f"</code></pre><td class=lntd><pre><code>{CODE}</code></pre></table>",
    "chroma_styles": "<pre><code>" + rows("<span><span style='user-select:none'>{n}</span><span>{code}\n</span></span>")
    + "</code></pre>",
    "rouge": f"<pre><code><table class=rouge-table><tr><td class='rouge-gutter gl'><pre class=lineno>{COLUMN}</pre>"
    f"<td class=rouge-code><pre>{CODE}</pre></table></code></pre>",
    "hexo": "<figure class=highlight><table><tr><td class=gutter><pre>" + rows("<span class=line>{n}</span><br>")
    + "</pre><td class=code><pre>" + rows("<span class=line>{code}</span><br>") + "</pre></table></figure>",
    "react": "<pre><code>" + rows("<span class='linenumber react-syntax-highlighter-line-number'>{n}</span>{code}\n")
    + "</code></pre>",
    "vitepress": f"<div class='language-ini line-numbers-mode'><pre><code>{CODE}</code></pre>"
    "<div class=line-numbers-wrapper aria-hidden=true>" + rows("<span class=line-number>{n}</span><br>") + "</div></div>",
    "tailwind": "<pre><code>" + rows("<div><span class='w-8 select-none'>{n}</span><div>{code}</div></div>") + "</code></pre>",
    "pygments_styles": "<pre>" + rows("<span style='padding-left: 5px'>{n}</span><span>{code}</span>\n") + "</pre>",
    "unnamed_rows": "<pre>" + rows("<div><div class=x1>{n}</div><div class=x2>{code}</div></div>") + "</pre>",
    "unnamed_spans": "<pre>" + rows("<div class=x0><span class=x1>{n}</span><span class=x2>{code}</span></div>") + "</pre>",
    "unnamed_cells": "<pre><table>" + rows("<tr><td>{n}<td>{code}") + "</table></pre>",
    "unnamed_column": "<div class=flex><div>" + rows("<div>{n}</div>") + f"</div><pre>{CODE}</pre></div>",
}  # fmt: skip
NUMBERED_CODE = {
    "glued": fenced(rows("{n}{code}")),
    "before_each_line": fenced(rows("{n} {code}\n")),
    "on_lines_of_their_own": fenced(rows("{n}\n{code}\n")),
    "as_a_block": text(fenced(COLUMN), fenced(CODE)),
}


@pytest.mark.parametrize("wrong", NUMBERED_CODE.values(), ids=NUMBERED_CODE)
@pytest.mark.parametrize("listing", GUTTERS.values(), ids=GUTTERS)
def test_line_numbers_are_no_part_of_code(listing, wrong):
    assert_worse_and_reverse_better(
        article(A, B, listing, C, D), text(A, B, fenced(CODE), C, D), text(A, B, wrong, C, D)
    )


NO_GUTTERS = {
    "highlighted_numbers": "<pre>" + rows("<span class=mi>{n}</span><span class=w> </span>{code}\n") + "</pre>",
    "items_of_an_array": "<pre>" + rows("<span class=line><span style='color:red'>{n}</span><span>,</span></span>\n") + "</pre>",
    "lines_that_are_numbers": "<pre>" + rows("<div class=line>{n}</div>") + "</pre>",
    "class_of_the_wrapper": f"<div class=highlight><div class=line-numbers><pre class=line-numbers>{COLUMN}</pre></div></div>",
    "output_before_code": f"<pre>{COLUMN}</pre><pre>{CODE}</pre>",
    "table_of_steps": "<table>" + rows("<tr><td>{n}<td><code>{code}</code>") + "</table>",
}  # fmt: skip


@pytest.mark.parametrize("listing", NO_GUTTERS.values(), ids=NO_GUTTERS)
def test_other_numbers_are_content(listing):
    source = wb.Source(".html", article(A, B, listing, C, D).encode)
    right, wrong = (wb.Extraction(article(A, B, it, C, D), "html") for it in (listing, listing.replace("3", "")))
    assert wb.judge(right, wrong, source).verdict == "worse"
    assert wb.judge(wrong, right, source).verdict == "better"


TITLE, NOTICE = "Your choices", "We use cookies to count visits. You can allow or refuse each kind below."
KIND, PURPOSE = "Analytics", "These show us which pages are read most, so that we can improve them."
PANEL = f"<h2>{TITLE}</h2><p>{NOTICE}</p><div><h3>{KIND}</h3><p>{PURPOSE}</p></div>"
BUTTONS = "<div><button>Accept all cookies</button><button>Reject</button></div>"
PANELS = {
    "cookieyes": f"<div class=cky-modal>{PANEL}</div>",
    "onetrust": f"<div id=onetrust-consent-sdk><div id=onetrust-pc-sdk class=ot-hide>{PANEL}</div></div>",
    "cookiebot": f"<div id=CybotCookiebotDialog>{PANEL}</div>",
    "didomi": f"<div id=didomi-host aria-hidden=true>{PANEL}</div>",
    "complianz": f"<div class='cmplz-body'>{PANEL}</div>",
    "dialog_by_its_words": f"<div role=dialog class=x1>{PANEL}<button>Close</button></div>",
    "modal_by_its_words": f"<div id=cliSettingsPopup class=cli-modal>{PANEL}<input type=checkbox></div>",
    "box_by_its_buttons": f"<div class='fixed bottom-0'>{PANEL}{BUTTONS}</div>",
    "hidden_by_a_style": f"<div id=cookie-banner style='display:none'>{PANEL}</div>",
    "hidden_inside": f"<div class=osano-cm-window><div hidden>{PANEL}</div></div>",
    "closed_dialog": f"<dialog>{PANEL}{BUTTONS}</dialog>",
    "template": f"<template id=consent-template>{PANEL}</template>",
}


@pytest.mark.parametrize("panel", PANELS.values(), ids=PANELS)
def test_a_consent_panel_is_furniture(panel):
    right = text(A, B, C, D)
    assert_worse_and_reverse_better(article(A, B, C, D, after=panel), right, text(right, TITLE, NOTICE, KIND, PURPOSE))


@pytest.mark.parametrize(
    "html",
    [
        article(A, NOTICE, B, BUTTONS),
        f"<div class=modal-open><h1>Cookies</h1><p>{A}<p>{NOTICE}<p>{B}</p>{BUTTONS}</div>",
        f"<h1>Cookies</h1><div><p>{A}<p>{NOTICE}<p>{B}</p><div><p>Here we use cookies too.</p>{BUTTONS}</div></div>",
    ],
    ids=["article", "named_wrapper", "beside_a_banner"],
)
def test_a_page_about_cookies_is_content(html):
    faults = wb.verify(wb.Source(".html", html.encode), text(A, B)).faults
    assert [fault.cause for fault in faults] == ["text lost"]


HEADING = "Choosing a site"
SECTIONS = {
    "h1_with_a_class": f"<h1 class=wp-block-heading>{HEADING}</h1><p>{C}<p>{D}",
    "h1_in_a_section": f"<section><h1>{HEADING}</h1><p>{C}<p>{D}</section>",
    "h1_in_a_header": f"<section><header><h1>{HEADING}</h1></header><p>{C}<p>{D}</section>",
    "h1_in_a_wrapper": f"<div class=title-block><h1><span>{HEADING}</span></h1></div><p>{C}<p>{D}",
    "deep_in_wrappers": f"<div class=widget><div class=inner><h2>{HEADING}</h2></div></div><p>{C}<p>{D}",
    "link_to_itself": f"<h1 id=site><a href=#site>{HEADING}</a></h1><p>{C}<p>{D}",
    "with_an_anchor": f"<h1 id=site>{HEADING}<a class=headerlink href=#site>¶</a></h1><p>{C}<p>{D}",
    "above_a_picture": f"<h1>{HEADING}</h1><p><img src=hive.png></p><p>{C}<p>{D}",
}


@pytest.mark.parametrize("section", SECTIONS.values(), ids=SECTIONS)
def test_the_heading_of_a_section_is_content(section):
    html = article("<h1>Bees</h1>", A, B, section)
    heading = f"[{HEADING}](#site)" if f">{HEADING}</a>" in section else HEADING
    signs = "##" if "<h2>" in section else "#"
    assert_worse_and_reverse_better(html, text("# Bees", A, B, f"{signs} {heading}", C, D), text("# Bees", A, B, C, D))


ITEMS = ["You may ask for a copy of every record", "You may have a wrong address corrected"]


def items(template):
    return "".join(map(template.format, ITEMS))


LISTS = {
    "spans": f"<ul>{items('<li><span class=body-text tabindex=0>{}</span>')}</ul>",
    "paragraphs": f"<ul class=list>{items('<li><p class=item>{}</p>')}</ul>",
    "divs": f"<ul>{items('<li><div class=item-text><span>{}</span></div>')}</ul>",
    "divs_around_paragraphs": f"<ul>{items('<li><div><div class=rich><p>{}</p></div></div>')}</ul>",
    "icons": f"<ul class=icon-list>{items('<li><span class=icon-list-icon></span><span class=icon-list-text>{}</span>')}</ul>",
    "deep_in_wrappers": f"<div class=block><div class=inner><ul>{items('<li><span>{}</span>')}</ul></div></div>",
    "in_a_custom_element": f"<rich-list><ul>{items('<li><font>{}</font>')}</ul></rich-list>",
}


@pytest.mark.parametrize("markup", LISTS.values(), ids=LISTS)
def test_a_list_among_the_paragraphs_is_content(markup):
    html = article(A, B, "You have these rights:", markup, C, E)
    written = items("- {}\n").strip()
    assert_worse_and_reverse_better(
        html, text(A, B, "You have these rights:", written, C, E), text(A, B, "You have these rights:", C, E)
    )
