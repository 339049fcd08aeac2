"""A fault's aspect and certainty, and the faults of one output by position."""

from faults.judges import cases, faults_of, html, markdown
from samples import ALL, PAGE, ROWS, A, B, C, D, E, article, text

from pytest_webbench.faults.model import Aspect, Certainty


@cases(
    ("right", "output", "aspect"),
    {
        "a lost word": (ALL, ALL.replace(" not", ""), Aspect.TEXT),
        "glued words": (ALL, ALL.replace("mill wheel", "millwheel"), Aspect.TEXT),
        "a wrong cell": (ROWS, ROWS.replace("12", "21"), Aspect.TEXT),
        "a moved paragraph": (ALL, text(B, C, D, A), Aspect.ORDER),
        "a moved row": (ROWS, ROWS.replace("|Rye|12|\n", "") + "\n|Rye|12|", Aspect.TABLE),
        "a flattened table": (text(A, ROWS), text(A, "Grain Sacks Rye 12 Oats 7 Spelt 3"), Aspect.TABLE),
        "a lost heading": (f"# {ALL}", ALL, Aspect.HEADING),
        "lost bold": (ALL.replace("sold", "**sold**"), ALL, Aspect.MARKUP),
        "a lost break": (ALL, text(A, f"{B} {C}", D), Aspect.MARKUP),
    },
)
def test_the_aspect_of_a_fault(right, output, aspect):
    assert [fault.aspect for fault in faults_of(markdown(right), output).listed] == [aspect]


def test_only_a_sure_fault_can_be_mended():
    assert {certainty for certainty in Certainty if certainty.can_be_mended} == {Certainty.MINOR, Certainty.SURE}


@cases(
    ("block", "is_listed"),
    {
        "sure": (f"<footer>{E}</footer>", True),
        "likely": (f"<p hidden>{E}</p>", True),
        "minor": (f"<figure><figcaption><b>{E}</b></figcaption></figure>", False),
        "possible": (f"<div class=comments><p>{E}</div>", False),
    },
)
def test_a_weak_sign_is_not_listed(block, is_listed):
    faults = faults_of(html(article(A, B, C, D, after=block)), text(ALL, E))
    assert (len(faults.all), bool(faults.listed)) == (1, is_listed)


@cases(
    ("page", "output", "is_related"),
    {
        "a small part of the page": (article(*[A, B, C, D] * 5), C, True),
        "a small page in a long output": (article(C), text(*[A, B, C, D] * 5), True),
        "a page that scripts fill": ("<div id=app>Loading, please wait</div>", ALL, False),
        "right to left": (article("גלגל הטחנה מסתובב"), "בבותסמ הנחטה לגלג", True),
    },
)
def test_whether_an_output_is_of_its_source(page, output, is_related):
    assert faults_of(html(page), output).is_related is is_related


def test_kept_words_are_counted_only_in_the_content():
    faults = faults_of(html(article(A, B, C, D, after=f"<footer>{E}</footer>")), text(A, C, E))
    assert faults.kept_content_words == len(text(A, C).split())


def test_faults_are_marked_on_the_source_and_on_the_output():
    faults = faults_of(html(PAGE), text(B.replace("25", "52"), C, D, A))
    source, output = faults.judge.flat.text, faults.output.text
    assert [source[start:stop] for start, stop, _ in faults.missing.stretches] == ["25"]
    assert [output[start:stop] for start, stop, _ in faults.surplus.stretches] == ["52"]
    assert [source[start:stop] for start, stop, _ in faults.moved.stretches] == [A]


@cases(
    ("output", "is_in_place"),
    {
        "between its neighbours": (ALL, True),
        "after other text": (text(A, E, B, C, D), False),
        "last": (text(A, B), False),
    },
)
def test_whether_a_line_is_in_its_place(output, is_in_place):
    faults = faults_of(html(PAGE), output)
    start = faults.judge.flat.text.index(B)
    assert faults.has_in_place(range(start, start + len(B))) is is_in_place
