"""An exception in words: what happened, where, and what lay behind it."""

import re
import traceback
from pathlib import Path
from typing import NamedTuple

from ..errors import WebbenchError, place

_MESSAGE_CHARS = 2000  # past this, the middle of a message is left out
_MOST_FRAMES = 8  # only the innermost are shown
_MOST_CAUSES = 8  # further ones are left out

_PACKAGE_FOLDER = Path(__file__).parent
_CALLING_MODULES = [_PACKAGE_FOLDER / name for name in ("calling.py", "loading.py", "extractor.py", "worker.py")]
# In the text of a traceback: the innermost frame, its source lines, and the line that names the exception.
_QUOTED_FAILURE = re.compile(r'^  File "(?P<file>.+)", line (?P<line>\d+).*\n(?:    .*\n)*(?P<what>\S.*)', re.MULTILINE)


class _ChainedError(NamedTuple):
    link: str  # the words that tie it to the exception before it
    error: BaseException


def explain(error: BaseException) -> str:
    """Describe an exception: a line with it and its deepest cause, then the frames of each exception involved.

    The first line has to do alone in summaries, where a wrapper's "conversion failed" would say nothing.
    """
    causes = _all_causes(error)
    if isinstance(error, WebbenchError):  # its message is written to be the whole story
        lines = [f"failed: {error}"]
    else:
        first_line = f"raised {_headline(error)}{_root_cause_clause(error, causes)}"
        lines = [first_line, _details(error)]
    for cause in causes:
        lines += [f"{cause.link} {_headline(cause.error)}", _details(cause.error)]
    return "\n".join(filter(None, lines))


def _direct_causes(error: BaseException) -> list[_ChainedError]:
    """Return the exceptions right behind this one: a group's members, its cause, what it wraps, or its context."""
    if isinstance(error, BaseExceptionGroup):
        return [_ChainedError("caused by", member) for member in error.exceptions]
    if error.__cause__ is not None:
        return [_ChainedError("caused by", error.__cause__)]
    if isinstance(error, WebbenchError):
        return []
    if wrapped := _wrapped(error):
        return [_ChainedError("caused by", inner) for inner in wrapped]
    if error.__context__ is not None and not error.__suppress_context__:
        return [_ChainedError("while handling", error.__context__)]
    return []


def _wrapped(error: BaseException) -> list[BaseException]:
    """Return the exceptions that a wrapper holds unchained, as in `URLError.reason` or markitdown's `attempts`."""
    held = [*error.args, *vars(error).values()]
    attempts = vars(error).get("attempts")
    if isinstance(attempts, list):
        for attempt in attempts:
            held += getattr(attempt, "exc_info", None) or ()
    return [value for value in held if isinstance(value, BaseException)]


def _all_causes(error: BaseException) -> list[_ChainedError]:
    """Return each exception behind this one, once, depth first."""
    causes: list[_ChainedError] = []
    seen = {id(error)}
    waiting = _direct_causes(error)
    while waiting and len(causes) < _MOST_CAUSES:
        cause = waiting.pop(0)
        if id(cause.error) not in seen:
            seen.add(id(cause.error))
            causes.append(cause)
            waiting = _direct_causes(cause.error) + waiting
    return causes


def _root_cause_clause(error: BaseException, causes: list[_ChainedError]) -> str:
    """Return a clause that names the end of the first chain of causes, which may be a traceback quoted in a message."""
    clause = ""
    for cause in causes:
        if not any(direct.error is cause.error for direct in _direct_causes(error)):
            break
        error = cause.error
        clause = f", {cause.link} {_headline(error)}"
    if quoted := list(_QUOTED_FAILURE.finditer(_message(error))):
        last = quoted[-1]
        clause = f", caused by {last['what']} ({place(Path(last['file']), int(last['line']))})"
    return clause


def _headline(error: BaseException) -> str:
    """Return an exception in one line, such as `KeyError: 'page' (tool.py:12)`."""
    headline = type(error).__name__
    if first_line := _message(error).partition("\n")[0]:
        headline += f": {first_line}"
    if frames := _frames(error):
        headline += f" ({place(Path(frames[-1].filename), frames[-1].lineno)})"
    return headline


def _details(error: BaseException) -> str:
    """Return the rest of an exception's message after its first line, then its frames."""
    rest = _message(error).partition("\n")[2]
    frames = "".join(traceback.format_list(_frames(error)[-_MOST_FRAMES:]))
    return f"{rest}\n{frames}".strip("\n")


def _message(error: BaseException) -> str:
    """Return an exception's message with its notes, shortened if it is long."""
    try:
        text = str(error)
    except Exception:  # its own __str__ is broken
        text = ""
    notes = map(str, getattr(error, "__notes__", ()))
    return _shortened("\n".join([text, *notes]).strip())


def _shortened(text: str) -> str:
    """Return both ends of a long text, in whole words: a secret that was cut in two could no longer be masked."""
    if len(text) <= _MESSAGE_CHARS:
        return text
    half = _MESSAGE_CHARS // 2
    head = re.sub(r"\S*\Z", "", text[:half])
    tail = re.sub(r"\A\S*", "", text[-half:])
    return f"{head}[…]{tail}"


def _frames(error: BaseException) -> list[traceback.FrameSummary]:
    """Return the frames of the user's code, the tool and its adapter. Of our other frames, only one that raised."""
    frames = traceback.extract_tb(error.__traceback__)
    shown = []
    for frame in frames:
        path = Path(frame.filename)
        if path in _CALLING_MODULES or frame.filename.startswith("<frozen"):
            continue
        is_ours = path.is_relative_to(_PACKAGE_FOLDER.parent)
        if not is_ours or path.is_relative_to(_PACKAGE_FOLDER) or frame is frames[-1]:
            shown.append(frame)
    return shown
