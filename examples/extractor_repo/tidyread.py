"""A deliberately small extractor: the headings and paragraphs of an article, as Markdown."""

import lxml.html

BOILERPLATE = "nav, footer, .newsletter"
MARKS = {"strong": "**", "del": "~~"}


def extract(html):
    page = lxml.html.fromstring(html)
    for node in page.cssselect(BOILERPLATE):
        node.drop_tree()
    for node in page.iter(*MARKS):
        node.text = f"{MARKS[node.tag]}{node.text}{MARKS[node.tag]}"
    lines = [("# " if node.tag == "h1" else "") + node.text_content() for node in page.iter("h1", "p")]
    return "\n\n".join(lines) + "\n"
