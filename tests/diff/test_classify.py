"""Where one cause ends and another begins, and when neighbouring changes are one finding."""

import pytest

import pytest_webbench as wb

RYE, OAK = "The mill grinds rye on Fridays.", "Its wheel was rebuilt in oak."


def plain(text):
    return wb.Extraction(text, "text")


def code(text):
    return f"```\n{text}\n```"


def around(text):
    return f"{RYE}\n\n{text}\n\n{OAK}"


def swapped(size):
    """Return two texts of this many characters, in which two words have changed places."""
    first, second = "a" * 100, "b" * (size - 101)
    return around(f"{first} {second}"), around(f"{second} {first}")


TEXT = {
    "three unlike words": (around("red green blue"), around("one two six"), ["text changed"]),
    "four unlike words": (around("red green blue pink"), around("one two six"), ["text lost", "text added"]),
    "alike words": (around("red green blue pink"), around("RED GREEN BLUE PINK"), ["text changed"]),
    "question marks": (around("вода мука рожь овёс"), around("???? ???? ???? ????"), ["text changed"]),
    "unlike code": (code("red green blue pink"), code("one two six ten"), ["code changed"]),
    "a lost line of signs": (around("§ §"), around(""), ["text lost"]),
    "an added line of signs": (around(""), around("§ §"), ["text added"]),
    "text glued to a word": ("We sell flo", "We sell flour by the sack or loose", ["text added"]),
    "replacements a sign apart": ("We sell rye, oat here today", "We sell hay, tea here today", ["text changed"]),
    "replacements a word apart": (
        "We sell rye or oat here today",
        "We sell hay or tea here today",
        ["text changed"] * 2,
    ),
    "garbled on both sides": ("Le cafÃ© ferme.", "Le thÃ© ferme.", ["text changed"]),
    "pipes around a short line": (RYE, f"| {RYE} |", ["text changed"] * 2),
    "plain text knows no code": (plain(RYE), f"{RYE}\n\n{code('sift')}", ["text added"]),
    "a whole block of code moves": (
        f"{code('sift(it)')}\n\n{RYE}",
        f"{RYE}\n\n{code('sift(it)')}",
        ["text out of order"],
    ),
    "a shuffle": (*swapped(190), ["words out of order"]),
    "too long for a shuffle": (*swapped(210), ["text added", "text lost"]),
}
GAPS = {
    "glued in two near places": ("a b c d", "ab cd", ["words glued together"]),
    "glued far apart": (f"a b {RYE} c d", f"ab {RYE} cd", ["words glued together"] * 2),
    "glued in two lines": ("a b\n\nc d", "ab\n\ncd", ["words glued together"] * 2),
    "breaks lost in two places": ("a\n\nb\n\nc\n\nd", "a b\n\nc d", ["break lost"] * 2),
    "a wrap between ideographs": ("水車小屋", "水車\n小屋", []),
    "a space between an ideograph and a letter": ("水車mill", "水車 mill", []),
    "space around a displayed formula": ("a$$x^2$$b", "a\n\n$$x^2$$\n\nb", []),
    "breaks against plain text": (plain("a\nb c"), "a b\n\nc", []),
    "the space goes with the image": ("a ![](x.png) b", "ab", ["image lost"]),
}
MARKS = {
    "bold lost in two paragraphs": ("**a**\n\n**b**", "a\n\nb", ["bold lost"] * 2),
    "bold lost twice in a line": ("**a** b **c**", "a b c", ["bold lost"] * 2),
    "bold added twice in a line": ("a b c", "**a** b **c**", ["bold added"] * 2),
    "bold kept in between": ("**a b c**", "a **b** c", ["bold lost"] * 2),
    "bold on a lone sign": ("a **+** b", "a + b", ["bold lost"]),
    "bold in a header cell": ("|**a**|\n|-|\n|b|", "|a|\n|-|\n|b|", []),
    "bold in another cell": ("|a|\n|-|\n|**b**|", "|a|\n|-|\n|b|", ["bold lost"]),
    "neighbouring links": ("[a](/a) [b](/b)", "a b", ["link lost"] * 2),
    "two headings": ("# a\n# b", "a\n\nb", ["heading lost"] * 2),
    "numbers shift after a lost item": ("1. rye\n2. oat\n3. hay", "1. rye\n2. hay", ["text lost"]),
    "inline code became a block": ("`a`", code("a"), ["code block added"]),
    "indentation in two blocks": (
        "\n".join([code("a\n b"), code("c\n d")]),
        "\n".join([code("a\nb"), code("c\nd")]),
        ["code indentation changed"] * 2,
    ),
    "other labels of footnotes": (f"a[^x]\n\n[^x]: {RYE}", f"a[^1]\n\n[^1]: {RYE}", []),
}
TYPED_MARKUP = {
    "a definition's colon": ("<dl><dt>Weir<dd>A dam</dl>", "Weir\n: A dam", []),
    "a colon that ends the term": ("<dl><dt>Weir<dd>A dam</dl>", "Weir:\n\nA dam", ["text changed"]),
    "a heading's sign": ("# Mills", r"\# Mills", ["heading lost"]),
    "a sign inside a line": (plain("Mill # 4"), "# Mill 4", ["text changed"]),
    "a minus that is no bullet": (plain("-5 degrees"), "- 5 degrees", ["text changed"]),
    "a minus in a script": ("10⁻³", "10<sup>−3</sup>", []),
    "other brackets around ruby": ("<ruby>水<rt>みず</rt></ruby>だ", "水（みず）だ", []),
    "a formula against plain text": (plain("So x^{2} holds"), "So $x^2$ holds", []),
}
IMAGES = {
    "inside lost text": (around("Red ![](a.png) green"), around(""), ["text lost"]),
    "inside added text": (around(""), around("Red ![](a.png) green"), ["text added"]),
    "beside lost text": (around("Red green ![](a.png)"), around(""), ["text lost", "image lost"]),
    "two change places": ("a ![](a.png)![](b.png)", "a ![](b.png)![](a.png)", ["image moved"]),
    "another image with another alt text": ("a ![a](a.png)", "a ![b](b.png)", ["image address changed"]),
    "made absolute with another alt text": (
        "a ![a](/a.png)",
        "a ![b](https://mill.example/a.png)",
        ["link made absolute", "alt text changed"],
    ),
    "other quotes in the alt text": ("a ![it's](a.png)", "a ![it’s](a.png)", []),
}
CASES = TEXT | GAPS | MARKS | TYPED_MARKUP | IMAGES


@pytest.mark.parametrize(("old", "new", "causes"), CASES.values(), ids=CASES)
def test_causes(old, new, causes):
    assert [finding.cause for finding in wb.compare(old, new)] == causes
