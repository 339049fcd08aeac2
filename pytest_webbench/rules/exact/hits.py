"""Rules on the hits of a search or a retrieval."""

from urllib.parse import urlsplit

from ...extraction import Hit
from ...inputs.quoting import quote, quote_some
from ..base import PASS, Outcome, Output, Rule, collapse, fail, subject_of


def hit_name(hit: Hit) -> str:
    """Return what to call a hit in a message: its id, or else its address or title."""
    return hit.id or hit.url or hit.title or ""


class HitRule(Rule, kw_only=True):
    """Some hit among the first `max_results` is the wanted one."""

    judges_blank_output = True
    max_results: int = 10

    def is_wanted(self, hit: Hit) -> bool:
        raise NotImplementedError

    def rank(self, output: Output) -> int | None:
        """Return the rank of the first wanted hit, counted from 1, or None if there is none."""
        for rank, hit in enumerate(output.extraction.hits[: self.max_results], 1):
            if self.is_wanted(hit):
                return rank
        return None

    def judge(self, output: Output) -> Outcome:
        if rank := self.rank(output):
            return Outcome(True, 1.0, f"found at rank {rank}")
        got = quote_some(list(map(hit_name, output.extraction.hits))) or "none"
        return fail(f"{quote(subject_of(self))} is not in the first {self.max_results} hits; got {got}")


class ExpectedSource(HitRule):
    """A hit has this id."""

    required = ("source_id",)
    source_id: str

    def is_wanted(self, hit: Hit) -> bool:
        return hit.id == self.source_id


def _page_key(url: str) -> tuple[str, ...]:
    """Return the parts of an address that tell pages apart: not the host's case, a last slash or a fragment."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return (url,)
    return parts.scheme, parts.netloc.lower(), parts.path.rstrip("/"), parts.query


class ExpectedUrl(HitRule):
    """A hit has the address of this page."""

    required = ("url",)
    url: str

    def is_wanted(self, hit: Hit) -> bool:
        return _page_key(hit.url or "") == _page_key(self.url)


class ExpectedFragment(HitRule):
    """A hit has this text in its title or snippet, whatever the case."""

    required = ("fragment",)
    fragment: str

    def is_wanted(self, hit: Hit) -> bool:
        shown = collapse(f"{hit.title or ''} {hit.snippet or ''}")
        return self.fragment.casefold() in shown.casefold()


class HasHits(Rule):
    """The query returned at least one hit."""

    judges_blank_output = True

    def judge(self, output: Output) -> Outcome:
        if output.extraction.hits:
            return PASS
        return fail("the query returned no hits")


RULES: dict[str, type[Rule]] = {
    "expected_source": ExpectedSource,
    "expected_url": ExpectedUrl,
    "expected_fragment": ExpectedFragment,
    "has_hits": HasHits,
}
