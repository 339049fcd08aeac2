"""Finding secrets, and telling them from settings."""

import string
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_webbench.inputs.secrets import Secret, secrets_in, secrets_in_environment


@pytest.mark.parametrize(
    ("name", "value", "is_credential", "is_only_for_access"),
    [
        ("image_token", "IMAGE_PLACEHOLDER", False, False),
        ("image_token", "[[IMAGE_0001]]", False, False),
        ("page_break_token", "----PAGEBREAK2----", False, False),
        ("content_key", "articleBodyContent", False, False),
        ("signature", "SIGNATURE_REMOVED", False, False),
        ("pass", "second", False, False),
        ("cookies", "accept", False, False),
        ("cookie_selector", "#CybotCookiebotDialog", False, False),
        ("cookie_selector", ".css-1x2y3z4q", True, False),
        ("model_key", "gpt-4o-2024-08-06", False, False),
        ("model_key", "sonnet-4-20250514", False, False),
        ("prompt_key", "extract_v2a", False, False),
        ("strip_secret", "first", False, False),
        ("client_secret", "tulip", False, True),
        ("password_selector", ".login", False, False),
        ("password", "tulip", False, True),
        ("db_password", "correct-horse-battery", True, True),
        ("api_key", "made-of-plain-words", True, True),
        ("hf_token", "hf_QWkLmzPxRtYbNcVaSdFgHjKlOpIuYtRe", True, True),
        ("service_token", "tok_live_abcdef123456", True, True),
        ("openai_key", "3f2b8c1e-9d4a-4e7b-a1c6-5d0e8f7a2b9c", True, True),
    ],
)
def test_settings_are_told_from_credentials(name, value, is_credential, is_only_for_access):
    secret, *_ = secrets_in({name: value})
    assert (secret.is_credential, secret.is_only_for_access) == (is_credential, is_only_for_access)


@given(
    st.integers(), st.sampled_from([string.hexdigits[:16], string.ascii_letters, string.ascii_letters + string.digits])
)
def test_a_random_key_is_a_credential_under_any_secret_name(seed, alphabet):
    key = "".join(Random(seed).choices(alphabet, k=32))
    assert Secret("service_token", f"svc_{key}").is_credential


@pytest.mark.parametrize(
    ("value", "values"),
    [
        pytest.param({"apiKey": "tulip"}, {"tulip"}, id="camel case"),
        pytest.param({"key_file": "id.pem", "token_limit": "many"}, set(), id="about a secret"),
        pytest.param({"webhook_url": "https://e.org/x"}, {"https://e.org/x"}, id="a webhook"),
        pytest.param({"auth": {"user": "tulip"}}, {"tulip"}, id="inside a secret"),
        pytest.param({"use_token": True}, set(), id="a switch"),
        pytest.param({"token": "ab", "key": 12345}, set(), id="too short"),
        pytest.param({"token": "abc", "key": 123456}, {"abc", "123456"}, id="long enough"),
        pytest.param({"token": "{path}"}, set(), id="a placeholder"),
        pytest.param(["--token", "tulip", "--name", "rose"], {"tulip"}, id="a flag"),
        pytest.param(["--token", "--verbose"], set(), id="a flag without a value"),
        pytest.param({"authorization": "Bearer k7Fq29Zx"}, {"k7Fq29Zx", "Bearer k7Fq29Zx"}, id="a part"),
        pytest.param("https://me:tulip@e.org/?page=first&sig=a%2Fb", {"tulip", "a%2Fb", "a/b"}, id="an address"),
        pytest.param('{"password": "tulip"}', {"tulip"}, id="JSON"),
        pytest.param("auth:extract", set(), id="a spec"),
    ],
)
def test_secrets_in(value, values):
    assert {secret.value for secret in secrets_in(value)} == values


@pytest.mark.parametrize(
    ("name", "value", "is_secret"),
    [
        pytest.param("MY_TOKEN", "tulip", True, id="by its name"),
        pytest.param("DATABASE", "db://me:tulip@e.org", True, id="in an address"),
        pytest.param("PYTEST_ADDOPTS", "--webbench-option=token=tulip", True, id="in pytest's options"),
        pytest.param("PWD", "tulip", False, id="the working folder"),
    ],
)
def test_secrets_in_environment(monkeypatch, name, value, is_secret):
    monkeypatch.setattr("pytest_webbench.inputs.secrets.variables", lambda: {name: value})
    assert {secret.value for secret in secrets_in_environment()} == ({"tulip"} if is_secret else set())
