"""What a failure says about an extractor's exception."""

import dataclasses
import json
import sys
import traceback
import urllib.error
from types import SimpleNamespace

import pytest
from helpers import attempt, request_for

from pytest_webbench.extractors.calling import call, describe


class Unusual(BaseException):
    pass


def caught(error):
    try:
        raise error
    except BaseException:
        return error


def read_header():
    raise KeyError("xref")


HEADER_LINE = f"test_tracebacks.py:{read_header.__code__.co_firstlineno + 1})"


def failure_of(function):
    return call(function, {}, "markdown", request_for(b"text", ".txt")).error


def headline_of(function):
    return failure_of(function).partition("\n")[0]


def chained(text):
    try:
        read_header()
    except KeyError as error:
        raise RuntimeError("conversion failed") from error


def while_handling(text):
    try:
        read_header()
    except KeyError:
        raise RuntimeError("conversion failed")  # noqa: B904


def grouped(text):
    try:
        read_header()
    except KeyError as error:
        raise ExceptionGroup("pages failed", [error, caught(OSError("disk is full"))]) from None


def held(text):
    try:
        read_header()
    except KeyError as error:
        reason = error
    raise urllib.error.URLError(reason)


def attempted(text):
    """As markitdown does from 0.1."""
    wrapper = RuntimeError("conversion failed after 1 attempts:")
    try:
        read_header()
    except KeyError:
        wrapper.attempts = [SimpleNamespace(exc_info=sys.exc_info())]
    raise wrapper


def quoted(text):
    """As markitdown does before 0.1."""
    try:
        read_header()
    except KeyError:
        trace = traceback.format_exc()
    raise Unusual(f"could not convert:\n\n{'padding ' * 500}\n{trace}")


@pytest.mark.parametrize("function", [chained, while_handling, grouped, held, attempted, quoted])
def test_the_first_line_has_the_real_cause_and_its_place(function):
    headline = headline_of(function)
    assert "KeyError: 'xref' (" in headline
    assert headline.endswith(HEADER_LINE)


def test_every_member_of_a_group_is_shown():
    assert "OSError: disk is full" in failure_of(grouped)


def test_a_context_that_was_disowned_stays_hidden():
    def disowning(text):
        try:
            read_header()
        except KeyError:
            raise RuntimeError("conversion failed") from None

    assert "xref" not in failure_of(disowning)


def test_causes_in_a_circle_end():
    first, second = ValueError("first"), ValueError("second")
    first.__cause__, second.__cause__ = second, first
    assert describe(first).startswith("raised ValueError: first, caused by ValueError: second\n")


def test_an_exception_in_an_adapter_has_its_place(monkeypatch):
    monkeypatch.setitem(sys.modules, "justext", SimpleNamespace(get_stoplist=set))
    headline = attempt("justext", b"<p>text</p>", ".html").error.partition("\n")[0]
    assert "raised AttributeError" in headline
    assert "adapters/__init__.py:" in headline


def test_the_frames_that_call_an_extractor_are_left_out():
    assert "calling.py" not in failure_of(chained)
    assert "calling.py" not in call(json.loads, {"s": 1}, "markdown", request_for(b"", ".txt")).error


class Unprintable(Exception):
    def __str__(self):
        return self.missing


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (ValueError(), "raised ValueError"),
        (ValueError("\n\nafter blank lines"), "raised ValueError: after blank lines"),
        (Unprintable(), "raised Unprintable"),
    ],
    ids=["empty", "blank lines", "unprintable"],
)
def test_an_odd_message(error, said):
    assert describe(error) == said


def test_notes_are_shown():
    error = ValueError("bad cell")
    error.add_note("on sheet 3")
    assert "on sheet 3" in describe(error)


@pytest.mark.parametrize("shift", range(0, 24, 5))
def test_a_long_message_is_cut_between_words(shift):
    secret = "sk-0123456789/abcdef+gh"
    said = describe(ValueError(f"{'x' * shift} {f'{secret} ' * 500}end"))
    assert len(said) < 2200
    assert set(said.split()) - {"x" * shift} == {"raised", "ValueError:", secret, "[…]", "end"}


@pytest.mark.parametrize("error", [KeyboardInterrupt(), pytest.skip.Exception("no GPU")])
def test_interrupts_and_pytests_outcomes_pass_through(error):
    def stopping(text):
        raise error

    with pytest.raises(type(error)):
        failure_of(stopping)


def test_an_exception_that_cannot_be_changed():
    @dataclasses.dataclass(frozen=True)
    class Frozen(Exception):
        code: int

    def refusing(text):
        raise Frozen(402)

    assert "raised Frozen: 402" in headline_of(refusing)
