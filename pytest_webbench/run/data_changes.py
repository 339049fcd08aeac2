"""What changed between a snapshot's fields, elements and hits and an output's."""

from collections.abc import Iterator

from ..extraction import Element, Extraction
from ..findings.stream import fold
from ..inputs.quoting import quote, quote_some
from ..rules.exact.expectations import same_value, show_value
from ..rules.exact.hits import name_of
from .results import Note

_SAME_BOX = 0.005


def _same_element(old: Element, new: Element) -> bool:
    same_box = all(abs(a - b) <= _SAME_BOX for a, b in zip(old.bbox, new.bbox, strict=True))
    return same_box and (old.label, old.page, fold(old.text).split()) == (new.label, new.page, fold(new.text).split())


def _described(element: Element | None) -> str:
    return (
        f"{element.label} {quote(element.text, 40)} at {[round(it, 3) for it in element.bbox]}"
        if element
        else "nothing"
    )


def data_changes(old: Extraction, new: Extraction, repaired: set[str]) -> Iterator[Note]:
    """`repaired` has the types of the rules that now score higher; for a field, `field:NAME`."""

    def note(kind: str, is_repair: bool, cause: str, detail: str) -> Note:
        return Note("repair" if is_repair else "changed", kind, cause, f"{cause}: {detail}")

    for name in {**old.fields, **new.fields}:
        before, after = old.fields.get(name), new.fields.get(name)
        if not same_value(before, after) or (before and after and isinstance(before, str) != isinstance(after, str)):
            yield note(
                "fields",
                f"field:{name}" in repaired,
                f"the field {quote(name)} changed",
                f"{show_value(before)} became {show_value(after)}",
            )
    if [(it.id, it.url, it.title, it.snippet) for it in old.hits] != [
        (it.id, it.url, it.title, it.snippet) for it in new.hits
    ]:
        before, after = (quote_some(list(map(name_of, side.hits))) or "none" for side in (old, new))
        is_repair = any(kind.startswith("expected_") for kind in repaired)
        yield note(
            "hits",
            is_repair,
            "hits changed",
            f"{before} became {after}" if before != after else "their titles or snippets differ",
        )
    for first, second in zip([*old.elements, None], [*new.elements, None], strict=False):
        if (first or second) and not (first and second and _same_element(first, second)):
            yield note(
                "elements", "layout" in repaired, "layout changed", f"{_described(first)} became {_described(second)}"
            )
            break
    if old.margins != new.margins:
        before, after = (
            quote_some([text for it in side.margins for text in (it.header, it.footer) if text]) for side in (old, new)
        )
        yield note(
            "elements",
            bool(repaired & {"is_header", "is_footer"}),
            "page margins changed",
            f"{before or 'none'} became {after or 'none'}",
        )
