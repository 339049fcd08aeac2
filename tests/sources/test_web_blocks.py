"""A place that is found by reading one block is the one that the whole page gives."""

import gzip
import json
from random import Random

import pytest

import pytest_webbench as wb
from pytest_webbench.sources import loading
from pytest_webbench.sources.quoting import passage_at
from pytest_webbench.sources.web.blocks import PageBlock

LINE = "The night ferry does not sail from the north pier on Sundays."
BODY = "<article>" + "<p>Tickets are sold at the pier office until an hour before each crossing.</p>" * 9 + "</article>"
PAGES = {
    "plain": (f'<div class="story">\n<p>{LINE}</p></div>', True),
    "inline markup": (f"<p>{LINE.replace('not', '<b>not</b>')}</p>", True),
    "after a script with the words": (f"<script>var a = '{LINE}'</script>\n<ul><li>{LINE}</ul>", True),
    "after a hidden copy": (f"<p hidden>{LINE}</p>\n<p>{LINE}</p>", False),
    "a comment": (f'{BODY}<div class="comments"><p>{LINE}</p></div>', False),
    "hidden by a style sheet": (f"<style>.x {{display: none}}</style>{BODY}<p class=x>{LINE}</p>", False),
    "a consent panel": (f"{BODY}<div><p>{LINE}</p><p>We use cookies.</p><button>Accept all</button></div>", False),
    "a cell": (f"<table><tr><td>{LINE}<td>4</table>", False),
}


def findings(old, new, source, monkeypatch, most_blocks):
    monkeypatch.setattr(loading, "_MOST_BLOCKS_SOUGHT", most_blocks)
    notes = [note for note in wb.judge(old, new, source, reference=old).findings if note.source]
    seen = [(it.message, it.label, it.source, passage_at(it.source_text, it.in_source, it.source)) for it in notes]
    return seen, any(isinstance(note.source_text, PageBlock) for note in notes)


@pytest.mark.parametrize(("page", "is_by_a_block"), PAGES.values(), ids=PAGES)
def test_a_block_is_used_only_where_it_gives_the_same_place(tmp_path, monkeypatch, page, is_by_a_block):
    (source := tmp_path / "a.html").write_text(page)
    whole, _ = findings(LINE, LINE.replace("not ", ""), source, monkeypatch, 0)
    assert whole
    assert findings(LINE, LINE.replace("not ", ""), source, monkeypatch, 10) == (whole, is_by_a_block)


def test_real_pages_give_the_same_places(corpora, tmp_path, monkeypatch):
    articles = list(json.loads((corpora / "zyte/ground-truth.json").read_bytes()).items())[::6]
    by_a_block = 0
    for name, article in articles:
        (source := tmp_path / "a.html").write_bytes(
            gzip.decompress((corpora / f"zyte/html/{name}.html.gz").read_bytes())
        )
        words = article["articleBody"].split(" ")
        lost = Random(name).sample(range(len(words)), 3)
        new = " ".join(word for index, word in enumerate(words) if index not in lost)
        found, is_by_a_block = findings(article["articleBody"], new, source, monkeypatch, 10)
        assert found == findings(article["articleBody"], new, source, monkeypatch, 0)[0]
        by_a_block += is_by_a_block
    assert by_a_block > len(articles) / 4
