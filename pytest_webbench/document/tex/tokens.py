"""Cutting TeX into tokens, and walking through them."""

import re
import unicodedata

from .atoms import Unreadable
from .vocabulary import LOWERED, RAISED

END = ""

_LENGTH = r"[-+]?(?:\d{1,9}(?:\.\d{0,9})?|\.\d{1,9}) ?(?:pt|em|ex|mu|mm|cm|in)"
_TOKEN = re.compile(
    rf"\\(?:operatorname|tag|[hv]space)\*|\\[A-Za-z]+|\\.|[{''.join(RAISED)}]+|[{''.join(LOWERED)}]+|.", re.DOTALL
)
_MEASURED_SPACE = re.compile(rf"(\\\\)(?:\[ ?{_LENGTH} ?\])?|\\(?:m?kern|[hm]skip) ?{_LENGTH}")
# Composing sorts a run of accents in quadratic time, so a longer run than this is composed piece by piece.
_COMPOSABLE = re.compile(r".?[^\x00-\x7f]{1,32}")


class TokenStream:
    """A formula's commands and characters. A run of white space is one token, as is a run such as `²³`."""

    def __init__(self, tex: str) -> None:
        tex = re.sub(r"\s+", " ", tex)
        tex = _COMPOSABLE.sub(lambda run: unicodedata.normalize("NFC", run[0]), tex)
        tex = _MEASURED_SPACE.sub(lambda space: space[1] or r"\,", tex)
        self._ahead: list[str] = [END, *reversed(_TOKEN.findall(tex))]

    def peek(self) -> str:
        return self._ahead[-1]

    def peek_past_space(self) -> str:
        self.take_if(" ")
        return self.peek()

    def take(self) -> str:
        """Consume and return the next token. Raise `Unreadable` at the end."""
        if self.peek() == END:
            raise Unreadable
        return self._ahead.pop()

    def take_past_space(self) -> str:
        self.take_if(" ")
        return self.take()

    def take_if(self, token: str) -> bool:
        """Pass over the next token if it is this one, and say whether it was."""
        if self.peek() != token:
            return False
        self._ahead.pop()
        return True

    def take_verbatim(self) -> str:
        """Consume an argument that is no mathematics, and return its source without the braces."""
        first = self.take_past_space()
        if first == "}":
            raise Unreadable
        if first != "{":
            return first
        taken = []
        depth = 1
        while depth:
            token = self.take()
            taken.append(token)
            if token == "{":
                depth += 1
            elif token == "}":
                depth -= 1
        return "".join(taken[:-1])
