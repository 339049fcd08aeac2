"""Users' text in messages."""

import pytest

from pytest_webbench.inputs import quoting


@pytest.mark.parametrize(
    ("function", "arguments", "shown"),
    [
        pytest.param(quoting.printable, ["é\x1b\u202e\n"], "é\\x1b\\u202e\n", id="control characters"),
        pytest.param(quoting.shorten, ["abcdefghijkl", 12], "abcdefghijkl", id="at the width"),
        pytest.param(quoting.shorten, ["abcdefghijklm", 12], "abcdef … klm", id="past the width"),
        pytest.param(quoting.one_line, ["a  b"], "a b", id="two spaces"),
        pytest.param(quoting.one_line, ["a\nb"], "a b", id="a line end"),
        pytest.param(quoting.one_line, [" a "], "a", id="outer spaces"),
        pytest.param(quoting.quote, ["a\n\x00"], "'a \\x00'", id="quoted"),
        pytest.param(quoting.quote_some, [["a", "b"], 2], "'a', 'b'", id="all texts"),
        pytest.param(quoting.quote_some, [["a", "b", "c"], 2], "'a', 'b' and 1 more", id="more texts"),
        pytest.param(quoting.count, [1, "case"], "1 case", id="one"),
        pytest.param(quoting.count, [1200, "case"], "1,200 cases", id="many"),
        pytest.param(quoting.listing, [["a"]], "a", id="one message"),
        pytest.param(quoting.listing, [["a", "b"], 2], "a [+1 more]\nb", id="all messages"),
        pytest.param(quoting.listing, [["a", "b", "c"], 2], "a [+2 more]\nb\n… and 1 more", id="more messages"),
    ],
)
def test_text_for_a_message(function, arguments, shown):
    assert function(*arguments) == shown
