"""Calling an extractor with the inputs that it asks for."""

import pytest
from helpers import request_for

from pytest_webbench.extractors.calling import call


@pytest.mark.parametrize(
    ("function", "options", "content"),
    [
        pytest.param(lambda source: source, {}, "Boats", id="text by default"),
        pytest.param(lambda page, data: f"{page} {data}", {}, "2 b'Boats'", id="by name"),
        pytest.param(lambda path: path.suffix + path.read_text(), {}, ".txtBoats", id="temporary file"),
        pytest.param(lambda text, url="unknown": url, {}, "unknown", id="default for an absent input"),
        pytest.param(lambda text, page: page, {"page": "mine"}, "mine", id="an option wins"),
        pytest.param(lambda *sources, **rest: sources[0], {}, "Boats", id="variadic"),
    ],
)
def test_a_function_gets_the_inputs_that_it_names(function, options, content):
    assert call(function, options, "markdown", request_for(b"Boats", ".txt", page=2)).extraction.content == content


@pytest.mark.parametrize(
    ("function", "data", "said"),
    [
        pytest.param(lambda text, depth: text, b"Boats", "asks for `depth`, which is neither", id="unknown name"),
        pytest.param(lambda html: html, None, "this case has only a query", id="no source"),
    ],
)
def test_an_input_that_cannot_be_given_is_an_error(function, data, said):
    assert said in call(function, {}, "markdown", request_for(data, ".txt")).error
