"""Jina Reader. The stored page is posted; the service is never asked to fetch one."""

import base64
import os
import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime

import httpx

from ..cases.model import BINARY_SUFFIXES, CaseInput, decode
from ..errors import WebbenchError
from ..inputs.charsets import labelled_utf8
from ..inputs.masking import mask
from ..inputs.quoting import quote
from .pages import cut_to_page


def extractor(
    base_url: str | None = None, retries: int = 5, headers: dict[str, str] | None = None
) -> Callable[..., str | None]:
    key = os.environ.get("JINA_API_KEY", "").strip()
    address = base_url or os.environ.get("JINA_BASE_URL") or "https://r.jina.ai/"
    sent = {"Accept": "application/json", "DNT": "1", **(headers or {})} | (
        {"Authorization": f"Bearer {key}"} if key else {}
    )

    def post(body: dict[str, str]) -> httpx.Response:
        for tries_left in range(retries, -1, -1):
            reply = httpx.post(address, json=body, headers=sent, timeout=180)
            if reply.status_code not in (429, 503) or not tries_left:
                break
            time.sleep(_delay(reply))
        return reply

    def extract(data: bytes, case: CaseInput) -> str | None:
        data = cut_to_page(data, case)
        if case.suffix in BINARY_SUFFIXES:
            body = {"pdf" if case.suffix == ".pdf" else "file": base64.b64encode(data).decode()}
        else:  # the service would decode the text again by the charset that it declares
            body = {"html": labelled_utf8(decode(data, case.suffix))}
        if not any(map(str.strip, body.values())):
            return None
        try:
            reply = post(body)
            page = reply.json().get("data") if reply.is_success else None
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            raise WebbenchError(f"Jina Reader: {type(error).__name__}: {error}") from None
        if not isinstance(page, dict):
            raise WebbenchError(f"Jina Reader answered {reply.status_code}: {quote(mask(reply.text), 200)}")
        return str(page.get("content") or "")

    return extract


def _delay(reply: httpx.Response) -> float:
    asked = reply.headers.get("Retry-After", "")
    with suppress(ValueError):
        return max(0.0, float(asked))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(asked).timestamp() - time.time())
    with suppress(ValueError, KeyError, TypeError):
        return max(0.0, float(reply.json()["retryAfter"]))
    return 1.0
