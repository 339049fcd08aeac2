"""What changed between a snapshot's fields, elements and hits and an output's. Only rules can judge those."""

from collections.abc import Collection, Iterator
from itertools import zip_longest

from ..diff.characters import folded, visible
from ..extraction import Element, Extraction
from ..inputs.quoting import quote, quote_some
from ..rules.exact.expectations import same_value, show_value
from ..rules.exact.hits import name_of
from .notes import Note

_SAME_BOX = 0.005  # of the page


def data_changes(old: Extraction, new: Extraction, repaired: Collection[str] = ()) -> Iterator[Note]:
    """`repaired` has the types of the rules that now score higher; for a field, `field:NAME`."""
    for name in {**old.fields, **new.fields}:
        before, after = old.fields.get(name), new.fields.get(name)
        changed_type = before and after and isinstance(before, str) != isinstance(after, str)
        if changed_type or not same_value(before, after):
            detail = f"{show_value(before)} became {show_value(after)}"
            yield _note("fields", f"the field {quote(name)} changed", detail, is_repair=f"field:{name}" in repaired)
    if detail := _about_hits(old, new):
        yield _note("hits", "hits changed", detail, is_repair=any(kind.startswith("expected_") for kind in repaired))
    if detail := _about_elements(old, new):
        yield _note("elements", "layout changed", detail, is_repair="layout" in repaired)
    if old.margins != new.margins:
        is_repair = "is_header" in repaired or "is_footer" in repaired
        yield _note("elements", "page margins changed", f"{_margins(old)} became {_margins(new)}", is_repair=is_repair)


def _note(kind: str, cause: str, detail: str, *, is_repair: bool) -> Note:
    return Note("repair" if is_repair else "changed", kind, cause, f"{cause}: {detail}")


def _about_hits(old: Extraction, new: Extraction) -> str:
    """Empty if only their scores differ."""
    if _hits(old) == _hits(new):
        return ""
    before = quote_some(list(map(name_of, old.hits))) or "none"
    after = quote_some(list(map(name_of, new.hits))) or "none"
    if before == after:
        return "their titles or snippets differ"
    return f"{before} became {after}"


def _hits(extraction: Extraction) -> list[tuple[str | None, ...]]:
    return [(hit.id, hit.url, hit.title, hit.snippet) for hit in extraction.hits]


def _about_elements(old: Extraction, new: Extraction) -> str:
    """The first one that differs."""
    for before, after in zip_longest(old.elements, new.elements):
        if not before or not after or not _is_same_element(before, after):
            return f"{_described(before)} became {_described(after)}"
    return ""


def _is_same_element(old: Element, new: Element) -> bool:
    has_moved = any(abs(before - after) > _SAME_BOX for before, after in zip(old.bbox, new.bbox, strict=True))
    return not has_moved and (old.label, old.page, _words(old)) == (new.label, new.page, _words(new))


def _words(element: Element) -> list[str]:
    return folded(visible(element.text, is_code=False)).split()


def _described(element: Element | None) -> str:
    if not element:
        return "nothing"
    return f"{element.label} {quote(element.text, 40)} at {[round(side, 3) for side in element.bbox]}"


def _margins(extraction: Extraction) -> str:
    texts = [text for margins in extraction.margins for text in (margins.header, margins.footer) if text]
    return quote_some(texts) or "none"
