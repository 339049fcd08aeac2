"""Rules on the hits of a search or a retrieval."""

from urllib.parse import urlsplit

from ...extraction import Hit
from ...inputs.quoting import quote, quote_some
from ..base import PASS, Outcome, Output, Rule, fail


def name_of(hit: Hit) -> str:
    return hit.id or hit.url or hit.title or ""


class HitRule(Rule, kw_only=True):
    judges_blank_output = True
    max_results: int = 10

    def is_wanted(self, hit: Hit) -> bool:
        raise NotImplementedError

    def rank(self, output: Output) -> int | None:
        hits = output.extraction.hits[: self.max_results]
        return next((rank for rank, hit in enumerate(hits, 1) if self.is_wanted(hit)), None)

    def judge(self, output: Output) -> Outcome:
        if rank := self.rank(output):
            return Outcome(True, 1.0, f"found at rank {rank}")
        wanted = getattr(self, self.required[0])
        got = quote_some(list(map(name_of, output.extraction.hits))) or "none"
        return fail(f"{quote(wanted)} is not in the first {self.max_results} hits; got {got}")


class ExpectedSource(HitRule):
    required = ("source_id",)
    source_id: str

    def is_wanted(self, hit: Hit) -> bool:
        return hit.id == self.source_id


def _page(url: str) -> tuple[str, ...]:
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return (url,)
    return parts.scheme, parts.netloc.lower(), parts.path.rstrip("/"), parts.query


class ExpectedUrl(HitRule):
    required = ("url",)
    url: str

    def is_wanted(self, hit: Hit) -> bool:
        return _page(hit.url or "") == _page(self.url)


class ExpectedFragment(HitRule):
    required = ("fragment",)
    fragment: str

    def is_wanted(self, hit: Hit) -> bool:
        return self.fragment.casefold() in " ".join(f"{hit.title or ''} {hit.snippet or ''}".casefold().split())


class HasHits(Rule):
    judges_blank_output = True

    def judge(self, output: Output) -> Outcome:
        return PASS if output.extraction.hits else fail("the query returned no hits")


RULES: dict[str, type[Rule]] = {
    "expected_source": ExpectedSource,
    "expected_url": ExpectedUrl,
    "expected_fragment": ExpectedFragment,
    "has_hits": HasHits,
}
