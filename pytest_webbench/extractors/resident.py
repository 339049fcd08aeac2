"""A `worker:` spec: a program that stays running, and answers a line of JSON for each case."""

import atexit
import hashlib
import json
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ..cases.model import CaseInput
from ..errors import WebbenchError
from ..extraction import Extraction, from_data, parse_json
from ..inputs.quoting import quote
from ..settings.schema import PLACEHOLDER, Spec
from .command import arguments_of, words_of
from .dialogue import Dialogue, quoted

_CASE_KEYS = ("path", "url", "page", "query", "name")


class _Refusal(NamedTuple):
    """An answer of the form {"error": ...}. The program is sound, and goes on."""

    message: str


_Answer = str | Extraction | _Refusal


class Resident:
    """The function that runs a `worker:` spec in the folder `base`. Making it starts the program.

    A program that reads while it works may print or crash for one case during the next. So whatever goes wrong in one that
    has served another case is tried again in a new one, where it can only be this case's doing.
    """

    def __init__(self, spec: Spec, base: Path) -> None:
        self._options = spec.options
        self._base = base
        words = words_of(spec)
        _refuse_case_placeholders(words)
        self._program = words[0]
        self._arguments = arguments_of(words, spec.options, base)
        self._lock = threading.Lock()
        self._dialogue: Dialogue | None = None
        self._is_used = False  # whether the running program has served a case
        self._first_owners: dict[bytes, str] = {}  # by the hash of each answer, the case that first got it
        self._common_answers: set[bytes] = set()  # the hashes of those that several cases rightly get, such as ""
        atexit.register(self.close)
        self._running()

    def __call__(self, case: CaseInput, path: Path | None = None) -> str | Extraction:
        request = {"path": path, "url": case.url, "page": case.page, "query": case.query, "name": case.name}
        line = json.dumps(request | {"options": self._options}, default=str).encode()
        with self._lock:
            try:
                answer = self._sure_answer(line, case.name)
            finally:
                with suppress(WebbenchError, OSError):  # the next case would report it
                    self._running()  # now, so that the time of a restart is not the next case's
        if isinstance(answer, _Refusal):
            raise WebbenchError(answer.message)
        return answer

    def _sure_answer(self, request: bytes, name: str) -> _Answer:
        if self._is_used:
            try:
                return self._answer(request, name)
            except WebbenchError as doubt:
                print(f"{doubt}. An earlier case may be the cause, so a new process is asked.", file=sys.stderr)
        return self._answer(request, name)

    def _answer(self, request: bytes, name: str) -> _Answer:
        """A program that breaks the protocol is stopped, since its further lines could be anyone's."""
        dialogue = self._running()
        try:
            line = dialogue.ask(request)
            answer = self._parse(line, name)
            self._refuse_repeat(line, name)
            dialogue.end_turn()
        except BaseException:
            self.close()
            raise
        self._is_used = True
        return answer

    def _parse(self, line: bytes, name: str) -> _Answer:
        try:
            data = parse_json(line.decode("utf-8-sig"))
        except (json.JSONDecodeError, UnicodeDecodeError, RecursionError):
            data = None
        if isinstance(data, str):
            return data
        if not isinstance(data, dict):
            advice = "an answer is a JSON string or object on one line, in UTF-8, and logs go to standard error"
            raise WebbenchError(f"{self._program} printed {quoted(line)}; {advice}")
        return self._parse_object(data, name)

    def _parse_object(self, data: dict[str, Any], name: str) -> _Answer:
        addressee = data.pop("name", name)
        if addressee != name:
            raise WebbenchError(f"{self._program} answered for {quote(addressee)} when it was asked for {quote(name)}")
        error = data.pop("error", None)
        if error is not None:
            return _Refusal(f"{self._program} reported: {error}")
        try:
            return from_data(data)
        except WebbenchError as fault:
            raise WebbenchError(f"the answer of {self._program} cannot be used: {fault}") from None

    def _refuse_repeat(self, line: bytes, name: str) -> None:
        """A line that another case got may be that case's, sent again. Only a new process can show that it is not."""
        key = hashlib.sha256(line).digest()
        owner = self._first_owners.setdefault(key, name)
        if owner == name or key in self._common_answers:
            return
        if self._is_used:
            raise WebbenchError(f"{self._program} repeated its answer for {quote(owner)}")
        self._common_answers.add(key)

    def _running(self) -> Dialogue:
        """The program, ready for a request. It is started if there is none."""
        if self._dialogue and not self._dialogue.has_ended:
            return self._dialogue
        self.close()
        self._dialogue = Dialogue(self._program, self._arguments, self._base)
        try:
            banner = self._dialogue.await_start()
        except BaseException:
            self.close()
            raise
        if banner:
            print(banner.decode(errors="replace"), file=sys.stderr)
        return self._dialogue

    def close(self) -> None:
        """End the program. The next case starts another."""
        if self._dialogue:
            self._dialogue.close()
        self._dialogue = None
        self._is_used = False


def _refuse_case_placeholders(words: list[str]) -> None:
    for name in PLACEHOLDER.findall(" ".join(words)):
        if name in _CASE_KEYS:
            raise WebbenchError(
                f"a worker serves many cases, so it reads `{name}` from each request; remove {{{name}}}"
            )
