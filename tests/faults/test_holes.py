"""Which text a source and an output really share."""

from faults.judges import cases, faults_of, html, quoted
from samples import ALL, PAGE, A, B, C, D, E, article, text

from pytest_webbench.faults.model import Certainty

SURE = Certainty.SURE
MENU = (
    "<aside>"
    + "".join(f"<p>Lock {number} of the canal is manned on weekdays only.</p>" for number in range(30))
    + "</aside>"
)


def kept_text(source, output):
    faults = faults_of(source, output)
    return " ".join(faults.judge.flat.text_of(match.old) for match in faults.to_output.matches).split()


def test_a_phrase_that_a_script_quotes_is_no_kept_text():
    script = 'track({"title": "Flour is sold in sacks of 25 pounds", "id": 7}); window.queue = window.queue || [];'
    paragraph = f"{B} {E} Barges came up from town each autumn."
    source = html(article(A, paragraph, f"<script>{script}</script>", C, D))
    output = text(A, script, C, D)
    assert kept_text(source, output) == text(A, C, D).split()
    assert quoted(source, output) == [("text leaked", SURE, "", script), ("text lost", SURE, paragraph, "")]


def test_a_phrase_of_code_that_the_page_shows_is_kept_text():
    code = 'track({"title": "Flour is sold in", "id": 7}); window.queue = window.queue || [];'
    other = 'send({"title": "Flour is sold in"}, function (reply) { console.log(reply.status); });'
    assert "Flour is sold in" in " ".join(kept_text(html(article(A, code, C, D)), text(A, other, C, D)))


def test_words_that_two_unrelated_lines_share_are_no_kept_text():
    advert = "Children love our app, download it on the web today!"
    assert kept_text(html(PAGE), text(A, B, advert, D)) == text(A, B, D).split()


def test_a_short_line_with_one_wrong_word_keeps_the_others():
    source = html(article(A, "Open on Sundays", B))
    assert quoted(source, text(A, "Open on Mondays", B)) == [("text changed", SURE, "Sundays", "Mondays")]


@cases(
    "blocks",
    {
        "before it": (A, B, "<h2>Visits</h2>", MENU, C, D),
        "after it": (A, B, MENU, "<h2>Visits</h2>", C, D),
        "inside it": (A, B, MENU, "<h2>Visits</h2>", MENU, C, D),
    },
)
def test_a_short_line_beside_omitted_text_is_matched(blocks):
    source, output = html(article(*blocks)), text(A, B, "## Visits", C, D)
    assert quoted(source, output) == []
    assert kept_text(source, output) == text(A, B, "Visits", C, D).split()


def test_a_short_line_is_not_matched_with_a_part_of_a_word():
    source = html(article(A, B, "<aside><p>Visitsworth and its weir</p></aside>", C, D))
    assert kept_text(source, text(A, B, "Visits", C, D)) == ALL.split()


def test_a_short_line_that_has_moved_is_not_lost():
    source = html(article(A, "Mind yourself", B, C, D))
    assert quoted(source, text(A, B, C, "Mind yourself", D)) == [("text out of order", SURE, "", "")]


@cases(
    "page",
    {
        "teaser first": f"<nav><p>{A}</p></nav>{article(A, B, C, D)}",
        "teaser last": article(A, B, C, D, after=f"<footer><p>{D}</p></footer>"),
    },
)
def test_either_copy_of_a_sentence_that_the_page_has_twice_will_do(page):
    assert quoted(html(page), ALL) == []
