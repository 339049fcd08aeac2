"""What changed between a snapshot's fields, elements and hits and an output's. Rules judge those, and the source its fields."""

from collections.abc import Collection, Iterator
from itertools import zip_longest

from ..diff.characters import folded, visible
from ..diff.records.values import show_value
from ..extraction import Element, Extraction, Hit
from ..inputs.quoting import quote, quote_some
from ..rules.exact.hits import hit_name
from .notes import Note, Weight
from .standard import Standard

_SAME_BOX = 0.005  # of the page


def data_changes(
    old: Extraction, new: Extraction, repaired: Collection[str] = (), standard: Standard | None = None
) -> Iterator[Note]:
    """Yield a note on each change. `repaired` has the types of the rules that score higher, or `field:NAME`."""
    if old.fields or new.fields:
        from .records.changes import record_changes  # a run of texts does without its imports

        yield from record_changes(old.fields, new.fields, standard, repaired)
    if detail := _about_hits(old, new):
        yield _note("hits", "hits changed", detail, is_repair=any(kind.startswith("expected_") for kind in repaired))
    if detail := _about_elements(old, new):
        yield _note("elements", "layout changed", detail, is_repair="layout" in repaired)
    if old.margins != new.margins:
        is_repair = "is_header" in repaired or "is_footer" in repaired
        yield _note("elements", "page margins changed", f"{_margins(old)} became {_margins(new)}", is_repair=is_repair)
    if old.repeats and old.repeats != new.repeats:
        yield _note("repeats", "repeats changed", "the further outputs of this page differ", is_repair=False)


def _note(kind: str, cause: str, detail: str, *, is_repair: bool) -> Note:
    return Note(Weight.REPAIR if is_repair else Weight.UNJUDGED, kind, cause, f"{cause}: {detail}")


def _about_hits(old: Extraction, new: Extraction) -> str:
    """Say how the hits differ, or nothing if only their scores do."""
    old_names, new_names = list(map(hit_name, old.hits)), list(map(hit_name, new.hits))
    if old_names != new_names:
        before, after = quote_some(old_names) or "none", quote_some(new_names) or "none"
        if before != after:
            return f"{before} became {after}"
    for rank, (old_hit, new_hit) in enumerate(zip_longest(old.hits, new.hits, fillvalue=Hit()), 1):
        old_values, new_values = _values_of(old_hit), _values_of(new_hit)
        for key in {**old_values, **new_values}:
            if old_values.get(key) != new_values.get(key):
                change = f"{show_value(old_values.get(key))} became {show_value(new_values.get(key))}"
                return f"the {quote(key)} of hit {rank}: {change}"
    if len(old.hits) != len(new.hits):
        return f"{len(old.hits)} became {len(new.hits)}"
    return ""


def _values_of(hit: Hit) -> dict[str, object]:
    extra = {f"extra.{key}" if key in Hit.__struct_fields__ else key: value for key, value in hit.extra.items()}
    return {"id": hit.id, "url": hit.url, "title": hit.title, "snippet": hit.snippet, **extra}


def _about_elements(old: Extraction, new: Extraction) -> str:
    """Say how the first element that differs has changed."""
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
