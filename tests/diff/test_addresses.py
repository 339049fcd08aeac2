"""Whether two addresses lead to the same place."""

import pytest

from pytest_webbench.diff.addresses import Addresses

SITE = "https://mill.example"
BASES = [f"{SITE}/shop/", "https://mirror.example/"]
SAME = {
    "a slash after the host": (SITE, f"{SITE}/", [], True),
    "a slash after a path": (f"{SITE}/a", f"{SITE}/a/", [], False),
    "the case of a path": (f"{SITE}/a", f"{SITE}/A", [], False),
    "an encoded slash": ("/a%2Fb", "/a/b", [], False),
    "bytes of a legacy encoding": ("/%E9", "/%E8", [], False),
    "a masked value": ("/a\u2063", "/a", [], True),
    "relative, without a base": ("rye", f"{SITE}/shop/rye", [], False),
    "relative to the first base": ("rye", f"{SITE}/shop/rye", BASES, True),
    "relative to the second base": ("rye", "https://mirror.example/rye", BASES, True),
    "relative to no base": ("rye", f"{SITE}/rye", BASES, False),
    "a broken host": ("http://[a", "http://[b", BASES, False),
}
DOUBTS = {
    "from the root": ("/rye", f"{SITE}/rye", [], "link made absolute"),
    "from the root, but deeper": ("/rye", f"{SITE}/shop/rye", [], None),
    "from a parent": (f"{SITE}/shop/rye", "../rye", [], "link made relative"),
    "the end of another name": ("rye", f"{SITE}/wildrye", [], None),
    "both relative": ("rye", "/shop/rye", [], None),
    "a base settles it": ("/rye", "https://other.example/rye", BASES, None),
}


@pytest.mark.parametrize(("old", "new", "bases", "are_same"), SAME.values(), ids=SAME)
def test_same_addresses(old, new, bases, are_same):
    assert Addresses(lambda: bases).are_same(old, new) == are_same


@pytest.mark.parametrize(("old", "new", "bases", "cause"), DOUBTS.values(), ids=DOUBTS)
def test_doubtful_causes(old, new, bases, cause):
    assert Addresses(lambda: bases).doubtful_cause(old, new) == cause


def test_a_key_uses_the_first_base():
    assert Addresses(lambda: BASES).key("rye") == f"{SITE}/shop/rye"
