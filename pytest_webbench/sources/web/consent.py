"""Consent panels that no class or id names, known by their words and their buttons."""

import re

from turbohtml import Element

from .lines import elements_around

_TOPIC = re.compile(
    r"\b(?:use[sd]?|using|uses of|accept|allow|all|necessary|essential|party|these|about) (?:\w+ )?cookies"
    r"|cookies? (?:and (?:similar|other)|settings|preferences|policy|consent|notice|banner)"
    r"|(?:privacy|consent|tracking) (?:settings|preferences?|choices|options|manager)|value your privacy"
    r"|(?:verwende[nt]|nutz(?:en|t)|utilis(?:ons|e)|utiliza(?:mos)?|usa(?:mos)?|utilizz(?:iamo|a)|gebruik(?:en|t))"
    r" (?:\w+ ){0,2}cookies?|(?:cookie|datenschutz|privatsphäre)-?einstellungen",
    re.IGNORECASE,
)
_ANSWER = re.compile(
    r"\W*(?:(?:i|alles?|tout) )?(?:accept|agree|allow|reject|decline|deny|refuse|got it|ok(?:ay)?\b|understand"
    r"|(?:save|confirm) (?:my )?(?:choices|preferences|settings)|akzeptieren|ablehnen|zustimmen|einverstanden"
    r"|j.accepte|aceptar|rechazar|accett[ao]|rifiuta|aceitar|akkoord|weigeren)",
    re.IGNORECASE,
)
_CONTROLS = "button, [role=button], input[type=button], input[type=submit], a[href='#'], a[href^='javascript:']"
_POP_UPS = (
    "dialog, [role=dialog], [role=alertdialog], [aria-modal=true], [class*=modal i], [class*=popup i], [id*=modal i],"
    " [id*=popup i]"
)
_MAIN_PARTS = "h1, main, article, nav, [role=main]"
_LONGEST_ANSWER = 40  # characters
_LONGEST_BANNER = 1500  # characters; a longer text with such a button may be a page about cookies


def consent_panels(root: Element) -> set[Element]:
    """Return the pop-ups that speak of cookies or privacy settings, and the boxes that ask to accept them."""
    panels = {pop_up for pop_up in root.select(_POP_UPS) if _is_a_consent_pop_up(pop_up)}
    seen: set[Element] = set()
    for answer in filter(_is_an_answer, root.select(_CONTROLS)):
        for element in elements_around(answer)[1:]:
            if element in seen:
                break
            seen.add(element)
            if not _may_be_a_banner(element):
                break
            if _TOPIC.search(_text_beside_controls(element)):
                panels.add(element)
                break
    return panels


def may_be_in_a_panel(element: Element) -> bool:
    """Whether an element may be one of `consent_panels`, as far as it shows by itself."""
    if not _may_be_a_panel(element) or not (element.matches(_POP_UPS) or _may_be_a_banner(element)):
        return False
    return element.select_one(f"{_CONTROLS}, input") is not None and bool(_TOPIC.search(_opening_of(element)))


def _opening_of(element: Element) -> str:
    return f"{element.attr('aria-label') or ''} {_text_of(element)[:_LONGEST_BANNER]}"


def _text_of(element: Element) -> str:
    return " ".join(element.text.split())


def _is_an_answer(control: Element) -> bool:
    label = control.attr("value") or "" if control.tag == "input" else _text_of(control)
    return len(label) <= _LONGEST_ANSWER and bool(_ANSWER.match(label))


def _may_be_a_panel(element: Element) -> bool:
    return element.tag not in ("html", "body") and not element.matches(_MAIN_PARTS)


def _is_a_consent_pop_up(element: Element) -> bool:
    """Return whether it is about consent. A wrapper of the page's main part may have a pop-up's name too."""
    if not _may_be_a_panel(element) or element.select_one("main, article, [role=main]") is not None:
        return False
    if element.select_one(f"{_CONTROLS}, input[type=checkbox]") is None:
        return False
    return bool(_TOPIC.search(_opening_of(element)))


def _may_be_a_banner(element: Element) -> bool:
    if not _may_be_a_panel(element) or element.select_one(_MAIN_PARTS) is not None:
        return False
    return len(_text_of(element)) <= _LONGEST_BANNER


def _text_beside_controls(element: Element) -> str:
    text = _text_of(element)
    for control in element.select(_CONTROLS):
        text = text.replace(_text_of(control), "", 1)
    return text
