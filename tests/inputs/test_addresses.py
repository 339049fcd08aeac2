"""Resolving web addresses."""

import pytest

from pytest_webbench.inputs.addresses import resolve


@pytest.mark.parametrize(
    ("address", "resolved"),
    [
        pytest.param("../c", "https://e.org/c", id="relative"),
        pytest.param("//[c", "//[c", id="malformed"),
    ],
)
def test_resolve(address, resolved):
    assert resolve("https://e.org/a/b", address) == resolved
