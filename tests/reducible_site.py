"""A page and extractors with one fault each, for the tests of `webbench reduce`."""

import runpy

LEAD = "The night ferry will *not* sail in <March>, the harbour master said."
ISLANDS = "Arran Barra Coll Eigg Gigha Harris Iona Islay Jura Lewis Mull Raasay Rum Skye Tiree Uist".split()  # noqa: SIM905
STORY = [
    f"<p data-n='1'>Boats to {island} leave from the pier of {island} whenever the tide allows.</p>\n"
    for island in ISLANDS
]
ROWS = "".join(f"<tr><td>{island}</td><td>{number}.50</td></tr>" for number, island in enumerate(ISLANDS))
PAGE = f"""<!DOCTYPE html><html><head><meta charset="windows-1252"><script>{"var a = 1; " * 300}</script></head><body>
<nav>{"<a href='/x'>Another section</a>" * 50}</nav><main>{"".join(STORY[:8])}
<p class="lead" data-track="7">{LEAD.replace("<", "&lt;")}</p>
<p>Tickets from the café are <b>never</b> refunded on board.</p>
<table><tr><th>Island</th><th>Fare</th></tr>{ROWS}</table>{"".join(STORY[8:])}
<div class="promo">Subscribe to our newsletter for more.</div></main></body></html>""".encode("cp1252")

EXTRACTORS = r"""
    import itertools, re
    from pytest_webbench import Extraction

    def good(html):
        main = re.search("<main>.*</main>", html, re.S)
        content = re.sub('<div class="promo">.*?</div>', "", main[0] if main else "")
        if len(re.sub("<.*?>", "", content)) < 250:  # as real ones do, it has another way with short pages
            content = re.sub("<.*?>", " ", html)
        return Extraction(content, "html")

    def fault(pattern, replacement):
        return lambda html: Extraction(re.sub(pattern, replacement, good(html).content), "html")

    lossy = fault('<p class="lead".*?</p>', "")
    plain = fault("</?b>", "")
    garbling = fault("é", "Ã©")
    gluing = fault("night ferry", "nightferry")
    repeating = fault("<p>Tickets.*?</p>", r"\g<0>\g<0>")
    swapping = fault('(?s)(<p class="lead".*?</p>)(.*)', r"\2\1")
    rounding = fault(r">9\.50<", ">9<")
    emptying = fault("(?s).*<table>.*", "")

    def leaking(html):
        return good(html.replace("promo", ""))

    def crashing(html):
        if "data-track" in html:
            raise KeyError("track")
        if "night ferry" not in html:
            raise ValueError("another fault")
        return good(html)

    def broken(html):
        raise KeyError("always")

    calls = itertools.count()

    def varying(html):
        return f"Call number {next(calls)}."

    def titled(html):
        return Extraction(good(html).content, "html", {"title": "New"})

    def keyed(html, api_key):
        return lossy(html)
"""


def write_site(project):
    """Write the extractors and the page, which has only a snapshot, and return the project."""
    project.write({"ex.py": EXTRACTORS, "pyproject.toml": "[tool.webbench]\nisolate = false\n"})
    project.write({"cases/ferry/source.html": PAGE, "cases/ferry/expected.yaml": "url: https://example.org/a"})
    good = runpy.run_path(project.path / "ex.py")["good"]
    project.write({"cases/ferry/snapshot.html": good(PAGE.decode("cp1252")).content.encode()})
    return project
