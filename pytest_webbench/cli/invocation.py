"""The pytest command line for a command: what the user gave it, and the rest as in the last run."""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import WebbenchError
from ..run import last_run
from ..run.last_run import EXTRACTOR, OPTION, Flag, LastRun

# The word after one of these is its value, even if a file has that name.
_TAKES_A_VALUE = re.compile(
    r"-[ckmnop]|--(config-file|rootdir|ignore|deselect|junit-?xml|basetemp)"
    r"|--webbench-(?!strict|score-only|accept-worse|audit)[\w-]+"
)
_REPEATABLE = (OPTION, "-o", "--override-ini", "-p")  # a new one adds to the last run's, and does not replace them


@dataclass
class Invocation:
    folder: Path  # to start pytest in
    words: list[str]  # the user's own
    paths: list[str] = field(default_factory=list)  # from the last run
    flags: list[Flag] = field(default_factory=list)  # from there, and for `--extractor`
    extractor_name: str | None = None  # which of the flags' extractors is meant

    @property
    def arguments(self) -> list[str]:
        return [*self.paths, *words_of(self.flags), *self.words]


def words_of(flags: list[Flag]) -> list[str]:
    words = []
    for flag in flags:
        words += flag.words
    return words


def invocation_for(words: list[str], extractor: str | None) -> Invocation:
    """`extractor` is a spec, or the name of an extractor of the settings or of the flags."""
    here = Path.cwd()
    own_paths, own_flags = _paths_among(words), last_run.defining_flags(words)
    invocation = Invocation(here, words)
    last = _last_run(here, own_paths)
    if last and not own_paths:
        invocation.folder, invocation.paths = Path(last.folder), last.paths
    if last and Path(last.folder) == invocation.folder:  # its flags may have relative paths
        invocation.flags = _not_replaced(last.flags, own_flags)
    if extractor:
        _choose(extractor, invocation, own_flags)
    _refuse_masked(invocation.flags)
    return invocation


def _paths_among(words: list[str]) -> list[Path]:
    paths = []
    for previous, word in zip(["", *words], words, strict=False):
        if not word.startswith("-") and not _TAKES_A_VALUE.fullmatch(previous):
            paths.append(Path(word.partition("::")[0]).absolute())
    return [path for path in paths if path.exists()]


def _last_run(here: Path, paths: list[Path]) -> LastRun | None:
    """pytest's rootdir, and so its cache, may be where the cases are."""
    for start in (here, *paths):
        if last := last_run.load(start):
            return last
    return None


def _not_replaced(flags: list[Flag], own_flags: list[Flag]) -> list[Flag]:
    given = set(map(_subject_of, own_flags))
    if EXTRACTOR in given:  # the options were another extractor's
        flags = [flag for flag in flags if flag.name != OPTION]
    return [flag for flag in flags if _subject_of(flag) not in given]


def _subject_of(flag: Flag) -> str:
    if flag.name in _REPEATABLE:
        return f"{flag.name} {flag.value.partition('=')[0]}"
    return flag.name


def _choose(extractor: str, invocation: Invocation, own_flags: list[Flag]) -> None:
    """An extractor that a flag has named keeps its name and its options. Any other takes the place of the last run's."""
    invocation.extractor_name = extractor
    for flag in (*invocation.flags, *own_flags):
        name, _, spec = flag.value.partition("=")
        if flag.name == EXTRACTOR and extractor == flag.value:
            return
        if flag.name == EXTRACTOR and extractor in (name, spec):
            invocation.extractor_name = name
            return
    chosen = Flag(EXTRACTOR, extractor)
    invocation.flags = [*_not_replaced(invocation.flags, [chosen]), chosen]


def _refuse_masked(flags: list[Flag]) -> None:
    for flag in flags:
        if flag.is_masked:
            raise WebbenchError(
                f"the last run's {shlex.join(flag.words)} held a secret, which was not kept; give it again"
            )
