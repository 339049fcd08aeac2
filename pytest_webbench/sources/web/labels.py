"""Lines that are furniture by their words alone: the labels of adverts, appeals to the reader, and legal notices."""

import re

from ..model import Role
from .signs import ADVERTS, FOOTER, SHARING, SIGN_UP, Sign

_LONGEST_LABEL = 160  # characters
_ADVERT = (
    r"(?:ads?|advert|advertisements?|sponsored(?: content| links?)?|paid content|anzeigen?|werbung|publicité|publicidade?"
    r"|anuncio|pubblicità|advertentie|annonse?|reklama?|iklan|реклама|广告|廣告|広告|スポンサーリンク|광고|إعلان|विज्ञापन)"
)
_GOES_ON = (
    r"(?:(?:the )?(?:story|article|content) continues(?: (?:below|after)(?: th(?:e|is))?)?"
    r"|scroll to continue(?: reading| with content)?|continue reading (?:below|the main story))"
)
_NETWORK = r"(?:facebook|twitter|x|instagram|linkedin|pinterest|whatsapp|reddit|telegram|youtube|e-?mail|social media)"
_NETWORKS = rf"(?:on|via|to) {_NETWORK}(?: (?:and |or )?(?:on )?{_NETWORK})*"
# Each must match all the words of a line, so that prose which only mentions them is left alone.
_WORDS_BY_REGION = {
    ADVERTS: rf"(?:{_ADVERT} )?{_GOES_ON}(?: {_ADVERT})?|(?:skip )?{_ADVERT}",
    SHARING: rf"(?:please |click to )?share(?: this(?: article| story| post| page)?)?(?: {_NETWORKS})?"
    rf"|(?:follow|like) us {_NETWORKS}",
    SIGN_UP: r"(?:click here to )?(?:sign up|subscribe)(?: now| here| today)?"
    r"(?: (?:for|to) (?:our|my)(?: \S+){0,4} newsletters?\b.*)?",
    FOOTER: r"(?:copyright )?© (?:copyright )?\d{4}\b.*|(?:©|copyright) .* all rights reserved",
}
_LABELS = {Sign(region, Role.LIKELY_FURNITURE): re.compile(words) for region, words in _WORDS_BY_REGION.items()}
_WORD = re.compile(r"©|\w[\w\u0900-\u0963-]*")  # Devanagari's vowel signs are no `\w`


def sign_of_label(text: str) -> Sign | None:
    """Return the region of a short line that is nothing but a label, an appeal or a notice."""
    if len(text) > _LONGEST_LABEL:
        return None
    words = " ".join(_WORD.findall(text.lower()))
    return next((sign for sign, label in _LABELS.items() if label.fullmatch(words)), None)
