"""Which files of two folders `webbench diff` compares with each other."""

import pytest

from pytest_webbench.cli.diff.pairing import list_folder, pairs_of
from pytest_webbench.errors import InputError
from pytest_webbench.inputs.files import digest


def listing(folder, names):
    for name in names.split():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("")
    return list_folder(folder)


def recording(label, digit):
    return f"{label}~{digit * DIGEST_DIGITS}.webbench.json"


DIGEST_DIGITS = len(digest(""))
FIRST, RENAMED, SECOND = recording("a", "1"), recording("b", "1"), recording("a", "2")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        pytest.param("a.md", "a.html", [("a.md", "a.html")], id="another format"),
        pytest.param("a.md.gz", "a.MD", [("a.md.gz", "a.MD")], id="compressed, and in capitals"),
        pytest.param("a.v1.md", "a.v2.md", [("a.v1.md", None), (None, "a.v2.md")], id="a dot in the name"),
        pytest.param("a.md", "a.json", [("a.md", None), (None, "a.json")], id="data is no text"),
        pytest.param("a.md a.txt", "a.txt", [("a.md", None), ("a.txt", "a.txt")], id="two old suffixes"),
        pytest.param("a.txt", "a.md a.txt", [(None, "a.md"), ("a.txt", "a.txt")], id="two new suffixes"),
        pytest.param("a.md a.txt", "a.md a.txt", [("a.md", "a.md"), ("a.txt", "a.txt")], id="two of each"),
        pytest.param("x/a.md", "y/a.md", [("x/a.md", None), (None, "y/a.md")], id="another folder"),
        pytest.param("cafe\u0301.md", "caf\xe9.md", [("caf\xe9.md", "caf\xe9.md")], id="accent stored apart"),
        pytest.param("a.md .b.md .git/c.md", "a.md d.png", [("a.md", "a.md")], id="hidden and other files"),
        pytest.param(FIRST, RENAMED, [(FIRST, RENAMED)], id="recording under another label"),
        pytest.param(FIRST, SECOND, [(FIRST, None), (None, SECOND)], id="recordings of two cases"),
        pytest.param(f"x/{FIRST}", f"y/{FIRST}", [(f"x/{FIRST}", None), (None, f"y/{FIRST}")], id="of two extractors"),
        pytest.param(
            f"{FIRST} {FIRST.replace('.webbench.json', '.md')}", FIRST, [(FIRST, FIRST)], id="a recording's output"
        ),
    ],
)
def test_pairs(tmp_path, old, new, expected):
    old, new = listing(tmp_path / "old", old), listing(tmp_path / "new", new)
    pairs = list(pairs_of(old, new))
    assert [(pair.old and old.name_of(pair.old), pair.new and new.name_of(pair.new)) for pair in pairs] == expected
    assert [pair.name for pair in pairs] == [new_name or old_name for old_name, new_name in expected]


def test_links_are_followed_but_not_in_a_circle_and_a_broken_one_is_an_output(tmp_path):
    listing(tmp_path, "old/sub/a.md old/b.png")
    for name, target in {"again": "sub", "sub/up": "..", "broken": "nowhere"}.items():
        (tmp_path / "old" / name).symlink_to(target)
    listed = list_folder(tmp_path / "old")
    assert (sorted(listed.outputs), listed.others) == (["again/a", "broken", "sub/a"], [tmp_path / "old/b.png"])


def test_a_folder_without_outputs_is_refused(tmp_path):
    with pytest.raises(InputError, match="has no outputs"):
        listing(tmp_path, "a.png .b.md")
