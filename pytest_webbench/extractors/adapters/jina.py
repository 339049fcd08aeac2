"""Jina Reader. The stored page is posted; the service is never asked to fetch one."""

import base64
import os
import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime

import httpx

from ...cases.model import CaseInput, decode, is_binary
from ...errors import WebbenchError
from ...inputs.charsets import labelled_utf8
from ...inputs.masking import mask
from ...inputs.quoting import quote
from ..pages import cut_to_page

_BUSY_STATUSES = (429, 503)  # the statuses that are worth another try
_TIMEOUT_SECONDS = 180  # past this, a request fails
_USUAL_DELAY_SECONDS = 1.0
_QUOTED_CHARS = 200  # past this, the middle of an error page is left out


def extractor(
    base_url: str | None = None, retries: int = 5, headers: dict[str, str] | None = None
) -> Callable[..., str | None]:
    """Return an extractor that posts each source to the service. The key comes from JINA_API_KEY."""
    address = base_url or os.environ.get("JINA_BASE_URL") or "https://r.jina.ai/"
    all_headers = {"Accept": "application/json", "DNT": "1", **(headers or {})}
    if key := os.environ.get("JINA_API_KEY", "").strip():
        all_headers["Authorization"] = f"Bearer {key}"

    def post(body: dict[str, str]) -> httpx.Response:
        for tries_left in range(retries, -1, -1):
            reply = httpx.post(address, json=body, headers=all_headers, timeout=_TIMEOUT_SECONDS)
            if reply.status_code not in _BUSY_STATUSES or not tries_left:
                break
            time.sleep(_retry_delay(reply))
        return reply

    def extract(data: bytes, case: CaseInput) -> str | None:
        field, content = _upload_field(cut_to_page(data, case), case.suffix)
        if not content.strip():
            return None
        try:
            reply = post({field: content})
            page = reply.json().get("data") if reply.is_success else None
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            raise WebbenchError(f"Jina Reader: {type(error).__name__}: {error}") from None
        if not isinstance(page, dict):
            raise WebbenchError(f"Jina Reader answered {reply.status_code}: {quote(mask(reply.text), _QUOTED_CHARS)}")
        return str(page.get("content") or "")

    return extract


def _upload_field(data: bytes, suffix: str) -> tuple[str, str]:
    """Return the field of the request that takes a source of this type, and the source as that field's text."""
    if not is_binary(data, suffix):  # the service would decode the text again by the charset that it declares
        return "html", labelled_utf8(decode(data, suffix))
    field = "pdf" if suffix == ".pdf" else "file"
    return field, base64.b64encode(data).decode()


def _retry_delay(reply: httpx.Response) -> float:
    """Return the seconds that a busy reply asks us to wait: by a number or a date in its header, or by its body."""
    retry_after = reply.headers.get("Retry-After", "")
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    with suppress(ValueError, KeyError, TypeError):
        return max(0.0, float(reply.json()["retryAfter"]))
    return _USUAL_DELAY_SECONDS
